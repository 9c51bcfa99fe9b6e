package messages

import (
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// RecentSends maps the effects that sent to a recipient to when each stops counting.
type RecentSends map[string]time.Time

// Expiry is when the last of them stops counting.
func (s *RecentSends) Expiry() (last time.Time) {
	for _, until := range *s {
		if until.After(last) {
			last = until
		}
	}
	return last
}

var RecentType = &table.Type[RecentSends]{Name: "allowance"}

// RecentItem is the messages of one kind that recently went to one recipient.
func RecentItem(companyID string, kind outbox.KindName, recipient string) table.Item[RecentSends] {
	return RecentType.At(table.Partition("allowance", companyID, ident.Hash(companyID, string(kind), recipient)), "allowance")
}

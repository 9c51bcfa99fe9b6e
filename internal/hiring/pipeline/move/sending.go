package move

import (
	"context"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Latest records a posting's recent move with notices, so that an erasure right after it finds the notices before any
// index has them.
type Latest struct {
	ID          string    `json:"id"`
	ApplicantID string    `json:"applicant_id,omitempty"` // for a move of one applicant, which has no [Move] record
	At          time.Time `json:"at"`
}

// Expiry is long after any index has caught up.
func (m *Latest) Expiry() time.Time { return m.At.Add(time.Hour) }

var LatestType = &table.Type[Latest]{Name: "latest_move"}

// Notifying records that a move has notices to send.
func Notifying(tx *table.Tx, postingID, eventID, applicantID string) {
	LatestType.At(postingPartition(postingID), LatestType.Name+"#"+eventID).Overwrite(tx, &Latest{eventID, applicantID, tx.Now()})
}

// Sending reports whether any of a posting's recent moves has a notice still to send.
func Sending(ctx context.Context, auth access.Authorized, postingID string) (bool, error) {
	for latest, err := range table.In(LatestType, postingPartition(postingID)).Prefixed(LatestType.Name).All(ctx, auth.DB) {
		if err != nil {
			return false, err
		}
		if is, err := latest.sending(ctx, auth); is || err != nil {
			return is, err
		}
	}
	return false, nil
}

func (m *Latest) sending(ctx context.Context, auth access.Authorized) (bool, error) {
	if m.ApplicantID != "" {
		notice, err := outbox.Item(auth.CompanyID, messages.NoticeID(m.ApplicantID, m.ID)).Get(ctx, auth.DB)
		return notice != nil && !notice.Finished(), err
	}
	r, err := report(ctx, auth, m.ID)
	return err == nil && (r.State == job.Running || r.Waiting > 0), err
}

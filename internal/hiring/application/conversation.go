package application

import (
	"cmp"
	"context"
	"crypto/subtle"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Conversation is where the exchange with an applicant stands. Their replies are records of their own.
type Conversation struct {
	Replies    int       `json:"replies,omitempty"`
	Latest     string    `json:"latest,omitempty"` // the id of the last reply that a person wrote
	LatestAt   time.Time `json:"latest_at,omitzero"`
	Unanswered time.Time `json:"unanswered,omitzero"` // since when
	Day        string    `json:"day,omitempty"`       // of the last reply, in UTC
	OnDay      int       `json:"on_day,omitempty"`    // how many came on that day
}

// Answered returns the applicant once staff have dealt with all that they wrote.
func (a *Applicant) Answered() *Applicant {
	next := *a
	next.Conversation.Unanswered = time.Time{}
	return &next
}

// Ask is a file that a message asks for.
type Ask struct {
	ID    string `json:"id,omitempty" doc:"Made up if left out. Asking again with the same id asks for a new file."`
	Label string `json:"label"`
}

// Asked is an [Ask] that has reached an applicant.
type Asked struct {
	Ask
	By       time.Time `json:"by"`
	UploadID string    `json:"upload,omitempty"` // that they last handed in
}

// AskedFor returns the applicant once a message has asked them for files.
func (a *Applicant) AskedFor(asks []Ask, by time.Time) *Applicant {
	next := *a
	for _, ask := range asks {
		next.Asks = slices.DeleteFunc(slices.Clone(next.Asks), func(old Asked) bool { return old.ID == ask.ID })
		next.Asks = append(next.Asks, Asked{Ask: ask, By: by})
	}
	return &next
}

// HandedIn returns the file that they gave for an ask. It is blank without one.
func (a *Applicant) HandedIn(ask Asked) File { return a.Files[Attachment.Slot(ask.UploadID)] }

// Owed returns the asks that have no file, or one that was not accepted.
func (a *Applicant) Owed() (owed []Asked) {
	for _, ask := range a.Asks {
		if status := a.HandedIn(ask).Status; (status == "" || status == Rejected) && a.InRound() == nil {
			owed = append(owed, ask)
		}
	}
	return owed
}

// Mailbox is the local part of the address that files a mail on the applicant's record. It opens nothing. It changes
// with their email address, and is empty until they have a token or a reply key.
func (a *Applicant) Mailbox() string {
	key := cmp.Or(a.ReplyKey, a.Seed)
	if key == "" {
		return ""
	}
	return hiring.CompanyOf(a.PostingID) + "." + strings.ToLower(a.ID) + "." + ident.Hash(key, "reply", a.ID)[:20]
}

// HasMailbox reports whether a local part is the applicant's.
func (a *Applicant) HasMailbox(local string) bool {
	return local != "" && subtle.ConstantTimeCompare([]byte(strings.ToLower(local)), []byte(a.Mailbox())) == 1
}

// NamedBy returns the ids that a local part claims. Either may be empty.
func NamedBy(local string) (companyID, applicantID string) {
	parts := append(strings.Split(local, "."), "")
	if ident.Valid(parts[0]) {
		companyID = strings.ToLower(parts[0])
	}
	if ident.Sortable(parts[1]) {
		applicantID = strings.ToUpper(parts[1])
	}
	return companyID, applicantID
}

// WithMailbox returns the applicant with a [Applicant.Mailbox]. Someone without a token gets a key for that alone.
func WithMailbox(ctx context.Context, db *table.DB, a *Applicant) (*Applicant, error) {
	if a.Mailbox() != "" {
		return a, nil
	}
	return withSecret(ctx, db, a, func(a *Applicant) *string { return &a.ReplyKey })
}

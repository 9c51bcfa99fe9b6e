package application

import (
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Cancellation is the data for a mail that removes an interview from the calendar of an erased applicant or a removed
// member. It holds the last copy of their address, and is deleted once the mail is sent, or after [CancellationLife].
type Cancellation struct {
	ID string `json:"id"`
	Appointment
	Email    string    `json:"email"`
	Language string    `json:"language"`
	Title    string    `json:"title"` // the posting's
	Entry    string    `json:"entry"` // the calendar's
	Sequence int       `json:"sequence"`
	Until    time.Time `json:"until"`
}

// CancellationLife leaves the sweep time to remove the address within an hour.
const CancellationLife = 55 * time.Minute

// Expiry is when the address may no longer be read.
func (c *Cancellation) Expiry() time.Time { return c.Until }

var CancellationType = &table.Type[Cancellation]{Name: "cancellation"}

// CancellationItem is in no applicant's partition, so that no erasure waits for it.
func CancellationItem(companyID, id string) table.Item[Cancellation] {
	return CancellationType.At(table.Partition("cancellation", companyID, id), "cancellation")
}

func (c *Cancellation) Put(tx *table.Tx, companyID string) {
	CancellationItem(companyID, c.ID).Overwrite(tx, c)
}

// CalendarEntry is the id that calendars know an applicant's interview in a stage by.
func CalendarEntry(applicantID, stage string) string { return ident.Hash(applicantID, stage) }

// Cancellations returns a cancellation for each upcoming interview, if the change erases the applicant.
func (c Change) Cancellations(event outbox.Event, p *posting.Posting) (all []*Cancellation) {
	if c.Before == nil || !c.After.Gone() || c.Before.Email == "" {
		return nil
	}
	for _, stage := range c.Before.Interviews.Stages() {
		i, entry := c.Before.Interviews[stage], CalendarEntry(c.Before.ID, stage)
		// If they withdrew just before, that cancellation mail may be unsent, and the erasure would drop it.
		justWithdrew := i.Sequence > 0 && event.At.Sub(c.Before.WithdrawnAt) < time.Minute
		if (i.Booked || justWithdrew) && event.At.Before(i.StartsAt) {
			all = append(all, &Cancellation{
				ID: entry, Appointment: i.Appointment, Email: c.Before.Email, Language: c.Before.LanguageIn(p), Title: p.Title,
				Entry: entry, Sequence: i.Sequence + 1, Until: event.At.Add(CancellationLife),
			})
		}
	}
	return all
}

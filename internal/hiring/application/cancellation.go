package application

import (
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Cancellation takes an interview out of the calendar of someone who has been erased, or removed from the company.
// It is all that is left of their address, and goes as soon as its mail has, or after [CancellationLife].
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

// CancellationType is the type of a cancellation.
var CancellationType = &table.Type[Cancellation]{Name: "cancellation"}

// CancellationItem is in no applicant's partition, so that no erasure waits for it.
func CancellationItem(companyID, id string) table.Item[Cancellation] {
	return CancellationType.At(table.Partition("cancellation", companyID, id), "cancellation")
}

// Put stores it.
func (c *Cancellation) Put(tx *table.Tx, companyID string) {
	CancellationItem(companyID, c.ID).Overwrite(tx, c)
}

// CalendarEntry names an applicant's interview in a stage to their calendar.
func CalendarEntry(applicantID, stage string) string { return ident.Hash(applicantID, stage) }

// Cancellations returns one for each coming interview of an applicant whom an event erases.
func (c Change) Cancellations(event outbox.Event, p *posting.Posting) (all []*Cancellation) {
	if c.Before == nil || !c.After.Gone() || c.Before.Email == "" {
		return nil
	}
	for _, stage := range c.Before.Interviews.Stages() {
		i, entry := c.Before.Interviews[stage], CalendarEntry(c.Before.ID, stage)
		// The mail of a withdrawal just before may not have left, and now never would.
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

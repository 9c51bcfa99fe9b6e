package slot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Diary is the interviews of one person, in any posting. It is written in the transaction of each booking, so two of them
// cannot overlap (G14). A person is an email address or, without one, a phone.
type Diary []Booking

// Booking is one interview in a diary.
type Booking struct {
	ApplicantID string    `json:"applicant"`
	PostingID   string    `json:"posting"`
	Name        string    `json:"name"` // a hash
	Stage       string    `json:"stage"`
	StartsAt    time.Time `json:"starts_at"`
	EndsAt      time.Time `json:"ends_at"`
}

// maxBookings is reached only by an address that stands in for many people. Further bookings are not entered.
const maxBookings = 200

// Expiry is when its last interview ends.
func (d *Diary) Expiry() (last time.Time) {
	for _, b := range *d {
		last = posting.Latest(last, b.EndsAt)
	}
	return last
}

var DiaryType = &table.Type[Diary]{Name: "diary"}

func diaryItem(a *application.Applicant) table.Item[Diary] {
	companyID := hiring.CompanyOf(a.PostingID)
	return DiaryType.At(table.Partition("diary", companyID, ident.Hash(companyID, cmp.Or(a.Email, a.Phone, a.ID))), "diary")
}

func nameOf(a *application.Applicant) string { return ident.Hash(a.PostingID, a.Name)[:8] }

func bookingsOf(a *application.Applicant) (all Diary) {
	for _, stage := range a.Interviews.Stages() {
		if i := a.Interviews[stage]; i.Booked {
			all = append(all, Booking{a.ID, a.PostingID, nameOf(a), stage, i.StartsAt, i.EndsAt()})
		}
	}
	return all
}

// ErrOverlap names no posting, since that one may be restricted.
var ErrOverlap = usererr.Conflict("overlap", "That time overlaps another interview of the same applicant. Please choose another.")

// Elsewhere returns a person's interviews but for the applicant's own in one stage. People of one posting who share an
// address under different names are different people, as are those of whom staff have said so.
func Elsewhere(ctx context.Context, r table.Reader, a *application.Applicant, stage string) (Diary, error) {
	diary, err := table.Or(diaryItem(a).Get(ctx, r))
	return slices.DeleteFunc(diary, func(b Booking) bool {
		if b.ApplicantID == a.ID {
			return b.Stage == stage
		}
		return b.PostingID == a.PostingID && (b.Name != nameOf(a) || a.Duplicate == application.Distinct) ||
			slices.Contains(a.NotSame, application.PairKey(a.ID, b.ApplicantID))
	}), err
}

// Overlaps reports whether any of the interviews is between two times.
func (d Diary) Overlaps(from, to time.Time) bool {
	return slices.ContainsFunc(d, func(b Booking) bool { return b.StartsAt.Before(to) && from.Before(b.EndsAt) })
}

// followDiary refuses a new seat that overlaps another interview. A slot that is moved has been checked before.
func followDiary(ctx context.Context, tx *table.Tx, c application.Change) error {
	was, is := bookingsOf(c.Before), bookingsOf(c.After)
	if len(was)+len(is) == 0 || slices.Equal(was, is) && diaryItem(c.Before) == diaryItem(c.After) {
		return nil
	}
	if err := errors.Join(enter(ctx, tx, c.Before, nil), EnterBookings(ctx, tx, c.After)); err != nil {
		return err
	}
	for _, b := range is {
		if c.Before.Interviews[b.Stage].BookedSlot() == c.After.Interviews[b.Stage].BookedSlot() {
			continue
		}
		if others, err := Elsewhere(ctx, tx, c.After, b.Stage); err != nil || others.Overlaps(b.StartsAt, b.EndsAt) {
			return cmp.Or(err, ErrOverlap)
		}
	}
	return nil
}

// EnterBookings puts an applicant's coming interviews in their diary.
func EnterBookings(ctx context.Context, tx *table.Tx, a *application.Applicant) error {
	if bookings := bookingsOf(a); len(bookings) > 0 {
		return enter(ctx, tx, a, bookings)
	}
	return nil
}

// enter replaces an applicant's bookings, and drops anyone's that are over.
func enter(ctx context.Context, tx *table.Tx, a *application.Applicant, bookings Diary) error {
	item := diaryItem(a)
	found, err := table.GetReadable(ctx, tx, []table.Item[Diary]{item})
	if err != nil {
		return err
	}
	diary := slices.DeleteFunc(slices.Clone(*cmp.Or(found[0], &Diary{})), func(b Booking) bool { return b.ApplicantID == a.ID })
	diary = slices.DeleteFunc(append(diary, bookings...), func(b Booking) bool { return !b.EndsAt.After(tx.Now()) })
	if diary = diary[:min(len(diary), maxBookings)]; len(diary) > 0 {
		item.Put(tx, &diary)
	} else {
		item.Delete(tx)
	}
	return nil
}

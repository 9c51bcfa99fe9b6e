package interview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const (
	maxAtOnce       = 96 // slots; they commit together
	maxSlots        = 2000
	MaxMinutes      = 12 * 60
	maxCapacity     = 500
	maxInterviewers = 20
)

type Layout struct {
	Stage  string       `json:"stage"`
	Slots  []slot.Terms `json:"slots,omitempty" doc:"Up to 96. Give these, or day."`
	Day    *Day         `json:"day,omitempty"`
	DryRun bool         `json:"dry_run,omitempty" doc:"Save nothing, and show the slots and the warnings."`
}

var errDryRun = errors.New("a dry run commits nothing")

// Lay adds slots to a posting, all or none, and returns them. key is the Idempotency-Key, or empty.
func Lay(ctx context.Context, actor access.Actor, postingID string, l Layout, key string) (slots []*slot.Slot, err error) {
	auth, err := actor.May(access.Schedule, postingID)
	if err != nil {
		return nil, err
	}
	if l.DryRun {
		key = ""
	}
	batch, err := auth.Once("slots.added"+postingID, key, l).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		p, err := posting.Read(ctx, auth, tx, postingID)
		if err != nil {
			return "", err
		}
		terms, err := l.check(ctx, auth, tx, p)
		if err != nil {
			return "", err
		}
		batch := ident.New(tx.Now())
		slots = nil
		for i, t := range terms {
			slots = append(slots, &slot.Slot{ID: fmt.Sprintf("%s%02d", batch, i), PostingID: p.ID, Stage: l.Stage, Terms: t})
			slot.Item(p.ID, slots[i].ID).Put(tx, slots[i])
		}
		if l.DryRun {
			return "", errDryRun
		}
		posting.LockStage(tx, p.ID, l.Stage)
		auth.LogChange(tx, p.ID, access.Detail{Change: access.SlotsAdded, Of: l.Stage})
		return batch, nil
	})
	if errors.Is(err, errDryRun) {
		return slots, nil
	} else if err != nil {
		return nil, err
	}
	if _, err := posting.Read(ctx, auth, auth.DB, postingID); err != nil {
		return nil, err
	}
	return slot.Named(postingID, batch).Collect(ctx, auth.DB)
}

func (l Layout) check(ctx context.Context, auth access.Authorized, tx *table.Tx, p *posting.Posting) ([]slot.Terms, error) {
	c, err := company.Item(auth.CompanyID).Get(ctx, tx)
	if err != nil {
		return nil, err
	}
	var problems usererr.Fields
	if _, known := p.Stage(l.Stage); !known {
		problems.Add("stage", "unknown_stage", "The posting has no such stage.")
	}
	terms, at := slices.Clone(l.Slots), func(i int) string { return fmt.Sprintf("slots[%d]", i) }
	if (l.Day == nil) == (len(terms) == 0) {
		problems.Add("slots", "slots_or_day", "Give either some slots or a day.")
	} else if l.Day != nil {
		terms, err = l.Day.slots(c)
		problems.Check("day", err)
		at = func(int) string { return "day" }
	}
	if len(terms) > maxAtOnce {
		return nil, usererr.At("slots", "too_many", "Lay out at most %s slots at once.", maxAtOnce)
	}
	for i := range terms {
		if terms[i], err = CheckTerms(ctx, auth, tx, p, terms[i], slot.Terms{}); err != nil && (l.Day == nil || i == 0) {
			if err := problems.Note(at(i), err); err != nil {
				return nil, err
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	existing, err := slot.Of(ctx, auth.DB, p.ID)
	if err == nil && len(existing)+len(terms) > maxSlots {
		err = usererr.Conflict("too_many_slots", "A posting may have at most %s slots.", maxSlots)
	}
	return terms, err
}

func checkMinutes(minutes int) error {
	if minutes < 1 || minutes > MaxMinutes {
		return usererr.Invalid("out_of_range", "Enter a number from %s to %s.", 1, MaxMinutes)
	}
	return nil
}

// CheckTerms validates and normalises t. A start time or an interviewer that is unchanged from before is not checked again.
func CheckTerms(ctx context.Context, auth access.Authorized, tx *table.Tx, p *posting.Posting, t, before slot.Terms) (slot.Terms, error) {
	var problems usererr.Fields
	var err error
	t.StartsAt = t.StartsAt.UTC().Truncate(time.Second)
	isNew := t.StartsAt.IsZero() || !t.StartsAt.Equal(before.StartsAt)
	if isNew && (!t.StartsAt.After(tx.Now()) || t.StartsAt.Year() > 2200) {
		problems.Add("starts_at", "not_in_future", "Choose a time that is still to come.")
	}
	problems.Check("minutes", checkMinutes(t.Minutes))
	if t.Capacity = cmp.Or(t.Capacity, 1); t.Capacity < 0 || t.Capacity > maxCapacity {
		problems.Add("capacity", "out_of_range", "Enter a number from %s to %s.", 1, maxCapacity)
	}
	t.Location, err = normal.Line(t.Location, 500)
	problems.Check("location", err)
	if t.Interviewers = slices.Compact(slices.Sorted(slices.Values(t.Interviewers))); len(t.Interviewers) > maxInterviewers {
		return t, usererr.At("interviewers", "too_many", "Give at most %s.", maxInterviewers)
	}
	t.Positions = slices.Compact(slices.Sorted(slices.Values(t.Positions)))
	checkPositions(p, t, &problems)
	members, err := table.GetAll(ctx, tx, table.Each(auth.CompanyID, t.Interviewers, access.MemberItem))
	for i, m := range members {
		if !slices.Contains(before.Interviewers, t.Interviewers[i]) && (m == nil || m.Identity(auth.CompanyID).RoleIn(p.PostingTeam) == "") {
			problems.Add("interviewers", "not_on_posting", "One of them is not on this posting. Name them among its reviewers first.")
		}
	}
	return t, cmp.Or(err, problems.Err())
}

// checkPositions refuses a slot that would be offered to nobody of a position that it names, or to nobody at all.
func checkPositions(p *posting.Posting, t slot.Terms, problems *usererr.Fields) {
	for _, position := range t.Positions {
		if err := p.CheckPosition(position); err != nil {
			problems.Check("positions", err)
			return
		} else if !t.Takes(p, position) {
			problems.Add("interviewers", "other_position", "One of them reviews only other positions than %s.", phrase.Excerpt(position))
			return
		}
	}
	if !slices.ContainsFunc(append(p.PositionNames(), ""), func(position string) bool { return t.Takes(p, position) }) {
		problems.Add("interviewers", "other_position", "They review different positions, so no applicant could meet them all.")
	}
}

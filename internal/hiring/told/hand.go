package told

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/platform/table"
)

// Mark records that staff have told an applicant of their stage themselves, as by phone. It counts as a notice does:
// their page shows the stage, and their interviews in other stages end. stage is the one that they must still be in.
func Mark(ctx context.Context, actor access.Actor, id, stage string) error {
	return byHand(ctx, actor, id, stage, "stage", func(commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if a.Stage != stage {
			return nil, applicant.ErrMovedTo(commit.Posting.StageName(a.Stage))
		} else if a.Heard() == applicant.HeardYes {
			return nil, nil
		}
		next := a.Announced(commit.Event.At)
		next.Told = next.Told.Reached(stage, applicant.ByHand)
		next.Told.At, next.Told.Unknown = commit.Event.At, false
		return next, nil
	})
}

// Unmark takes that back, if it stands. Interviews that it ended stay cancelled.
func Unmark(ctx context.Context, actor access.Actor, id, stage string) error {
	return byHand(ctx, actor, id, stage, "undone", func(_ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if a.Told.Stage != stage || !slices.Contains(a.Told.By, applicant.ByHand) {
			return nil, nil
		}
		next := new(*a)
		next.Told = a.Told.Bounced(applicant.ByHand)
		return next, nil
	})
}

// MarkInterview records that staff have told an applicant of their interview in a stage, as it now is.
// seen is its sequence as they saw it, or 0 to skip that check.
func MarkInterview(ctx context.Context, actor access.Actor, id, stage string, seen int) error {
	return byHand(ctx, actor, id, stage, "interview", func(_ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		i := a.Interviews[stage]
		switch {
		case i.Sequence == 0:
			return nil, interview.ErrNoBooking
		case cmp.Or(seen, i.Sequence) != i.Sequence:
			return nil, interview.ErrRebooked
		case i.Known == i.Sequence:
			return nil, nil
		}
		i.Known = i.Sequence
		return a.WithInterview(stage, i), nil
	})
}

func byHand(ctx context.Context, actor access.Actor, id, stage, what string, change func(*intake.Commit, *applicant.Applicant) (*applicant.Applicant, error)) error {
	d, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasTold, id, func(_ *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if err := a.InRound(); err != nil {
			return nil, err
		}
		commit.Also = func(tx *table.Tx, c applicant.Change) {
			history.Record(tx, d.Author(), applicant.Change{Before: c.After, After: c.After}, history.Step{Type: history.Told, Stage: stage, To: []string{what}})
		}
		return change(commit, a)
	})
}

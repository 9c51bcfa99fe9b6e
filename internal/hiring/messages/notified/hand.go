package notified

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/platform/table"
)

// Mark records that staff have told an applicant of their stage in person or by phone. It counts as a notice does:
// their page shows the stage, and their interviews in other stages end. The applicant must still be in stage.
func Mark(ctx context.Context, actor access.Actor, id, stage string) error {
	return byHand(ctx, actor, id, stage, "stage", func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if a.Stage != stage {
			return nil, application.ErrMovedTo(commit.Posting.StageName(a.Stage))
		} else if a.NoticeState() == application.NoticeGiven {
			return nil, nil
		}
		next := a.Announced(commit.Posting, commit.Event.At)
		next.Notified = next.Notified.Reached(stage, application.ByHand)
		next.Notified.At, next.Notified.Unknown = commit.Event.At, false
		return next, nil
	})
}

// Unmark undoes [Mark], if that is still in effect. Interviews that it ended stay cancelled.
func Unmark(ctx context.Context, actor access.Actor, id, stage string) error {
	return byHand(ctx, actor, id, stage, "undone", func(_ *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if a.Notified.Stage != stage || !slices.Contains(a.Notified.By, application.ByHand) {
			return nil, nil
		}
		next := new(*a)
		next.Notified = a.Notified.Bounced(application.ByHand)
		return next, nil
	})
}

// MarkInterview records that staff have told an applicant of their interview in a stage, as it now is.
// seen is its sequence as they saw it, or 0 to skip that check.
func MarkInterview(ctx context.Context, actor access.Actor, id, stage string, seen int) error {
	return byHand(ctx, actor, id, stage, "interview", func(_ *store.Commit, a *application.Applicant) (*application.Applicant, error) {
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

// MarkPosition records that staff have told an applicant of their position, which must still be that one.
func MarkPosition(ctx context.Context, actor access.Actor, id, position string) error {
	return byHand(ctx, actor, id, "", "position", func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if now := a.PositionIn(commit.Posting); now != position {
			return nil, application.ErrRepositioned(now)
		} else if !a.Repositioned(commit.Posting) {
			return nil, nil
		}
		return a.ToldPosition(position, commit.Posting), nil
	})
}

func byHand(
	ctx context.Context, actor access.Actor, id, stage, what string,
	change func(*store.Commit, *application.Applicant) (*application.Applicant, error),
) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	record := func(_ *table.Tx, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if err := a.InRound(); err != nil {
			return nil, err
		}
		commit.Also = func(tx *table.Tx, c application.Change) {
			step := history.Step{Type: history.Notified, Stage: stage, To: []string{what}}
			history.Record(tx, auth.Author(), application.Change{Before: c.After, After: c.After}, step)
		}
		return change(commit, a)
	}
	return store.ChangeOne(ctx, auth, application.WasNotified, id, record)
}

// Package move takes a selection of applicants to a stage, with or without a notice.
package move

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Move struct {
	bulk.Work
	FromStage string `json:"from_stage,omitempty"`
	ToStage   string `json:"to_stage"`
	Notify    bool   `json:"notify,omitempty"`
	Options
	Interviews int `json:"interviews,omitempty"` // in a dry run: how many have an interview booked in the stage that they leave
	// A dry run keeps hashes of the stage name and the notice that it showed, so that confirming fails if they change.
	ShownStage  string `json:"shown_stage,omitempty"`
	ShownNotice string `json:"shown_notice,omitempty"`

	reviewing   search.Reviewing // set only while starting a dry run of a rejection
	turnsDownAt time.Time        // set only while starting a rejection
}

// Moves is the bulk action. Its request event has the same name as the event raised for each moved applicant.
var Moves = bulk.Chain[Move, *Move]{
	Action: bulk.Action[Move, *Move]{
		Needs: access.Move, LoggedAction: access.Edited, Type: &table.Type[Move]{Name: "move"},
		Requested: &outbox.Topic[outbox.None]{Name: application.WasMoved.Name},
		NotFound:  usererr.NotFound("move_not_found", "There is no such move."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "move", Queue: hiring.BulkMailQueue, Awaited: true, Essential: true, Label: phrase.New("Move applicants"),
	}},
	Happens: application.WasMoved,
	Change: func(m *Move, commit *store.Commit, a *application.Applicant, _ bulk.Share) (*application.Applicant, bulk.Why) {
		if _, known := commit.Posting.Stage(m.ToStage); !known {
			return nil, stageRemoved
		} else if why := bulk.Out(a.RetentionDates()); why != "" {
			return nil, why
		} else if a.MayMoveTo(commit.Posting, m.ToStage, commit.Event.At) != nil {
			return nil, bulk.OpenOffer
		}
		commit.Notify, commit.StageKept = m.Notify, true // see [Running]
		var reason company.Reason
		if m.Reason != "" {
			reason, _ = commit.Company.Reason(m.Reason)
		}
		return a.Next().Move(commit.Posting, application.Move{
			To: m.ToStage, Event: commit.Event.ID, At: commit.Event.At, CancelInterviews: m.CancelInterviews, Reason: reason,
		}), ""
	},
}

func (m *Move) Leaves(stage string) bool {
	return stage == m.ToStage || m.FromStage != "" && stage != m.FromStage
}

func (m *Move) Refuses(s *search.Summary) bulk.Why {
	if !m.turnsDownAt.IsZero() && s.HasOpenOffer(m.turnsDownAt) {
		return bulk.OpenOffer
	} else if !s.Out() && !m.IncludeUnreviewed && m.reviewing.Overlooks(s, s.Stage) {
		return unreviewed.In(s.Stage)
	}
	return bulk.Out(s.RetentionDates)
}

const (
	alreadyThere          = "already_there"
	stageRemoved bulk.Why = "!stage_removed"
	unreviewed   bulk.Why = "!unreviewed"
)

func (m *Move) Explain(why bulk.Why, p *posting.Posting) (phrase.Phrase, bool) {
	to, _ := p.Stage(m.ToStage)
	if why.Is(unreviewed) {
		return phrase.Coded("unreviewed", "Nobody has reviewed them."), true
	} else if why == stageRemoved {
		return phrase.Coded("stage_removed", "The stage %s was removed meanwhile.", to.Name), true
	}
	return phrase.Coded("already_there", "They are already in %s.", to.Name), string(why) == m.ToStage
}

func (m *Move) Begin(tx *table.Tx, _ access.Authorized) {
	posting.LockStage(tx, m.PostingID, m.ToStage)
	m.runningItem().Put(tx, &Running{ID: m.ID})
	if m.Notify {
		Notifying(tx, m.PostingID, m.ID, "")
	}
}

func (m *Move) End(tx *table.Tx, _ *hiring.Env) {
	m.runningItem().Overwrite(tx, &Running{m.ID, tx.Now()})
}

// IsRunning reports whether an event is a move of many that has not ended.
func IsRunning(ctx context.Context, r table.Reader, event outbox.Event) (bool, error) {
	m, err := table.Or(Moves.Item(event.Tenant, event.ID).Get(ctx, r))
	return m.State == job.Running, err
}

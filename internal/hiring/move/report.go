package move

import (
	"cmp"
	"context"
	"maps"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Report is a move as it stands.
type Report struct {
	*Move
	Message     *company.Template // the notice, with {{name}} left in; nil without one
	IDs         []string          // those whom it was to move
	Notified    int
	Waiting     int      // notices that have not left yet
	Unreachable []Remark // those whom the notice did not reach, or would not
	Skipped     []Remark // those who were left alone
	Already     int      // how many of them were in the new stage
}

var errNotFound = refusal.NotFound("move_not_found", "There is no such move.")

func read(ctx context.Context, d access.Desk, r table.Reader, id string) (*Move, error) {
	m, err := moveItem(d.CompanyID, id).Get(ctx, r)
	if m == nil || d.On(m.PostingID) != nil {
		return nil, cmp.Or(err, errNotFound)
	}
	return m, nil
}

// Get returns a move's progress, whom it left alone, and what became of its notices.
func Get(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	d, err := actor.May(access.Move, "")
	if err != nil {
		return nil, err
	}
	return report(ctx, d, id)
}

// Sending reports whether a posting's latest move with notices has any still to send.
func Sending(ctx context.Context, d access.Desk, postingID string) (bool, error) {
	latest, err := latestItem(postingID).Get(ctx, d.DB)
	if latest == nil {
		return false, err
	}
	m, err := report(ctx, d, latest.ID)
	return err == nil && (m.State == job.Running || m.Waiting > 0), err
}

func report(ctx context.Context, d access.Desk, id string) (*Report, error) {
	record, err := read(ctx, d, d.DB, id)
	if err != nil {
		return nil, err
	}
	selection, err := table.Or(selectionItem(d.CompanyID, id).Get(ctx, d.DB))
	if err != nil {
		return nil, err
	}
	p, err := posting.Item(record.PostingID).Get(ctx, d.DB)
	if err != nil {
		return nil, err
	}
	m := &Report{Move: record, IDs: selection.IDs}
	if m.listSkipped(cmp.Or(p, &posting.Posting{}), selection); !m.Notify {
		return m, nil
	}
	if !p.Gone() {
		stage, _ := p.Stage(m.ToStage)
		mail, err := notice(ctx, d.DB, p, stage)
		if err != nil {
			return nil, err
		}
		m.Message = &mail
	}
	if m.DryRun {
		return m, foresee(ctx, d, m, selection.IDs)
	}
	return m, follow(ctx, d, m, selection.IDs[:min(m.Cursor, len(selection.IDs))])
}

// Remark says why a move did not do for an applicant what it did for the others.
type Remark struct {
	ApplicantID string
	Reason      phrase.Phrase
}

// listSkipped puts first those whom someone else has moved, since the mover may not know of it.
func (m *Report) listSkipped(p *posting.Posting, selection Selection) {
	left := map[string][]string{}
	maps.Copy(left, selection.Left)
	for stage, places := range m.Move.Skipped {
		for _, place := range places {
			if place < len(selection.IDs) { // the selection expires at the same moment as the move
				left[stage] = append(left[stage], selection.IDs[place])
			}
		}
	}
	list := func(stageID string, reason phrase.Phrase) {
		for _, id := range left[stageID] {
			m.Skipped = append(m.Skipped, Remark{id, reason})
		}
	}
	for _, stage := range p.Pipeline() {
		if stage.ID != m.ToStage {
			list(stage.ID, phrase.Coded("moved_meanwhile", "Someone moved them to %s meanwhile.", stage.Name))
		}
	}
	to, _ := p.Stage(m.ToStage)
	list("", phrase.Coded("deleted", "They were deleted meanwhile."))
	list(to.ID, phrase.Coded("already_there", "They are already in %s.", to.Name))
	m.Already = len(left[to.ID])
}

func foresee(ctx context.Context, d access.Desk, m *Report, ids []string) error {
	summaries, err := table.GetReadable(ctx, d.DB, table.Each(m.PostingID, ids, catalog.SummaryItem))
	for _, summary := range summaries {
		if summary != nil && summary.Email == "" {
			m.Unreachable = append(m.Unreachable, Remark{summary.ID, message.NoAddressReason})
		}
	}
	return err
}

func follow(ctx context.Context, d access.Desk, m *Report, ids []string) error {
	notices, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, ids, func(companyID, id string) table.Item[outbox.Row] {
		return outbox.Item(companyID, message.NoticeID(id, m.ID))
	}))
	for _, row := range notices {
		switch {
		case row == nil:
		case message.Unreached(row):
			reason := row.Reason
			if row.Delivery == outbox.Bounced {
				reason = phrase.Coded("bounced", "The mail bounced.")
			}
			m.Unreachable = append(m.Unreachable, Remark{row.Subject(), reason})
		case row.State == outbox.Done:
			m.Notified++
		case !row.Finished():
			m.Waiting++
		}
	}
	return err
}

package desk

import (
	"context"
	"maps"

	"jiwon/internal/bulk"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// Move is a move as it stands.
type Move struct {
	*bulk.Move
	Message     *company.Template // the notice, with {{name}} left in; nil without one
	Notified    int
	Waiting     int      // notices that have not left yet
	Unreachable []Remark // those whom the notice did not reach, or would not
	Skipped     []Remark // those who were left alone
	Already     int      // how many of them were in the new stage
}

// Remark says why a move did not do for an applicant what it did for the others.
type Remark struct {
	ApplicantID string
	Reason      phrase.Phrase
}

// Move returns a move's progress, whom it left alone, and what became of its notices.
func (s Staff) Move(ctx context.Context, id string) (*Move, error) {
	record, err := store.Move(s.CompanyID, id).Get(ctx, s.DB)
	switch {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, refusal.NotFound("move_not_found", "There is no such move.")
	}
	selection, err := store.Or(store.Selection(s.CompanyID, id).Get(ctx, s.DB))
	if err != nil {
		return nil, err
	}
	p, err := store.Or(store.Posting(record.PostingID).Get(ctx, s.DB))
	if err != nil {
		return nil, err
	}
	m := &Move{Move: record}
	if m.listSkipped(&p, selection); !m.Notify {
		return m, nil
	}
	if m.Message, err = s.Notice(ctx, m.PostingID, m.ToStage); err != nil && refusal.As(err) == nil {
		return nil, err // a refusal says only that the posting has been erased since
	}
	if m.DryRun {
		return m, s.foresee(ctx, m, selection.IDs)
	}
	return m, s.follow(ctx, m, selection.IDs[:min(m.Cursor, len(selection.IDs))])
}

// listSkipped puts first those whom someone else has moved, since the mover may not know of it.
func (m *Move) listSkipped(p *posting.Posting, selection bulk.Selection) {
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

// Notice returns the mail that a move to the stage would send, with {{name}} left in.
func (s Staff) Notice(ctx context.Context, postingID, stageID string) (*company.Template, error) {
	p, err := s.posting(ctx, s.DB, postingID)
	if err != nil {
		return nil, err
	}
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	stage, _ := p.Stage(stageID)
	notice := settings.Templates.Notice(stage.TemplateName(), p.Language).Fill(company.Blanks{Name: "{{name}}", Posting: p.Title, Company: settings.Company.Name, Stage: stage.Name})
	return &notice, nil
}

func (s Staff) foresee(ctx context.Context, m *Move, ids []string) error {
	summaries, err := store.GetAll(ctx, s.DB, store.Each(m.PostingID, ids, store.Summary))
	for _, summary := range summaries {
		if summary != nil && summary.Email == "" {
			m.Unreachable = append(m.Unreachable, Remark{summary.ID, phrase.Coded("no_address", "The applicant has no email address.")})
		}
	}
	return err
}

func (s Staff) follow(ctx context.Context, m *Move, ids []string) error {
	notices, err := store.GetAll(ctx, s.DB, store.Each(s.CompanyID, ids, func(companyID, id string) store.Item[effect.Row] {
		return store.Effect(companyID, effect.NoticeID(id, m.ID))
	}))
	for _, notice := range notices {
		switch {
		case notice == nil:
		case notice.Delivery == effect.Bounced:
			m.Unreachable = append(m.Unreachable, Remark{notice.ApplicantID(), phrase.Coded("bounced", "The mail bounced.")})
		case notice.Unreached():
			m.Unreachable = append(m.Unreachable, Remark{notice.ApplicantID(), notice.Reason})
		case notice.State == effect.Done:
			m.Notified++
		case !notice.Finished():
			m.Waiting++
		}
	}
	return err
}

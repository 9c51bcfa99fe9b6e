package move

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Report is a move as it stands.
type Report struct {
	selection.Report
	Move        *Move
	Message     *company.Template // the notice, with {{name}} left in; nil without one
	Translation *company.Template // what those who applied in the other language get, if that differs
	Notified    int
	Waiting     int                // notices that have not left yet
	Unreachable []selection.Remark // those whom the notice did not reach, or would not
	ToldBefore  int                // how many got no notice, since they knew of the stage already
	Quota       phrase.Phrase      // says that AlimTalk waits for the next day or, in a preview, would
	Already     int                // how many of the skipped were in the new stage
}

// Get returns a move's progress, whom it left alone, and what became of its notices.
func Get(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	d, err := actor.May(access.Move, "")
	if err != nil {
		return nil, err
	}
	return report(ctx, d, id)
}

func report(ctx context.Context, d access.Desk, id string) (*Report, error) {
	move, work, err := Moves.Report(ctx, d, id)
	if err != nil {
		return nil, err
	}
	m := &Report{Report: *work, Move: move}
	for _, remark := range m.Skipped {
		if remark.Reason.Code == alreadyThere {
			m.Already++
		}
	}
	if !move.Notify {
		return m, nil
	}
	if !m.Posting.Gone() {
		stage, _ := m.Posting.Stage(move.ToStage)
		mail, other, err := notices(ctx, d.DB, m.Posting, stage)
		if err != nil {
			return nil, err
		}
		if m.Message = &mail; other != mail {
			m.Translation = &other
		}
	}
	if m.DryRun {
		return m, foresee(ctx, d, m, m.IDs)
	}
	return m, follow(ctx, d, m, m.IDs[:min(m.Cursor, len(m.IDs))])
}

func foresee(ctx context.Context, d access.Desk, m *Report, ids []string) error {
	summaries, err := table.GetReadable(ctx, d.DB, table.Each(m.PostingID, ids, catalog.SummaryItem))
	talks := 0
	for _, summary := range summaries {
		if summary != nil && d.AlimTalk.Notices && normal.KoreanMobile(summary.Phone) {
			talks++
		}
		switch {
		case summary == nil:
		case summary.Email == "":
			m.Unreachable = append(m.Unreachable, selection.Remark{ApplicantID: summary.ID, Reason: message.NoAddressReason})
		case slices.Contains(m.Conflicts, summary.ID):
			m.Unreachable = append(m.Unreachable, selection.Remark{ApplicantID: summary.ID, Reason: duplicates.ConflictReason})
		case summary.ToldOf == m.Move.ToStage:
			m.ToldBefore++
		}
	}
	if err == nil {
		m.Quota, err = message.QuotaWarning(ctx, d.DB, talks)
	}
	return err
}

// delayedTalks counts the move's AlimTalk that waits for the quota.
func delayedTalks(ctx context.Context, d access.Desk, m *Report, ids []string) (delayed int, err error) {
	if !d.AlimTalk.Notices {
		return 0, nil
	}
	talks, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, ids, func(companyID, id string) table.Item[outbox.Row] {
		return outbox.Item(companyID, message.TalkID(id, m.ID))
	}))
	for _, row := range talks {
		if message.Delayed(row) {
			delayed++
		}
	}
	return delayed, err
}

func follow(ctx context.Context, d access.Desk, m *Report, ids []string) error {
	delayed, err := delayedTalks(ctx, d, m, ids)
	if err != nil {
		return err
	}
	m.Quota = message.QuotaNotice(delayed)
	notices, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, ids, func(companyID, id string) table.Item[outbox.Row] {
		return outbox.Item(companyID, message.NoticeID(id, m.ID))
	}))
	for _, row := range notices {
		switch {
		case row == nil:
		case message.Unreached(row):
			m.Unreachable = append(m.Unreachable, selection.Remark{ApplicantID: row.Subject(), Reason: message.WhyUnreached(row)})
		case row.Reason.Code == message.AlreadyToldReason.Code:
			m.ToldBefore++
		case row.State == outbox.Done:
			m.Notified++
		case !row.Finished():
			m.Waiting++
		}
	}
	return err
}

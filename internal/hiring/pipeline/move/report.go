package move

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Report is a move as it stands.
type Report struct {
	bulk.Report
	Move           *Move
	Message        *company.Template // the notice, with {{name}} left in; nil without one
	Translation    *company.Template // what those who applied in the other language get, if that differs
	Notified       int
	Waiting        int           // notices that have not left yet
	Unreachable    []bulk.Remark // those whom the notice did not reach, or would not
	NotifiedBefore int           // how many got no notice, since they knew of the stage already
	Quota          phrase.Phrase // says that AlimTalk waits for the next day or, in a preview, would
	Already        int           // how many of the skipped were in the new stage
}

// Get returns a move's progress, whom it left alone, and what became of its notices.
func Get(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	auth, err := actor.May(access.Move, "")
	if err != nil {
		return nil, err
	}
	return report(ctx, auth, id)
}

func report(ctx context.Context, auth access.Authorized, id string) (*Report, error) {
	move, work, err := Moves.Report(ctx, auth, id)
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
		mail, other, err := notices(ctx, auth.DB, m.Posting, stage)
		if err != nil {
			return nil, err
		}
		m.Message = &mail
		if other != mail {
			m.Translation = &other
		}
	}
	if m.DryRun {
		return m, predictNotices(ctx, auth, m, m.IDs)
	}
	return m, countNotices(ctx, auth, m, m.IDs[:min(m.Cursor, len(m.IDs))])
}

func predictNotices(ctx context.Context, auth access.Authorized, m *Report, ids []string) error {
	summaries, err := table.GetReadable(ctx, auth.DB, table.Each(m.PostingID, ids, search.SummaryItem))
	alimTalks := 0
	for _, summary := range summaries {
		if summary != nil && auth.AlimTalk.Notices && normal.KoreanMobile(summary.Phone) {
			alimTalks++
		}
		switch {
		case summary == nil:
		case summary.Email == "":
			m.Unreachable = append(m.Unreachable, bulk.Remark{ApplicantID: summary.ID, Reason: messages.NoAddressReason})
		case slices.Contains(m.Conflicts, summary.ID):
			m.Unreachable = append(m.Unreachable, bulk.Remark{ApplicantID: summary.ID, Reason: duplicates.ConflictReason})
		case summary.NoNotice && summary.Unannounced() && m.Posting.OutcomeOf(m.Move.ToStage) == posting.NotHired:
			m.Unreachable = append(m.Unreachable, bulk.Remark{ApplicantID: summary.ID, Reason: messages.NotOwedReason})
		case summary.NotifiedOf == m.Move.ToStage:
			m.NotifiedBefore++
		}
	}
	if err == nil {
		m.Quota, err = messages.QuotaWarning(ctx, auth.DB, alimTalks)
	}
	return err
}

// delayedAlimTalks counts the move's AlimTalk messages that wait for the quota.
func delayedAlimTalks(ctx context.Context, auth access.Authorized, m *Report, ids []string) (delayed int, err error) {
	if !auth.AlimTalk.Notices {
		return 0, nil
	}
	alimTalks, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, func(companyID, id string) table.Item[outbox.Row] {
		return outbox.Item(companyID, messages.AlimTalkID(id, m.ID))
	}))
	for _, row := range alimTalks {
		if messages.Delayed(row) {
			delayed++
		}
	}
	return delayed, err
}

func countNotices(ctx context.Context, auth access.Authorized, m *Report, ids []string) error {
	delayed, err := delayedAlimTalks(ctx, auth, m, ids)
	if err != nil {
		return err
	}
	m.Quota = messages.QuotaNotice(delayed)
	notices, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, func(companyID, id string) table.Item[outbox.Row] {
		return outbox.Item(companyID, messages.NoticeID(id, m.ID))
	}))
	for _, row := range notices {
		switch {
		case row == nil:
		case messages.Unreached(row):
			m.Unreachable = append(m.Unreachable, bulk.Remark{ApplicantID: row.Subject(), Reason: messages.WhyUnreached(row)})
		case row.Reason.Code == messages.AlreadyNotifiedReason.Code:
			m.NotifiedBefore++
		case row.State == outbox.Done:
			m.Notified++
		case !row.Finished():
			m.Waiting++
		}
	}
	return err
}

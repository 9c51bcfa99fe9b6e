package interview

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// FollowMail records whether the mail about a change to an interview has bounced, once its delivery is reported.
func FollowMail(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row) error {
	news, err := Mail.Args(row)
	if err != nil || !news.Occasion.Rebooks() {
		return err
	}
	return amend(ctx, env, tx, row, news, func(i *application.Interview) {
		switch row.Delivery {
		case outbox.Bounced:
			i.Bounced = i.Sequence
		case outbox.Delivered:
			i.Bounced = 0
		}
	})
}

// AlimTalkArrived records that AlimTalk has told an applicant of their interview.
func AlimTalkArrived(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row, news News) error {
	return amend(ctx, env, tx, row, news, func(i *application.Interview) { i.Known = i.Sequence })
}

// amend changes the interview that the news is about, unless the interview has changed since.
func amend(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row, news News, change func(*application.Interview)) error {
	apply := func(_ *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		i := a.Interviews[news.Stage]
		if i.Sequence == 0 || i.Sequence != news.Sequence {
			return nil, nil
		}
		change(&i)
		return a.WithInterview(news.Stage, i), nil
	}
	return store.Amend(ctx, env, tx, application.WasNotified, row.Event.Scope, row.Subject(), apply)
}

// Package notify builds the function that reaches people: by mail, AlimTalk, Slack and webhooks.
package notify

import (
	"context"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/announce"
	"jiwon/internal/hiring/feed"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/message/send"
	"jiwon/internal/hiring/move"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/told"
	"jiwon/internal/hiring/webhook"
	"jiwon/internal/hiring/webhook/call"
	"jiwon/internal/platform/queue"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	var s settings
	if err := f.Parse(&s); err != nil {
		return nil, err
	}
	sender, baseURL := s.sender(f), strings.TrimSuffix(f.BaseURL.String(), "/")
	env, links := f.Hiring(), send.Links{BaseURL: baseURL}
	office, calendars := send.Office{Env: env, Links: links}, send.Calendars{Links: links, From: s.From}
	talker := send.Talker{Office: office, Client: s.alimTalk(f), ReceiptTemplate: s.AlimTalkTemplate, NoticeTemplate: f.NoticeTalk, InterviewTemplate: f.InterviewTalk}
	traffic := &webhook.Traffic{Lanes: s.Lanes, Invocation: app.RequestID}
	run, err := worker.Runner(f,
		message.Receipt.Call(send.Mail(sender, links.Receipt)),
		message.NewAddress.Call(send.Mail(sender, links.NewAddress)),
		message.OldAddress.Call(send.Mail(sender, send.OldAddress)),
		message.LostLink.Call(send.Mail(sender, links.LostLink)),
		message.FileRejected.Call(send.Mail(sender, links.FileRejected)),
		message.Notice.Call(send.Recorded(office, sender, office.Notice)),
		announce.Mail.Call(send.Recorded(office, sender, office.Message)),
		announce.TestMail.Call(send.Mail(sender, send.TestCopy)),
		interview.Mail.Call(send.Mail(sender, calendars.Applicant)),
		interview.InterviewerMail.Call(send.Mail(sender, calendars.Interviewer)),
		feed.Digest.Call(send.Mail(sender, send.Digest(baseURL))),
		message.FollowerMail.Call(send.Mail(sender, send.Follower(baseURL))),
		message.SignIn.Call(send.Mail(sender, send.SignIn(baseURL))),
		message.Welcome.Call(send.Mail(sender, send.Welcome(baseURL))),
		message.Assigned.Call(send.Mail(sender, send.Assigned(baseURL))),
		message.Reminder.Call(send.Mail(sender, send.Reminder(baseURL))),
		privacy.ErasureMail.Call(send.Mail(sender, send.ErasureWarning(baseURL))),
		privacy.UndecidedMail.Call(send.Mail(sender, send.Undecided(baseURL))),
		privacy.WithdrawalMail.Call(send.Mail(sender, send.Withdrawal(baseURL))),
		interview.CancellationMail.Call(calendars.Cancellation(sender)),
		message.ProbeMail.Call(send.Mail(sender, send.Probe)).Unalarmed(),
		message.AlimTalk.Call(talker.Receipt),
		message.NoticeTalk.Call(talker.Notice),
		announce.Talk.Call(talker.Message),
		interview.Talk.Call(talker.Interview),
		message.Followers.Write(send.FanOut),
		webhook.Call.Call(webhook.InLane(traffic, call.Make(f.Guard))),
		feed.Post.Call(call.Slack(f.Guard, baseURL)),
		move.Moves.Handler(env),
	)
	return queue.Consume(10, func(ctx context.Context, m events.SQSMessage) error {
		// In a small account, SES's events share a queue with effects.
		if news, err := message.ParseNews(m.Body); err == nil {
			return told.Hear(ctx, env, news)
		}
		return run(ctx, m)
	}), err
}

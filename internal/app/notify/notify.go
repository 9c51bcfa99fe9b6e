// Package notify builds the function that reaches people: by mail, AlimTalk, Slack and webhooks.
package notify

import (
	"context"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/messages/send"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/messages/webhook/call"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/platform/queue"
)

func Build(f app.Function) (any, error) {
	var s settings
	if err := f.Parse(&s); err != nil {
		return nil, err
	}
	baseURL := strings.TrimSuffix(f.BaseURL.String(), "/")
	sender := send.Post{Sender: s.sender(f), BaseURL: baseURL, ReplyDomain: s.ReplyDomain}
	env, links := f.Hiring(), send.Links{BaseURL: baseURL}
	notices, calendars := send.Notices{Env: env, Links: links}, send.Calendars{Links: links, From: s.From}
	alimTalkSender := send.AlimTalkSender{
		Notices: notices, Client: s.alimTalk(f),
		ReceiptTemplate: s.AlimTalkTemplate, NoticeTemplate: f.NoticeAlimTalk, InterviewTemplate: f.InterviewAlimTalk,
	}
	traffic := &webhook.Traffic{Lanes: s.Lanes, Invocation: app.RequestID}
	run, err := worker.Runner(f,
		messages.Receipt.Call(send.Mail(sender, links.Receipt)),
		messages.NewAddress.Call(send.Mail(sender, links.NewAddress)),
		messages.OldAddress.Call(send.Mail(sender, send.OldAddress)),
		messages.LostLink.Call(send.Mail(sender, links.LostLink)),
		messages.FileRejected.Call(send.Mail(sender, links.FileRejected)),
		messages.Notice.Call(send.Recorded(notices, sender, notices.Notice)),
		announce.Mail.Call(send.Recorded(notices, sender, notices.Message)),
		offer.Mail.Call(send.Recorded(notices, sender, notices.Offer)),
		conversation.AnswerMail.Call(send.Recorded(notices, sender, notices.Answer)),
		conversation.NewsMail.Call(send.Mail(sender, send.ReplyNews(baseURL))),
		offer.Reminder.Call(send.Mail(sender, links.OfferReminder)),
		offer.ApproverMail.Call(send.Mail(sender, send.OfferApprover(baseURL))),
		offer.AuthorMail.Call(send.Mail(sender, send.OfferAuthor(baseURL))),
		messages.MentionMail.Call(send.Mail(sender, send.Mention(baseURL))),
		overview.Mail.Call(send.Mail(sender, send.WeeklyReport(baseURL))),
		announce.TestMail.Call(send.Mail(sender, send.TestCopy)),
		interview.Mail.Call(send.Mail(sender, calendars.Applicant)),
		interview.InterviewerMail.Call(send.Mail(sender, calendars.Interviewer)),
		digest.Digest.Call(send.Mail(sender, send.Digest(baseURL))),
		messages.FollowerMail.Call(send.Mail(sender, send.Follower(baseURL))),
		messages.SignIn.Call(send.Mail(sender, send.SignIn(baseURL))),
		messages.Welcome.Call(send.Mail(sender, send.Welcome(baseURL))),
		messages.Assigned.Call(send.Mail(sender, send.Assigned(baseURL))),
		messages.Reminder.Call(send.Mail(sender, send.Reminder(baseURL))),
		privacy.ErasureMail.Call(send.Mail(sender, send.ErasureWarning(baseURL))),
		privacy.UndecidedMail.Call(send.Mail(sender, send.Undecided(baseURL))),
		privacy.WithdrawalMail.Call(send.Mail(sender, send.Withdrawal(baseURL))),
		interview.CancellationMail.Call(calendars.Cancellation(sender)),
		messages.ProbeMail.Call(send.Mail(sender, send.Probe)).Unalarmed(),
		messages.AlimTalk.Call(alimTalkSender.Receipt),
		messages.NoticeAlimTalk.Call(alimTalkSender.Notice),
		announce.AlimTalk.Call(alimTalkSender.Message),
		interview.AlimTalk.Call(alimTalkSender.Interview),
		messages.Followers.Write(send.FanOut),
		webhook.Call.Call(webhook.InLane(traffic, call.Make(f.Guard))),
		digest.Post.Call(call.Slack(f.Guard, baseURL)),
		move.Moves.Handler(env),
	)
	return queue.Consume(10, func(ctx context.Context, m events.SQSMessage) error {
		// In a small account, SES's events share a queue with effects.
		if news, err := messages.ParseNews(m.Body); err == nil {
			return notified.Hear(ctx, env, news)
		} else if received, is := conversation.ParseNotification(m.Body); is {
			return conversation.Record(ctx, f.DB, received)
		}
		return run(ctx, m)
	}), err
}

// Package notify builds the function that reaches people: by mail, AlimTalk and webhooks.
package notify

import (
	"context"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/effect"
	"jiwon/internal/effect/followers"
	"jiwon/internal/effect/letter"
	"jiwon/internal/effect/mailstatus"
	"jiwon/internal/effect/move"
	"jiwon/internal/effect/notice"
	"jiwon/internal/effect/receipt"
	"jiwon/internal/effect/runner"
	"jiwon/internal/effect/signin"
	"jiwon/internal/effect/webhook"
	"jiwon/internal/platform/queue"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	var s settings
	if err := f.Parse(&s); err != nil {
		return nil, err
	}
	sender, baseURL := s.sender(f), strings.TrimSuffix(f.BaseURL.String(), "/")
	run, err := worker.Runner(f, runner.Handlers{
		effect.Receipt:      letter.Send(sender, receipt.Letter),
		effect.Notice:       letter.Send(sender, notice.Letter),
		effect.FollowerMail: letter.Send(sender, followers.Letter(baseURL)),
		effect.SignIn:       letter.Send(sender, signin.Letter(baseURL)),
		effect.AlimTalk:     receipt.AlimTalk(s.alimTalk(f)),
		effect.Webhook:      webhook.Call(f.Guard),
		effect.Followers:    runner.Write(followers.FanOut),
		effect.Move:         runner.Call(move.Run),
	})
	return queue.Consume(10, func(ctx context.Context, message events.SQSMessage) error {
		if message.EventSourceARN != s.MailEvents {
			return run(ctx, message)
		}
		news, err := mailstatus.Parse(message.Body)
		if err != nil {
			return err
		}
		return news.Record(ctx, f.DB)
	}), err
}

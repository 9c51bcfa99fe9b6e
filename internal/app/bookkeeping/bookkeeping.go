// Package bookkeeping builds the function that keeps our own records right.
package bookkeeping

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/announce"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/erasure"
	"jiwon/internal/hiring/failures"
	"jiwon/internal/hiring/feed"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/tagging"
	"jiwon/internal/hiring/webhook"
	"jiwon/internal/outbox"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) { return worker.Build(f, 10, Handlers(f)...) }

// Handlers is the effects that the function runs.
func Handlers(f app.Function) []outbox.Handler {
	env := f.Hiring()
	eraser := privacy.Eraser{Env: env}
	return []outbox.Handler{
		duplicates.Check.Write(duplicates.Run),
		catalog.Count.Write(catalog.UpdateCounts),
		catalog.Prune.Call(catalog.PruneQuestions),
		posting.Stages.Write(posting.CreateStages),
		webhook.Tell.Write(webhook.FanOut),
		feed.Gather.Write(feed.Add),
		feed.Flush.Call(feed.Pass),
		interview.Interviewers.Write(interview.FanOut),
		interview.Holders.Call(interview.FollowSlot(env)),
		announce.Messages.Handler(env),
		message.ForgetAddress.Call(message.Forget),
		privacy.Retention.Write(privacy.EndRetention),
		privacy.Watch.Call(eraser.Watch),
		privacy.TellWithdrawal.Write(eraser.FanOutWithdrawal),
		interview.ForgetCancellation.Write(interview.Forget),
		privacy.Strip.Call(eraser.Strip),
		privacy.HoldEnd.Write(eraser.EndHold),
		erasure.Certify.Call(erasure.Certifier{Env: env}.Run),
		privacy.Erase.Call(eraser.Erase),
		privacy.Purge.Call(eraser.Purge),
		blocks.Scrub.Call(blocks.Scrubber{Env: env}.Run),
		privacy.Deletions.Handler(env),
		review.Assignments.Handler(env),
		tagging.Taggings.Handler(env),
		failures.ReplayRest.Call(failures.ReplayMore),
	}
}

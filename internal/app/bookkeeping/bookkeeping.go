// Package bookkeeping builds the function that runs the effects on Jiwon's own data, such as counts and erasures.
package bookkeeping

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/pipeline/tagging"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/outbox"
)

func Build(f app.Function) (any, error) { return worker.Build(f, 10, Handlers(f)...) }

func Handlers(f app.Function) []outbox.Handler {
	env := f.Hiring()
	eraser := privacy.Eraser{Env: env}
	return []outbox.Handler{
		duplicates.Check.Write(duplicates.Run),
		search.Count.Write(search.UpdateCounts),
		search.Prune.Call(search.PruneQuestions),
		posting.Stages.Write(posting.CreateStages),
		webhook.Tell.Write(webhook.FanOut),
		conversation.Tell.Write(conversation.FanOut),
		digest.Gather.Write(digest.Add),
		digest.Flush.Call(digest.Pass),
		interview.Interviewers.Write(interview.FanOut),
		interview.Holders.Call(interview.FollowSlot(env)),
		announce.Messages.Handler(env),
		messages.ForgetAddress.Call(messages.Forget),
		privacy.Retention.Write(privacy.EndRetention),
		privacy.Watch.Call(eraser.Watch),
		privacy.TellWithdrawal.Write(eraser.FanOutWithdrawal),
		interview.ForgetCancellation.Write(interview.Forget),
		privacy.Strip.Call(eraser.Strip),
		privacy.HoldEnd.Write(eraser.EndHold),
		erasure.Certify.Call(erasure.Certifier{Env: env}.Run),
		privacy.Erase.Call(eraser.Erase),
		privacy.Purge.Call(eraser.Purge),
		snapshot.Scrub.Call(snapshot.Scrubber{Env: env}.Run),
		privacy.Deletions.Handler(env),
		review.Assignments.Handler(env),
		tagging.Taggings.Handler(env),
		transfer.Transfers.Handler(env),
		transfer.Follow.Call(transfer.FollowCopies(env)),
		overview.Weekly.Call(overview.CountWeek),
		failures.ReplayRest.Call(failures.ReplayMore),
	}
}

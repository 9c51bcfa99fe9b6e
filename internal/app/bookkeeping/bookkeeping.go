// Package bookkeeping builds the function that keeps our own records right.
package bookkeeping

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/failures"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/webhook"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	eraser := privacy.Eraser{Env: f.Hiring()}
	return worker.Build(f, 10,
		duplicates.Check.Write(duplicates.Run),
		catalog.Count.Write(catalog.UpdateCounts),
		catalog.Prune.Call(catalog.PruneQuestions),
		posting.Stages.Write(posting.CreateStages),
		webhook.Tell.Write(webhook.FanOut),
		privacy.Retention.Write(eraser.EndRetention),
		privacy.Erase.Call(eraser.Erase),
		privacy.Purge.Call(eraser.Purge),
		failures.ReplayRest.Call(failures.ReplayMore),
	)
}

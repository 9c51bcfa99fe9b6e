// Package image builds the function that publishes photos and résumés, extracts the résumés' text, and files the mail that comes in.
package image

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/files/process"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/conversation/filing"
	"jiwon/internal/outbox"
)

// Build returns a handler that takes one file at a time, since the largest photo needs much of the function's memory.
func Build(f app.Function) (any, error) { return worker.Build(f, 1, Handlers(f)...) }

func Handlers(f app.Function) []outbox.Handler {
	work := process.Files{Bucket: f.Hiring().Bucket, MemoryMB: f.MemoryMB}
	filer := filing.Filer{Env: f.Hiring()}
	return []outbox.Handler{
		files.Process.Call(work.Publish),
		files.ReadText.Call(work.ReadText),
		files.Cleanup.Call(work.Cleanup),
		files.Expiry.Call(work.Expire),
		files.ProcessShared.Call(work.PublishShared),
		files.CleanupShared.Call(work.CleanupShared),
		conversation.File.Call(filer.File),
		conversation.Remove.Call(filer.Remove),
		brand.Publish.Call(work.PublishPicture),
		brand.Tidy.Call(work.TidyPicture),
	}
}

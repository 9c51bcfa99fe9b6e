// Package relay builds the function that reads the table's stream.
package relay

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/outbox/relay"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) { return relay.Relay{Queues: worker.Queues(f)}.Handle, nil }

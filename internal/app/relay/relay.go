// Package relay builds the function that moves new effects from the table's stream to their queues.
package relay

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/outbox/relay"
)

func Build(f app.Function) (any, error) { return relay.Relay{Queues: worker.Queues(f)}.Handle, nil }

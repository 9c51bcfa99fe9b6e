// Package catalog builds the function that indexes pending changes, for applicant lists and text search.
package catalog

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/indexer"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/platform/table"
)

// Event is a batch of the stream's records or, without any, the call to sweep.
type Event struct {
	events.DynamoDBEvent
}

func Build(f app.Function) (any, error) {
	var settings struct {
		Pause time.Duration `env:"INDEX_PAUSE"`
	}
	idx, err := indexer.Indexer{Env: f.Hiring()}, f.Parse(&settings)
	spaced := indexer.Indexer{Env: idx.Env, Pause: settings.Pause}
	return func(ctx context.Context, event Event) (events.DynamoDBEventResponse, error) {
		// Indexing reads the pending changes from the table, so a batch succeeds or fails as a whole.
		whole := events.DynamoDBEventResponse{BatchItemFailures: []events.DynamoDBBatchItemFailure{}}
		if len(event.Records) > 0 {
			return whole, spaced.IndexEach(ctx, companiesOf(event.Records))
		}
		if open, err := f.Migrated.Open(ctx); !open { // migrate here, in case nobody runs `jiwon migrate`
			_, migrateErr := migrate.Migration{DB: f.DB}.Run(ctx)
			return whole, errors.Join(err, migrateErr)
		}
		return whole, idx.Sweep(ctx)
	}, err
}

// companiesOf returns the companies that have new pending changes.
func companiesOf(records []events.DynamoDBEventRecord) (companies []string) {
	for _, record := range records {
		itemType := record.Change.NewImage["type"]
		if itemType.DataType() == events.DataTypeString && itemType.String() == search.PendingChangeType.Name {
			companies = append(companies, table.Key{Partition: record.Change.NewImage["pk"].String()}.Tenant())
		}
	}
	slices.Sort(companies)
	return slices.Compact(companies)
}

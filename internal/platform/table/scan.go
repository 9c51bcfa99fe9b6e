package table

import (
	"context"
	"fmt"
	"math"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
)

// Scan calls visit with every item of every tenant. Only the audit may.
func (db *DB) Scan(ctx context.Context, visit func(*Record) error) error {
	pages := dynamodb.NewScanPaginator(db.client, &dynamodb.ScanInput{TableName: db.table, ConsistentRead: aws.Bool(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return fmt.Errorf("scan the table: %w", err)
		}
		for _, item := range page.Items {
			if err := visit(recordOf(item)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Records returns every item of one partition, whatever its type.
func (db *DB) Records(ctx context.Context, partition string) ([]*Record, error) {
	hits, err := Range[struct{}]{}.query(ctx, db, partition, "", math.MaxInt32-1)
	if err != nil {
		return nil, fmt.Errorf("query the table: %w", err)
	}
	records := make([]*Record, len(hits))
	for i, h := range hits {
		records[i] = h.record
	}
	return records, nil
}

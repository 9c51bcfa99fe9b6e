package table

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
)

// Scan calls visit with every item of every tenant. Only the audit may.
func (db *DB) Scan(ctx context.Context, visit func(*Record) error) error {
	for after := (Key{}); ; {
		records, next, err := db.ScanPage(ctx, after, Unlimited)
		if err != nil {
			return err
		}
		for _, record := range records {
			if err := visit(record); err != nil {
				return err
			}
		}
		after = next
		if next == (Key{}) {
			return nil
		}
	}
}

// ScanPage returns up to n items of any tenant, and where to go on. The zero key is both the start
// and the end. Only the audit and a migration may scan.
func (db *DB) ScanPage(ctx context.Context, after Key, n int) (records []*Record, next Key, err error) {
	in := &dynamodb.ScanInput{TableName: db.table, ConsistentRead: aws.Bool(true), Limit: aws.Int32(int32(n))}
	if after != (Key{}) {
		in.ExclusiveStartKey = attributesOf(after)
	}
	page, err := db.client.Scan(ctx, in)
	if err != nil {
		return nil, Key{}, fmt.Errorf("scan the table: %w", err)
	}
	for _, item := range page.Items {
		records = append(records, recordOf(item))
	}
	return records, recordOf(page.LastEvaluatedKey).Key, nil
}

// Records returns every item of one partition, whatever its type.
func (db *DB) Records(ctx context.Context, partition string) ([]*Record, error) {
	hits, err := new(span).query(ctx, db, partition, "", Unlimited)
	if err != nil {
		return nil, fmt.Errorf("query the table: %w", err)
	}
	records := make([]*Record, len(hits))
	for i, h := range hits {
		records[i] = h.record
	}
	return records, nil
}

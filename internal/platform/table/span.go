package table

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"

	"jiwon/internal/platform/page"
)

// span is a [Range] apart from the type of its values.
type span struct {
	index      string // empty for the table itself
	partitions []string
	prefix     string
	floor      string // no position is less
	limit      string // no position is greater; empty for the end of the prefix
	descending bool
	where, is  string // an attribute, and the text that it must have
}

// afterAll sorts after any text that a key can continue with.
const afterAll = "\U0010FFFF"

type hit struct {
	key      Key
	position string
	record   *Record
}

// read returns the first n hits of each partition after a position, in order, and no more than most in all.
func (s *span) read(ctx context.Context, db *DB, after string, n, most int) ([]hit, error) {
	if after != "" && (!isValid(Key{Sort: after}) || !strings.HasPrefix(after, s.prefix) || after > s.end()) {
		return nil, page.ErrCursor
	}
	hits, err := s.merged(ctx, db, after, n)
	hits = hits[:min(len(hits), most)]
	if err != nil || s.index == "" {
		return hits, err
	}
	// An index lags and holds only keys, so its items are read.
	if err := readRecords(ctx, db, hits); err != nil {
		return nil, err
	}
	return hits, nil
}

func readRecords(ctx context.Context, db *DB, hits []hit) error {
	keys := make([]Key, len(hits))
	for i, h := range hits {
		keys[i] = h.key
	}
	current, err := db.read(ctx, keys)
	for i, key := range keys {
		hits[i].record = current[key]
	}
	return err
}

func (s *span) merged(ctx context.Context, db *DB, after string, n int) ([]hit, error) {
	found := make([][]hit, len(s.partitions))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, partition := range s.partitions {
		group.Go(func() (err error) {
			found[i], err = s.query(groupCtx, db, partition, after, n)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("query the table: %w", err)
	}
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b hit) int {
		if s.descending {
			a, b = b, a
		}
		return strings.Compare(a.position, b.position)
	}), nil
}

func (s *span) end() string {
	if s.limit != "" {
		return s.limit
	}
	return s.prefix + afterAll
}

// query resumes by key condition, since one cursor serves every partition.
func (s *span) query(ctx context.Context, db *DB, partition, after string, n int) ([]hit, error) {
	if !isValid(Key{partition, s.end()}) {
		return nil, nil
	}
	low, high := max(s.prefix, s.floor, " "), s.end()
	if after != "" && s.descending {
		high = max(after, low)
	} else if after != "" {
		low = after
	}
	in := &dynamodb.QueryInput{
		TableName: db.table, ConsistentRead: aws.Bool(s.index == ""), ScanIndexForward: aws.Bool(!s.descending), Limit: aws.Int32(int32(n + 1)),
		ExpressionAttributeValues: attributes{":partition": text(partition), ":low": text(low), ":high": text(high)},
	}
	partitionName, positionName := "pk", "sk"
	if s.index != "" {
		in.IndexName, partitionName, positionName = &s.index, s.index+"_pk", s.index+"_sk"
	}
	in.KeyConditionExpression = aws.String(partitionName + " = :partition AND " + positionName + " BETWEEN :low AND :high")
	if s.where != "" {
		in.FilterExpression, in.ExpressionAttributeValues[":is"], in.Limit = aws.String(s.where+" = :is"), text(s.is), nil
	}
	var hits []hit
	for pages := dynamodb.NewQueryPaginator(db.client, in); pages.HasMorePages() && len(hits) < n; {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			if position := textOf(item[positionName]); position != after {
				record := recordOf(item)
				hits = append(hits, hit{record.Key, position, record})
			}
		}
	}
	return hits, nil
}

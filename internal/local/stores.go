package local

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local/datadir"
	"jiwon/internal/local/disk"
	"jiwon/internal/local/dynamo"
)

// openStores opens the table that the template describes, the bucket and the mailbox.
func (s *Stack) openStores() (err error) {
	table := dynamo.Options{
		Name: s.Table.Name, Key: keyOf(s.Table.KeySchema), Indexes: map[string]dynamo.Index{},
		TTL:        *s.Table.TimeToLiveSpecification.AttributeName,
		Durability: disk.Synced, Clock: s.Now, Stream: func(changes []dynamo.Change) {
			for _, reader := range s.streams {
				reader.add(changes)
			}
		},
	}
	for _, index := range s.Table.GlobalSecondaryIndexes {
		if index.Projection.ProjectionType == types.ProjectionTypeAll {
			return fmt.Errorf("the index %s projects every attribute, which the local table does not know", *index.IndexName)
		}
		table.Indexes[*index.IndexName] = dynamo.Index{Key: keyOf(index.KeySchema), Include: index.Projection.NonKeyAttributes}
	}
	folder := s.options.Dir
	if folder == "" {
		if s.scratch, err = os.MkdirTemp("", "jiwon-stack-"); err != nil {
			return err
		}
		folder, table.Durability = s.scratch, disk.Unsynced
	}
	if s.stores, err = datadir.OpenStores(folder, table, s.Bucket); err == nil {
		s.stores.Bucket.CORS = s.CORS
	}
	return err
}

func keyOf(schema []types.KeySchemaElement) (key dynamo.Key) {
	for _, element := range schema {
		if element.KeyType == types.KeyTypeHash {
			key.Partition = *element.AttributeName
		} else {
			key.Sort = *element.AttributeName
		}
	}
	return key
}

func (s *Stack) closeStores() (err error) {
	if s.stores != nil {
		err = s.stores.Close()
	}
	if s.scratch != "" {
		err = errors.Join(err, os.RemoveAll(s.scratch))
	}
	return err
}

// expire is the table's time to live. It runs at the start, and then each minute.
func (s *Stack) expire() {
	for ticks := time.Tick(time.Minute); ; {
		s.complain("remove expired items", s.stores.Table.RemoveExpired())
		select {
		case <-ticks:
		case <-s.ctx.Done():
			return
		}
	}
}

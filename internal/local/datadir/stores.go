package datadir

import (
	"errors"
	"io"
	"path/filepath"

	"jiwon/internal/local/dynamo"
	"jiwon/internal/local/mailbox"
	"jiwon/internal/local/objects"
)

// Stores is all that a local stack keeps.
type Stores struct {
	Table   *dynamo.Table
	Bucket  *objects.Bucket
	Mailbox *mailbox.Mailbox
	opened  []io.Closer
}

// OpenStores opens the stores in a folder, or creates them. All are as durable as the table.
func OpenStores(folder string, table dynamo.Options, bucket string) (_ *Stores, err error) {
	s := &Stores{}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := table.Durability.MakeFolder(folder); err != nil {
		return nil, err
	}
	if s.Table, err = dynamo.Open(filepath.Join(folder, "table.db"), table); err != nil {
		return nil, err
	}
	s.opened = append(s.opened, s.Table)
	if s.Bucket, err = objects.Open(filepath.Join(folder, "bucket"), bucket, table.Durability); err != nil {
		return nil, err
	}
	s.opened = append(s.opened, s.Bucket)
	if s.Mailbox, err = mailbox.Open(filepath.Join(folder, "mailbox.db"), table.Durability); err != nil {
		return nil, err
	}
	s.opened = append(s.opened, s.Mailbox)
	return s, nil
}

// Close may be called more than once.
func (s *Stores) Close() (err error) {
	for _, store := range s.opened {
		err = errors.Join(err, store.Close())
	}
	return err
}

// Package disk is how the local stack's stores reach the disk: an ordered, transactional
// file, and the syncs that make plain files last.
package disk

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

// Durability says what a write has to survive once it has returned.
type Durability bool

const (
	Synced   Durability = true  // a power cut
	Unsynced Durability = false // only the end of the process; for tests
)

// DB is a bbolt file whose concurrent writes share a commit, and so share its syncs.
type DB struct {
	bolt *bbolt.DB
	turn chan struct{} // held by the goroutine that is committing

	mu      sync.Mutex
	waiting []write
}

type write struct {
	change func(*bbolt.Tx) error
	done   chan error
}

// Open opens the file, or creates it, with those buckets in it.
func Open(path string, durability Durability, buckets ...[]byte) (*DB, error) {
	bolt, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout: time.Second, FreelistType: bbolt.FreelistMapType, NoStatistics: true,
		NoSync: durability == Unsynced, NoGrowSync: durability == Unsynced,
	})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db := &DB{bolt: bolt, turn: make(chan struct{}, 1)}
	err = db.Update(func(tx *bbolt.Tx) error {
		for _, name := range buckets {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		return nil
	})
	if err := errors.Join(err, durability.SyncFolder(filepath.Dir(path))); err != nil {
		return nil, errors.Join(fmt.Errorf("set up %s: %w", path, err), db.Close())
	}
	return db, nil
}

// Close waits for the transactions under way. Later ones fail.
func (db *DB) Close() error { return db.bolt.Close() }

// View reads one consistent state.
func (db *DB) View(read func(*bbolt.Tx) error) error { return db.bolt.View(read) }

// Update runs change at most once, and returns when it is committed. Changes that arrive during a commit share the next
// commit, and a lone change does not wait.
//
// An error from change fails every change in its commit. So a change that merely decides
// not to write returns nil. OnCommit handlers run in the order of the changes.
func (db *DB) Update(change func(*bbolt.Tx) error) error {
	done := make(chan error, 1)
	db.mu.Lock()
	db.waiting = append(db.waiting, write{change, done})
	db.mu.Unlock()
	select {
	case err := <-done:
		return err
	case db.turn <- struct{}{}:
		db.commitWaiting()
		return <-done
	}
}

func (db *DB) commitWaiting() {
	db.mu.Lock()
	group := db.waiting
	db.waiting = nil
	db.mu.Unlock()
	err := errors.New("a change in the same commit panicked")
	defer func() {
		for _, w := range group {
			w.done <- err
		}
		<-db.turn
	}()
	if len(group) == 0 {
		return
	}
	err = db.bolt.Update(func(tx *bbolt.Tx) error {
		for _, w := range group {
			if err := w.change(tx); err != nil {
				return err
			}
		}
		return nil
	})
}

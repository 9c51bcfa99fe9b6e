package disk

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"go.etcd.io/bbolt"
)

var bucket = []byte("b")

// inOneCommit makes the changes arrive, in order, while another is being committed.
func inOneCommit(t *testing.T, changes ...func(*bbolt.Tx) error) (*DB, []error) {
	db, err := Open(filepath.Join(t.TempDir(), "db"), Synced, bucket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	waiting := func() int {
		db.mu.Lock()
		defer db.mu.Unlock()
		return len(db.waiting)
	}
	results := make([]error, len(changes))
	var writers sync.WaitGroup
	err = db.Update(func(*bbolt.Tx) error {
		for i, change := range changes {
			writers.Go(func() { results[i] = db.Update(change) })
			for waiting() <= i {
				runtime.Gosched()
			}
		}
		return nil
	})
	if writers.Wait(); err != nil {
		t.Fatal(err)
	}
	return db, results
}

func TestChangesThatArriveDuringACommitShareTheNextInTheirOrder(t *testing.T) {
	var committed []string
	change := func(name string) func(*bbolt.Tx) error {
		return func(tx *bbolt.Tx) error {
			id := tx.ID()
			tx.OnCommit(func() { committed = append(committed, fmt.Sprint(name, id)) })
			return nil
		}
	}
	_, results := inOneCommit(t, change("a"), change("b"), change("c"))
	if err := errors.Join(results...); err != nil {
		t.Fatal(err)
	}
	if id := committed[0][1:]; !slices.Equal(committed, []string{"a" + id, "b" + id, "c" + id}) {
		t.Errorf("the changes and their commits are %v", committed)
	}
}

func TestNoChangeOfAFailedCommitIsAcknowledgedOrKept(t *testing.T) {
	broken := errors.New("broken")
	db, results := inOneCommit(t,
		func(tx *bbolt.Tx) error { return tx.Bucket(bucket).Put([]byte("k"), []byte("v")) },
		func(*bbolt.Tx) error { return broken },
	)
	if !errors.Is(results[0], broken) || !errors.Is(results[1], broken) {
		t.Errorf("the results are %v", results)
	}
	err := db.View(func(tx *bbolt.Tx) error {
		if tx.Bucket(bucket).Get([]byte("k")) != nil {
			return errors.New("the first change was kept")
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// Package datadir locks the data folder of `jiwon dev`, and opens the stores in it.
package datadir

import (
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"jiwon/internal/local/disk"
)

// StoresName is the folder of the stores within a data folder.
const StoresName = "stores"

// Folder is a data folder that this process alone uses.
type Folder struct {
	Stores string // the path to open the stores at
	lock   *flock.Flock
}

// Claim takes a data folder, or creates it. The claim ends with [Folder.Release], or with the process.
func Claim(path string) (*Folder, error) {
	if err := disk.Synced.MakeFolder(path); err != nil {
		return nil, err
	}
	f := &Folder{filepath.Join(path, StoresName), flock.New(filepath.Join(path, "lock"))}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	if !locked {
		return nil, fmt.Errorf("another jiwon dev is running from %s: stop it, or choose another folder with --data", path)
	}
	return f, nil
}

// Release lets another process have the folder.
func (f *Folder) Release() error { return f.lock.Unlock() }

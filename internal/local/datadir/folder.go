// Package datadir is the data folder of `jiwon dev`: who may use it, which stores are in it,
// and how one of the first release is converted.
package datadir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"jiwon/internal/local/disk"
)

// The names within a data folder.
const (
	storesName    = "stores"
	draftName     = "stores.new" // a conversion under way
	oldName       = "aws"        // the first release's data
	convertedName = "converted"  // in the stores, until the old data has been removed
)

// Folder is a data folder that this process alone uses.
type Folder struct {
	Stores string // the path to open the stores at
	lock   *flock.Flock
}

// Claim takes a data folder, or creates it, and converts any data of the first release. It
// tells the user of that in notes. The claim ends with [Folder.Release], or with the process.
func Claim(path string, notes io.Writer) (*Folder, error) {
	if err := disk.Synced.MakeFolder(path); err != nil {
		return nil, err
	}
	f := &Folder{filepath.Join(path, storesName), flock.New(filepath.Join(path, "lock"))}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	if !locked {
		return nil, fmt.Errorf("another jiwon dev is running from %s: stop it, or choose another folder with --data", path)
	}
	if err := upgrade(path, notes); err != nil {
		return nil, errors.Join(err, f.Release())
	}
	return f, nil
}

// Release lets another process have the folder.
func (f *Folder) Release() error { return f.lock.Unlock() }

// upgrade can be cut short anywhere and run again. The stores appear whole, in one rename, and
// only then does the old data go: left there, it would keep whoever is erased later.
func upgrade(path string, notes io.Writer) error {
	old, draft, stores := filepath.Join(path, oldName), filepath.Join(path, draftName), filepath.Join(path, storesName)
	converted := filepath.Join(stores, convertedName)
	hasOld, oldErr := exists(old)
	hasStores, storesErr := exists(stores)
	isConverted, convertedErr := exists(converted)
	switch err := errors.Join(oldErr, storesErr, convertedErr, os.RemoveAll(draft)); {
	case err != nil || !hasOld && !isConverted:
		return err
	case !hasStores:
		fmt.Fprintf(notes, "Converting the data in %s from an earlier release…\n", path)
		if err := convert(old, draft, notes); err != nil {
			return errors.Join(fmt.Errorf("convert %s, which is unchanged: %w", old, err), os.RemoveAll(draft))
		}
		if err := disk.Synced.Rename(draft, stores); err != nil {
			return err
		}
	case !isConverted:
		return fmt.Errorf("%s has this release's data and %s has an earlier release's: move one of them away", stores, old)
	}
	if err := errors.Join(os.RemoveAll(old), disk.Synced.SyncFolder(path)); err != nil {
		return err
	}
	return errors.Join(os.Remove(converted), disk.Synced.SyncFolder(stores))
}

func exists(path string) (bool, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

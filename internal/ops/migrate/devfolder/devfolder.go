// Package devfolder converts the data folder of the first release's `jiwon dev`, which held an emulator's snapshots.
// The items in it are then migrated as those of any table are.
package devfolder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"jiwon/internal/local/datadir"
	"jiwon/internal/local/disk"
)

// The names within a data folder.
const (
	draftName     = "stores.new" // a conversion under way
	oldName       = "aws"        // the first release's data
	convertedName = "converted"  // in the stores, until the old data has been removed
)

// Claim is [datadir.Claim] for a folder of any release. It tells the user of a conversion in notes.
func Claim(path string, notes io.Writer) (*datadir.Folder, error) {
	folder, err := datadir.Claim(path)
	if err != nil {
		return nil, err
	}
	if err := upgrade(path, notes); err != nil {
		return nil, errors.Join(err, folder.Release())
	}
	return folder, nil
}

// upgrade can be cut short anywhere and run again. The stores appear whole, in one rename, and
// only then does the old data go: left there, it would keep the data of applicants who are erased later.
func upgrade(path string, notes io.Writer) error {
	old, draft, stores := filepath.Join(path, oldName), filepath.Join(path, draftName), filepath.Join(path, datadir.StoresName)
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

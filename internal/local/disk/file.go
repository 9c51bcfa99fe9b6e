package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// WriteFile writes a file that only its owner can read, and returns its size. After an
// error, or if the process dies meanwhile, part of it may be there.
func (d Durability) WriteFile(path string, content io.Reader) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, content)
	if err == nil && d == Synced {
		err = errors.Join(file.Sync(), d.SyncFolder(filepath.Dir(path)))
	}
	return size, errors.Join(err, file.Close())
}

// Rename moves a file or a folder within its folder, in one step.
func (d Durability) Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return d.SyncFolder(filepath.Dir(to))
}

// MakeFolder makes a folder that only its owner can read, unless it is there.
func (d Durability) MakeFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return d.SyncFolder(filepath.Dir(path))
}

// SyncFolder flushes a folder's entries to disk. Windows has no call for that.
func (d Durability) SyncFolder(path string) error {
	if d == Unsynced || runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

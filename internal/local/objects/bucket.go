// Package objects is one S3 bucket on disk, behind S3's own protocol with path-style addresses.
//
// It knows the requests that Jiwon makes, and answers any other with 501 NotImplemented. An
// object is on disk before its write is answered. Each body is a file with a random name, and
// an ordered index maps keys to files, so that no key is ever taken for a path.
package objects

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"go.etcd.io/bbolt"

	"jiwon/internal/local/disk"
)

// Bucket is an open bucket. It is an [http.Handler].
type Bucket struct {
	CORS []CORSRule // set it before any request

	name       string
	bodies     string // the folder
	durability disk.Durability
	index      *disk.DB
	removing   sync.RWMutex // keeps a body from being removed between the index lookup and opening it

	putting sync.RWMutex // read-held by each Put
	closed  bool
}

// object is an entry of the index.
type object struct {
	File        string
	ContentType string
	ETag        string
	Size        int64
	Modified    time.Time
}

var indexBucket = []byte("objects")

// Open opens the bucket in a folder, or creates it.
func Open(folder, name string, durability disk.Durability) (*Bucket, error) {
	b := &Bucket{name: name, bodies: filepath.Join(folder, "bodies"), durability: durability}
	err := errors.Join(durability.MakeFolder(folder), durability.MakeFolder(b.bodies))
	if err != nil {
		return nil, err
	}
	if b.index, err = disk.Open(filepath.Join(folder, "index.db"), durability, indexBucket); err != nil {
		return nil, err
	}
	if err := b.removeStrays(); err != nil {
		return nil, errors.Join(fmt.Errorf("tidy %s: %w", b.bodies, err), b.Close())
	}
	return b, nil
}

// Close waits for the writes under way. No file appears in the folder after it.
func (b *Bucket) Close() error {
	b.putting.Lock()
	defer b.putting.Unlock()
	b.closed = true
	return b.index.Close()
}

// removeStrays removes the bodies that a killed process had yet to index, or to remove.
func (b *Bucket) removeStrays() error {
	indexed := map[string]bool{}
	err := b.index.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(indexBucket).ForEach(func(_, entry []byte) error {
			o, err := decode(entry)
			if err == nil {
				indexed[o.File] = true
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	files, err := os.ReadDir(b.bodies)
	for _, file := range files {
		if !indexed[file.Name()] {
			err = errors.Join(err, b.removeBody(file.Name()))
		}
	}
	return err
}

// decode returns nil for no entry.
func decode(entry []byte) (o *object, err error) {
	if entry != nil {
		err = json.Unmarshal(entry, &o)
	}
	return o, err
}

// Put writes an object whole or, if reading its body fails, not at all. It returns the ETag.
func (b *Bucket) Put(key, contentType string, body io.Reader) (string, error) {
	if key == "" || len(key) > 1024 || !utf8.ValidString(key) {
		return "", &apiError{http.StatusBadRequest, "InvalidArgument", "A key is 1 to 1,024 bytes of UTF-8."}
	}
	b.putting.RLock()
	defer b.putting.RUnlock()
	if b.closed {
		return "", os.ErrClosed
	}
	o, hash := &object{File: rand.Text(), ContentType: contentType, Modified: time.Now().UTC()}, md5.New()
	var err error
	if o.Size, err = b.durability.WriteFile(filepath.Join(b.bodies, o.File), io.TeeReader(body, hash)); err != nil {
		return "", errors.Join(err, b.removeBody(o.File))
	}
	o.ETag = fmt.Sprintf(`"%x"`, hash.Sum(nil))
	return o.ETag, b.replace(key, o)
}

// replace points a key at an object, or at nothing, and removes the body that it had.
func (b *Bucket) replace(key string, next *object) error {
	var old *object
	err := b.index.Update(func(tx *bbolt.Tx) (err error) {
		index := tx.Bucket(indexBucket)
		if old, err = decode(index.Get([]byte(key))); err != nil {
			return err
		}
		if next == nil {
			return index.Delete([]byte(key))
		}
		entry, err := json.Marshal(next)
		if err != nil {
			return err
		}
		return index.Put([]byte(key), entry)
	})
	if err != nil || old == nil {
		return err
	}
	return b.removeBody(old.File)
}

func (b *Bucket) removeBody(name string) error {
	b.removing.Lock()
	defer b.removing.Unlock()
	return os.RemoveAll(filepath.Join(b.bodies, name))
}

// open returns an object and its body, which stays readable if the object is replaced. It opens
// through an [os.Root] because on Windows only such a file can be removed while it is open.
func (b *Bucket) open(key string) (o *object, body *os.File, err error) {
	b.removing.RLock()
	defer b.removing.RUnlock()
	err = b.index.View(func(tx *bbolt.Tx) (err error) {
		o, err = decode(tx.Bucket(indexBucket).Get([]byte(key)))
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if o == nil {
		return nil, nil, &apiError{http.StatusNotFound, "NoSuchKey", "The specified key does not exist."}
	}
	body, err = os.OpenInRoot(b.bodies, o.File)
	return o, body, err
}

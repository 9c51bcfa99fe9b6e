package snapshot

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sort"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/cache"
	"jiwon/internal/platform/table"
)

// Manifest names the objects of each posting, by its id.
type Manifest map[string]Parts

// Parts is the objects of one posting.
type Parts struct {
	Blocks   []Block   `json:"blocks"` // in the order of their ids
	Segments []Segment `json:"segments,omitempty"`
}

// Block holds the rows from one id up to the next block's. The first also takes any earlier id.
type Block struct {
	From string `json:"from"`
	Key  string `json:"key"`
	// Outline is from [search.Outline]. A block without one must be read.
	Outline []search.Summary `json:"outline,omitempty"`
}

// Place returns the position of the block in which an id belongs.
func Place(blocks []Block, id string) int {
	return max(0, sort.Search(len(blocks), func(i int) bool { return blocks[i].From > id })-1)
}

// Segment is a part of the text index. All of an applicant's text is in one segment, and stays there.
type Segment struct {
	Number int    `json:"number"`
	Key    string `json:"key"`
	People int    `json:"people"`
}

func (m Manifest) Keys() (keys []string) {
	for _, parts := range m {
		for _, block := range parts.Blocks {
			keys = append(keys, block.Key)
		}
		for _, segment := range parts.Segments {
			keys = append(keys, segment.Key)
		}
	}
	return keys
}

// Line is one applicant in a block. A list reads its row as a summary. The indexer keeps it as raw JSON,
// and so keeps the fields that a later release has added.
type Line[R any] struct {
	ID  string `json:"id"`
	Row R      `json:"row"`
	Indexing
}

// Indexing says which revision of an applicant's text is indexed, and where.
type Indexing struct {
	Indexed search.Texts `json:"indexed,omitzero"`
	Segment int          `json:"segment,omitempty"` // its number; 0 for none
}

// PutObject writes a manifest or a block, as gzipped JSON.
func PutObject(ctx context.Context, bucket *blob.Bucket, key string, value any) error {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	if err := errors.Join(json.NewEncoder(zipped).Encode(value), zipped.Close()); err != nil {
		return fmt.Errorf("encode %s: %w", key, err)
	}
	return bucket.Put(ctx, key, "application/gzip", bytes.NewReader(data.Bytes()))
}

// GetObject reads a manifest or a block, and says how many bytes of JSON it was.
func GetObject[T any](ctx context.Context, bucket *blob.Bucket, key string) (value T, size int, err error) {
	size, err = decode(ctx, bucket, key, func(d *jsontext.Decoder) error { return jsonv2.UnmarshalDecode(d, &value) })
	return value, size, err
}

// decode uses the second version of package json, since a cold list spends most of its time here.
func decode(ctx context.Context, bucket *blob.Bucket, key string, read func(*jsontext.Decoder) error) (size int, err error) {
	data, err := bucket.Get(ctx, key)
	if err != nil {
		return 0, err
	}
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		d := jsontext.NewDecoder(zipped, jsontext.AllowDuplicateNames(true))
		if read(d) == nil { // JSON's errors can quote a row
			if _, err = io.Copy(io.Discard, zipped); err == nil { // the checksum is at the end
				return int(d.InputOffset()), nil
			}
		}
	}
	return 0, errors.Join(fmt.Errorf("%s is damaged", key), err)
}

// ReadManifest returns a head's manifest, which the caller must not change.
func ReadManifest(ctx context.Context, env *hiring.Env, head Head) (Manifest, error) {
	if head.Manifest == "" {
		return Manifest{}, nil
	}
	return cache.Get(env.Cache, head.Manifest, func() (Manifest, int, error) { return GetObject[Manifest](ctx, env.Bucket, head.Manifest) })
}

// onHead calls use with the head, and retries with a later head if [Collect] deleted an object meanwhile.
func onHead(ctx context.Context, env *hiring.Env, companyID string, use func(head Head, ready bool) error) error {
	const tries = 8
	var last Head
	var missing error
	for range tries {
		head, ready, err := ReadHead(ctx, env.DB, companyID)
		switch {
		case err != nil:
			return err
		case missing != nil && head == last:
			return missing
		}
		if last, missing = head, use(head, ready); !errors.Is(missing, blob.ErrMissing) {
			return missing
		}
	}
	return table.ErrBusy
}

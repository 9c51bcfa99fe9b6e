package blob

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const windowBytes = 1 << 20

// window holds the stretch of an object that was last asked for.
type window struct {
	fetch func(from int64, into []byte) error
	size  int64
	start int64
	data  []byte
}

// Window reads parts of a large object without downloading all of it. The reader fails once the object has been
// overwritten, and is not safe for concurrent use.
func (b *Bucket) Window(ctx context.Context, key string) (*io.SectionReader, error) {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.name, Key: &key})
	if err != nil {
		return nil, failure("look for an object", err)
	}
	w := &window{size: aws.ToInt64(head.ContentLength), data: make([]byte, 0, windowBytes), fetch: func(from int64, into []byte) error {
		byteRange := fmt.Sprintf("bytes=%d-%d", from, from+int64(len(into))-1)
		out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: b.name, Key: &key, IfMatch: head.ETag, Range: &byteRange})
		if err == nil {
			_, err = io.ReadFull(out.Body, into)
			err = errors.Join(err, out.Body.Close())
		}
		return failure("read part of an object", err)
	}}
	return io.NewSectionReader(w, 0, w.size), nil
}

// ReadAt relies on the [io.SectionReader] around it never to read past the end.
func (w *window) ReadAt(p []byte, offset int64) (n int, err error) {
	for ; n < len(p); n += copy(p[n:], w.data[offset+int64(n)-w.start:]) {
		if at := offset + int64(n); at < w.start || at >= w.start+int64(len(w.data)) {
			w.start, w.data = at, w.data[:min(windowBytes, w.size-at)]
			if err := w.fetch(at, w.data); err != nil {
				w.data = w.data[:0]
				return n, err
			}
		}
	}
	return n, nil
}

package document

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
)

// Parsers ask for a few bytes at a time, and each read of a file may be a request.
const (
	chunkBytes = 256 << 10
	keptChunks = 16
)

// source is the file that is read. It fails when the time is up, and remembers a
// failed read, which a parser would report as a damaged file.
type source struct {
	ctx     context.Context
	r       io.ReaderAt
	size    int64
	failure error
	chunks  []chunk // the most recently used last

	readLeft, unpackLeft int64 // bytes
}

type chunk struct {
	start int64
	data  []byte
}

func newSource(ctx context.Context, r io.ReaderAt, size, unpackedBytes int64) *source {
	return &source{ctx: ctx, r: r, size: size, readLeft: math.MaxInt64, unpackLeft: unpackedBytes}
}

func (s *source) ReadAt(p []byte, offset int64) (n int, err error) {
	if s.readLeft -= int64(len(p)); s.readLeft < 0 {
		return 0, errTooLarge
	}
	for n < len(p) {
		at := offset + int64(n)
		switch {
		case s.ctx.Err() != nil:
			return n, errTooSlow
		case at < 0 || at >= s.size:
			return n, io.EOF
		}
		data, err := s.chunkAt(at - at%chunkBytes)
		if err != nil {
			return n, err
		}
		n += copy(p[n:], data[at%chunkBytes:])
	}
	return n, nil
}

func (s *source) chunkAt(start int64) ([]byte, error) {
	if s.failure != nil {
		return nil, s.failure
	}
	if i := slices.IndexFunc(s.chunks, func(c chunk) bool { return c.start == start }); i >= 0 {
		found := s.chunks[i]
		s.chunks = append(slices.Delete(s.chunks, i, i+1), found)
		return found.data, nil
	}
	data := make([]byte, min(chunkBytes, s.size-start))
	if n, err := s.r.ReadAt(data, start); n < len(data) {
		s.failure = cmp.Or(err, io.ErrUnexpectedEOF)
		return nil, s.failure
	}
	if len(s.chunks) == keptChunks {
		s.chunks = slices.Delete(s.chunks, 0, 1)
	}
	s.chunks = append(s.chunks, chunk{start, data})
	return data, nil
}

// within runs a parser that may read only so many bytes.
func (s *source) within(bytes int64, parse func() error) error {
	s.readLeft = bytes
	defer func() { s.readLeft = math.MaxInt64 }()
	err := parse()
	if s.readLeft < 0 {
		return errTooLarge
	}
	return err
}

// unpacked is a part of the file. All parts share one limit on their bytes.
type unpacked struct {
	file *source
	part io.Reader
}

func (u unpacked) Read(p []byte) (int, error) {
	switch {
	case u.file.ctx.Err() != nil:
		return 0, errTooSlow
	case u.file.unpackLeft <= 0:
		return 0, errTooLarge
	}
	n, err := u.part.Read(p)
	u.file.unpackLeft -= int64(n)
	return n, err
}

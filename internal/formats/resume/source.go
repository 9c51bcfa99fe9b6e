package resume

import (
	"errors"
	"io"
)

// source remembers a failed read, which a parser would report as a damaged file.
type source struct {
	r   io.ReaderAt
	err error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.r.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

var errOverBudget = errors.New("the file's directory is too large")

// budget fails once more than a number of bytes have been asked for.
type budget struct {
	r    io.ReaderAt
	left int
}

func (b *budget) ReadAt(p []byte, offset int64) (int, error) {
	if b.left -= len(p); b.left < 0 {
		return 0, errOverBudget
	}
	return b.r.ReadAt(p, offset)
}

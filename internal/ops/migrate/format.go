// Package migrate brings stored data up to the format that this release reads. The table holds one number for that.
// A step scans it once, can resume after any page, and changes nothing the second time.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"jiwon/internal/platform/table"
)

// Current is the format that this release reads and writes.
const Current = 3

// unnumbered is the format of a table without a number: the last before there was one. Its code reads the first too.
const unnumbered = 2

// Format is the table's, and how far the step to the next has come.
type Format struct {
	Number int       `json:"number"`
	After  table.Key `json:"after,omitzero"`
}

// FormatType is the type of that record.
var FormatType = &table.Type[Format]{Name: "format"}

// FormatItem is the stack's one.
func FormatItem() table.Item[Format] { return FormatType.At("stack", "format") }

// ErrLater refuses to run on what this release could misread.
var ErrLater = errors.New("a later release has written the stored data")

// Read returns the table's format, and refuses one that a later release has written.
func Read(ctx context.Context, r table.Reader) (Format, error) {
	f, err := table.Or(FormatItem().Get(ctx, r))
	if f.Number = cmp.Or(f.Number, unnumbered); f.Number > Current {
		return f, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrLater, f.Number, Current)
	}
	return f, err
}

// Gate tells a function whether it may read applicants yet. Once it may, that costs no call.
type Gate struct {
	DB   *table.DB
	open atomic.Bool
}

// Open reports whether the stored data is up to date.
func (g *Gate) Open(ctx context.Context) (bool, error) {
	if g.open.Load() {
		return true, nil
	}
	f, err := Read(ctx, g.DB)
	g.open.Store(err == nil && f.Number == Current)
	return g.open.Load(), err
}

// Package format is the one number in the table that says how its data is laid out. Every function reads it, so it
// is apart from package migrate, which links most of Jiwon.
package format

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

// unnumbered stands for a table without a number, which has format 1, format 2 or items of both.
const unnumbered = 2

// Format is the table's format number, and how far the migration to the next has come.
type Format struct {
	Number int       `json:"number"`
	After  table.Key `json:"after,omitzero"`
}

var Type = &table.Type[Format]{Name: "format"}

func Item() table.Item[Format] { return Type.At("stack", "format") }

// ErrLater refuses data that this release could misread.
var ErrLater = errors.New("a later release has written the stored data")

// Read returns the table's format, and refuses one that a later release has written.
func Read(ctx context.Context, r table.Reader) (Format, error) {
	f, err := table.Or(Item().Get(ctx, r))
	f.Number = cmp.Or(f.Number, unnumbered)
	if f.Number > Current {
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

package indexer

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// blockRows is the most rows in a block. A change rewrites its whole block, and an uncached list fetches every block.
const blockRows = 2000

type line = snapshot.Line[json.RawMessage]

// postingDraft is the next blocks and segments of one posting.
type postingDraft struct {
	*draft
	old    []snapshot.Block
	opened map[int]map[string]*line // the lines of the blocks that change, by place and id
	index  *indexDraft
}

func newPostingDraft(d *draft, parts snapshot.Parts) *postingDraft {
	p := &postingDraft{draft: d, old: parts.Blocks, opened: map[int]map[string]*line{}, index: newIndexDraft(d, parts.Segments)}
	if len(p.old) == 0 {
		p.old = []snapshot.Block{{}}
	}
	return p
}

func (p *postingDraft) take(ctx context.Context, changes []change) error {
	var outdated []*line
	for _, c := range changes {
		lines, err := p.open(ctx, c.id)
		if err != nil {
			return err
		}
		if lines[c.id] == nil {
			lines[c.id] = &line{ID: c.id}
		}
		l := lines[c.id]
		l.Row = c.row
		if c.row == nil {
			p.index.set(l, nil)
			delete(lines, c.id)
		} else if l.Indexed != c.texts {
			outdated = append(outdated, l)
		}
	}
	return p.index.read(ctx, outdated)
}

// open returns the lines of the block in which an id belongs.
func (p *postingDraft) open(ctx context.Context, id string) (map[string]*line, error) {
	place := snapshot.Place(p.old, id)
	if p.opened[place] != nil {
		return p.opened[place], nil
	}
	p.opened[place] = map[string]*line{}
	p.objects++
	if p.old[place].Key == "" {
		return p.opened[place], nil
	}
	lines, _, err := snapshot.GetObject[[]*line](ctx, p.Bucket, p.old[place].Key)
	for _, l := range lines {
		p.opened[place][l.ID] = l
	}
	return p.opened[place], err
}

func (p *postingDraft) write(ctx context.Context) (parts snapshot.Parts, err error) {
	for place, block := range p.old {
		if p.opened[place] == nil {
			parts.Blocks = append(parts.Blocks, block)
			continue
		}
		lines := slices.SortedFunc(maps.Values(p.opened[place]), func(a, b *line) int { return strings.Compare(a.ID, b.ID) })
		// New applicants join the last block, so it is split into full pieces. Any other block is split evenly.
		size := blockRows
		if pieces := len(lines)/blockRows + 1; len(lines) > blockRows && place < len(p.old)-1 {
			size = len(lines)/pieces + 1
		}
		for piece := range slices.Chunk(lines, size) {
			key, err := p.put("rows.json.gz", func(key string) error { return snapshot.PutObject(ctx, p.Bucket, key, piece) })
			if err != nil {
				return parts, err
			}
			parts.Blocks = append(parts.Blocks, snapshot.Block{From: piece[0].ID, Key: key, Outline: outlineOf(piece)})
		}
	}
	parts.Segments, err = p.index.write(ctx)
	return parts, err
}

func outlineOf(lines []*line) []search.Summary {
	var outline search.Outline
	for _, l := range slices.Backward(lines) { // the newest are likeliest to end it
		var s search.Summary
		if json.Unmarshal(l.Row, &s) != nil || !outline.Add(&s) {
			return nil
		}
	}
	return outline.Summaries()
}

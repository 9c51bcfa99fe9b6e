package snapshot

import (
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// Visitor receives a company's snapshot from [Walk].
type Visitor interface {
	Begin() // called again if the walk restarts, because an indexing run deleted an object
	Row(*Row)
	Segment(context.Context, []byte)
}

// Walk is [Read] for a whole company, with only one object in memory at a time. The view that it returns has no rows.
func Walk(ctx context.Context, env *hiring.Env, companyID string, v Visitor) (view View, err error) {
	pendingChanges, err := search.PendingChanges(companyID, "").Fronts(ctx, env.DB, table.Unlimited)
	if err != nil {
		return view, err
	}
	changed, err := changedBy(ctx, env.DB, pendingChanges)
	if err != nil {
		return view, err
	}
	view.Broken = onHead(ctx, env, companyID, func(head Head, ready bool) error {
		v.Begin()
		manifest, err := ReadManifest(ctx, env, head)
		view.FromMetas = !ready
		if err != nil || !ready {
			return err
		}
		waiting := maps.Clone(changed)
		// The newest postings come first, since indexing is most likely to replace their objects.
		for _, postingID := range slices.Backward(slices.Sorted(maps.Keys(manifest))) {
			if err := manifest[postingID].walk(ctx, env, waiting, v); err != nil {
				return err
			}
		}
		for _, row := range overlay(nil, waiting) {
			v.Row(row)
		}
		return nil
	})
	return view, nil
}

// walk deletes from changed each row that it has visited.
func (p Parts) walk(ctx context.Context, env *hiring.Env, changed map[string]*Row, v Visitor) error {
	for _, block := range slices.Backward(p.Blocks) {
		rows, err := readRows(ctx, env, block.Key)
		if err != nil {
			return err
		}
		for _, row := range rows {
			next, isChanged := changed[row.ID]
			if !isChanged {
				v.Row(row)
				continue
			}
			delete(changed, row.ID)
			if next != nil {
				next.Indexing = row.Indexing
				v.Row(next)
			}
		}
	}
	for _, segment := range slices.Backward(p.Segments) {
		data, err := env.Bucket.Get(ctx, segment.Key)
		if err != nil {
			return err
		}
		v.Segment(ctx, data)
	}
	return nil
}

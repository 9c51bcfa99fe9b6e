package indexer

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/table"
)

// An indexing run takes no more changes once it reaches one of these limits, so that it ends well before its timeout.
const (
	maxObjects   = 12
	maxTextBytes = 3 << 20
	maxReading   = snapshot.IndexerTimeout / 4
	stride       = 10 // changes taken between two checks of the limits
)

// draft is a company's next snapshot, while an indexing run builds it.
type draft struct {
	*hiring.Env
	companyID string
	began     time.Time
	head      snapshot.Head // the head that the draft is built on

	objects, textBytes int
}

// A change is a decoded pending change. Its row is nil for a deletion.
type change struct {
	id    string
	row   json.RawMessage
	texts search.Texts
}

func (d *draft) full() bool {
	return d.objects >= maxObjects || d.textBytes >= maxTextBytes || d.objects > 0 && d.DB.Now().Sub(d.began) >= maxReading
}

// build writes the objects that the first few pending changes affect, and returns the head that names them.
func (d *draft) build(ctx context.Context, pendingChanges []table.Entry[json.RawMessage]) (next snapshot.Head, taken int, err error) {
	manifest, err := snapshot.ReadManifest(ctx, d.Env, d.head)
	if err != nil {
		return next, 0, err
	}
	manifest = maps.Clone(manifest)
	for taken < len(pendingChanges) && !d.full() {
		postingID, _ := search.Whose(pendingChanges[taken].Key)
		p := newPostingDraft(d, manifest[postingID])
		for !d.full() {
			changes, err := d.decode(ctx, postingID, pendingChanges[taken:min(taken+stride, len(pendingChanges))])
			if err == nil {
				err = p.take(ctx, changes)
			}
			if err != nil {
				return next, 0, err
			}
			taken += len(changes)
			if len(changes) < stride {
				break
			}
		}
		if manifest[postingID], err = p.write(ctx); err != nil {
			return next, 0, err
		}
		if len(manifest[postingID].Blocks) == 0 {
			delete(manifest, postingID)
		}
	}
	next.Generation = d.head.Generation + 1
	if len(manifest) > 0 {
		next.Manifest, err = d.put("manifest.json.gz", func(key string) error { return snapshot.PutObject(ctx, d.Bucket, key, manifest) })
	}
	return next, taken, err
}

// decode reads pending changes until it meets one of another posting.
func (d *draft) decode(ctx context.Context, postingID string, pendingChanges []table.Entry[json.RawMessage]) (changes []change, err error) {
	for _, entry := range pendingChanges {
		id, inPosting := strings.CutPrefix(entry.Key.Sort, postingID+"#")
		if !inPosting {
			break
		}
		var pendingChange search.PendingChange
		if entry.Value != nil && json.Unmarshal(*entry.Value, &pendingChange) == nil {
			changes = append(changes, change{id, *entry.Value, pendingChange.Texts})
			if pendingChange.Gone {
				changes[len(changes)-1].row = nil
			}
			continue
		}
		summary, err := search.Derive(ctx, d.DB, entry.Key)
		derived := change{id: id}
		if summary != nil {
			derived.texts = summary.Texts
			derived.row, err = json.Marshal(summary)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, derived)
	}
	return slices.Clip(changes), nil
}

var errTooLate = errors.New("the indexing run has outlived its time")

// put writes one object, unless the run has timed out. [snapshot.Scrub] relies on there being no later write.
func (d *draft) put(ending string, write func(key string) error) (string, error) {
	if d.DB.Now().Sub(d.began) >= snapshot.IndexerTimeout {
		return "", errTooLate
	}
	key := d.head.NewKey(d.companyID, ending)
	return key, write(key)
}

// requireSameHead fails if the head has changed since the draft began.
func (d *draft) requireSameHead(ctx context.Context, tx *table.Tx) error {
	head, err := table.Or(snapshot.HeadItem(d.companyID).Get(ctx, tx))
	if err == nil && head != d.head {
		return errLost
	}
	return err
}

// Package snapshot stores the indexed part of search: a company's applicant rows and its text index, as
// objects in the bucket that never change. One item in the table, the head, names the current manifest.
// The manifest names the blocks of rows and the segments of the text index.
//
// Three ordering rules keep lists complete (G10), and deleted people out of the bucket:
//
//   - A list reads the pending changes first and the head second. A pending change is deleted only after
//     the head includes it, so the list finds every change in at least one of the two.
//   - An indexing run reads the head first and the pending changes second, and replaces the head only if
//     it is still unchanged. So a slow run never brings back a row that a later run has removed.
//   - An object's name includes the generation of the head that it was built on. Once the head has a later
//     generation, an object that is not in the manifest can never be added to it, so [Collect] deletes it.
package snapshot

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Head points to a company's current snapshot.
type Head struct {
	Generation int    `json:"generation"`
	Manifest   string `json:"manifest,omitempty"` // an object's key; none for an empty snapshot
	// Rebuilding says that the blocks were dropped, and not everyone has a pending change yet.
	Rebuilding bool `json:"rebuilding,omitempty"`
}

var HeadType = &table.Type[Head]{Name: "catalog"}

// HeadItem is a company's head. Without one, its snapshot is empty.
func HeadItem(companyID string) table.Item[Head] {
	return HeadType.At(table.Partition("catalog", companyID), "head")
}

// ReadHead also reports whether the snapshot is ready: whether every applicant is in a block or has a pending change.
func ReadHead(ctx context.Context, db *table.DB, companyID string) (head Head, ready bool, err error) {
	head, err = table.Or(HeadItem(companyID).Get(ctx, db))
	return head, err == nil && !head.Rebuilding, err
}

// Folder holds every company's snapshot. The template's policies name it.
const Folder = "catalog/"

func folderOf(companyID string) string { return Folder + companyID + "/" }

// NewKey names an object that is built on the head.
func (h Head) NewKey(companyID, ending string) string {
	return fmt.Sprintf("%s%d-%s.%s", folderOf(companyID), h.Generation, ident.Short(), ending)
}

func generationOf(key string) (int, bool) {
	prefix, _, _ := strings.Cut(path.Base(key), "-")
	generation, err := strconv.Atoi(prefix)
	return generation, err == nil
}

// LatestGeneration is the highest that any of a company's objects was built on.
func LatestGeneration(ctx context.Context, bucket *blob.Bucket, companyID string) (latest int, err error) {
	keys, err := bucket.List(ctx, folderOf(companyID))
	for _, key := range keys {
		generation, _ := generationOf(key)
		latest = max(latest, generation)
	}
	return latest, err
}

// IndexerTimeout is how long an indexing run may still write objects after it has read the head.
const IndexerTimeout = 30 * time.Second

// Collect deletes the objects that the head no longer names, including any left by runs that lost a race or died.
func Collect(ctx context.Context, env *hiring.Env, companyID string) error {
	var head Head
	var named []string
	err := onHead(ctx, env, companyID, func(current Head, _ bool) error {
		manifest, err := ReadManifest(ctx, env, current)
		head, named = current, append(manifest.Keys(), current.Manifest)
		return err
	})
	if err != nil {
		return err
	}
	keys, err := env.Bucket.List(ctx, folderOf(companyID))
	if err != nil {
		return err
	}
	return env.Bucket.Delete(ctx, slices.DeleteFunc(keys, func(key string) bool {
		generation, isOurs := generationOf(key)
		return !isOurs || generation >= head.Generation || slices.Contains(named, key)
	})...)
}

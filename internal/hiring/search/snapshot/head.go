// Package snapshot is the folded part of the catalog: a company's rows and its text index, as objects
// in the bucket that never change. A head in the table names a manifest, and that names the rest.
//
// Three orders keep a list whole (G10), and a deleted person out of the bucket:
//
//   - A list reads the markers first and the head second. A marker goes only after its change is
//     in the head, so no change falls between the two.
//   - A fold reads the head first and the markers second, and always swaps the head on the condition
//     that it is unchanged. So it never publishes a row that a later fold has removed.
//   - An object's name has the generation of the head that it was built on. Once the head has moved
//     on, an object that the manifest does not name never will be, and is collected.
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

// Head says what a company's catalog is now.
type Head struct {
	Generation int    `json:"generation"`
	Manifest   string `json:"manifest,omitempty"` // an object's key; none for an empty catalog
	// Rebuilding says that the blocks were dropped, and not everyone has a marker yet.
	Rebuilding bool `json:"rebuilding,omitempty"`
}

// HeadType is the type of a head.
var HeadType = &table.Type[Head]{Name: "catalog"}

// HeadItem is a company's head. Without one, its catalog is empty.
func HeadItem(companyID string) table.Item[Head] {
	return HeadType.At(table.Partition("catalog", companyID), "head")
}

// ReadHead also reports whether the catalog is ready: whether each applicant is in its blocks or has a marker.
func ReadHead(ctx context.Context, db *table.DB, companyID string) (head Head, ready bool, err error) {
	head, err = table.Or(HeadItem(companyID).Get(ctx, db))
	return head, err == nil && !head.Rebuilding, err
}

// Folder holds every company's catalog. The template's policies name it.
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

// IndexerTimeout is how long after it has read the head a fold may still write an object.
const IndexerTimeout = 30 * time.Second

// Collect removes the objects that the head no longer names, and those of folds that lost or died.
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

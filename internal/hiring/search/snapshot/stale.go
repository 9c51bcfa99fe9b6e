package snapshot

import (
	"context"
	"path"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// DropStale removes from a function's cache every object that no head names any more, since it may hold
// someone who has been deleted. It also drops any object that it cannot check.
func DropStale(ctx context.Context, env *hiring.Env) {
	var heads []table.Item[Head]
	for _, key := range env.Cache.Names() {
		if head := HeadItem(path.Base(path.Dir(key))); len(heads) == 0 || heads[len(heads)-1].Key != head.Key {
			heads = append(heads, head)
		}
	}
	named, err := namedBy(ctx, env, heads)
	if err != nil {
		telemetry.Log(ctx).Warn("the cached search snapshot could not be checked, and was dropped", "error", err)
	}
	env.Cache.Drop(func(key string) bool { return !named[key] })
}

func namedBy(ctx context.Context, env *hiring.Env, items []table.Item[Head]) (map[string]bool, error) {
	heads, err := table.GetReadable(ctx, env.DB, items)
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, head := range heads {
		if head == nil {
			continue
		}
		manifest, err := ReadManifest(ctx, env, *head)
		if err != nil {
			return named, err
		}
		for _, key := range append(manifest.Keys(), head.Manifest) {
			named[key] = true
		}
	}
	return named, nil
}

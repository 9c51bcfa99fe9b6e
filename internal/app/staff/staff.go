// Package staff builds the function that serves recruiters.
package staff

import (
	"context"
	"net/http"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/cache"
)

const cacheLife = 10 * time.Minute

// Build is an [app.Builder]. The cache of the catalog leaves the function as much memory again, and its garbage collector too.
func Build(f app.Function) (any, error) {
	return BuildWith(f, cache.New(f.MemoryMB<<20*2/7, cacheLife, f.Clock))
}

// BuildWith is [Build] with a given cache for the catalog.
func BuildWith(f app.Function, held *cache.Cache) (any, error) {
	env := f.OnRequestPath().Hiring()
	env.Cache = held
	gate, mux := access.NewGate(env), http.NewServeMux()
	api.Mount(mux, api.Authenticate(gate), staff.Routes)
	mux.Handle("/", api.Unknown(staff.Document))
	console.Mount(mux, gate)
	return gateway.Serve(gateway.Once(f.Migrated.Open, mux), f.BaseURL, func(ctx context.Context) { snapshot.DropStale(ctx, env) }), nil
}

// Package staff builds the function that serves recruiters.
package staff

import (
	"context"
	"net/http"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/formats/calendar"
	"jiwon/internal/formats/resume"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/cache"
)

const cacheLife = 10 * time.Minute

// requestsMB is the memory that requests and the garbage collector are left with.
const requestsMB = 1200

// Build gives the search cache the rest of the memory or, in a small function, a quarter.
func Build(f app.Function) (any, error) {
	return BuildWith(f, cache.New(max(f.MemoryMB-requestsMB, f.MemoryMB/4)<<20, cacheLife, f.Clock))
}

// BuildWith is [Build] with a given search cache.
func BuildWith(f app.Function, snapshots *cache.Cache) (any, error) {
	env := f.OnRequestPath().Hiring()
	env.Cache, env.FileType, env.BusyTimes = snapshots, resume.Detect, calendar.Busy
	gate, mux := access.NewGate(env), http.NewServeMux()
	api.Mount(mux, api.Authenticate(gate), staff.Routes)
	mux.Handle("/", api.Unknown(staff.Document))
	console.Mount(mux, gate)
	return gateway.Serve(gateway.Once(f.Migrated.Open, mux), f.BaseURL, func(ctx context.Context) { snapshot.DropStale(ctx, env) }), nil
}

// Package register builds the function that takes applicants in. It links no queue or mail client.
package register

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/careers"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/cache"
)

func Build(f app.Function) (any, error) {
	env := f.OnRequestPath().Hiring()
	env.Cache = cache.New(64<<20, time.Hour, f.Clock) // of the careers pages' postings
	env.Migrated = f.Migrated.Open
	gate, mux := access.NewGate(env), http.NewServeMux()
	api.Mount(mux, api.AllowAnyOrigin, api.Authenticate(gate), public.Routes)
	mux.HandleFunc("OPTIONS /v1/", api.Preflight)
	mux.Handle("/", api.Unknown(func() *huma.OpenAPI { return api.Document(public.Routes) }))
	careers.Mount(mux, gate)
	return gateway.Serve(mux, f.BaseURL), nil
}

// Package applicants builds the function that serves applicants their own applications. It reads no key
// or session, and links no staff route.
package applicants

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/app"
	"jiwon/internal/formats/calendar"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/careers"
	"jiwon/internal/hiring/company/access"
)

func Build(f app.Function) (any, error) {
	env := f.OnRequestPath().Hiring()
	env.BusyTimes = calendar.Busy
	gate, mux := access.NewGate(env), http.NewServeMux()
	api.Mount(mux, api.AllowAnyOrigin, api.ForApplicants(gate), applicants.Routes)
	mux.HandleFunc("OPTIONS /v1/", api.Preflight)
	mux.Handle("/", api.Unknown(func() *huma.OpenAPI { return api.Document(applicants.Routes) }))
	careers.MountPortal(mux, gate)
	return gateway.Serve(gateway.Once(f.Migrated.Open, mux), f.BaseURL), nil
}

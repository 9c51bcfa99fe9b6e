// Package staff builds the function that serves recruiters.
package staff

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/app"
	"jiwon/internal/desk"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/console"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	d, mux := &desk.Desk{Intake: f.Intake(), Guard: f.Guard}, http.NewServeMux()
	api.Mount(mux, api.Authenticate(f.DB), staff.Routes(d))
	mux.Handle("/", api.Unknown(func() *huma.OpenAPI { return staff.Document(d) }))
	console.Mount(mux, d)
	return gateway.Serve(mux, f.BaseURL), nil
}

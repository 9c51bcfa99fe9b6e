// Package staff builds the function that serves recruiters.
package staff

import (
	"net/http"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/gateway"
	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/access"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	gate, mux := access.NewGate(f.Hiring()), http.NewServeMux()
	api.Mount(mux, api.Authenticate(gate), staff.Routes)
	mux.Handle("/", api.Unknown(staff.Document))
	console.Mount(mux, gate)
	return gateway.Serve(mux, f.BaseURL), nil
}

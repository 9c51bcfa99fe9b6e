package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/platform/once"
)

// AllowAnyOrigin lets a company's own careers site call the routes. They use no cookies.
func AllowAnyOrigin(a huma.API) {
	a.UseMiddleware(func(c huma.Context, next func(huma.Context)) {
		c.SetHeader("Access-Control-Allow-Origin", "*")
		c.SetHeader("Access-Control-Expose-Headers", "Retry-After")
		next(c)
	})
}

// Preflight answers a CORS preflight request.
func Preflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, "+once.Header)
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}

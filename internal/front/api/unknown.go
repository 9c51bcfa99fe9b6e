package api

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/platform/usererr"
)

// Unknown answers a request that matches no route. If the OpenAPI document has its path, it names the allowed methods.
func Unknown(document func() *huma.OpenAPI) http.HandlerFunc {
	described := sync.OnceValue(func() *http.ServeMux {
		mux := http.NewServeMux()
		for path, item := range document().Paths {
			for _, operation := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
				if operation != nil {
					mux.Handle(operation.Method+" "+path, http.NotFoundHandler())
				}
			}
		}
		return mux
	})
	return func(w http.ResponseWriter, r *http.Request) {
		var taken []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if _, pattern := described().Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
				taken = append(taken, method)
			}
		}
		err := usererr.NotFound("route_not_found", "There is no such route. GET /v1/openapi.json lists them all.")
		if len(taken) > 0 && !slices.Contains(taken, r.Method) {
			w.Header().Set("Allow", strings.Join(taken, ", "))
			err = usererr.NotFound("wrong_method", "This route takes %s, not %s.", strings.Join(taken, ", "), r.Method)
		}
		Explain(r.Context(), err).ServeHTTP(w, r)
	}
}

// Package api is what the JSON routes share: the document that describes them, their
// errors, their key check and their paging. The routes are in the packages below it.
package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
)

// MaxBody is the largest JSON body.
const MaxBody = 1 << 20

// Routes adds routes to an API.
type Routes func(huma.API)

func newAPI(mux *http.ServeMux, routes []Routes) huma.API {
	useProblems()
	format := huma.Format{Unmarshal: unmarshal, Marshal: func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) }}
	api := humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Jiwon", Version: "1", Description: "Applicant intake that never loses an application."},
			Components: &huma.Components{
				Schemas: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer),
				SecuritySchemes: map[string]*huma.SecurityScheme{"key": {
					Type: "http", Scheme: "bearer",
					Description: "With an admin's key, the header " + OnBehalfOf + ": <member id> gives a call that member's rights alone.",
				}, "token": {Type: "http", Scheme: "bearer", Description: "An applicant's, from the answer to their application."}},
			},
		},
		// curl sends a form's content type unless it is told otherwise.
		Formats:       map[string]huma.Format{"application/json": format, "json": format, "application/x-www-form-urlencoded": format},
		DefaultFormat: "application/json",
	})
	for _, add := range routes {
		add(api)
	}
	return api
}

// Mount serves the routes on the mux.
func Mount(mux *http.ServeMux, routes ...Routes) {
	// The schemas check only a body's shape. What is missing or not allowed is left to the
	// domain, so that one answer lists every bad field.
	for _, schema := range newAPI(mux, routes).OpenAPI().Components.Schemas.Map() {
		schema.Required = nil
		for _, property := range schema.Properties {
			property.Enum = nil
		}
		schema.PrecomputeMessages()
	}
}

// Document describes the routes.
func Document(routes ...Routes) *huma.OpenAPI { return newAPI(http.NewServeMux(), routes).OpenAPI() }

type Route struct {
	Pattern string // such as "GET /v1/postings/{id}"
	ID      string
	Summary string
	Status  int // of a success; 0 is 200, or 204 without a body
	Public  bool
	Token   bool // it takes an applicant's token, not a key
}

// Add adds a route whose errors become problem details.
func Add[In, Out any](api huma.API, route Route, handle func(context.Context, *In) (*Out, error)) {
	method, path, _ := strings.Cut(route.Pattern, " ")
	operation := huma.Operation{
		OperationID: route.ID, Method: method, Path: path, Summary: route.Summary, DefaultStatus: route.Status,
		MaxBodyBytes: MaxBody, BodyReadTimeout: -1, Tags: []string{strings.Split(path, "/")[2]},
	}
	if route.Token {
		operation.Security = []map[string][]string{{"token": {}}}
	} else if !route.Public {
		operation.Security = []map[string][]string{{"key": {}}}
	}
	huma.Register(api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, Explain(context.WithValue(ctx, methodKey{}, method), err)
		}
		return out, nil
	})
}

// Reply is a response with a body.
type Reply[T any] struct{ Body T }

// OnBehalfOf is the header with which an admin's key acts as one member.
const OnBehalfOf = "On-Behalf-Of"

type actorKey struct{}

// Authenticate checks the key, if there is one or the route needs one, before anything
// else about a request.
func Authenticate(gate access.Gate) Routes {
	return func(api huma.API) {
		api.UseMiddleware(func(c huma.Context, next func(huma.Context)) {
			c.SetHeader("Cache-Control", "no-store")
			header := c.Header("Authorization")
			if header == "" && c.Operation().Security == nil && c.Header(OnBehalfOf) == "" {
				next(huma.WithValue(c, actorKey{}, gate.Public()))
				return
			}
			actor, err := gate.ByKey(c.Context(), access.Token(bearer(header)))
			// An empty On-Behalf-Of header is a mistake, and must not fall back to the key's own rights.
			r, w := humago.Unwrap(c)
			if members := r.Header.Values(OnBehalfOf); err == nil && len(members) > 0 {
				actor, err = actor.OnBehalfOf(c.Context(), strings.Join(members, ","))
			}
			if err != nil {
				Explain(c.Context(), err).ServeHTTP(w, r)
				return
			}
			next(huma.WithValue(c, actorKey{}, actor))
		})
	}
}

func bearer(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

type tokenKey struct{}

// ForApplicants replaces [Authenticate] on applicants' routes. The actor is the public, and each command checks the
// token.
func ForApplicants(gate access.Gate) Routes {
	return func(api huma.API) {
		api.UseMiddleware(func(c huma.Context, next func(huma.Context)) {
			c.SetHeader("Cache-Control", "no-store")
			next(huma.WithValue(huma.WithValue(c, actorKey{}, gate.Public()), tokenKey{}, application.Token(bearer(c.Header("Authorization")))))
		})
	}
}

// Token is the applicant's token that came with the request, not yet checked.
func Token(ctx context.Context) application.Token {
	token, _ := ctx.Value(tokenKey{}).(application.Token)
	return token
}

// Actor is who sent the request. Without a key, that is the public.
func Actor(ctx context.Context) access.Actor {
	actor, _ := ctx.Value(actorKey{}).(access.Actor)
	return actor
}

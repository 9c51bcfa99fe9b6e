package objects

import (
	"net/http"
	"slices"
	"strings"
)

// CORSRule is a bucket's CORS rule, as a template has it. Only a lone * is a wildcard here.
type CORSRule struct{ AllowedOrigins, AllowedMethods, AllowedHeaders []string }

func allows(allowed []string, value string) bool {
	return slices.ContainsFunc(allowed, func(one string) bool { return one == "*" || strings.EqualFold(one, value) })
}

// share lets a page of another origin read the answer, if a rule allows its request. As on S3, a
// request that none allows is still carried out: it is the browser that refuses.
func (b *Bucket) share(w http.ResponseWriter, origin, method string, headers ...string) bool {
	for _, rule := range b.CORS {
		if origin == "" || !allows(rule.AllowedOrigins, origin) || !allows(rule.AllowedMethods, method) ||
			slices.ContainsFunc(headers, func(header string) bool { return !allows(rule.AllowedHeaders, header) }) {
			continue
		}
		if slices.Contains(rule.AllowedOrigins, "*") {
			origin = "*"
		}
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Allow-Methods", strings.Join(rule.AllowedMethods, ", "))
		w.Header().Set("Access-Control-Allow-Headers", strings.Join(headers, ", "))
		return true
	}
	return false
}

func (b *Bucket) preflight(w http.ResponseWriter, r *http.Request, _ string) error {
	headers := strings.Fields(strings.ReplaceAll(r.Header.Get("Access-Control-Request-Headers"), ",", " "))
	if !b.share(w, r.Header.Get("Origin"), r.Header.Get("Access-Control-Request-Method"), headers...) {
		return &apiError{http.StatusForbidden, "AccessForbidden", "CORSResponse: This CORS request is not allowed."}
	}
	return nil
}

// Package web is what the careers pages and the console share: templates, assets, the choice
// of language, security headers, and forms that keep what was entered.
//
// Pages are rendered on the server, and load nothing from another site but the bucket.
package web

import (
	"context"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// maxForm fits the longest answers allowed, percent-encoded.
const maxForm = 2 << 20

var ErrNoPage = usererr.NotFound("page_not_found", "There is no such page.")

// Site is a set of pages below one path.
type Site struct {
	// Secret says that a page's URL is its only credential. Browsers then send no referrer, so a form's origin cannot be
	// checked. It need not be, since no cookie gives any right.
	Secret bool

	mux       *http.ServeMux
	root      string
	gate      access.Gate
	origin    atomic.Pointer[string]
	guard     *http.CrossOriginProtection
	templates map[string]func() (*template.Template, error) // by language
	assets    func() (bundle, error)
}

// Mount starts a site at a root such as "/console". embedded holds its templates/, among them
// "layout" and "error", and its assets/. Nothing is read until a page is asked for.
func Mount(mux *http.ServeMux, root string, gate access.Gate, embedded fs.FS) *Site {
	s := NewSite(root, gate, embedded)
	s.mux = mux
	s.Handle("GET /assets/{name}", s.serveAsset)
	for _, pattern := range []string{"GET /", "POST /"} {
		s.Handle(pattern, func(*Visit) error { return ErrNoPage })
	}
	return s
}

// NewSite is a site that another function serves, for [Visit.Within].
func NewSite(root string, gate access.Gate, embedded fs.FS) *Site {
	s := &Site{
		root: root, gate: gate, guard: http.NewCrossOriginProtection(),
		templates: map[string]func() (*template.Template, error){},
		assets:    sync.OnceValues(func() (bundle, error) { return pack(shared, embedded) }),
	}
	for _, language := range []string{phrase.Korean, phrase.English} {
		s.templates[language] = sync.OnceValues(func() (*template.Template, error) { return parse(language, embedded) })
	}
	return s
}

// Handle serves a pattern below the root, such as "GET /postings". An error becomes a page.
func (s *Site) Handle(pattern string, handle func(*Visit) error) {
	s.mux.HandleFunc(strings.Replace(pattern, " ", " "+s.root, 1), func(w http.ResponseWriter, r *http.Request) {
		v := s.visit(w, r)
		err := s.admit(v)
		if err == nil {
			err = handle(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}

// admit sets the security headers. For a POST, it checks the origin and reads the form.
func (s *Site) admit(v *Visit) error {
	header := v.w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	if s.Secret {
		header.Set("Referrer-Policy", "no-referrer")
	}
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	bucket, err := s.bucketOrigin(v.Context())
	header.Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; script-src 'self'; style-src 'self'; "+
		"img-src 'self' %[1]s; connect-src 'self' %[1]s; frame-src 'self' %[1]s; form-action 'self' %[1]s; base-uri 'none'; frame-ancestors 'none'", bucket))
	if err != nil || !v.Posted() {
		return err
	}
	if !s.Secret && s.guard.Check(v.Request) != nil {
		return usererr.Forbidden("cross_site", "This form was sent from another site.")
	}
	v.Request.Body = http.MaxBytesReader(v.w, v.Request.Body, maxForm)
	if v.Request.ParseForm() != nil {
		return usererr.TooLarge("form_too_large", "The form is larger than %s MB, or cannot be read.", maxForm>>20)
	}
	v.Form = v.Request.PostForm
	v.gatherEntries()
	return nil
}

func (s *Site) bucketOrigin(ctx context.Context) (string, error) {
	if known := s.origin.Load(); known != nil {
		return *known, nil
	}
	origin, err := s.gate.BucketOrigin(ctx)
	if err == nil {
		s.origin.Store(&origin)
	}
	return origin, err
}

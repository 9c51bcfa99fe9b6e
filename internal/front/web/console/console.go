package console

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/failures"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

//go:embed templates assets
var embedded embed.FS

const pageSize = 50

// Mount serves the console.
func Mount(mux *http.ServeMux, gate access.Gate) {
	site := web.Mount(mux, "/console", gate, embedded)
	for _, route := range Routes() {
		site.Handle(route.Pattern, func(shown *web.Visit) error {
			v := visit{Visit: shown, ctx: shown.Context(), gate: gate}
			if route.Access == Anyone {
				return route.serve(v)
			}
			return v.serveMember(route)
		})
	}
}

// visit is a request together with who makes it.
type visit struct {
	*web.Visit
	ctx  context.Context
	gate access.Gate

	listing    listing
	parameters url.Values // the same

	actor access.Actor // may do nothing until a session is found
}

// frame is what the layout shows around a member's page.
type frame struct {
	Member      string
	Admin       bool
	Section     string // the first part of the path
	NeedsPerson bool
	Flash       phrase.Phrase
}

func (v visit) serveMember(route Route) error {
	actor, err := v.gate.BySession(v.ctx, v.session())
	if refusal.Is(err, refusal.KindUnauthorized) {
		return v.askToSignIn(err)
	} else if err != nil {
		return err
	}
	v.actor = actor
	if v.listing, v.parameters, err = web.BindQuery[listing](v.Request.URL.Query()); err != nil {
		return err
	}
	c, err := company.Get(v.ctx, v.actor)
	if err != nil {
		return err
	}
	v.For(c)
	f := frame{Member: actor.Who().Name, Admin: actor.Check(access.EditSettings, "") == nil, Flash: flashes()[flash(v.TakeCookie(flashCookie))]}
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(v.path(), "/"), "/")
	if f.NeedsPerson, err = failures.NeedsPerson(v.ctx, actor); err != nil {
		return err
	}
	v.Frame = f
	// Every command checks for itself. This keeps the settings' pages from those who could only read them.
	if route.Access != Members {
		if err := actor.Check(access.EditSettings, ""); err != nil {
			return err
		}
	}
	return route.serve(v)
}

// path is the request's, below the console's root.
func (v visit) path() string { return strings.TrimPrefix(v.Request.URL.EscapedPath(), "/console") }

func (v visit) show(name string, title phrase.Phrase, view any) error {
	return v.Show(name, v.Say(title), view)
}

func (v visit) paging() page.Request { return page.Request{Cursor: v.Query("cursor"), Limit: pageSize} }

// flash names a few words that the next page says about a change.
type flash string

const flashCookie = "jiwon_flash"

const (
	saved     flash = "saved"
	moved     flash = "moved"
	removed   flash = "removed"
	erasing   flash = "erasing"
	replaying flash = "replaying"
	discarded flash = "discarded"
	signedOut flash = "signed-out"
	demoted   flash = "demoted"
	ended     flash = "ended" // the session; the sign-in page says so
)

func flashes() map[flash]phrase.Phrase {
	return map[flash]phrase.Phrase{
		saved: phrase.New("Saved."), moved: phrase.New("The stage was changed."), removed: phrase.New("Deleted."),
		erasing:   phrase.New("The posting is gone, and its applicants are being erased."),
		replaying: phrase.New("Replaying. Each stays on this list until it has gone through."),
		discarded: phrase.New("Discarded."), signedOut: phrase.New("The member is signed out everywhere."),
		demoted: phrase.New("You are now a recruiter."),
	}
}

// done ends a change that worked, by going on to a path.
func (v visit) done(path string, said flash) error {
	if said != "" {
		v.SetCookie(flashCookie, string(said), time.Minute)
	}
	return v.Redirect(path)
}

// retry ends a change that failed, by showing its form again with the reason.
func (v visit) retry(err error, form func(visit) error) error {
	if errors.Is(err, once.ErrKeyReused) {
		v.Form.Del("key")
		err = refusal.Conflict("key_reused", "This form was sent before with other entries, and those were saved. Send it again to add these as well.")
	}
	v.Refuse(err)
	return form(v)
}

// finish is retry or done, as err says.
func (v visit) finish(err error, form func(visit) error, path string, said flash) error {
	if err != nil {
		return v.retry(err, form)
	}
	return v.done(path, said)
}

// with binds a page to the record that it is about.
func with[T any](page func(visit, T) error, record T) func(visit) error {
	return func(v visit) error { return page(v, record) }
}

// bound reads the form for a page that needs it.
func bound[Form any](serve func(visit, Form) error) func(visit) error {
	return func(v visit) error {
		form, err := web.Bind[Form](v.Form)
		if err != nil {
			return err
		}
		return serve(v, form)
	}
}

// names is applicants' labels by id, for the template "named".
type names = map[string]applicant.Label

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
	"jiwon/internal/front/web/careers"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/sso"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

//go:embed templates assets
var embedded embed.FS

const pageSize = 50

func Mount(mux *http.ServeMux, gate access.Gate) {
	site, asApplicant := web.Mount(mux, "/console", gate, embedded), careers.Previewer(gate)
	for _, route := range Routes() {
		site.Handle(route.Pattern, func(shown *web.Visit) error {
			v := visit{Visit: shown, ctx: shown.Context(), gate: gate, asApplicant: asApplicant}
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
	ctx         context.Context
	gate        access.Gate
	asApplicant func(*web.Visit, intake.Board) error // shows a posting

	listing    listing
	parameters url.Values // the listing, as the address gives it

	actor  access.Actor // may do nothing until a session is found
	member access.Actor // the same, with all of their rights even while they are reviewing
}

// frame is what the layout shows around a member's page.
type frame struct {
	Member          string
	Role            access.Role
	Admin, Recruits bool
	SignOn          sso.Offer
	Connected       bool   // the member has connected a sign-on account
	Section         string // the first part of the path
	NeedsPerson     bool
	Outage          failures.Outage
	Flash           phrase.Phrase
	AsOf            string // a moment before anything on the page was read
}

// needs is what the pages of each level of access ask for, beyond a session. Every command checks for
// itself; this hides a form from members who could not send it.
var needs = map[Access]access.Action{Members: access.ReadCompany, Recruiters: access.EditPostings, Admins: access.EditSettings}

func (v visit) serveMember(route Route) error {
	actor, err := v.gate.BySession(v.ctx, v.session())
	if usererr.Is(err, usererr.KindUnauthorized) {
		return v.askToSignIn(err)
	} else if err != nil {
		return err
	}
	v.actor, v.member = actor, actor
	if v.listing, v.parameters, err = web.BindQuery[listing](v.Request.URL.Query()); err != nil {
		return err
	}
	c, err := company.Get(v.ctx, v.actor)
	if err != nil {
		return err
	}
	v.For(c)
	v.PreferBrowser()
	if v.Frame, err = v.frame(); err != nil {
		return err
	}
	if err := actor.Check(needs[route.Access], ""); err != nil {
		return err
	}
	return route.serve(v)
}

func (v visit) frame() (f frame, err error) {
	who := v.actor.Who()
	f = frame{
		Member: who.Called, Role: who.Role, Admin: v.actor.Check(needs[Admins], "") == nil, Recruits: v.actor.Check(needs[Recruiters], "") == nil,
		AsOf:  v.actor.Now().Format(time.RFC3339Nano),
		Flash: flashes()[flash(v.TakeCookie(flashCookie))],
	}
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(v.path(), "/"), "/")
	if f.Section == "" && !f.Recruits || v.listing.WaitingFor == search.Me {
		f.Section = "reviews"
	}
	f.SignOn, err = sso.Offered(v.ctx, v.actor, who.CompanyID)
	if f.SignOn.Active && v.Cookie(issuerCookie) != who.CompanyID {
		v.rememberIssuer(who.CompanyID)
	}
	f.Connected = f.SignOn.Connects(who.Account)
	if err == nil && f.Recruits {
		if f.NeedsPerson, err = failures.NeedsPerson(v.ctx, v.actor); err == nil {
			f.Outage, err = failures.GetOutage(v.ctx, v.actor)
		}
	}
	return f, err
}

func (v visit) me() string { return v.actor.Who().MemberID }

// manages reports whether the viewer is more than a reviewer of a posting.
func (v visit) manages(p *posting.Posting) bool {
	return v.actor.CheckIn(access.EditPostings, p.ID, p.PostingTeam) == nil
}

// reviewing returns the visit as a reviewer's, if it is to a page on which the viewer scores.
func (v visit) reviewing() visit {
	if v.listing.As == asReviewer || v.listing.View == reviewView {
		v.actor = v.actor.AsReviewer()
	}
	return v
}

// path is the request's, below the console's root.
func (v visit) path() string { return strings.TrimPrefix(v.Request.URL.EscapedPath(), "/console") }

func (v visit) show(name string, title phrase.Phrase, view any) error {
	return v.Show(name, v.Say(title), view)
}

func (v visit) paging() page.Request { return page.Request{Cursor: v.Query("cursor"), Limit: pageSize} }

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
		err = usererr.Conflict("key_reused", "This form was sent before with other entries, and those were saved. Send it again to add these as well.")
	}
	v.Refuse(err)
	return form(v)
}

// finish calls retry on an error, and otherwise done.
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

// worded gives fields the words for their values.
func worded(words map[string]string, fields ...web.Tracked) []web.Tracked {
	for i := range fields {
		fields[i].Words = words
	}
	return fields
}

// names is applicants' labels by id, for the template "named".
type names = map[string]application.Label

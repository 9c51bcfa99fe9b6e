package web_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/front/client"
	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// servedRoutes lists the routes of the API, the console and the careers pages.
func servedRoutes(s *stacktest.Stack) (routes []string) {
	var document struct{ Paths map[string]map[string]any }
	s.Do("GET /v1/openapi.json", nil, &document)
	for path, operations := range document.Paths {
		for method := range operations {
			routes = append(routes, strings.ToUpper(method)+" "+path)
		}
	}
	patterns := map[string][]string{
		"/console":     handledIn(s, "site.go"),
		"/careers":     handledIn(s, "site.go", "careers/careers.go"),
		"/application": handledIn(s, "site.go", "careers/portal.go"),
	}
	for _, route := range console.Routes() {
		patterns["/console"] = append(patterns["/console"], route.Pattern)
	}
	for root, below := range patterns {
		for _, pattern := range below {
			routes = append(routes, strings.Replace(pattern, " ", " "+root, 1))
		}
	}
	return routes
}

var handled = regexp.MustCompile(`\.Handle\("([^"]+)"`)

// handledIn reads patterns from the source, since a mux cannot list its own.
func handledIn(s *stacktest.Stack, files ...string) (patterns []string) {
	for _, file := range files {
		source, err := os.ReadFile(file)
		s.Must(err)
		for _, match := range handled.FindAllSubmatch(source, -1) {
			patterns = append(patterns, string(match[1]))
		}
	}
	return patterns
}

func TestPermissionsListEveryRouteAndNoOther(t *testing.T) {
	t.Parallel()
	routes := servedRoutes(stacktest.New(t))
	for _, route := range routes {
		if !slices.ContainsFunc(permissions, func(p permission) bool { return p.route == route }) {
			t.Errorf("permissions does not say who may use %s", route)
		}
	}
	for _, p := range permissions {
		if !slices.Contains(routes, p.route) {
			t.Errorf("permissions lists %s, which is no route", p.route)
		}
	}
}

func TestEveryRouteServesThoseItIsForAndRefusesTheRest(t *testing.T) {
	t.Parallel()
	for place, who := range anyone {
		t.Run(string(who), func(t *testing.T) {
			stacktest.Sample(t, place, len(anyone))
			t.Parallel()
			var sc scene
			for n, p := range permissions {
				if n%40 == 0 { // what the routes leave behind slows those that follow
					sc = newScene(t, "")
					sc.restrict()
					sc.Do("POST /v1/members", J{"email": addresses[asOutsider]}, nil)
				}
				d := sc.draft(t, p, n, who)
				send := d.as(who)
				before := sc.stored()
				status, said := send()
				after := sc.stored()
				if wrong := cmp.Or(
					p.judge(who, d.namesAPosting(), status, before.differs(after)),
					p.judgeLog(who, status, said, before, after),
				); wrong != "" {
					t.Errorf("%s %s%s: %s, with %d: %.300s", p.route, d.body, d.form.Encode(), wrong, status, said)
				}
			}
		})
	}
}

// storeNothing are the forms that only give a cookie, or a preview.
var storeNothing = []string{
	"POST /console/connect", "POST /console/markdown", "POST /console/postings/{posting}/people",
	"POST /console/postings/{posting}/comparison",
}

// judge says what is wrong with an answer, if anything.
func (p permission) judge(who role, namesAPosting bool, status int, changed bool) string {
	if who == asOutsider && namesAPosting && !p.allows(asNobody) && len(p.who) > 0 {
		return p.judgeHidden(status, changed)
	}
	switch allowed := p.allows(who); {
	case allowed && status/100 != 2:
		return "it should succeed"
	case allowed && !changed && !strings.HasPrefix(p.route, "GET ") && !slices.Contains(storeNothing, p.route):
		return "it should change something"
	case !allowed && status != http.StatusUnauthorized && status != http.StatusForbidden:
		return "it should be refused"
	case !allowed && changed:
		return "it should change nothing"
	}
	return ""
}

func (p permission) judgeHidden(status int, changed bool) string {
	switch {
	case changed:
		return "it should change nothing"
	case p.route == "POST /v1/dead-letters/replay", p.route == "POST /console/dead-letters/replay-all": // all of none
	case status != http.StatusNotFound && (p.allows(asOutsider) || status != http.StatusForbidden):
		return "it should not be found"
	}
	return ""
}

// as signs in with a role, and returns what sends the request. Being led to the sign-in page counts
// as 401, except from the routes that sign in and out.
func (d *draft) as(who role) (send func() (status int, said string)) {
	method, path := d.target()
	if strings.HasPrefix(path, "/v1/") {
		var in any
		if d.body != nil {
			in = d.body
		}
		return func() (int, string) {
			c := d.clientOf(who)
			if d.token != "" {
				c = client.Client{URL: d.URL, Key: d.token}
			}
			var answer json.RawMessage
			status, err := c.Do(d.t.Context(), method+" "+path, in, &answer)
			return status, fmt.Sprint(err, string(answer))
		}
	}
	v := newVisitor(d.t, d.Stack)
	if who != asNobody {
		v = signedIn(d.t, d.Stack, d.ID, addresses[who])
	}
	return func() (int, string) {
		r := v.do(method, path, d.form)
		if r.path == "/console/sign-in" && !strings.HasPrefix(path, "/console/sign-") {
			r.status = http.StatusUnauthorized
		}
		return r.status, text(r.root)
	}
}

var addresses = map[role]string{asReviewer: reviewer, asOutsider: "outsider@example.com", asRecruiter: recruiter, asAdmin: stacktest.Admin}

func (d *draft) clientOf(who role) client.Client {
	if who == asNobody {
		return client.Client{URL: d.URL}
	}
	return client.Client{URL: d.URL, Key: d.Client.Key, OnBehalfOf: access.MemberID(d.ID, addresses[who])}
}

// namesAPosting reports whether the request is about a posting, or anything of one.
func (d *draft) namesAPosting() bool {
	_, path := d.target()
	return strings.Contains(d.route, "dead-letters/") ||
		slices.ContainsFunc(
			[]string{"posting", "applicant", "move", "import", "export", "tagging", "deletion", "assignment", "message", "invitation",
				"offer", "transfer", "mail"},
			func(name string) bool {
				return strings.Contains(path+string(d.body)+d.form.Encode(), d.ids[name])
			},
		)
}

// A key is the same to the routes as a member of its role, but for what only a person can do.
func TestRecruitersKeyIsRefusedWhatIsAnAdminsOrARestrictedPostings(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	sc := newScene(t, "")
	var key struct {
		Secret string `json:"api_key"`
	}
	sc.Do("POST /v1/keys", J{"name": "walker", "role": "recruiter"}, &key)
	sc.restrict()
	for n, p := range permissions {
		if !strings.Contains(p.route, " /v1/") || p.route == "GET /v1/queue" || strings.HasSuffix(p.route, "/subscription") {
			continue
		}
		d := sc.draft(t, p, n, asOutsider)
		method, path := d.target()
		before := sc.stored()
		status, err := client.Client{
			URL: sc.URL,
			Key: cmp.Or(d.token, key.Secret),
		}.Do(
			t.Context(),
			method+" "+path,
			map[bool]any{true: d.body}[d.body != nil],
			nil,
		)
		if wrong := p.judge(asOutsider, d.namesAPosting(), status, before.differs(sc.stored())); wrong != "" {
			t.Errorf("%s: %s, with %d: %v", p.route, wrong, status, err)
		}
	}
}

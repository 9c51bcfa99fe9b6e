package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
)

// snapshot is what a stack holds.
type snapshot struct {
	revisions map[string]string // of every item but the log's, and of every object
	documents map[string]string // the same, but a write that changes nothing leaves them equal
	personal  map[string]string // of applicants, and all that is written about them
	rights    map[string]string // of members, keys and sessions
	people    []string          // applicants' names and addresses
	lines     []access.Line
}

// stored settles first.
func (sc scene) stored() snapshot {
	sc.Settle()
	s := snapshot{revisions: map[string]string{}, documents: map[string]string{}, personal: map[string]string{}, rights: map[string]string{}}
	for _, item := range sc.Items() {
		key, document := fmt.Sprint(item.Key()), []byte(item.Text("doc"))
		switch item.Text("type") {
		case "access":
			s.lines = append(s.lines, access.Line{})
			sc.Must(json.Unmarshal(document, &s.lines[len(s.lines)-1]))
			continue
		case "applicant":
			var a application.Applicant
			if sc.Must(json.Unmarshal(document, &a)); len(a.Name) > 1 {
				s.people = append(s.people, a.Name, a.Email)
			}
			fallthrough
		case "note", "review", "history":
			s.personal[key] = item.Text("rev")
		case "member", "key", "session":
			s.rights[key] = item.Text("rev")
		}
		s.revisions[key] = item.Text("rev")
		if !slices.Contains([]string{"door", "stamp"}, item.Text("type")) {
			s.documents[key] = item.Text("doc")
		}
	}
	for _, key := range sc.Objects("") {
		s.revisions[key] = "object"
	}
	return s
}

func (s snapshot) differs(other snapshot) bool { return !maps.Equal(s.revisions, other.revisions) }

var (
	staffRoute  = regexp.MustCompile(` /(console|v1)`)
	publicRoute = regexp.MustCompile(` /v1/application`)
	// A replay is logged as that, whatever it goes on to change.
	replayRoute = regexp.MustCompile(`dead-letters/(\{id\}/)?replay`)
	// These write only a preview, which is logged as the list that it shows.
	previewRoute = regexp.MustCompile(`^POST /console/postings/\{posting\}/(moves|taggings|transfers|assignments|messages|invitations|import)$|/test$`)
	// Anyone can ask for a sign-in link or an upload, and could fill the log by that.
	anonymousRoute = regexp.MustCompile(`^POST (/console/sign-in|/v1/uploads)$`)
	// Their lines must name the key or the endpoint.
	namingRoute = regexp.MustCompile(`^(POST|PUT|DELETE) .*/(keys|webhooks)`)
)

// judgeLog goes by what a request showed or changed, so that no new route needs to be listed.
func (p permission) judgeLog(who role, status int, said string, before, after snapshot) string {
	if status/100 != 2 || !staffRoute.MatchString(p.route) || publicRoute.MatchString(p.route) {
		return ""
	}
	lines := slices.DeleteFunc(after.lines, func(l access.Line) bool { return slices.Contains(before.lines, l) })
	logged := func(loggedActions ...access.LoggedAction) bool {
		return slices.ContainsFunc(
			lines,
			func(l access.Line) bool { return slices.Contains(loggedActions, l.Action) && l.Address == "127.0.0.1" },
		)
	}
	switch {
	case slices.ContainsFunc(after.people, func(text string) bool { return text != "" && strings.Contains(said, text) }) &&
		!logged(access.Listed, access.Searched, access.Viewed, access.Downloaded, access.Edited):
		return "it shows personal data, and should log that"
	case p.writesUnlogged(who, lines) && before.differs(after):
		return "it writes, and should log that"
	case namingRoute.MatchString(p.route) && !slices.ContainsFunc(lines, func(l access.Line) bool { return l.Of != "" && l.Name != "" }):
		return "its line should name the key or the endpoint"
	case replayRoute.MatchString(p.route):
	case !maps.Equal(before.personal, after.personal) &&
		!logged(access.Added, access.Edited, access.Messaged, access.Held, access.Released, access.Deleted, access.Erased):
		return "it changes personal data, and should log that"
	case !maps.Equal(before.rights, after.rights) && !logged(access.Rights, access.SignedIn, "sign_out"):
		return "it changes rights, and should log that"
	}
	return ""
}

// writesUnlogged reports whether a route that may write has left no line but those of reading.
func (p permission) writesUnlogged(who role, lines []access.Line) bool {
	if strings.HasPrefix(p.route, "GET ") || anonymousRoute.MatchString(p.route) && (who == asNobody || p.route != "POST /v1/uploads") {
		return false
	}
	reading := []access.LoggedAction{access.Listed, access.Searched, access.Viewed}
	return !slices.ContainsFunc(lines, func(l access.Line) bool {
		return l.Address == "127.0.0.1" && (previewRoute.MatchString(p.route) || !slices.Contains(reading, l.Action))
	})
}

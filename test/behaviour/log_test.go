package behaviour

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func loggedActions(lines []staff.Access) []string {
	slices.Reverse(lines)
	return api.Map(lines, func(l staff.Access) string { return strings.TrimSpace(string(l.Action) + " " + string(l.Change)) })
}

// fileAt fetches the file that a route leads to.
func fileAt(c stacktest.Company, s *stacktest.Stack, route string) string {
	var file staff.Download
	c.Do(route, nil, &file)
	return fetchFrom(s, file.URL)
}

func TestLogHasEachDeedWithItsAddressAndNothingThatWasTyped(t *testing.T) {
	s, p := setup(t)
	id, mina := s.Apply(p, 0), s.NewMember("Mina", access.Recruiter)
	mina.Find()
	mina.Find("q", "TYPEDQUERY", "posting_id", p)
	s.Pass(2 * stacktest.Day)
	today := s.Now().In(time.FixedZone("Seoul", 9*3600)).Format(time.DateOnly)
	mina.Do("PATCH /v1/applicants/"+id, J{"tags": []string{"TYPEDTAG"}}, nil)
	mina.Register(p, 1, 2)
	s.Do("PATCH /v1/members/"+mina.MemberID, J{"role": "reviewer"}, nil)
	s.Do("DELETE /v1/applicants/"+id, nil, nil)

	equal(
		t,
		"by member",
		loggedActions(s.Log("member_id", mina.MemberID)),
		[]string{"rights member_added", "list", "search", "edit", "view", "add", "rights role_changed"},
	)
	equal(t, "by applicant", loggedActions(s.Log("applicant_id", id)), []string{"edit", "view", "delete"})
	equal(
		t,
		"from a day",
		loggedActions(s.Log("member_id", mina.MemberID, "from", today, "to", today)),
		[]string{"edit", "view", "add", "rights role_changed"},
	)
	equal(
		t,
		"up to a time",
		loggedActions(s.Log("to", s.Now().Add(-stacktest.Day).Format(time.RFC3339))),
		[]string{"configure posting_created", "rights member_added", "list", "search"},
	)
	s.Refused(http.StatusUnprocessableEntity, "GET /v1/access-log?from=2027-02-01&to=2027-01-01", nil)
	for _, line := range s.Log() {
		equal(t, "the address of "+string(line.Action), line.Address, "127.0.0.1")
	}
	equal(t, "traces", s.Traces("TYPEDQUERY", "TYPEDTAG"), nil)

	file := fileAt(s.Company, s, "GET /v1/access-log/file?applicant_id="+id)
	equal(t, "lines in the file", strings.Count(file, "\n"), 4)
	contains(t, file, mina.Email+","+mina.MemberID+",key:first,127.0.0.1,edit,"+p+","+id)
	equal(t, "the export is logged", s.Log()[0].Action, access.Exported)
	s.AuditIsClean()
	s.Pass(time.Hour)
	equal(t, "objects an hour later", s.Stored(), nil)
}

func TestListThatCannotBeLoggedIsNotShown(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	s.Fail(func(call *local.Call) bool { return call.Writes("access") }, local.Unavailable)
	s.Refused(http.StatusServiceUnavailable, "GET /v1/applicants", nil)
}

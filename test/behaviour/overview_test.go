package behaviour

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/local/stacktest"
)

func companyReport(c stacktest.Company, query string) (r overview.Report) {
	c.T.Helper()
	c.Do("GET /v1/report"+query, nil, &r)
	return r
}

func reportJSON(s *stacktest.Stack) string {
	s.Settle()
	var r json.RawMessage
	s.Do("GET /v1/report", nil, &r)
	return strings.ReplaceAll(string(r), `"erased":true,`, "")
}

// hiringYear has four applicants on its first day. They are interviewed after 2 days and offered after 4, and answer after 6.
func hiringYear(t *testing.T) (s *stacktest.Stack, p string, people []stacktest.Self, day func(int) string) {
	s, p = setup(t, J{"target": 2, "decision_retention_days": 10})
	s.Do("PATCH /v1/company", J{"time_zone": "UTC", "talent_pool_days": 30}, nil)
	s.Pass(s.Now().Truncate(stacktest.Day).Add(25 * time.Hour).Sub(s.Now()))
	first := s.Now().UTC()
	for n, channel := range []string{"Wanted", "wanted", "referral", ""} {
		people = append(people, s.ApplyAs(p, n, J{"channel": channel, "talent_pool": n == 2}))
	}
	s.PassDays(2)
	s.MoveQuietly(p, "interview", people[0].ApplicantID, people[1].ApplicantID)
	s.Do("POST /v1/postings/"+p+"/slots", J{"stage": "applied", "slots": []J{{"starts_at": s.Now().Add(time.Hour), "minutes": 30}}}, nil)
	slot := s.Slots(p)[0].ID
	s.Do("PUT /v1/applicants/"+people[2].ApplicantID+"/booking", J{"slot_id": slot}, nil)
	s.PassDays(2)
	s.SendOffer(people[0].ApplicantID)
	s.SendOffer(people[1].ApplicantID)
	s.Do("PATCH /v1/applicants/"+people[2].ApplicantID, J{"stage": "rejected", "reason": "interview"}, nil)
	s.PassDays(2)
	people[0].Do(people[0].Answering(), J{"accept": true}, nil)
	people[1].Do(people[1].Answering(), J{"accept": false}, nil)
	return s, p, people, func(n int) string { return first.AddDate(0, 0, n).Format(time.DateOnly) }
}

func TestCompanyReportCountsEachStepOnItsOwnDay(t *testing.T) {
	s, _, _, day := hiringYear(t)
	for n, want := range map[int]overview.Counts{0: {Applied: 4}, 1: {}, 2: {Interviewed: 3}, 4: {Offered: 2}, 6: {Hired: 1}} {
		equal(t, fmt.Sprint("day ", n), companyReport(s.Company, "?from="+day(n)+"&to="+day(n)).Postings[0].Counts, want)
	}
	all := companyReport(s.Company, "")
	equal(t, "target, days and offers", []any{all.Postings[0].Target, *all.Postings[0].MedianDays, all.Offers},
		[]any{2, 6.0, overview.Offers{Sent: 2, Accepted: 1, Declined: 1}})
	equal(t, "the largest channel", *all.Channels[0],
		overview.Channel{Channel: "wanted", Counts: overview.Counts{Applied: 2, Interviewed: 2, Offered: 2, Hired: 1}})
	equal(t, "reasons", api.Map(all.Reasons, func(e overview.Ending) string { return fmt.Sprint(e.ID, " ", e.By, e.Count) }),
		[]string{"declined_offer applicant1", "interview company1"})
	equal(t, "bad dates", locations(s.Refused(422, "GET /v1/report?from=2027-02-01&to=2027-01-01", nil)), []string{"query.to"})

	var file staff.Download
	s.Do("GET /v1/report/file", nil, &file)
	book, err := excelize.OpenReader(strings.NewReader(fetchFrom(s, file.URL)))
	s.Must(err)
	rows, err := book.GetRows(book.GetSheetName(0))
	s.Must(err)
	equal(t, "the workbook", []any{len(book.GetSheetList()), rows[1][1:]}, []any{4, []string{"2", "4", "3", "2", "1", "6"}})
}

func TestNoErasureButAStaffDeletionChangesTheCompanyReport(t *testing.T) {
	s, p, people, _ := hiringYear(t)
	before := reportJSON(s)
	for _, me := range []stacktest.Self{people[0], people[1], people[3]} {
		me.Do(me.Route("DELETE"), nil, nil)
		equal(t, "after an applicant's own erasure", reportJSON(s), before)
	}
	s.PassDays(12)
	equal(t, "who is left, for the talent pool", idsOf(s.Find()), []string{people[2].ApplicantID})
	equal(t, "after retention", reportJSON(s), before)
	s.Do("DELETE /v1/applicants/"+s.Register(p, 9, 1)[0], nil, nil)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p+"?force=true&override_holds=true", nil, nil)
	equal(t, "after the posting's erasure", reportJSON(s), before)
}

func TestCompanyReportAndItsWeeklyMailCountOnlyWhatTheirReaderManages(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	mina := s.NewMember("Mina", access.Recruiter)
	s.Register(p, 0, 2)
	hidden := s.NewPosting(J{"title": "Zqxcfo", "restricted": true, "reviewers": stacktest.IDs(mina)})
	s.Apply(hidden, 5, J{"channel": "zqxhunter"})
	gone := s.ApplyAs(hidden, 6)
	gone.Do(gone.Route("DELETE"), nil, nil)
	own := companyReport(mina.Company, "")
	equal(t, "hers, and an admin's",
		[]int{own.Total.Applied, len(own.Postings), len(own.Channels), companyReport(s.Company, "").Total.Applied},
		[]int{2, 1, 1, 4})

	for _, weekly := range []bool{true, false, true, true} {
		mina.Do("PUT /v1/report/subscription", J{"weekly": weekly}, nil)
	}
	s.PassDays(8)
	contains(t, mailsWith(s, mina.Email, "Hiring from")[0].Body, "All postings\nApplied: 2 ·")
	s.PassDays(7)
	mails := mailsWith(s, mina.Email, "Hiring from")
	equal(t, "one a week", len(mails) == 2 || len(mails) == 3 && mails[1].Subject != mails[2].Subject, true)
	equal(t, "those that name the restricted posting", len(mailsWith(s, mina.Email, "Zqxcfo")), 0)
	mina.Do("PUT /v1/report/subscription", J{"weekly": false}, nil)
	s.PassDays(8)
	equal(t, "once it is off", len(mailsWith(s, mina.Email, "Hiring from")), len(mails))
}

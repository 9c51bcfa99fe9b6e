package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func TestRecruiterSortsFiltersFindsAWordInAResumeAndMovesAllThatMatch(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	p := s.NewPosting(
		J{"language": "en", "questions": []J{{"id": "level", "label": "Level", "type": "choice", "options": []string{"Junior", "Senior"}}}},
	)
	// Everyone has a résumé. 56 have the word, and 53 of those are seniors.
	for n := range 60 {
		level, word := "Senior", "쿠버네티스를"
		if n < 3 {
			level = "Junior"
		} else if n >= 56 {
			word = "엑셀을"
		}
		resume := s.Upload(p, application.Resume, "cv.hwp", sample.HWP("3년간 "+word+" 다뤘습니다"))
		s.Apply(p, n, J{"name": fmt.Sprintf("Person %02d", n*7%60), "answers": J{"level": level}, "resume": resume})
	}
	s.Settle()
	b := newBrowser(t, s)
	b.signIn(s.ID)
	b.open("/console/applicants?posting_id=" + p)
	b.sees("[data-total]", "Applicants: 60")

	t.Log("sort")
	b.click("#by-name")
	b.sees("[aria-sort=ascending]", "Name")
	b.sees(".people .who", "Person 00")
	b.press("\r")
	b.sees("[aria-sort=descending]", "Name")
	b.sees(".people .who", "Person 59")

	t.Log("filter, and show the answer as a column")
	b.click(".more summary")
	b.choose("select[name='if.level=']", "Senior")
	b.click("[name=column]")
	b.follow("[data-apply]")
	b.sees("[data-total]", "Applicants: 57")
	b.sees(".people td.answer", "Senior")

	t.Log("find a word that is only in résumés")
	b.leaving(func() { b.write("#q", "쿠버네티스\n") })
	b.sees(".found", "3년간 쿠버네티스를 다뤘습니다")
	b.sees(".found mark", "쿠버네티스")
	b.sees(`.tabs [href*="stage=applied"]`, "53")
	b.sees("[aria-sort=descending]", "Name")

	t.Log("look at the second by keyboard")
	b.leaving(func() { b.press("jj\r") })
	b.sees("[data-place]", "2 of 53")
	b.sees("[data-resume-text]", "쿠버네티스를")
	b.leaving(func() { b.press("u") })

	t.Log("select all that match, and move them")
	b.click("[data-all]")
	b.sees("[data-count]", "50 selected")
	b.click("[name=all]")
	b.sees("[data-count]", "53 selected")
	b.choose("[name=to_stage]", "interview")
	b.follow("[data-move]")
	b.follow("[data-silent]")
	b.sees("[data-state=done]", "53 of 53")
	equal(t, "moved", len(s.Find("stage", "interview", "answer", "level:Senior", "text", "쿠버네티스")), 53)
	equal(t, "left", len(s.Find("stage", "applied")), 7)

	t.Log("go back to the list, and remove a chip")
	b.follow("main .narrow > div > a.button")
	b.follow(`.chip[aria-label*="Level"]`)
	b.sees(`.tabs [href*="stage=applied"]`, "3")
	b.sees("[data-total]", "Applicants: 56")
}

func TestNextFollowsTheSortAndSkipsNobodyWhenTheApplicantTakesAnotherPlace(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	ids := map[string]string{}
	for n, name := range []string{"다솜", "가온", "라온", "나래"} {
		ids[name] = s.Apply(p, n, J{"name": name})
	}
	v := admin(t, s)
	follow := func(r reply, rel string) reply { return v.get(value(r.find("rel", rel), "href")) }
	page := follow(
		v.get("/console/applicants/"+ids["가온"]+"?stage=applied&sort=name&posting_id="+p).says("1 of 4"),
		"next",
	).says("나래", "2 of 4")
	s.Do("PATCH /v1/applicants/"+ids["나래"], J{"name": "하늘"}, nil)
	follow(v.get(page.path), "next").says("다솜")
	page = v.get(page.path).press("Interview", nil).says("Not in this list, which has 3")
	follow(page, "next").says("다솜", "2 of 3")
	follow(page, "prev").says("가온", "1 of 3")
}

func TestTagsAreChangedOnOneApplicantOrOnAllThatMatch(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	ids, v := s.Register(p, 0, 3), admin(t, s)
	tags := func(n int) string { return strings.Join(s.Applicant(ids[n]).Tags, "|") }
	stale := v.get("/console/applicants/" + ids[0])
	stale.press("Add tag", url.Values{"tags": {"Go, 추천"}}).press("Go", nil)
	stale.press("Add tag", url.Values{"tags": {"late"}})
	equal(t, "a stale tab keeps the other's tags", tags(0), "추천|late")
	stale.press("Add tag", url.Values{"tags": {strings.Repeat("x", 41)}}).is(http.StatusUnprocessableEntity).says("40")

	list := v.get("/console/applicants?posting_id=" + p)
	list.press("Add tag…", url.Values{"tags": {"seen"}}).is(http.StatusUnprocessableEntity).says("Select at least one applicant.")
	preview := list.press("Add tag…", url.Values{"all": {"yes"}, "tags": {"seen"}})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	done := preview.press("Change the tags of 3", nil)
	s.Settle()
	v.get(done.path).says("Done: 2 of 3.", "Skipped: 1", s.Applicant(ids[1]).Name)
	equal(t, "tags", tags(0)+" "+tags(1)+" "+tags(2), "추천|late|seen  seen")
}

func TestDeletingAllThatMatchAsksForTheirNumber(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	ids, v := s.Register(p, 0, 4), admin(t, s)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	preview := v.get("/console/applicants?stage=applied&posting_id="+p).
		press("Delete…", url.Values{"all": {"yes"}}).
		says("Type 3 to delete them.")
	preview.press("Delete 3", url.Values{"count": {"4"}}).is(http.StatusUnprocessableEntity)
	s.Settle()
	equal(t, "after a wrong number", len(s.Find()), 4)
	preview.press("Delete 3", url.Values{"count": {" 3 "}})
	s.Settle()
	equal(t, "left", fmt.Sprint(len(s.Find()), s.Find()[0].ID), fmt.Sprint(1, ids[0]))
}

func TestListWithAFilterThatCannotBeReadSaysWhyAndShowsNobody(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	s.Register(p, 0, 1)
	admin(
		t,
		s,
	).get("/console/applicants?applied_from=yesterday&posting_id="+p).
		is(http.StatusUnprocessableEntity).
		says("Give a date as", "Clear the filters").
		omits(stacktest.Email(0))
}

package web_test

import (
	"net/url"
	"path"
	"testing"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
)

func TestRecruiterGoesFromTheFirstPageToAReportAndItsLists(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	p, b := s.NewPosting(), newBrowser(t, s)
	s.Register(p, 0, 3)
	s.Do("PATCH /v1/applicants/"+s.Apply(p, 9, J{"channel": "<b>fair"}), J{"stage": "rejected"}, nil)
	b.signIn(s.ID)
	b.open("/console?lang=en")
	b.sees("[data-chore=untold]", "1")
	b.follow("[data-chore=new] a")
	equal(t, "new applicants", b.eval(`document.querySelectorAll("tbody tr").length`), "3")

	b.open("/console/postings/" + p)
	b.follow("[data-report]")
	equal(
		t,
		"the first stage's bars",
		b.eval(
			`[...document.querySelectorAll("[data-stage=applied] rect")].map(r => Math.round(100 * r.getBoundingClientRect().width / r.parentNode.clientWidth))`,
		),
		"100,75",
	)
	b.sees("#channels", "<b>fair")
	b.follow("#channels tbody tr:last-child a")
	equal(t, "those of a channel", b.eval(`document.querySelectorAll("tbody tr").length`), "1")
}

func TestPooledApplicantIsHeldWithdrawsAndIsErasedWithACertificate(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	s.Do("PATCH /v1/company", J{"language": "en", "talent_pool_days": 365}, nil)
	p, b := s.NewPosting(J{"language": "en"}), newBrowser(t, s, "status of 422")
	b.open(careers(s, p))
	b.write("#name", "Quillon Marsh")
	b.write("#email", "quillon@example.com")
	equal(t, "the pool is ticked at first", b.eval(element("#talent_pool")+".checked"), "false")
	b.click("#talent_pool")
	b.click("#consent")
	b.follow("button.send")
	own := b.eval(element(`a[href*="/application/"]`) + ".href")[len(s.URL):]

	b.signIn(s.ID)
	staff := "/console/applicants/" + s.Find()[0].ID
	b.open(staff)
	b.sees("#keeping", "In the talent pool until")
	b.click("#keeping summary")
	b.write("#reason", "A dispute")
	b.choose("#until", "2020-01-01")
	b.click("#keeping form button")
	b.sees("#keeping", "Choose a day that is still to come")
	b.choose("#until", s.Now().AddDate(0, 1, 0).Format("2006-01-02"))
	b.click("#keeping form button")
	b.sees("#keeping .badge", "On hold until")

	b.open(own)
	b.follow("[data-pool] button")
	b.sees("main", "You have left the talent pool.")
	for range 2 { // withdraw, and then erase
		b.follow("a.danger")
		b.follow("button.danger")
	}
	b.sees("[data-waits]", "has to keep it until")

	b.open(staff)
	b.sees("[data-withdrawn]", "to be erased")
	b.click("#keeping summary")
	b.eval("window.confirm = question => question.includes('erase them at once')")
	b.follow("#keeping [name=end]")
	s.Certified()
	b.open("/console/settings/erasures")
	b.follow(".lines a")
	b.sees("[data-state=done] [data-people]", "1")
	equal(t, "traces", len(s.Traces("quillon", "A dispute")), 0)
}

func TestNewPostingErasesByDecisionAndRenamingAFinalStageAsks(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	saved := admin(t, s).get("/console/postings/new").press("Create", url.Values{"title": {"A"}}).says("erased 180 days after that decision")
	asked := saved.get(saved.path+"/edit").
		press("Save", url.Values{"stages[5].name": {"Reserve list"}}).
		says("Does that still hold for “Reserve list”?").
		omits("Saved.")
	asked.press("Save anyway", url.Values{"stages[5].outcome": {"in_process"}}).says("Saved.")
	equal(t, "its outcome", s.Posting(path.Base(saved.path)).Stages[5].Outcome, posting.InProcess)
}

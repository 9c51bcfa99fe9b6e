package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

func (b *browser) acceptInvitation(email string) {
	b.t.Helper()
	b.open(regexp.MustCompile(`/console/sign-in/\S+`).FindString(b.stack.MailsTo()[email][0].Body))
	b.follow("main button")
}

func TestTeamScoresABlindRoundByKeyboardAndMovesTheTopFive(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	p := s.NewPosting(J{"language": "en", "questions": []J{{"id": "why", "label": "Why", "type": "long_text"}}})
	var ids []string
	for n := range 20 {
		ids = append(ids, s.Apply(p, n, J{"answers": J{"why": fmt.Sprint("Reason ", n)}}))
	}
	mina, b := s.NewMember("Mina", access.Recruiter), newBrowser(t, s, "status of 409")
	b.acceptInvitation(mina.Email)

	t.Log("make it blind, invite two reviewers, and write a scorecard")
	b.open("/console/postings/" + p + "/edit")
	b.click("#blind")
	b.follow("main button.primary")
	b.sees(".warning", "only these answers: “Why”")
	b.follow("main button.primary")
	b.follow("[data-round]")
	for _, name := range []string{"Rae", "Sam"} {
		b.write("#name", name)
		b.write("#email", name+"@example.com")
		b.follow("[data-invite]")
		b.sees("[data-reviewers]", name)
	}
	b.follow("[data-card]")
	for _, keys := range []string{"Skill\t3", "Fit"} {
		b.click("[data-add]")
		b.press(keys)
	}
	b.follow("main button.primary")

	t.Log("assign all 20 to both")
	b.follow("[data-assign]")
	b.follow("main button.primary")
	b.sees("[data-shares]", "Rae +20")
	b.follow("main button.primary")
	b.sees("[data-state=done]", "20 of 20")

	t.Log("both score, typing ahead of the pages")
	for _, name := range []string{"rae", "sam"} {
		reviewer := newBrowser(t, s)
		reviewer.acceptInvitation(name + "@example.com")
		reviewer.sees("[data-waiting]", "20")
		reviewer.leaving(func() { reviewer.press("\r") })
		reviewer.sees("h1", s.Applicant(ids[0]).BlindCode)
		for n := range 20 {
			reviewer.press([]string{"54", "21", "33", "15"}[n%4] + "\r")
		}
		reviewer.sees("main", "Nothing is waiting for you.")
	}

	t.Log("rank them, and move the top five")
	b.follow("main a.primary")
	b.sees("[data-progress]", "Submitted: 20")
	b.follow("[data-ranking]")
	b.sees(".people td.score", "4.75")
	b.click(".more summary")
	b.leaving(func() { b.write("[name=top]", "6\n") })
	b.follow("[data-tie] a + a")
	b.sees("[data-total]", "Applicants: 5")
	b.click("[data-all]")
	b.choose("[name=to_stage]", "interview")
	b.follow("[data-move]")
	b.follow("[data-silent]")
	b.sees("[data-state=done]", "5 of 5")
	equal(
		t,
		"moved",
		fmt.Sprint(api.Map(s.Find("stage", "interview", "sort", "applied_at"), func(a staff.Summary) int { return slices.Index(ids, a.ID) })),
		"[0 4 8 12 16]",
	)

	b.open("/console/applicants/" + ids[4])
	b.sees("#reviews", "4.75")
	history := strings.Join(strings.Fields(b.eval(element(".timeline")+".innerText")), " ")
	equal(
		t,
		history,
		regexp.MustCompile(`Moved from Applied to Interview Mina.*Reviewed, for Applied Sam.*Reviewed, for Applied Rae.*Assigned to \w+, \w+, for Applied Mina`).
			MatchString(history),
		true,
	)
}

func TestUnsentReviewSurvivesAReloadAndAnEndedSession(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	p := s.NewPosting(J{"scorecards": J{"applied": J{"criteria": []J{{"id": "a", "label": "A"}, {"id": "b", "label": "B"}}}}})
	ids, team := s.Register(p, 0, 2), s.NewReviewers(p, "Rae")
	s.Assign(p, 1, team)
	b := newBrowser(t, s, "status of 401", "status of 409")
	b.acceptInvitation(team[0].Email)
	b.follow("[data-start]")
	entered := func() {
		t.Helper()
		b.until(element("[data-kept]:not([hidden])"))
		equal(t, "entries", b.eval(`[...new FormData(document.forms.scorecard)].slice(4).join(" ")`),
			"scores.a,4 scores.b,5 recommendation, comment,Strong")
	}
	b.press("2\b45")
	b.write("#comment", "Strong")
	page := strings.TrimPrefix(b.eval("location"), s.URL)
	b.open(page)
	entered()

	s.Advance(access.SessionLife)
	b.press("\r")
	b.sees("h1", "Nothing was saved yet")
	b.eval("document.forms[0].dataset.guard = ''")
	b.open(link(s, s.ID, team[0].Email))
	b.follow("main button")
	team[0].Score(ids[0], 1, J{"scores": J{"a": 1, "b": 1}})
	b.open(page)
	entered()
	b.press("\r")
	b.sees("[data-alert]", "in another window")
	b.click("[data-submit]")
	b.sees("[data-place]", "1 of 1")
	equal(t, "the score", *s.Applicant(ids[0]).Score, 4.5)
	equal(t, "kept in the browser", b.eval("localStorage.length"), "0")
}

func TestScorecardEditorSaysWhatHappensToReviewsAndReviewersKeepWhatTheyEntered(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"scorecards": J{"applied": J{"criteria": []J{{"id": "a", "label": "Skill"}}}}})
	ids, team := s.Register(p, 0, 2), s.NewReviewers(p, "Rae")
	rae := signedIn(t, s, s.ID, team[0].Email)
	rae.get("/console/applicants/"+ids[0]).press("Submit", url.Values{"scores.a": {"5"}}).says("Your review is submitted.")
	open := rae.get("/console/applicants/" + ids[1])

	editor := admin(t, s).get("/console/postings/" + p + "/scorecard?stage=applied")
	editor.press("Save", url.Values{"criteria[0].weight": {"much"}}).is(http.StatusUnprocessableEntity).says("above 0")
	editor.press("Save", url.Values{"criteria[0].label": {"Depth"}}).
		says("They keep their criteria").
		press("Save anyway", nil).
		says("Saved.", "Depth")
	editor.press("Save", url.Values{"criteria[0].weight": {"2"}}).is(http.StatusConflict).says("Depth ×1")

	open.press("Submit", url.Values{"scores.a": {"3"}, "comment": {"Typed"}}).
		is(http.StatusConflict).
		says("Depth", "Typed").
		press("Submit", nil).
		says("Your review is submitted.")
	rae.get("/console/applicants/" + ids[0]).says("changed since you gave these scores: Skill 5")
}

func TestPostingEditorKeepsAnothersChangeToItsTeamAndAsksBeforeItUnblinds(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"blind": true, "questions": []J{{"id": "school", "label": "School", "type": "text", "identifying": true}}})
	editor := admin(t, s).get("/console/postings/" + p + "/edit")
	s.NewReviewers(p, "Rae")
	editor.press("Save", url.Values{"title": {"New"}}).is(http.StatusConflict).says("Theirs Rae").press("Save", nil).says("Saved.")
	stored := s.Posting(p)
	equal(t, "kept", fmt.Sprint(len(stored.Reviewers), stored.Blind, stored.Questions[0].Identifies()), "1 true true")
	editor.get(editor.path).press("Save", url.Values{"blind": nil}).says("will see every name").omits("Saved.")
}

func TestAuthorsRefusedEditOfANoteKeepsItsText(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	page := admin(t, s).get("/console/applicants/"+s.Apply(s.NewPosting(), 0)).press("Add a note", url.Values{"text": {"First"}})
	page.press("Save the note", url.Values{"changed": {"Second"}}).says("Second", "edited")
	page.press("Delete the note", nil).is(http.StatusConflict)
	last := page.press("Save the note", url.Values{"changed": {"Third"}}).is(http.StatusConflict).says("Second", "Third")
	last.press("Delete the note", nil).says("Deleted a note").omits("Second")
	last.press("Save the note", nil).is(http.StatusNotFound).says("Third")
}

func TestComparisonOnABlindPostingNamesNobodyUnlessAsked(t *testing.T) {
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{"blind": true, "questions": []J{{"id": "school", "label": "School", "type": "text"}}})
	ada := s.Apply(p, 0, J{"name": "Ada Kim", "answers": J{"school": "Yonsei"}})
	s.NewMember("Mina", access.Recruiter).Score(ada, 3, J{"comment": "My neighbour"})
	at, v := "/console/postings/"+p+"/comparison?id="+ada+"&id="+s.Apply(p, 1), admin(t, s)
	v.get(at).says(s.Applicant(ada).BlindCode).omits("Ada Kim").omits("Yonsei").omits("My neighbour")
	v.get(at+"&private=yes").says("Ada Kim", "Yonsei", "My neighbour")
}

func TestCutByTargetNamesThePositionsThatItLeavesOut(t *testing.T) {
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{
		"questions":         []J{{"id": "job", "label": "Job", "type": "choice", "options": []string{"Backend", "Design"}}},
		"position_question": "job", "positions": J{"Design": J{"target": 1}},
	})
	admin(t, s).get("/console/applicants?top=3&top_per=target&posting_id=" + p).says("Left out, since they have no target: Backend.")
}

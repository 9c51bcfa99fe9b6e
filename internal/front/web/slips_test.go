package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// round is an English posting with some applicants, and its admin.
func round(t *testing.T, people int, fields ...J) (s *stacktest.Stack, postingID string, ids []string, v *visitor) {
	t.Parallel()
	s = stacktest.New(t)
	postingID = s.NewPosting(append(fields, J{"language": "en"})...)
	return s, postingID, s.Register(postingID, 0, people), admin(t, s)
}

func nameOf(n int) string { return stacktest.Person(n)["name"].(string) }

// follow opens the link with a text.
func (r reply) follow(label string) reply {
	r.t.Helper()
	for n := range r.root.Descendants() {
		if n.Data == "a" && strings.HasPrefix(text(n), label) {
			return r.get(value(n, "href"))
		}
	}
	r.t.Fatalf("%s has no link %q: %s", r.path, label, text(r.root))
	return r
}

func TestPreviewCountsPeopleByStageAndTellsNamesakesApart(t *testing.T) {
	s, p, ids, v := round(t, 3)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired", "name": nameOf(1)}, nil)
	list := v.get("/console/applicants?posting_id=" + p)
	list.press("Move", url.Values{"all": {"yes"}, "to_stage": {"rejected"}}).says("Applied 2", "Hired 1")
	list.press("Delete", url.Values{"all": {"yes"}}).says(stacktest.Email(0), stacktest.Email(1))
	list.press("Delete", url.Values{"id": ids[:2]}).says(stacktest.Email(0), stacktest.Email(1))
}

func TestSecondConfirmationSaysWhatTheFirstDid(t *testing.T) {
	s, p, ids, v := round(t, 1)
	list := v.get("/console/applicants?posting_id=" + p)
	preview := list.press("Move", url.Values{"id": ids, "to_stage": {"rejected"}})
	preview.press("Move without mail", nil).says("No mail was sent.")
	preview.press("Move, and mail", nil).is(http.StatusConflict).says("made already, without mail")
	v.get(preview.path).omits("Move, and mail").follow("See what was done").says("Moved: 1 of 1")
	equal(t, "mails", len(s.Sent("mail")), 0)

	export := v.get(list.path).press("Export…", url.Values{"id": ids})
	export.press("Export", nil).is(http.StatusOK)
	export.press("Export", url.Values{"files": {"yes"}}).is(http.StatusConflict).says("without their files")
}

func TestReviewOnAnEarlierCardIsMarkedAndFillsNoRewrittenCriterion(t *testing.T) {
	card := func(second string) J {
		return J{
			"scorecards": J{"applied": J{"criteria": []J{{"id": "a", "label": "Skill", "weight": 3}, {"id": "b", "label": second, "weight": 1}}}},
		}
	}
	s, p, ids, v := round(t, 1, card("Writing"))
	page := "/console/applicants/" + ids[0]
	v.get(page+"?view=review").press("Submit", url.Values{"scores.a": {"4"}, "scores.b": {"2"}}).omits("earlier scorecard")
	s.Do("PATCH /v1/postings/"+p, card("Honesty"), nil)

	v.get(page).says("Given on an earlier scorecard.", "Skill ×3 4", "Writing ×1 2")
	_, form := v.get(page + "?view=review").form("Submit")
	equal(t, "the scores that are filled in", form.Get("scores.a")+"/"+form.Get("scores.b"), "4/")
}

func TestAnnouncingATextAsksForItsStageAndShowsWhoIsScheduled(t *testing.T) {
	s, p, ids, v := round(t, 3)
	s.MoveQuietly(p, "rejected", ids[:2]...)
	s.MoveQuietly(p, "hired", ids[2])
	at := "/console/postings/" + p
	asked := v.get(at).press("Announce", nil).press("Preview", url.Values{"what": {"own"}, "subject": {"Sorry"}, "body": {"Sorry"}})
	preview := asked.is(http.StatusUnprocessableEntity).
		says("Hired (1)", "Rejected (2)").
		press("Preview", url.Values{"only_stage": {"rejected"}})
	preview.omits(nameOf(2)).
		press("Schedule", url.Values{"send_at": {s.Now().AddDate(0, 0, 7).Format("2006-01-02T15:04")}}).
		says("It will be sent")

	v.get(at+"/messages").says("Waiting to be told: 1", "their notice is scheduled: 2")
	v.get("/console/applicants/" + ids[0]).says("Notice scheduled for")
	list := v.get("/console/applicants?posting_id=" + p).says("Notice scheduled for")
	plain := url.Values{"what": {"own"}, "subject": {"A delay"}, "body": {"A delay"}}
	list.press("Write", url.Values{"id": ids[2:]}).press("Preview", plain).says("does not count as telling them")
}

func TestInviteOpensOnTheStageThatHasSlots(t *testing.T) {
	s, p, ids, v := round(t, 1)
	s.LaySlots(p, 1)
	s.MoveQuietly(p, "rejected", ids...)
	v.get("/console/applicants?posting_id="+p).
		press("Invite", url.Values{"id": ids}).
		press("Preview", nil).
		says("Move them there first").
		omits("Send now")
}

func TestStaffSetAnApplicantsLanguageAndAStagesOtherName(t *testing.T) {
	s, p, ids, v := round(t, 1)
	v.get("/console/applicants/"+ids[0]+"/edit").press("Save", url.Values{"language": {"ko"}}).says("Edited: Language")
	editor := "/console/postings/" + p + "/edit"
	v.get(editor).press("Save", url.Values{"stages[1].name": {"Task"}, "stages[1].names.ko": {"과제"}}).says("Saved.")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "screening", "notify": true}, nil)
	equal(t, "their mail has its Korean name", strings.Contains(s.Sent("mail")[0].Body, "과제"), true)
	v.get(editor).press("Save", url.Values{"stages[1].name": {"Waitlist"}}).is(http.StatusConflict).says("“과제” stays")
}

func TestRecruiterWhoReviewsABlindPostingSeesNoNameThere(t *testing.T) {
	s, p, ids, v := round(t, 2, J{"blind": true})
	mina := s.NewMember("Mina", access.Recruiter)
	v.get("/console/postings/"+p+"/reviews").press("Invite", url.Values{"email": {mina.Email}}).says("Mina is a recruiter or an admin")
	s.Assign(p, 1, []stacktest.Member{mina})

	queue := signedIn(t, s, s.ID, mina.Email).get("/console/reviews")
	first := queue.follow("Start")
	list := queue.follow("All applicants")
	code := s.Applicant(ids[0]).BlindCode
	second := first.press("Submit", url.Values{"scores.overall": {"3"}})
	for _, page := range []reply{first, second, queue.follow("Waiting"), list, list.follow(code)} {
		page.is(http.StatusOK).omits(nameOf(0)).omits(nameOf(1)).omits(stacktest.Email(0))
	}
	list.follow(code).follow("The applicant's page").says(nameOf(0))
}

func TestShowingAHiddenAnswerToBlindReviewersAsksFirst(t *testing.T) {
	s, p, _, v := round(t, 1, J{"blind": true, "questions": []J{{"id": "school", "label": "School", "type": "text", "identifying": true}}})
	asked := v.get("/console/postings/"+p+"/edit").press("Save", url.Values{"questions[0].identifying": {"no"}})
	asked.is(http.StatusConflict).says("will see every answer to “School”")
	equal(t, "it is still hidden", *s.Posting(p).Questions[0].Identifying, true)
	asked.press("Save anyway", nil).says("Saved.")
}

func TestMembersOfOneNameAreToldApartByAddress(t *testing.T) {
	s, p, _, v := round(t, 1)
	for _, email := range []string{"a@example.com", "b@example.com"} {
		s.Create("POST /v1/members", J{"email": email, "name": "김민수", "role": "recruiter"})
	}
	for _, page := range []string{"/console/postings/" + p + "/edit", "/console/postings/" + p + "/slots", "/console/settings/log"} {
		v.get(page).says("김민수 (a@example.com)", "김민수 (b@example.com)")
	}
}

func TestFailuresNameTheirEndpointAndADisabledOneSaysWhy(t *testing.T) {
	s, p, _, v := round(t, 1)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(map[bool]int{false: http.StatusInternalServerError, true: http.StatusGone}[r.URL.Path == "/gone"])
	}))
	defer endpoint.Close()
	s.Settle()
	for _, path := range []string{"/first", "/second", "/gone"} {
		s.Create("POST /v1/webhooks", J{"url": endpoint.URL + path})
	}
	s.Register(p, 1, 1)
	s.Settle()

	v.get("/console/dead-letters").says(endpoint.URL+"/first", endpoint.URL+"/second")
	mina := s.NewMember("Mina", access.Recruiter)
	signedIn(t, s, s.ID, mina.Email).get("/console/dead-letters").says(strings.TrimPrefix(endpoint.URL, "http://")).omits("/first")
	v.get("/console/settings/webhooks").says("answered 410").press("Enable", nil).omits("Disabled")
	v.get("/console/settings/log").says("Enabled a webhook " + endpoint.Listener.Addr().String()).omits("/gone")
}

func TestWebhooksSecretIsShownOnce(t *testing.T) {
	s, _, _, v := round(t, 1)
	form, address := v.get("/console/settings/webhooks"), url.Values{"url": {s.URL + "/hook"}}
	form.press("Add", address).says("whsec_")
	form.press("Add", address).omits("whsec_").says("was added already")
}

func TestGroupOfFailuresCountsThoseOnOtherPagesToo(t *testing.T) {
	s, p, _, v := round(t, 1)
	refuseMail(s, true)
	s.Register(p, 1, 70, J{"notify": true})
	s.Settle()
	page := v.get("/console/dead-letters")
	equal(t, "its count", text(page.find("data-count", "")), "70")
	page.says("On this page: 50.")
}

func TestTagsAreCountedAmongThoseInTheList(t *testing.T) {
	s, p, ids, v := round(t, 5)
	s.Do("POST /v1/taggings", J{"posting_id": p, "ids": ids[:2], "add": []string{"Go"}}, nil)
	s.MoveQuietly(p, "screening", ids[1:]...)
	list := v.get("/console/applicants?stage=screening&posting_id=" + p).says("Go (1)")

	done := list.press("Remove tag", url.Values{"all": {"yes"}, "tags": {"Go"}}).
		says("nothing of theirs changes: 3").
		press("Change the tags of 1", nil)
	s.Settle()
	v.get(done.path).says("Done: 1 of 1.")
}

func TestBackFromWorkLeadsToThePageThatItBeganOn(t *testing.T) {
	_, p, ids, v := round(t, 52)
	second := v.get("/console/applicants?posting_id=" + p).follow("Next page").says("51–52 of 52")
	preview := second.press("Add tag", url.Values{"id": ids[:1], "tags": {"Go"}})
	preview.follow("Cancel").says("51–52 of 52")
	preview.press("Change the tags", nil).follow("← Back").says("51–52 of 52").follow("Applied on").says("1–50 of 52")
}

func TestReviewsFollowPeopleWhoMoveOn(t *testing.T) {
	s, p, ids, v := round(t, 3)
	rae := s.NewReviewers(p, "Rae")[0]
	s.Assign(p, 1, []stacktest.Member{rae})
	for _, id := range ids[:2] {
		rae.Score(id, 4)
	}
	s.MoveQuietly(p, "screening", ids[0])
	s.MoveQuietly(p, "rejected", ids[1:]...)

	queue := signedIn(t, s, s.ID, rae.Email).get("/console/reviews")
	queue.follow("Done: 2").says("Applicants: 2")
	queue.get("/console/applicants/"+ids[1]).says("your review is locked", "Rae")
	queue.get("/console/applicants/" + ids[2]).says("There is nothing to score.").omits("Your review")

	v.get("/console/postings/"+p+"/reviews").press("Assign everyone", nil).press("Show the shares", nil).says("Rae +1")
	_, terms := v.get("/console/applicants?score_stage=applied&posting_id="+p).
		press("Assign", url.Values{"all": {"yes"}}).
		form("Show the shares")
	equal(t, "the stage that is offered", terms.Get("stage"), "screening")
}

func TestSignOnCanBeTriedAgainAndShowsThatItIsConnected(t *testing.T) {
	s, _, _, v := round(t, 1)
	issuer := newIssuer(t, s.Company)
	signOn(t, s, s.ID, issuer, account("1", "stranger@example.com", true)).says("Sign in with your company account")
	v.get("/console/settings/members").omits("Company account connected")
	signOn(t, s, s.ID, issuer, account("2", stacktest.Admin, true)).says("Company account connected")

	s.Do("PUT /v1/company/sign-on", J{"issuer": issuer.Issuer(), "client_id": "another", "client_secret": "A"}, nil)
	v.get("/console/settings/members").omits("Company account connected")
}

func TestSignInLinkComesInTheLanguageThatItWasAskedIn(t *testing.T) {
	s, _, _, _ := round(t, 1)
	newVisitor(t, s).get("/console/sign-in").press("Mail me", url.Values{"email": {stacktest.Admin}})
	equal(t, "its subject", s.Sent("mail")[0].Subject, "Sign in to 한빛소프트")
}

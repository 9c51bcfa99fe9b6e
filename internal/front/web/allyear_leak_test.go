package web_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

func TestOfferLeaksNothingToAReviewerOrTheHiringManager(t *testing.T) {
	t.Parallel()
	sc, rae, _, mina := hiddenScene(t, "", J{})
	sc.Do("PATCH /v1/postings/"+sc.ids["posting"], J{"owner": rae.MemberID}, nil)
	signs := []string{offerTerms, "offer_mail", "applicant.offered", `"offer":"`, "Offer sent", "answer to the offer", "enclosure"}
	shown := sc.everythingShownTo(t, rae, "?offer=sent", "?text="+offerTerms[:6]+"*")
	maps.DeleteFunc(shown, func(place, _ string) bool { return strings.Contains(place, "openapi") })
	for place, text := range shown { // a filter's chip repeats what was asked for
		if strings.Contains(place, "offer=sent") {
			shown[place] = strings.ReplaceAll(text, "Offer sent", "")
		}
	}
	if where := leaks(shown, signs...); len(where) > 0 {
		t.Errorf("it shows in %v", where)
	}
	equal(t, "their filter", len(rae.Find("offer", "sent")), 0)
	at := "/applicants/" + sc.ids["applicant"]
	shown = crawl(signedIn(t, sc.Stack, sc.ID, mina.Email), []string{"/console" + at, "/console/postings/" + sc.ids["posting"] + "/board"})
	var answer json.RawMessage
	mina.Do("GET /v1"+at, nil, &answer)
	shown["the API"] = string(answer)
	for _, sign := range signs[:6] {
		equal(t, "a recruiter finds "+sign, len(leaks(shown, sign)) > 0, true)
	}
}

func TestNoMarkRevealsARestrictedOrBlindApplication(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	rae, out := s.NewMember("Rae", access.Reviewer), s.NewMember("Out", access.Recruiter)
	p := s.NewPosting(J{"reviewers": stacktest.IDs(rae)})
	id := s.Apply(p, 0)
	s.Apply(s.NewPosting(J{"title": secret, "restricted": true}), 0)
	blind := s.NewPosting(J{"blind": true, "reviewers": stacktest.IDs(rae)})
	marked := func(email string, paths ...string) (marks int) {
		v := signedIn(t, s, s.ID, email)
		for _, path := range append(paths, "/console/applicants", "/console/applicants/"+id) {
			marks += strings.Count(v.get(path).body, "data-other")
		}
		return marks
	}
	equal(t, "a recruiter's marks", marked(out.Email), 0)
	signedIn(t, s, s.ID, out.Email).get("/console/applicants/"+id).press("Delete", nil).omits(secret)
	admin(t, s).get("/console/applicants/"+id).press("Delete", nil).says(secret)
	hidden := s.Apply(blind, 0)
	equal(t, "a reviewer's", marked(rae.Email, "/console/applicants/"+hidden), 0)
	equal(t, "those of a recruiter who is scoring blind",
		strings.Contains(admin(t, s).get("/console/applicants/"+hidden+"?view=review").body, "data-other"), false)
	equal(t, "a recruiter's of the blind one", marked(out.Email), 3)
}

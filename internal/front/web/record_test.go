package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestRejectionsPreviewLeavesOutTheUnreviewedUntilTheyAreIncluded(t *testing.T) {
	s, p, ids, v := round(t, 4)
	s.NewReviewers(p, "Rae")[0].Score(ids[0], 1)
	preview := v.get("/console/applicants?posting_id="+p).press("Move", url.Values{"all": {"yes"}, "to_stage": {"rejected"}})
	preview.says("Left out, since nobody has reviewed them: 3.", "mail the notice to 1")
	preview.press("Include them", nil).says("Turned down without any review: 3.").press("Move, and mail the notice to 4", nil)
	s.Settle()
	equal(t, "rejected", len(s.Find("stage", "rejected")), 4)
}

func TestRejectingSomeoneWithAnInterviewAsksFirst(t *testing.T) {
	s, p, ids, v := round(t, 2)
	s.MoveQuietly(p, "interview", ids...)
	for n, slot := range s.LaySlots(p, 2) {
		s.Do("PUT /v1/applicants/"+ids[n]+"/booking", J{"slot_id": slot}, nil)
		asked := v.get("/console/applicants/"+ids[n]).press("Rejected", nil).says("Have an interview booked: 1.")
		asked.press("Move without mail", []url.Values{{"cancel_interviews": {"yes"}}, nil}[n])
		s.Settle()
	}
	equal(t, "seats taken", fmt.Sprint(s.Slots(p)[0].Booked, s.Slots(p)[1].Booked), "0 1")
	v.get("/console").says("Turned down, and still expecting an interview")
}

func TestNoteIsForRecruitersUntilItsBoxSaysOtherwise(t *testing.T) {
	s, p, ids, v := round(t, 1)
	page, rae := "/console/applicants/"+ids[0], signedIn(t, s, s.ID, s.NewReviewers(p, "Rae")[0].Email)
	v.get(page).says("Who will read it").press("Add a note", url.Values{"text": {"Xyzzy"}})
	v.get(page).press("Add a note", url.Values{"text": {"Plugh"}, "audience": {"team"}})
	rae.get(page).says("Plugh", "Who will read it: The whole team").omits("Xyzzy")
	v.get(page).press("Save the note", url.Values{"audience": {"team"}})
	rae.get(page).says("Xyzzy")
}

func TestReviewPageSaysWhyItHasNoCardAndARecruiterReopensIt(t *testing.T) {
	s, p, ids, v := round(t, 2)
	team := s.NewReviewers(p, "Rae")
	s.Assign(p, 1, team, J{"filter": nil, "ids": ids[:1]})
	page, rae := "/console/applicants/"+ids[0], signedIn(t, s, s.ID, team[0].Email)
	rae.get("/console/applicants/" + ids[1]).says("not assigned to you").omits("Recuse me")
	team[0].Score(ids[0], 2)
	stale := rae.get(page)
	s.MoveQuietly(p, "rejected", ids[0])
	stale.press("Submit", url.Values{"scores.overall": {"5"}, "comment": {"Xyzzy"}}).
		is(http.StatusConflict).
		says("your review is locked", "Xyzzy")
	rae.get(page).says("your review is locked").omits("Recuse me")
	v.get(page).press("Reopen this review", nil)
	rae.get(page).press("Submit", url.Values{"scores.overall": {"5"}})
	v.get(page).says("The first score was 2", "Reopened the review by Rae")
}

func TestApplicantWhoWasToldChangesOnlyTheirContactsAndErasesAfterWithdrawing(t *testing.T) {
	s, p, _, staff := round(t, 1, J{"questions": []J{{"id": "why", "label": "Why?", "type": "text", "required": true}}})
	me, v := s.ApplyAs(p, 5, J{"answers": J{"why": "Xyzzy"}}), newVisitor(t, s)
	stale := v.get(me.Page() + "/edit")
	s.MoveQuietly(p, "offer", me.ApplicantID)
	s.Announce(p)
	stale.press("Save", url.Values{"answers.why": {"Plugh"}}).is(http.StatusConflict).says("only your email address and phone number")
	v.get(me.Page()).
		omits("Erase my").
		follow("Change your email").
		omits("Why?").
		press("Save", url.Values{"phone": {"010-9000-0001"}}).
		says("Xyzzy", "010-9000-0001")

	withdrawn := v.get(me.Page()).follow("Withdraw").press("Withdraw my", url.Values{"comment": {"Frotz"}}).says("You withdrew")
	staff.get("/console/applicants/"+me.ApplicantID).says("They withdrew", "Frotz")
	withdrawn.follow("Erase my").press("Erase my", nil).says("Your application is erased")
	staff.get("/console/postings/" + p + "/report").says("Erased, and still counted here, though no list has them: 1.")
}

func TestEditorSetsWhoReadsAnAnswerAndTheFormAsksItsConsent(t *testing.T) {
	s, p, _, v := round(t, 1, J{"questions": []J{{"id": "care", "label": "Support", "type": "text"}}})
	editor := "/console/postings/" + p + "/edit"
	v.get(editor).press("Save", url.Values{"questions[0].audience": {"sensitive"}}).says("Saved.")
	v.get(editor).press("Save", url.Values{"title": {"B"}}).says("Saved.")
	entered := url.Values{"name": {"A"}, "email": {"a@example.com"}, "answers.care": {"Xyzzy"}, "consent": {"yes"}}
	refused := newVisitor(t, s).get(careers(s, p)).press("Send", entered).says("Agree to the use of your sensitive answers")
	refused.press("Send", url.Values{"sensitive_consent": {"yes"}}).says("We received your application")
	v.get(editor).press("Save", url.Values{"questions[0].audience": {"team"}}).says("Reviewers will see every answer to “Support” at once.")
}

func TestSearchFromABlindReviewPageStaysBlind(t *testing.T) {
	s, p, ids, v := round(t, 1, J{"blind": true})
	page := v.get("/console/applicants/" + ids[0] + "?view=review&posting_id=" + p)
	for _, link := range []string{"Search", "← Applicants"} {
		page.follow(link).says(s.Applicant(ids[0]).BlindCode).omits(nameOf(0))
	}
}

func TestTickKeepsTheStageThatItWasMadeInThroughSorting(t *testing.T) {
	s, ids, b := screening(t)
	b.open("/console/applicants?posting_id=" + s.Applicant(ids[0]).PostingID)
	b.click(fmt.Sprintf("[name=id][value=%q]", ids[0]))
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	b.click("#by-name")
	b.until(element("[data-stage=hired]"))
	b.choose("[name=to_stage]", "rejected")
	b.follow("[data-move]")
	b.sees("main", "Skipped: 1")
}

func TestBackFromAMessagesPreviewKeepsItsText(t *testing.T) {
	_, _, b := screening(t)
	b.follow("[data-write]")
	b.write("#subject", "Xyzzy")
	b.write("#body", "Plugh")
	b.click("[name=composed]")
	b.until(element("[data-change]"))
	b.settle()
	b.back("#body")
	equal(t, "the text", strings.TrimSpace(b.eval(element("#body")+".value")), "Plugh")
}

func TestSecondPressOfAStagesKeyDoesNotUndoTheRefusal(t *testing.T) {
	s, ids, b := screening(t, "status of 409")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	b.eval(`new MutationObserver((_, watch) => {
		if (!document.querySelector("[data-alert]")) return;
		watch.disconnect();
		window.acted = !document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "6", code: "Digit6", bubbles: true, cancelable: true }));
	}).observe(document, { childList: true, subtree: true }), 0`)
	b.press("6")
	b.until("window.acted === false")
	equal(t, "their stage", s.Applicant(ids[0]).Stage, "hired")
}

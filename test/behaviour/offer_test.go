package behaviour

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func ownOffer(me stacktest.Self) (o applicants.OwnOffer) {
	me.T.Helper()
	me.Do(me.Route("GET")+"/offer", nil, &o)
	return o
}

func mailsWith(s *stacktest.Stack, to, text string) (mails []local.Sent) {
	s.Settle()
	return slices.DeleteFunc(s.MailsTo()[to], func(m local.Sent) bool { return !strings.Contains(m.Subject+m.Body, text) })
}

func TestOfferIsApprovedSentAndAcceptedAndThatHires(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	mina, cfo, me := s.NewMember("Mina", access.Recruiter), s.NewMember("Cfo", access.Reviewer), s.ApplyAs(p, 0)
	s.Settle()
	before := me.Get()
	contract := s.Upload(p, application.Attachment, "contract.txt", []byte("The contract"))
	o := mina.NewOffer(me.ApplicantID, s.Now(), J{"approver": cfo.MemberID, "attachments": []string{contract}})
	at := "/v1/offers/" + o.ID
	equal(t, "its state", o.State, application.AwaitingApproval)
	equal(t, "the approver's mails, and those with terms",
		[]int{len(mailsWith(s, cfo.Email, o.ID)), len(mailsWith(s, cfo.Email, "61,500"))}, []int{1, 0})
	equal(t, "sending it early", mina.Refused(409, "POST "+at+"/send", nil).Code, "not_approved")
	equal(t, "its author approving", mina.Refused(403, "POST "+at+"/approve", J{"version": 1}).Code, "approver_only")
	cfo.Refused(404, "GET /v1/applicants/"+me.ApplicantID, nil)
	cfo.Do("POST "+at+"/approve", J{"version": 1}, nil)
	me.Refused(404, me.Route("GET")+"/offer", nil)
	equal(t, "their page before it is sent", me.Get(), before)

	mina.Do("POST "+at+"/send", nil, nil)
	letters := mailsWith(s, stacktest.Email(0), "KRW 61,500,000")
	equal(t, "their letter has their link", s.Linked(letters[0].Body)[0].ApplicantID, me.ApplicantID)
	equal(t, "the attachment", fetchFrom(s, ownOffer(me).Attachments[0].URL), "The contract")
	me.Do(me.Answering(), J{"accept": true, "comment": "Gladly"}, nil)
	me.Do(me.Answering(), J{"accept": true}, nil)
	equal(t, "another answer", me.Refused(409, me.Answering(), J{"accept": false}).Code, "offer_answered")
	a := s.Applicant(me.ApplicantID)
	equal(t, "the hire", []any{a.Stage, *a.Told, a.Offer, me.Get().Stage}, []any{"hired", true, application.Accepted, "hired"})
	equal(t, "their comment", s.Offer(o.ID).Comment, "Gladly")
	equal(t, "mails to its author: approved, accepted", len(mailsWith(s, mina.Email, o.ID)), 2)
	s.PassDays(7)
	equal(t, "their mails: the receipt and the letter", len(s.MailsTo()[stacktest.Email(0)]), 2)
	s.AuditIsClean()
}

func TestRevisionVoidsTheApprovalAndTheSentVersionStandsMeanwhile(t *testing.T) {
	s, p := setup(t)
	cfo, me := s.NewMember("Cfo", access.Reviewer), s.ApplyAs(p, 0)
	at := "/v1/offers/" + s.NewOffer(me.ApplicantID, s.Now(), J{"approver": cfo.MemberID}).ID
	cfo.Do("POST "+at+"/approve", J{"version": 1}, nil)
	var o staff.Offer
	s.Do("PATCH "+at, J{"terms": J{"currency": "krw"}}, &o)
	equal(t, "after an edit that changes nothing", []any{o.Version, o.State}, []any{1, application.Approved})
	s.Do("POST "+at+"/send", nil, nil)
	s.Do("PATCH "+at, J{"terms": J{"salary": 70_000_000}}, &o)
	equal(t, "after a raise", []any{o.Version, o.State, o.SentVersion}, []any{2, application.AwaitingApproval, 1})
	s.Refused(409, "POST "+at+"/send", nil)
	equal(t, "approving the old one", cfo.Refused(409, "POST "+at+"/approve", J{"version": 1}).Code, "stale")
	cfo.Refused(403, "POST "+at+"/revoke", nil)
	equal(t, "what they see", ownOffer(me).Terms.Salary, 61_500_000.0)

	cfo.Do("POST "+at+"/approve", J{"version": 2}, nil)
	s.Do("POST "+at+"/send", nil, nil)
	equal(t, "answering from an old page", me.Refused(409, me.Answering(), J{"accept": true, "version": 1}).Code, "stale")
	s.Do("PATCH "+at, J{"terms": J{"salary": 1}}, nil)
	me.Do(me.Answering(), J{"accept": true}, nil)
	o = s.Offer(o.ID)
	equal(t, "what was accepted", []any{o.Version, o.Terms.Salary, o.State}, []any{2, 70_000_000.0, application.Accepted})
}

func TestOfferThatIsRevokedBeforeItsMailLeavesIsNotMailed(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	s.Settle()
	s.Break(local.MailFault)
	id := s.SendOffer(me.ApplicantID)
	s.Do("POST /v1/offers/"+id+"/revoke", nil, nil)
	s.Mend()
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	s.Pass(time.Hour)
	equal(t, "letters", len(mailsWith(s, stacktest.Email(0), "61,500,000")), 0)
	equal(t, "answering", me.Refused(409, me.Answering(), J{"accept": true}).Code, "offer_closed")
}

func TestOfferIsRemindedOfExpiresAndCanBeRenewed(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	me := s.ApplyAs(p, 0)
	id := s.SendOffer(me.ApplicantID)
	s.PassDays(5)
	equal(t, "reminders with two days left", len(mailsWith(s, stacktest.Email(0), "is open until")), 0)
	s.Pass(25 * time.Hour)
	equal(t, "reminders on the last day", len(mailsWith(s, stacktest.Email(0), "is open until")), 1)
	s.PassDays(1)
	equal(t, "its state", []any{s.Offer(id).State, ownOffer(me).State, len(s.Find("offer", "expired"))},
		[]any{application.Expired, application.Expired, 1})
	me.Refused(409, me.Answering(), J{"accept": true})
	s.Refused(422, "PATCH /v1/offers/"+id, J{"terms": J{"salary": 5}})
	s.Do("PATCH /v1/offers/"+id, J{"reply_by": s.Now().AddDate(0, 0, 3).Format(time.DateOnly)}, nil)
	me.Refused(409, me.Answering(), J{"accept": true})
	s.Do("POST /v1/offers/"+id+"/send", nil, nil)
	me.Do(me.Answering(), J{"accept": false, "comment": "Too late"}, nil)
	a := s.Applicant(me.ApplicantID)
	equal(t, "the decline", []string{a.Stage, a.Reason, a.Comment}, []string{"applied", "declined_offer", "Too late"})
	s.SendOffer(me.ApplicantID)
	equal(t, "the reason after a new offer", s.Applicant(me.ApplicantID).Reason, "")
}

func TestNobodyWithAnOpenOfferIsTurnedDownInAnyWay(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	id, other := s.Apply(p, 0), s.NewPosting()
	o := s.NewOffer(id, s.Now())
	equal(t, "by an edit", s.Refused(409, "PATCH /v1/applicants/"+id, J{"stage": "rejected"}).Code, "open_offer")
	var started staff.Started
	s.Do("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "rejected"}, &started)
	equal(t, "by a move, and by a transfer",
		[]string{started.Skipped[0].Code, s.Transfer(p, other, []string{id}).Skipped[0].Code}, []string{"open_offer", "open_offer"})
	r := runUpdate(s, p, "email,stage\n"+stacktest.Email(0)+",Rejected\n")
	equal(t, "by a file", cellsOf(r.Problems), []string{"2 stage open_offer"})
	equal(t, "their stage", s.Applicant(id).Stage, "applied")
	s.Do("POST /v1/offers/"+o.ID+"/revoke", nil, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "rejected"}, nil)
	equal(t, "an offer afterwards", s.Refused(409, "POST /v1/applicants/"+id+"/offers", J{}).Code, "not_hired")
}

func TestOfferRefusesBadTermsAndApprovers(t *testing.T) {
	s, p := setup(t, J{"blind": true})
	mina, joon := s.NewMember("Mina", access.Recruiter), s.NewMember("Joon", access.Recruiter)
	rae, id := s.NewReviewers(p, "Rae")[0], s.Apply(p, 0)
	good := J{"terms": J{"text": "Shares"}, "reply_by": s.Now().Add(time.Hour)}
	for location, bad := range map[string]J{
		"terms.salary": {"terms": J{"salary": -1, "currency": "KRW"}}, "terms.currency": {"terms": J{"salary": 5, "currency": "won"}},
		"terms.starts_on": {"terms": J{"text": "A", "starts_on": "2027-02-30"}}, "reply_by": {"reply_by": "2020-01-01"},
		"approver": {"approver": mina.MemberID}, "attachments": {"attachments": []string{"nothing"}}, "template": {"template": "nothing"},
		"letter.body": {"letter": J{"subject": "A", "body": "At {{interview_time}}"}},
	} {
		equal(t, location, locations(mina.Refused(422, "POST /v1/applicants/"+id+"/offers", stacktest.With(good, bad))),
			[]string{"body." + location})
	}
	mina.Refused(422, "POST /v1/applicants/"+id+"/offers", stacktest.With(good, J{"approver": rae.MemberID}))
	at := "/v1/offers/" + mina.NewOffer(id, s.Now()).ID
	joon.Refused(422, "PATCH "+at, J{"approver": mina.MemberID})
	s.Do("PATCH /v1/company", J{"offer_approval": true}, nil)
	equal(t, "sending one without an approver", mina.Refused(409, "POST "+at+"/send", nil).Code, "approver_required")
	mina.Do("PATCH "+at, J{"approver": joon.MemberID}, nil)
	mina.Refused(422, "PATCH "+at, J{"approver": nil})
	joon.Refused(422, "PATCH "+at, J{"terms": J{"salary": 99_000_000}})
}

func TestOfferWarnsWhenTheTargetIsReached(t *testing.T) {
	s, p := setup(t, J{"target": 2})
	ids := s.Register(p, 0, 3)
	s.MoveQuietly(p, "hired", ids[0])
	equal(t, "warnings with a place left", len(s.NewOffer(ids[1], s.Now()).Warnings), 0)
	equal(t, "without", s.NewOffer(ids[2], s.Now()).Warnings[0].Code, "target_reached")
}

// raced commits one request between another's reading and writing, and returns whether each succeeded.
func raced(s *stacktest.Stack, overtaken, overtaking func() error) (first, second bool) {
	s.Settle()
	var begun atomic.Bool
	firstWrite := func(c *local.Call) bool { return c.Writes("applicant") && !begun.Swap(true) }
	s.Intercept(firstWrite, func(_ context.Context, _ *local.Call, do func() error) error {
		second = overtaking() == nil
		return do()
	})
	first = overtaken() == nil
	return first, second
}

func request(c stacktest.Company, route string, body any) func() error {
	return func() error {
		_, err := c.Client.Do(c.T.Context(), route, body, nil)
		return err
	}
}

func TestRacesOnAnOfferHaveOneWinner(t *testing.T) {
	for _, c := range []struct {
		overtaken, overtaking string
		want                  application.OfferState
		both                  bool
	}{
		{"accept", "revoke", application.Revoked, false}, {"revoke", "accept", application.Accepted, false},
		{"accept", "decline", application.Declined, false}, {"accept", "accept", application.Accepted, true},
		{"approve", "edit", application.AwaitingApproval, false}, {"edit", "approve", application.AwaitingApproval, true},
	} {
		t.Run(c.overtaken+" overtaken by "+c.overtaking, func(t *testing.T) {
			s, p := setup(t)
			cfo, me := s.NewMember("Cfo", access.Reviewer), s.ApplyAs(p, 0)
			id := s.SendOffer(me.ApplicantID)
			s.Do("PATCH /v1/offers/"+id, J{"approver": cfo.MemberID}, nil)
			requests := map[string]func() error{
				"accept": request(me.Company, me.Answering(), J{"accept": true}), "decline": request(me.Company, me.Answering(), J{"accept": false}),
				"revoke":  request(s.Company, "POST /v1/offers/"+id+"/revoke", nil),
				"approve": request(cfo.Company, "POST /v1/offers/"+id+"/approve", J{"version": 2}),
				"edit":    request(s.Company, "PATCH /v1/offers/"+id, J{"terms": J{"salary": 99}}),
			}
			first, second := raced(s, requests[c.overtaken], requests[c.overtaking])
			equal(t, "who succeeded, and the state", []any{first, second, s.Offer(id).State}, []any{c.both, true, c.want})
			moves := slices.DeleteFunc(s.History(me.ApplicantID), func(c staff.Change) bool { return c.Type != history.Moved })
			equal(t, "moves to hired", len(moves), map[bool]int{true: 1}[c.want == application.Accepted])
			s.Settle()
			s.AuditIsClean()
		})
	}
}

func TestErasureTakesAnOffersTermsAndAttachments(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	s.SendOffer(me.ApplicantID, J{
		"terms": J{"text": "zqxterms"}, "attachments": []string{s.Upload(p, application.Attachment, "zqxfile.txt", []byte("zqxcontract"))},
	})
	equal(t, "it is stored", len(s.TracesNow("zqxterms")) > 0, true)
	me.Do(me.Route("DELETE"), nil, nil)
	s.Settle()
	equal(t, "traces", s.Traces("zqxterms", "zqxfile", "zqxcontract"), nil)
}

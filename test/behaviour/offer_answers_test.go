package behaviour

import (
	"testing"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/overview"
)

func TestHireWhoDeclinesIsNoHire(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	s.MoveQuietly(p, "hired", me.ApplicantID)
	s.SendOffer(me.ApplicantID)
	me.Do(me.Answering(), J{"accept": false}, nil)
	r := companyReport(s.Company, "")
	equal(t, "hired, why not, and notices owed", []any{r.Total.Hired, r.Reasons[0].ID, len(s.Find("told", "false"))},
		[]any{0, "declined_offer", 0})
}

func TestErasureIsNoAnswerToAnOffer(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	s.SendOffer(me.ApplicantID)
	me.Do(me.Route("DELETE"), nil, nil)
	equal(t, "offers", companyReport(s.Company, "").Offers, overview.Offers{Sent: 1})
}

func TestAnswerOutlastsALaterDraftAndItsApproverCanStillReadTheOffer(t *testing.T) {
	s, p := setup(t)
	me, cfo := s.ApplyAs(p, 0), s.NewMember("Cfo", access.Reviewer)
	first := s.NewOffer(me.ApplicantID, s.Now(), J{"approver": cfo.MemberID}).ID
	cfo.Do("POST /v1/offers/"+first+"/approve", J{"version": 1}, nil)
	s.Do("POST /v1/offers/"+first+"/send", nil, nil)
	me.Do(me.Answering(), J{"accept": false, "comment": "Too far"}, nil)
	s.Do("POST /v1/offers/"+s.NewOffer(me.ApplicantID, s.Now()).ID+"/revoke", nil, nil)
	r := companyReport(s.Company, "")
	equal(t, "the report", []any{r.Offers, r.Reasons[0].ID}, []any{overview.Offers{Sent: 1, Declined: 1}, "declined_offer"})
	equal(t, "the comment, for a recruiter and the approver", []string{s.Offer(first).Comment, cfo.Offer(first).Comment},
		[]string{"Too far", ""})
}

func TestHiringManagersRefusalSaysNothingOfAnOffer(t *testing.T) {
	s, p := setup(t)
	boss, id := s.NewMember("Boss", access.Reviewer), s.Apply(p, 0)
	s.Do("PATCH /v1/postings/"+p, J{"owner": boss.MemberID}, nil)
	s.SendOffer(id)
	refusal := func(edit J) string { return boss.Refused(403, "PATCH /v1/applicants/"+id, edit).Detail }
	equal(t, "turning down", refusal(J{"stage": "rejected"}), refusal(J{"stage": "hired"}))
	refusal(J{"stage": "applied", "reason": ""})
}

func TestOfferCannotOutlastItsApplicant(t *testing.T) {
	s, p := setup(t, J{"retention_days": 20})
	id := s.Apply(p, 0)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	refused := s.Refused(422, "POST /v1/applicants/"+id+"/offers", J{"terms": J{"text": "A"}, "reply_by": s.Now().AddDate(0, 0, 21)})
	equal(t, "where", locations(refused), []string{"body.reply_by"})
}

func TestOfferTakesBackARejectionOnTheApplicantsPage(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	me := s.ApplyAs(p, 0)
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"stage": "rejected", "notify": true}, nil)
	s.Pass(time.Minute)
	s.MoveQuietly(p, "offer", me.ApplicantID)
	s.SendOffer(me.ApplicantID, J{"letter": J{"subject": "A", "body": "See {{link}}"}})
	equal(t, "their stage, and the letter", []any{me.Get().Stage, ownOffer(me).Letter}, []any{"", "See (this page)"})
}

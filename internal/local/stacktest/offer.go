package stacktest

import (
	"time"

	"jiwon/internal/front/api/staff"
)

// NewOffer writes an offer that is open for a week.
func (c Company) NewOffer(applicantID string, now time.Time, fields ...J) (o staff.Offer) {
	c.T.Helper()
	usual := J{"terms": J{"salary": 61_500_000, "currency": "KRW", "starts_on": "2030-03-02"}, "reply_by": now.AddDate(0, 0, 7)}
	c.Do("POST /v1/applicants/"+applicantID+"/offers", With(usual, fields...), &o)
	return o
}

// SendOffer writes and sends an offer that has no approver, and returns its id.
func (s *Stack) SendOffer(applicantID string, fields ...J) string {
	s.T.Helper()
	id := s.NewOffer(applicantID, s.Now(), fields...).ID
	s.Settle()
	s.Do("POST /v1/offers/"+id+"/send", nil, nil)
	s.Settle()
	return id
}

// Offer gets an offer.
func (c Company) Offer(id string) (o staff.Offer) {
	c.T.Helper()
	c.Do("GET /v1/offers/"+id, nil, &o)
	return o
}

// Answering is the route by which the applicant answers their offer.
func (s Self) Answering() string { return s.Route("POST") + "/offer/answer" }

// Transfer transfers some applicants, and waits for that and their files.
func (s *Stack) Transfer(from, to string, ids []string, fields ...J) (t staff.Transfer) {
	s.T.Helper()
	s.Settle()
	id := s.Create("POST /v1/transfers", With(J{"posting_id": from, "to_posting": to, "ids": ids}, fields...))
	s.Settle()
	s.Do("GET /v1/transfers/"+id, nil, &t)
	return t
}

// Others lists an applicant's other applications.
func (c Company) Others(applicantID string) []staff.OtherApplication {
	c.T.Helper()
	var list struct{ Items []staff.OtherApplication }
	c.Do("GET /v1/applicants/"+applicantID+"/applications", nil, &list)
	return list.Items
}

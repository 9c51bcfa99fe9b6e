package proof

import (
	"net/http"
	"regexp"
	"sync"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

// offers is what was acknowledged of offers, and what was mailed. Each version's terms are a text that no other has.
type offers struct {
	terms    map[string]map[int]string // by offer and version
	approved map[string]bool           // by terms
	mailed   []string
	ends     map[string][]application.OfferState // by offer
}

var termsText = regexp.MustCompile(`terms-[a-z2-7]{12}`)

func (w *world) checkOffers(f *findings, s state) {
	for _, terms := range w.offers.mailed {
		f.unless(w.offers.approved[terms], "G17", "%s left, and was never approved", terms)
	}
	for _, a := range s.live {
		for _, o := range a.Offers {
			f.unless(o.Sent == 0 || w.offers.approved[w.offers.terms[o.ID][o.Sent]], "G17", "version %d of %s is on their page", o.Sent, o.ID)
			for _, end := range w.offers.ends[o.ID] {
				f.unless(o.State == end, "G17", "%s was acknowledged as %s, and is %s", o.ID, end, o.State)
			}
		}
	}
}

// refusals is how a step of an offer may be refused when others act on the applicant too.
var refusals = []int{http.StatusConflict, http.StatusNotFound, http.StatusUnprocessableEntity}

// draftOffer writes or revises an offer, and returns its id and version, or "".
func (w *world) draftOffer(route string, more J) (string, int) {
	terms := "terms-" + ident.Short()
	var o staff.Offer
	body := J{"terms": J{"text": terms}, "reply_by": w.Now().AddDate(0, 6, 0), "approver": w.reviewers[0].MemberID}
	if !w.insist(route, stacktest.With(body, more), &o, refusals...) {
		return "", 0
	}
	w.sawOffer(o)
	return o.ID, o.Version
}

func (w *world) sawOffer(o staff.Offer) {
	w.locked(func() {
		if w.offers.terms[o.ID] == nil {
			w.offers.terms[o.ID] = map[int]string{}
		}
		w.offers.terms[o.ID][o.Version] = o.Terms.Text
	})
}

// approveOffer counts a version as approved from the moment that its approver asks, since a lost reply may hide that it worked.
func (w *world) approveOffer(id string, version int) {
	w.locked(func() { w.offers.approved[w.offers.terms[id][version]] = true })
	w.insistAs(w.reviewers[0].Company, "POST /v1/offers/"+id+"/approve", J{"version": version}, nil, refusals...)
}

func (w *world) sendOffer(id string) { w.insist("POST /v1/offers/"+id+"/send", nil, nil, refusals...) }

func (w *world) endOffer(applicantID, id string, end application.OfferState) {
	who, route, body := w.Company, "POST /v1/offers/"+id+"/revoke", J{}
	if me := w.self(applicantID); end != application.Revoked {
		who, route, body = me.Company, me.Answering(), J{"accept": end == application.Accepted, "id": id}
	}
	if w.insistAs(who, route, body, nil, refusals...) {
		w.locked(func() { w.offers.ends[id] = append(w.offers.ends[id], end) })
	}
}

// negotiate takes an offer as far as others let it. A revision comes between its approval and its sending, if asked for.
func (w *world) negotiate(applicantID string, revises bool, ends ...application.OfferState) {
	id, version := w.draftOffer("POST /v1/applicants/"+applicantID+"/offers", nil)
	if id == "" {
		return
	}
	if w.approveOffer(id, version); revises {
		w.draftOffer("PATCH /v1/offers/"+id, nil)
	}
	w.sendOffer(id)
	var group sync.WaitGroup
	for _, end := range ends {
		group.Go(func() { w.endOffer(applicantID, id, end) })
	}
	group.Wait()
}

// transfer copies an applicant to another posting, and returns the copy's id.
func (w *world) transfer(id, to string) string {
	w.insist("POST /v1/transfers", J{"posting_id": w.posting, "ids": []string{id}, "to_posting": to}, nil)
	for range 3 { // a part whose worker died is restarted by one sweep, and its files by a later one
		w.sweepAfter(time.Hour)
	}
	var page staff.ListSummary
	w.insist("GET /v1/applicants?posting_id="+to, nil, &page)
	copies := page.Items
	if len(copies) != 1 {
		w.T.Fatalf("G5: a transfer made %d copies", len(copies))
	}
	w.locked(func() { w.told[copies[0].ID], w.copies[copies[0].ID] = false, true })
	return copies[0].ID
}

var allYearFlows = map[string]flow{
	"revise, approve, send and accept an offer": func(w *world) func() {
		applicantID := w.apply(0, false)
		w.addReviewers()
		contract := w.upload(application.Attachment, "contract.pdf", pdf)
		return func() {
			id, _ := w.draftOffer("POST /v1/applicants/"+applicantID+"/offers", J{"attachments": []string{contract}})
			w.approveOffer(w.draftOffer("PATCH /v1/offers/"+id, nil))
			for range 2 { // the check of the file may have to be tried again
				w.sweepAfter(time.Hour)
			}
			w.sendOffer(id)
			w.sweepAfter(time.Hour)
			w.endOffer(applicantID, id, application.Accepted)
			w.has(1, "applicant", `"stage":"hired"`)
			w.has(1, "effect", kind(offer.Mail.Spec))
		}
	},
	"revoke an offer, and word a notice": func(w *world) func() {
		applicantID := w.apply(0, false)
		w.addReviewers()
		id, _ := w.draftOffer("POST /v1/applicants/"+applicantID+"/offers", nil)
		return func() {
			w.endOffer(applicantID, id, application.Revoked)
			w.insist("PATCH /v1/postings/"+w.posting+"/notices", J{"templates": J{"hired": J{"subject": "A", "body": "Own words"}}}, nil)
			w.has(1, "applicant", `"revoked"`)
			w.has(1, posting.NoticesType.Name, "Own words")
		}
	},
	"transfer, and erase the copy with the first": func(w *world) func() {
		id, to := w.apply(0, true), w.NewPosting(J{"retention_days": 0, "questions": []J{{"id": "why", "label": "Why?", "type": "text"}}})
		return func() {
			copied := w.transfer(id, to)
			w.has(2, "applicant", `"status":"ready"`)
			w.withdraw(id)
			w.sweepAfter(time.Hour)
			w.locked(func() { w.deleted[copied] = true })
			w.has(0, application.CopyType.Name, "")
		}
	},
	"dismiss a match, mention a member and mail the week": func(w *world) func() {
		ids, mina := []string{w.apply(0, false), w.apply(0, false), w.apply(0, false)}, w.NewMember("Mina", access.Recruiter)
		return func() {
			at := " /v1/applicants/" + ids[0] + "/applications/"
			w.insist("PUT"+at+ids[1]+"/dismissal", nil, nil)
			w.insist("PUT"+at+ids[2]+"/dismissal", nil, nil)
			w.insist("DELETE"+at+ids[1]+"/dismissal", nil, nil)
			w.insist("POST /v1/applicants/"+ids[0]+"/notes", J{"text": "A note for @Mina"}, nil)
			w.insistAs(mina.Company, "PUT /v1/report/subscription", J{"weekly": true}, nil)
			w.sweepAfter(8 * stacktest.Day)
			w.insistAs(mina.Company, "PUT /v1/report/subscription", J{"weekly": false}, nil)
			w.has(1, "applicant", `"not_same":["`+application.PairKey(ids[0], ids[2])+`"]`)
			w.has(1, "effect", kind(messages.MentionMail.Spec))
		}
	},
}

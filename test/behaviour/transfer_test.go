package behaviour

import (
	"fmt"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/local/stacktest"
)

// twoJobs is an applicant of one posting, and another posting with a like form.
type twoJobs struct {
	*stacktest.Stack
	from, to string
	me       stacktest.Self
}

func withTwoJobs(t *testing.T, from, to J) twoJobs {
	t.Helper()
	s, p := setup(t, J{"language": "en", "questions": []J{
		{"id": "why", "label": "Why us?", "type": "long_text"}, {"id": "pay", "label": "Pay", "type": "text", "audience": "recruiters"},
		{"id": "os", "label": "System", "type": "choice", "options": []string{"Linux", "BSD"}}, {"id": "work", "label": "Work", "type": "file"},
	}}, from)
	other := s.NewPosting(J{"title": "Zqxjob", "language": "en", "questions": []J{
		{"id": "q1", "label": "why us?", "type": "long_text"}, {"id": "pay", "label": "Pay", "type": "text"},
		{"id": "os", "label": "System", "type": "choice", "options": []string{"Linux"}}, {"id": "work", "label": "Samples", "type": "file"},
	}}, to)
	me := s.ApplyAs(p, 0, J{
		"name": "Ada Zqxname", "channel": "wanted",
		"answers": J{"why": "Because", "pay": "zqxpay", "os": "BSD", "work": s.Upload(p, application.Attachment, "w.txt", []byte("A drawing"))},
		"resume":  s.Upload(p, application.Resume, "cv.txt", []byte("Kubernetes")),
		"photo":   s.Upload(p, application.Photo, "a.jpg", sample.Photo(9, 9)),
	})
	return twoJobs{s, p, other, me}
}

// copied transfers the applicant, and returns the copy's id.
func (j twoJobs) copied(fields ...J) string {
	j.T.Helper()
	j.Transfer(j.from, j.to, []string{j.me.ApplicantID}, fields...)
	return j.Find("posting_id", j.to)[0].ID
}

func TestTransferCopiesWhatHasAPlaceAndSaysWhatHasNone(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	first := j.me.ApplicantID
	j.Create("POST /v1/applicants/"+first+"/notes", J{"text": "zqxnote"})
	done := j.Transfer(j.from, j.to, []string{first}, J{"stage": "screening"})
	equal(t, "what does not carry over", done.Unplaced, []transfer.Unplaced{
		{ID: "pay", Label: "Pay", Fit: "none", Dropped: 1}, {ID: "os", Label: "System", Fit: "partly", ToLabel: "System", Dropped: 1},
		{ID: "work", Label: "Work", Fit: "reworded", ToLabel: "Samples"},
	})
	was, is := j.Applicant(first), j.Applicant(j.Find("text", "kubernetes", "posting_id", j.to)[0].ID)
	equal(t, "the first", []any{was.Stage, was.Reason, was.Told}, []any{"rejected", "transferred", (*bool)(nil)})
	equal(t, "the copy", []any{is.Name, is.Stage, is.Channel, is.Consent, is.Unannounced, len(is.Notes), is.Photo.Status},
		[]any{was.Name, "screening", "wanted", was.Consent, true, 0, application.Ready})
	equal(t, "its answers", is.Answers.Domain(), application.Answers{"q1": {"Because"}, "work": {"w.txt"}})
	equal(t, "the link between them", []any{j.Others(first)[0].ID, j.Others(is.ID)[0].MatchedBy, j.Others(is.ID)[0].Reason},
		[]any{is.ID, list.Copied, "transferred"})
	equal(t, "a second transfer", j.Transfer(j.from, j.to, []string{first}).Skipped[0].Code, "already_there")

	j.Do("DELETE /v1/applicants/"+first, nil, nil)
	j.Pass(time.Hour)
	is = j.Applicant(is.ID)
	equal(t, "its files, once the first is erased",
		[]string{fetchFrom(j.Stack, is.Resume.URL), fetchFrom(j.Stack, is.Attachments[0].URL)}, []string{"Kubernetes", "A drawing"})
	equal(t, "what only the first held", j.Traces("zqxpay", "zqxnote", was.Code), nil)
	equal(t, "its others", len(j.Others(is.ID)), 0)
	j.Do("DELETE /v1/applicants/"+is.ID, nil, nil)
	j.Pass(time.Hour)
	equal(t, "what is left of both", append(j.Traces("zqxname"), fmt.Sprint(stacktest.Values[any](j.Stack, j.Items(), "copy"))),
		[]string{"[]"})
	j.AuditIsClean()
}

func TestApplicantLearnsOfACopyOnlyWhenStaffWriteAboutIt(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	j.Settle()
	before := j.me.Get()
	id := j.copied()
	equal(t, "their page", j.me.Get(), before)
	j.Do("POST /v1/application-links", J{"company_id": j.ID, "email": stacktest.Email(0)}, nil)
	equal(t, "the first posting's announcement", j.Announce(j.from, J{"filter": J{"stage": "rejected"}}).Skipped[0].Code, "not_owed")
	j.me.Correct(J{"phone": "010-5555-1234"})
	equal(t, "mails that name the other posting", len(mailsWith(j.Stack, stacktest.Email(0), "Zqxjob")), 0)
	equal(t, "their correction reaches the copy", j.Applicant(id).Phone, "+821055551234")

	j.Message(j.Create("POST /v1/messages", J{"posting_id": j.to, "ids": []string{id}, "subject": "About {{posting}}", "body": "Hello"}))
	listed := j.me.Get().Copies[0]
	there := j.me.Showing(string(listed.Token))
	there.ApplicantID = listed.ID
	equal(t, "the copy on their page", []any{there.Get().Title, j.Applicant(id).Unannounced}, []any{"Zqxjob", false})
	there.Do(there.Route("DELETE"), nil, nil)
	j.Settle()
	equal(t, "the first, once they erase the copy", j.me.Get().Name, "Ada Zqxname")
}

func TestExtraCopyThatIsTurnedDownIsNeverMentioned(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	id := j.copied(J{"keep": true})
	j.Do("PATCH /v1/applicants/"+id, J{"stage": "rejected", "notify": true}, nil)
	j.Announce(j.to, J{"filter": J{"stage": "rejected"}})
	equal(t, "the first's stage, and mails",
		[]any{j.Applicant(j.me.ApplicantID).Stage, len(mailsWith(j.Stack, stacktest.Email(0), "Zqxjob"))}, []any{"applied", 0})
}

func TestApplicantsLinkReachesItsCopiesAndNoOtherApplicationOfTheAddress(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	third, id := j.NewPosting(), j.copied(J{"keep": true})
	stranger := j.ApplyAs(j.NewPosting(), 0)
	j.Transfer(j.to, third, []string{id}, J{"keep": true})
	stranger.Do(stranger.Route("DELETE"), nil, nil)
	j.Settle()
	equal(t, "applications left by a stranger's erasure", len(j.Find()), 3)

	own := j.Apply(j.NewPosting(), 0)
	j.me.Do(j.me.Route("POST")+"/withdrawal", nil, nil)
	j.Settle()
	equal(t, "withdrawn", len(j.Find("withdrawn", "true")), 3)
	j.PlaceHold(id, 2)
	j.me.Do(j.me.Route("DELETE"), nil, nil)
	j.Settle()
	equal(t, "left by their erasure", sorted(idsOf(j.Find())...), sorted(id, own))
	j.PassDays(3)
	equal(t, "left after the hold", idsOf(j.Find()), []string{own})
	j.AuditIsClean()
}

func TestCopyIsKeptNoLongerThanTheApplicantAgreed(t *testing.T) {
	for name, announced := range map[string]bool{"unannounced": false, "turned down there": true} {
		t.Run(name, func(t *testing.T) {
			j := withTwoJobs(t, J{"decision_retention_days": 10}, J{"retention_days": 0})
			id := j.copied()
			if announced {
				j.Do("PATCH /v1/applicants/"+id, J{"stage": "screening", "notify": true}, nil)
				j.PassDays(12)
				j.Do("PATCH /v1/applicants/"+id, J{"stage": "rejected"}, nil)
			}
			j.PassDays(9)
			equal(t, "there after 9 days", len(j.Find("posting_id", j.to)), 1)
			j.PassDays(3)
			equal(t, "after 12", len(j.Find("posting_id", j.to)), 0)
		})
	}
}

func TestTransferOfManyIsPreviewedAndRefusesAPostingThatCannotTakeThem(t *testing.T) {
	s, p := setup(t, J{"restricted": true})
	to, ids := s.NewPosting(), s.Register(p, 0, 25)
	s.Register(to, 0, 1)
	s.MoveQuietly(p, "hired", ids[1])
	for location, terms := range map[string]J{"to_posting": {"to_posting": p}, "stage": {"to_posting": to, "stage": "hired"}} {
		refused := s.Refused(422, "POST /v1/transfers", stacktest.With(terms, J{"posting_id": p, "filter": J{}}))
		equal(t, location, locations(refused), []string{"body." + location})
	}
	s.Refused(422, "POST /v1/transfers", J{"posting_id": p, "filter": J{}, "to_posting": s.NewPosting(J{"status": "draft"})})
	s.NewMember("Out", access.Recruiter).Refused(404, "POST /v1/transfers", J{"posting_id": to, "filter": J{}, "to_posting": p})
	var preview staff.Transfer
	s.Do("POST /v1/transfers", J{"posting_id": p, "filter": J{}, "to_posting": to, "dry_run": true}, &preview)
	equal(t, "the preview", []any{preview.Total, len(preview.Skipped), preview.Reveals}, []any{23, 2, true})
	s.Create("POST /v1/transfers", J{"preview": preview.ID})
	s.Settle()
	equal(t, "there, and mails", []int{s.Posting(to).ApplicantCount, len(s.MailsTo()[stacktest.Email(5)])}, []int{24, 0})
	s.AuditIsClean()
}

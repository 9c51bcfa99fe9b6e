package behaviour

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func TestResumeIsFoundByOtherSpellingsOfItsWords(t *testing.T) {
	s, p := setup(t)
	resume := sample.PDF("Python3 developers, Node.js, ReactNative, JavaScript, Google, distri-\nbuted systems")
	s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.pdf", resume)})
	s.Pass(time.Minute)
	for text, want := range map[string]int{
		"python": 1, "nodejs": 1, "react native": 1, "developer": 1, "distributed": 1, "java OR python": 1, "dist*": 1, "java": 0, "go": 0,
	} {
		equal(t, text, len(s.Find("posting_id", p, "text", text)), want)
	}
	equal(t, "the place of the problem", locations(s.Refused(422, "GET /v1/applicants?text=(a+b)+OR+c", nil)), []string{"query.text"})
}

func TestMonthsAndNumbersAreTakenAsPeopleTypeThem(t *testing.T) {
	s, p := setup(t, J{"questions": []J{{"id": "from", "label": "From", "type": "month"}, {"id": "pay", "label": "Pay", "type": "number"}}})
	answers := s.Applicant(s.Apply(p, 0, J{"answers": J{"from": "2026.03", "pay": "5\u202f000"}})).Answers
	equal(t, "the answers", []string{answers["from"].Values[0], answers["pay"].Values[0]}, []string{"2026-03", "5000"})
	refused := s.Refused(422, "POST /v1/applications", stacktest.Application(p, 1, J{"answers": J{"from": "2026.03.15"}}))
	equal(t, "a day", locations(refused), []string{"body.answers.from"})
}

func TestMailStopsAtWhatOnlyLooksLikeAPlaceholder(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0, J{"name": "김민수"})
	text := J{"posting_id": p, "ids": []string{id}, "subject": "안내", "body": "{{이름}} ｛｛name｝｝ [이름]"}
	for _, dryRun := range []bool{true, false} {
		refused := s.Refused(http.StatusUnprocessableEntity, "POST /v1/messages", stacktest.With(text, J{"dry_run": dryRun}))
		equal(t, "the question", locations(refused), []string{"body.as_typed"})
	}
	s.Do("POST /v1/messages", stacktest.With(text, J{"as_typed": true}), nil)
	mails := s.MailsTo()[stacktest.Email(0)]
	equal(t, "the mail", mails[len(mails)-1].Body, "김민수 김민수 [이름]")

	receipt := J{"subject": "접수", "body": "[이름]님"} // which has no preview
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/company", J{"templates": J{"receipt": receipt}})
	s.Do("PATCH /v1/company", J{"templates": J{"receipt": stacktest.With(receipt, J{"as_typed": true})}}, nil)
}

func TestNoMailWithACalendarHoldsASecret(t *testing.T) {
	s, p := setup(t)
	self := s.ApplyAs(p, 0)
	s.MoveQuietly(p, "interview", self.ApplicantID)
	slots := s.LaySlots(p, 2)
	s.Invite(p, self.ApplicantID)
	for _, slot := range slots {
		self.Do("PUT /v1/applications/"+self.ApplicantID+"/booking", J{"slot_id": slot}, nil)
		s.Settle()
	}
	self.Do("DELETE /v1/applications/"+self.ApplicantID+"/booking", nil, nil)
	calendars := 0
	for _, mail := range s.MailsTo()[stacktest.Email(0)] {
		if len(mail.Attachments) > 0 {
			calendars++
			equal(
				t,
				"links to their own page",
				strings.Contains(mail.Body+strings.ReplaceAll(mail.Attachments[0].Text, "\r\n ", ""), self.Client.Key),
				false,
			)
			contains(t, mail.Body, s.URL+"/application/lost/"+s.ID+"\n")
		}
	}
	equal(t, "mails with a calendar", calendars, 3)
}

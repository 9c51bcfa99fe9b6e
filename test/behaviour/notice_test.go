package behaviour

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func moveOf(s *stacktest.Stack, id string) (m staff.Move) {
	s.Settle()
	s.Do("GET /v1/moves/"+id, nil, &m)
	return m
}

func TestMoveOf700SendsOneNoticeEachAndHoldsUpNoReceipt(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	s.Register(p, 0, 700)
	s.Settle()
	var chunks atomic.Int64
	receiptSent := make(chan struct{})
	s.SetHooks(local.Hooks{Call: func(ctx context.Context, call *local.Call, do func() error) error {
		switch {
		case mailTo(stacktest.Email(700))(call):
			defer close(receiptSent)
		case sendEmail(call):
			select { // no notice leaves before the receipt has
			case <-receiptSent:
			case <-ctx.Done():
			}
		case call.Function == "Notify" && call.Writes("move") && chunks.Add(1) == 30:
			s.Must(do())
			return local.ErrDied
		}
		return do()
	}})
	request := J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected", "notify": true}
	id := s.Keyed("reject").Create("POST /v1/moves", request)
	s.Eventually("notices to queue up", func() bool { return chunks.Load() > 5 })
	late := s.Apply(p, 700)
	equal(t, "the repeated request", s.Keyed("reject").Create("POST /v1/moves", request), id)
	equal(t, "killed midway", moveOf(s, id).State, job.Running)

	s.Pass(6 * time.Minute)
	m := moveOf(s, id)
	equal(t, "move", []any{m.State, m.Total, m.Moved, m.Notified}, []any{job.Done, 700, 700, 700})
	oneMailEach(t, s.MailsTo(), 701)
	equal(t, "first to leave", s.Sent("mail")[0].To, stacktest.Email(700))
	equal(t, "still applied", idsOf(s.Find("posting_id", p, "stage", "applied")), []string{late})
	equal(t, "rejected", s.Posting(p).Stages[5].ApplicantCount, 700)
}

func TestDryRunShowsTheNumberAndMessageAndTheMoveListsTheUnreached(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	var out struct{ IDs []string }
	s.Keyed("k").Do(register, J{"posting_id": p, "applicants": []J{
		{
			"name":  "A",
			"phone": "010-0000-0001",
		},
		{"name": "B", "email": "bounce@simulator.amazonses.com"},
		{"name": "C", "email": "c@example.com"},
	}}, &out)
	request := J{"posting_id": p, "ids": append(out.IDs, out.IDs[2]), "to_stage": "interview", "notify": true}
	var dry staff.Move
	s.Do("POST /v1/moves", stacktest.With(request, J{"dry_run": true}), &dry)
	equal(t, "dry run", []any{dry.Total, len(dry.Unreachable), len(s.MailsTo()), len(s.Find("stage", "applied"))}, []any{3, 1, 0, 3})
	contains(t, dry.Message.Body, "this stage: Interview")

	m := moveOf(s, s.Create("POST /v1/moves", request))
	reasons := map[string]string{}
	for _, u := range m.Unreachable {
		reasons[u.ApplicantID] = u.Reason
	}
	equal(t, "unreached", reasons, map[string]string{out.IDs[0]: "The applicant has no email address.", out.IDs[1]: "The mail bounced."})
	equal(t, "moved and notified", []int{m.Moved, m.Notified}, []int{3, 1})
}

func TestEditedTemplateIsWhatArrives(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, stacktest.Set("ReplyDomain", ""))
	p := s.NewPosting(J{"title": "Go\r\nBcc: spy@example.com"})
	bad := s.Refused(
		http.StatusUnprocessableEntity,
		"PATCH /v1/company",
		J{"templates": J{"offer": J{"subject": "{{nickname}}", "body": "{name}"}}},
	)
	equal(t, "fields", locations(bad), []string{"body.templates.offer.body", "body.templates.offer.subject"})
	s.Do("PATCH /v1/company", J{
		"sender_name": `채용 "팀"`, "reply_to": "hr@example.com",
		"templates": J{"offer": J{"subject": "{{posting}}: {{ name }}", "body": "Dear {{name}},\n{{company}} makes an offer."}},
	}, nil)
	s.Do(register, J{"posting_id": p, "applicants": []J{{"name": "<b>{{company}}</b>\nCc: x", "email": "a@example.com"}}}, nil)
	calls := s.Record()
	s.Do("PATCH /v1/applicants/"+s.Find()[0].ID, J{"stage": "offer", "notify": true}, nil)

	mail := s.Sent("mail")[0]
	equal(t, "mail", []string{mail.From, mail.Subject, mail.Body}, []string{
		`채용 "팀" <jiwon@example.com>`,
		"Go Bcc: spy@example.com: <b>{{company}}</b> Cc: x",
		"Dear <b>{{company}}</b> Cc: x,\n한빛소프트 makes an offer.",
	})
	for _, call := range calls() {
		if in, ok := call.Input.(*sesv2.SendEmailInput); ok {
			equal(
				t,
				"reply-to, and markup in the HTML",
				[]any{strings.Join(in.ReplyToAddresses, ""), strings.Contains(*in.Content.Simple.Body.Html.Data, "<b>")},
				[]any{"hr@example.com", false},
			)
		}
	}
}

func TestNoticeThatHasNotLeftIsSkippedAfterAnotherMove(t *testing.T) {
	s, p := setup(t)
	id := s.Register(p, 0, 1)[0]
	s.Break(local.StreamFault)
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "rejected", "notify": true}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "interview"}, nil)
	s.Mend()
	s.Pass(6 * time.Minute)
	equal(t, "mails", len(s.MailsTo()), 0)
	contains(t, effectOf(t, s.Applicant(id), messages.Notice.Name).Reason, "moved again")
}

func TestLongKoreanSenderNameIsShortenedToWhatSESAccepts(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"sender_name": strings.Repeat("가", 100)}, nil)
	calls := s.Record()
	s.Apply(p, 0)
	s.Settle()
	sends := slices.DeleteFunc(calls(), func(call *local.Call) bool { return call.Operation != "SendEmail" })
	equal(t, "sends", len(sends), 1)
	if from := *sends[0].Input.(*sesv2.SendEmailInput).FromEmailAddress; len(from) > 320 {
		t.Errorf("the sender is %d bytes", len(from))
	}
	equal(t, "keeps its beginning", strings.HasPrefix(s.Sent("mail")[0].From, strings.Repeat("가", 20)), true)
}

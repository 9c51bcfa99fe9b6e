package behaviour

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

func TestMailOutageMakesDeadLettersThatEitherReplayDeliversOnce(t *testing.T) {
	for name, replay := range map[string]func(*stacktest.Stack){
		"automatic": func(s *stacktest.Stack) { s.Pass(time.Minute) },
		"all":       func(s *stacktest.Stack) { s.Do("POST /v1/dead-letters/replay", nil, nil) },
		"by kind": func(s *stacktest.Stack) {
			s.Do("POST /v1/dead-letters/replay", J{"kind": "webhook"}, nil)
			equal(s.T.(*testing.T), "mails after another kind's replay", len(s.MailsTo()), 0)
			s.Do("POST /v1/dead-letters/replay", J{"kind": "receipt"}, nil)
		},
		"one by one": func(s *stacktest.Stack) {
			for _, letter := range s.DeadLetters() {
				s.Do("POST /v1/dead-letters/"+letter.ID+"/replay", nil, nil)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			s.Break(local.MailFault)
			ids := []string{s.Apply(p, 0), s.Apply(p, 1), s.Apply(p, 2)}
			s.Settle()
			letters := s.DeadLetters()
			equal(t, "dead letters", len(letters), 3)
			for _, l := range letters {
				equal(
					t,
					"letter",
					[]any{l.Kind, l.Event, slices.Contains(ids, l.ApplicantID), len(l.Attempts), l.ReplayAt != nil},
					[]any{messages.Receipt.Name, "applicant.applied", true, 3, true},
				)
				contains(t, l.Error, "mail provider")
			}
			contains(t, s.Logs(), `"msg":"redrive"`) // it came through the queue's redrive policy

			s.Mend()
			replay(s)
			oneMailEach(t, s.MailsTo(), 3)
			s.Pass(24 * time.Hour)
			oneMailEach(t, s.MailsTo(), 3)
			equal(t, "dead letters", len(s.DeadLetters()), 0)
		})
	}
}

func TestAutomaticReplaysFollowTheScheduleAndThenNeedAPerson(t *testing.T) {
	s, p := setup(t)
	s.Break(local.MailFault)
	s.Apply(p, 0)
	for _, wait := range []time.Duration{
		time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 10 * time.Hour,
	} {
		row := s.Row(messages.Receipt.Name)
		equal(t, "wait", row.Due.Sub(row.Since), wait)
		s.Pass(wait)
	}
	s.Pass(40 * 24 * time.Hour)
	letter := s.DeadLetters()[0]
	equal(t, "after a month", []any{len(letter.Attempts), letter.ReplayAt == nil}, []any{24, true})
	s.Do("POST /v1/dead-letters/"+letter.ID+"/discard", nil, nil)
	equal(t, "dead letters", len(s.DeadLetters()), 0)
}

func TestWorkerThatCrashesWithoutATraceStillLeavesADeadLetter(t *testing.T) {
	s, p := setup(t)
	s.Fail(func(c *local.Call) bool { return c.Function == "Notify" }, local.ErrDied)
	s.Apply(p, 0, noPhone)
	row := s.Row(messages.Receipt.Name)
	equal(t, "it was given a second round first", []any{row.State, row.Dispatch}, []any{outbox.Dead, 2})
	contains(t, s.DeadLetters()[0].Error, "worker stopped")
}

func TestEffectThatKillsEveryWorkerEndsDead(t *testing.T) {
	s, p := setup(t)
	s.Fail(sendEmail, local.ErrDied)
	s.Apply(p, 0)
	for range 3 {
		s.Pass(time.Hour)
	}
	equal(t, "history", outcomes(s.Row(messages.Receipt.Name)), slices.Repeat([]outcome.Outcome{outcome.Unknown}, 3))
	equal(t, "dead letters", len(s.DeadLetters()), 1)
}

func TestMessageThatIsNotJSONIsKeptWithoutItsBodyEvenIfTheFirstWriteFails(t *testing.T) {
	s, _ := setup(t)
	s.Fail(stacktest.First(2, stacktest.Puts(outbox.Unreadable.Name, outbox.Dead)), local.Unavailable)
	s.Send("MailQueue", "PERSONAL <not json>")
	row := s.Row(outbox.Unreadable.Name)
	equal(t, "needs a person", row.NeedsPerson(), true)
	contains(t, row.Reason.String(), "19 bytes")
	equal(t, "traces", s.Traces("PERSONAL"), nil)
}

// oweEverything makes requests that lead to every other kind of effect.
func enqueueEverything(s *stacktest.Stack, hook string) {
	p := s.NewPosting(J{"followers": []string{"team@example.com"}})
	s.Do("POST /v1/webhooks", J{"url": hook}, nil)
	for _, questions := range [][]J{{{"label": "A", "type": "text"}}, {{"label": "B", "type": "text"}}, {}} {
		s.Do("PATCH /v1/postings/"+p, J{"questions": questions}, nil)
	}
	id := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))})
	s.Do("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "offer", "notify": true}, nil)
	s.Do("DELETE /v1/applicants/"+s.Register(p, 1, 1)[0], nil, nil)
	s.ApplyAs(p, 4).Correct(J{"email": "new@example.com", "photo": s.Upload(p, application.Photo, "bad.jpg", []byte("x"))})
	s.Settle() // an address finds its application a moment after it came
	s.Do("POST /v1/application-links", J{"company_id": s.ID, "email": stacktest.Email(0)}, nil)
	s.Do("PATCH /v1/company/brand", J{"logo": s.Upload("", application.Logo, "logo.jpg", sample.Photo(9, 9))}, nil)
	s.Upload(p, application.Photo, "unclaimed.jpg", []byte("x"))
	s.Do(
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\nA,a@example.com\n"))},
		nil,
	)
	s.Do("POST /v1/exports", J{"posting_id": p, "format": "csv"}, nil)
	s.Do("POST /v1/exports", J{"posting_id": p, "ids": []string{id}, "format": "csv"}, nil)
	s.Do("POST /v1/taggings", J{"posting_id": p, "ids": []string{id}, "add": []string{"seen"}}, nil)
	s.Do("POST /v1/deletions", J{"posting_id": p, "ids": s.Register(p, 2, 1)}, nil)
	other := s.NewPosting()
	s.Register(other, 3, 1)
	s.Assign(other, 1, s.NewReviewers(other, "Rae"))
	s.Do("POST /v1/postings/"+other+"/reminders", J{"stage": "applied"}, nil)
	s.NewPosting(J{"status": "closed", "retention_days": 1})
	s.Must(access.NewGate(app.Hiring(s.DB, s.Files)).RequestLink(s.T.Context(), stacktest.Admin, ""))
	// A request enqueues this one only for more dead letters than it replays itself.
	s.Change(func(tx *table.Tx) {
		outbox.Save(tx, failures.ReplayRest.New(failures.ReplayRequested.Event(s.ID, "", tx.Now()), failures.Rest{}))
	})
	s.Pass(25 * time.Hour)
	s.Pass(time.Hour)
}

var ofRetention = regexp.MustCompile(
	`^(retention|retention_watch|strip|hold_end|certify|erasure_mail|undecided_mail|withdrawal|withdrawal_mail)$`,
)

// enqueueRetention does so for the kinds of retention, holds and the talent pool.
func enqueueRetention(s *stacktest.Stack) {
	s.Do("PATCH /v1/company", J{"talent_pool_days": 99}, nil)
	p := s.NewPosting(J{"decision_retention_days": 1})
	held := s.ApplyAs(s.NewPosting(J{"retention_days": 0}), 0)
	s.PlaceHold(held.ApplicantID, 1)
	held.Do(held.Route("DELETE"), nil, nil)
	moveTo(s, "rejected", s.Apply(p, 1, J{"talent_pool": true}))
	s.Apply(p, 2)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Pass(time.Minute)
	s.Pass(31 * stacktest.Day)
	s.NewPosting(J{"closes_at": s.Now().Add(-23 * time.Hour), "retention_days": 1}) // its end comes before its next watch
	s.Pass(time.Minute)
	s.Pass(time.Hour)
}

var ofAllYear = regexp.MustCompile(`^(offer_|weekly_|mention_|transfer|follow_copies)`)

// enqueueAllYear does so for the kinds of offers, transfers, mentions and the weekly report.
func enqueueAllYear(s *stacktest.Stack) {
	p, mina, cfo := s.NewPosting(), s.NewMember("Mina", access.Recruiter), s.NewMember("Cfo", access.Recruiter)
	me, id := s.ApplyAs(p, 0), s.Apply(p, 1)
	mina.Do("PUT /v1/report/subscription", J{"weekly": true}, nil)
	mina.Create("POST /v1/applicants/"+id+"/notes", J{"text": "@Cfo"})
	mina.NewOffer(s.Apply(p, 2), s.Now(), J{"approver": cfo.MemberID})
	cfo.Do("POST /v1/offers/"+mina.NewOffer(s.Apply(p, 3), s.Now(), J{"approver": cfo.MemberID}).ID+"/approve", J{"version": 1}, nil)
	s.SendOffer(id, J{"reply_by": s.Now().Add(8*stacktest.Day + 23*time.Hour)})
	s.Transfer(p, s.NewPosting(), []string{me.ApplicantID})
	me.Do(me.Route("POST")+"/withdrawal", nil, nil)
	s.Settle()
	s.Pass(8 * stacktest.Day)
	s.Pass(time.Hour)
}

var ofReplies = regexp.MustCompile(`^(reply_|answer_|shared_file)`)

// enqueueReplies does so for the kinds of replies, answers and attachments.
func enqueueReplies(s *stacktest.Stack) {
	p := s.NewPosting()
	ids := []string{s.Apply(p, 0), s.Apply(p, 1)}
	a, err := application.Item(s.ID, ids[0]).Get(s.T.Context(), s.DB)
	s.Must(err)
	s.Deliver(stacktest.Mail(a.Email, "A question"), a.Mailbox()+"@replies.example.com")
	s.Do("POST /v1/applicants/"+ids[0]+"/conversation", J{"body": "An answer"}, nil)
	task := s.Upload(p, application.Attachment, "task.txt", []byte("A"))
	s.Do(messageList, J{"posting_id": p, "ids": ids, "subject": "A", "body": "A", "attachments": []string{task}}, nil)
	s.Settle()
}

var ofMessages = regexp.MustCompile(`message|interview|slot|notice_|test_|gather|flush|digest|slack|event_`)

// enqueueMessages does so for the kinds of messages, interviews and the team's news.
func enqueueMessages(s *stacktest.Stack, hook string) {
	p := s.NewPosting(J{"followers": []string{"team@example.com"}, "digest": "hourly"})
	s.Do("POST /v1/webhooks", J{"url": hook, "events": []string{"applicant.stage_changed"}}, nil)
	s.Do("PUT /v1/postings/"+p+"/slack", J{"url": hook}, nil)
	me, ids := s.NewMember("Mina", access.Recruiter), []string{s.Apply(p, 0), s.Apply(p, 1)}
	slot := s.LaySlots(p, 1, J{"interviewers": []string{me.MemberID}})[0]
	s.Invite(p, ids[0])
	s.Do("PUT /v1/applicants/"+ids[0]+"/booking", J{"slot_id": slot}, nil)
	s.Do("PATCH /v1/postings/"+p+"/slots/"+slot, J{"location": "Upstairs"}, nil)
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "offer", "notify": true}, nil)
	s.Announce(p, J{"filter": J{"stage": "interview"}})
	me.Do(
		"POST /v1/messages/"+s.Create(messageList, J{"posting_id": p, "ids": ids, "subject": "A", "body": "A", "dry_run": true})+"/test",
		nil,
		nil,
	)
	s.Do(messageList, J{"posting_id": p, "ids": ids, "subject": "A", "body": "A"}, nil)
	leaver := s.Apply(p, 2)
	s.MoveQuietly(p, "interview", leaver)
	s.Do("PUT /v1/applicants/"+leaver+"/booking", J{"slot_id": s.LaySlots(p, 1)[0]}, nil)
	s.Do("DELETE /v1/applicants/"+leaver, nil, nil)
	s.Settle()
	s.Pass(time.Hour)
}

func TestEveryKindOfEffectCanBreakBecomeADeadLetterAndBeReplayed(t *testing.T) {
	t.Parallel()
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(hook.Close)
	for place, spec := range app.Kinds {
		t.Run(string(spec.Name), func(t *testing.T) {
			stacktest.Sample(t, place, 4)
			t.Parallel()
			s := stacktest.New(t, stacktest.WithAlimTalk)
			switch s.Fail(stacktest.Puts(spec.Name, outbox.Done), local.Unavailable); {
			case spec.Name == spreadsheet.PartsExpiry.Name:
				p := s.NewPosting()
				s.Do("POST /v1/imports", J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", stacktest.Sheet(1001))}, nil)
				s.Settle()
				s.Do("POST /v1/exports", J{"posting_id": p, "format": "csv"}, nil)
				s.Pass(7 * time.Hour)
			case ofMessages.MatchString(string(spec.Name)):
				enqueueMessages(s, hook.URL)
			case ofRetention.MatchString(string(spec.Name)):
				enqueueRetention(s)
			case ofReplies.MatchString(string(spec.Name)):
				enqueueReplies(s)
			case ofAllYear.MatchString(string(spec.Name)):
				enqueueAllYear(s)
			default:
				enqueueEverything(s, hook.URL)
			}
			letters := s.DeadLetters()
			if len(letters) == 0 {
				t.Fatal("no dead letter appeared")
			}
			for _, letter := range letters {
				equal(t, "kind", letter.Kind, spec.Name)
			}
			if spec.Essential {
				s.Refused(http.StatusConflict, "POST /v1/dead-letters/"+letters[0].ID+"/discard", nil)
			}

			s.Mend()
			s.Do("POST /v1/dead-letters/replay", nil, nil)
			rows := s.Rows(spec.Name)
			equal(t, "dead letters", len(s.DeadLetters()), 0)
			equal(t, "one is done", slices.ContainsFunc(rows, func(r *outbox.Row) bool { return r.State == outbox.Done && r.Dispatch > 1 }), true)
			s.AuditIsClean()
		})
	}
}

func TestEveryAlarmOnOurMetricsNamesOneThatIsEmitted(t *testing.T) {
	s, p := setup(t)
	s.Break(local.MailFault, local.CommitFault)
	s.Refused(http.StatusServiceUnavailable, apply, stacktest.Application(p, 0))
	s.Break(local.MailFault)
	id := s.Apply(p, 0)
	s.Settle()
	s.Break(local.StreamFault)
	s.Apply(p, 1)
	s.Pass(20 * time.Minute)

	var names []string
	for _, alarm := range s.Alarms {
		if alarm.Namespace == "Jiwon" {
			names = append(names, alarm.MetricName)
		}
	}
	equal(t, "alarms", sorted(names...), []string{"CatalogLag", "DeadLetters", "OldestEffectAge"})
	board := s.Resources["Dashboard"].(J)["DashboardBody"].(string)
	for _, match := range regexp.MustCompile(`\["Jiwon", "(\w+)"`).FindAllStringSubmatch(board, -1) {
		names = append(names, match[1])
	}
	for _, name := range names {
		emitted := regexp.MustCompile(
			`"Stack":"\w+".*"` + name + `":[1-9]\d*,"_aws":\{"CloudWatchMetrics":\[\{"Dimensions":\[\["Stack"\]\],"Metrics":\[\{"Name":"` + name + `".*"Namespace":"Jiwon"`,
		)
		equal(t, name+" was emitted", emitted.MatchString(s.Logs()), true)
	}
	equal(
		t,
		"a line with every id",
		slices.ContainsFunc(
			strings.Split(s.Logs(), "\n"),
			regexp.MustCompile(`"request_id":"\w+".*"effect_id":"\S+".*"event_id":"\w+","applicant_id":"`+id).MatchString,
		),
		true,
	)
}

func TestEffectWhoseMessageIsNeverStartedIsRevivedAtOnce(t *testing.T) {
	s, p := setup(t)
	var throttled atomic.Int64
	s.SetHooks(local.Hooks{Copies: func(queue string) int {
		if queue == "MailQueue" && throttled.Add(1) <= 3 {
			return 0
		}
		return 1
	}})
	s.Apply(p, 0)
	oneMailEach(t, s.MailsTo(), 1)
	equal(t, "round", s.Row(messages.Receipt.Name).Dispatch, 2)
}

package web_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// addConversation has an applicant who was asked for a file, has replied, and has times proposed, and a mail to place.
// It returns their pages.
func (sc scene) addConversation(mark string) []string {
	p, from, admin := sc.ids["posting"], stacktest.Email(45), access.MemberID(sc.ID, stacktest.Admin)
	me := sc.ApplyAs(p, 45)
	sc.Message(sc.Create("POST /v1/messages", J{
		"posting_id": p, "ids": []string{me.ApplicantID}, "subject": "과제 안내" + mark, "body": "첨부한 과제를 풀어 주세요." + mark,
		"attachments": []string{sc.Upload(p, application.Attachment, "과제"+mark+".txt", []byte("A"))},
		"asks":        []J{{"label": "풀이" + mark}}, "reply_by": sc.Now().AddDate(0, 1, 0),
	}))
	sc.Pass(time.Minute)
	to, subject := sc.LastMail(from).ReplyTo, "Subject: Re: 과제 안내"+mark
	sc.Deliver(stacktest.MailWithFile(from, "Go 말고 다른 언어도 되나요?"+mark+"\r\n\r\n> 과제"+mark, "질문"+mark+".txt", "A", subject), to)
	sc.Deliver(stacktest.Mail("other@example.com", "당첨되셨습니다."+mark, subject, "X-SES-Spam-Verdict: FAIL"), to)
	sc.ids["mail"] = sc.Unmatched()[0].ID
	sc.NewCalendar(admin).BusyAt(sc.NextMonday(13))
	sessions := []J{{"minutes": 45, "interviewers": []string{admin}, "location": "회의실" + mark}, {"minutes": 30}}
	sc.Schedule(me.ApplicantID, J{"stage": "interview", "sessions": sessions, "starts_at": sc.NextMonday(10)})
	sc.Schedule(me.ApplicantID, J{
		"stage": "interview", "sessions": sessions, "propose": []time.Time{sc.NextMonday(15)}, "reply_by": sc.NextMonday(9),
	})
	sc.Settle()
	return []string{me.Page(), me.Page() + "/interview", "/console/applicants/" + me.ApplicantID, "/console/applicants?unanswered=true"}
}

func (d *draft) address() string { return stacktest.Email(100 + d.n) }

// aCorrespondent is an applicant with a reply address, whose token the request does not show.
func aCorrespondent(d *draft) {
	anApplication(d)
	d.ids["applicant"], d.token = d.ids["application"], ""
	d.ids["reply_to"] = d.LastMail(d.address()).ReplyTo
}

func replies(d *draft) {
	d.Deliver(stacktest.MailWithFile(d.address(), "A", "a.txt", "A"), d.ids["reply_to"])
	d.ids["upload"] = d.Conversation(d.ids["applicant"])[0].Attachments[0].UploadID
}

// aStrayMail names the applicant, with a wrong key.
func aStrayMail(d *draft) {
	aCorrespondent(d)
	d.Advance(time.Second)
	d.Deliver(stacktest.Mail(d.address(), "A"), strings.Replace(d.ids["reply_to"], "@", "0@", 1))
	d.ids["mail"] = d.Unmatched()[0].ID
}

func aTask(d *draft) {
	aCorrespondent(d)
	anUpload(d)
	d.ids["ask"] = "work"
	d.Message(d.Create("POST /v1/messages", J{
		"posting_id": d.ids["posting"], "ids": []string{d.ids["applicant"]}, "subject": "A", "body": "A", "reply_by": d.ids["tomorrow"],
		"attachments": []string{d.ids["upload"]}, "asks": []J{{"id": "work", "label": "Work"}},
	}))
	d.Pass(time.Minute)
}

func aCalendar(d *draft) {
	aMember(d)
	d.NewCalendar(d.ids["member"])
}

var conversationPermissions = []permission{
	may(recruiters, "GET /v1/applicants/{id}/conversation"),
	may(recruiters, "POST /v1/applicants/{id}/conversation", anApplicant, body(J{"body": "A"})),
	may(recruiters, "PUT /v1/applicants/{id}/answered", aCorrespondent, replies),
	may(recruiters, "DELETE /v1/applicants/{id}/asks/{ask}", aTask),
	may(recruiters, "GET /v1/unmatched-mail"),
	may(recruiters, "GET /v1/unmatched-mail/{id}/file", aStrayMail),
	may(recruiters, "POST /v1/unmatched-mail/{id}/place", aStrayMail, body(J{"applicant_id": "{applicant}"})),
	may(recruiters, "DELETE /v1/unmatched-mail/{id}", aStrayMail),
	may(recruiters, "POST /v1/applicants/{id}/interviews", anApplicant,
		body(stacktest.With(stacktest.Interview(), J{"starts_at": "{tomorrow}T01:00:00Z"}))),
	may(admins, "PUT /v1/members/{id}/calendar", aMember, body(J{"url": "{stack}/a.ics"})),
	may(admins, "DELETE /v1/members/{id}/calendar", aCalendar),
	may(recruiters, "GET /v1/members/{id}/busy", aMember),
	may(recruiters, "GET /v1/free-times"),
	may(anyone, "GET /v1/applications/{id}/conversation", anApplication),
	may(anyone, "POST /v1/applications/{id}/replies", anApplication, body(J{"text": "A"})),
	may(anyone, "POST /v1/applications/{id}/uploads", anApplication, body(J{"filename": "a.txt", "size": 1})),

	may(recruiters, "POST /console/applicants/{applicant}/conversation", anApplicant, fields("body=A")),
	may(recruiters, "GET /console/applicants/{applicant}/conversation/{upload}", aCorrespondent, replies),
	may(recruiters, "GET /console/unmatched"),
	may(recruiters, "POST /console/unmatched/{mail}", aStrayMail, fields("applicant_id={applicant}")),
	may(recruiters, "GET /console/unmatched/{mail}/file", aStrayMail),
	may(recruiters, "GET /console/applicants/{applicant}/schedule"),
	may(recruiters, "POST /console/applicants/{applicant}/schedule", anApplicant, onPage("Book", "other={tomorrow}T10:00")),
	may(members, "GET /console/calendar"),
	may(members, "POST /console/calendar", fields("url={stack}/{n}.ics")),
	may(anyone, "POST /application/{id}/{token}/replies", anApplication, fields("text=A")),
	may(anyone, "GET /application/{id}/{token}/letters/{upload}", aTask),
}

var conversationForms = []formRule{
	form(overwrites, theApplicant+"/conversation", theApplicant, "Send to the", "body=A", "key seen_reply", replies, aCorrespondent),
	form(overwrites, theApplicant+"/conversation", theApplicant, "Needs no answer", "", "seen_reply", replies, aCorrespondent, replies),
	form(adds, theApplicant+"/conversation", theApplicant, "No longer needed", "", "drop", nil, aTask),
	form(adds, "/console/unmatched/{mail}", "/console/unmatched", "Put it on", "applicant_id={applicant}", "", nil, aStrayMail),
	form(overwrites, theApplicant+"/schedule", theApplicant+"/schedule", "Book", "other={tomorrow}T10:00", "key revision",
		does("PATCH /v1/applicants/{applicant}", J{"stage": "offer"}), anApplicant),
	form(adds, "/console/calendar", "/console/calendar", "Save", "url={stack}/{n}.ics", "", nil),
	form(adds, theApplication+"/replies", theApplication+"?lang=en", "Send", "text=A", "key", nil, anApplication),
}

func TestReplyLeaksNothingToAReviewerOrTheHiringManager(t *testing.T) {
	t.Parallel()
	sc, rae, _, mina := hiddenScene(t, "", J{})
	sc.Do("PATCH /v1/postings/"+sc.ids["posting"], J{"owner": rae.MemberID}, nil)
	signs := []string{replyText, "data-unanswered", `"unanswered":`, "reply_news", "Replied by mail", "reply_filing", "received-"}
	shown := sc.everythingShownTo(t, rae, "?text="+replyText[:6]+"*")
	maps.DeleteFunc(shown, func(place, _ string) bool { return strings.Contains(place, "openapi") })
	if where := leaks(shown, signs...); len(where) > 0 {
		t.Errorf("it shows in %v", where)
	}
	shown = crawl(signedIn(t, sc.Stack, sc.ID, mina.Email), []string{"/console/applicants"})
	for _, sign := range []string{signs[0], signs[1], signs[4]} {
		equal(t, "a recruiter finds "+sign, len(leaks(shown, sign)) > 0, true)
	}
}

package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/local"
)

// talk proposes times for two sessions to one applicant, who asks a question. Another mail fits nobody.
func (j *standing) talk(ctx context.Context, stack *local.Stack) error {
	companyID := j.staff.Who().CompanyID
	a, err := application.Item(companyID, j.people[3].ID).Get(ctx, stack.DB)
	if err != nil {
		return err
	}
	first := j.staff.Now().Truncate(24*time.Hour).AddDate(0, 0, 14).Add(time.Hour) // 10:00 in Seoul
	_, err = schedule.Interview(ctx, j.author, a.ID, schedule.Plan{
		Stage: "interview", Propose: []time.Time{first, first.Add(4 * time.Hour)}, ReplyBy: first.AddDate(0, 0, -2).Format(time.DateOnly),
		Sessions: []slot.Session{
			{Minutes: 60, Interviewers: []string{access.MemberID(companyID, reviewer)}, Location: "본사 3층 회의실"},
			{Minutes: 30, Interviewers: []string{access.MemberID(companyID, admin)}, Location: "본사 5층"},
		},
	}, "")
	receive := func(from, mailbox, subject, text string) error {
		raw := fmt.Sprintf("From: %s\r\nSubject: %s\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n%s", from, subject, text)
		return stack.Receive(ctx, []byte(raw), mailbox+"@"+stack.Parameters["ReplyDomain"])
	}
	return errors.Join(err, receive(a.Email, a.Mailbox(), "Re: 면접 시간을 골라 주세요", "안녕하세요. 면접 날 본사에 주차할 수 있을까요?"),
		receive("daeun.hwang@example.com", companyID, "입사일 문의", "황다은입니다. 다른 주소로 연락드립니다. 입사일을 한 주 늦출 수 있을까요?"))
}

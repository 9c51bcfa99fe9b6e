package demo

import (
	"context"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
)

// addInterviews adds a day of slots a week ahead, books one applicant, and invites the others.
func addInterviews(ctx context.Context, staff access.Actor, postingID, first string) error {
	companyID, day := staff.Who().CompanyID, func(ahead int) string { return staff.Now().AddDate(0, 0, ahead).Format(time.DateOnly) }
	slots, err := interview.Lay(ctx, staff, postingID, interview.Layout{Stage: "interview", Day: &interview.Day{
		Date: day(7), From: "10:00", To: "16:00", Minutes: 50, Gap: 10, Breaks: []interview.Break{{From: "12:00", To: "13:00"}},
		Location: "본사 3층 회의실", Interviewers: []string{access.MemberID(companyID, admin), access.MemberID(companyID, reviewer)},
	}}, "")
	if err != nil {
		return err
	}
	if err := interview.Book(ctx, staff, first, interview.Pick{SlotID: slots[0].ID}, nil); err != nil {
		return err
	}
	_, err = announce.Invite(ctx, staff, list.Everyone, announce.Invitation{
		Request: bulk.Request{PostingID: postingID, Filter: &search.Filter{Stage: "interview", Interview: "none"}},
		Stage:   "interview", ReplyBy: day(5),
	}, "")
	if err != nil {
		return err
	}
	_, err = announce.AddTemplate(ctx, staff, "", announce.TemplateEdit{Name: "면접 준비 안내", Translations: announce.Translations{
		Korean:  announce.Text{Subject: "[{{company}}] 면접 준비 안내", Body: "{{name}} 님, 안녕하세요.\n\n{{interview_time}}에 {{interview_place}}에서 뵙겠습니다. 신분증을 가져와 주세요.\n\n{{link}}"},
		English: announce.Text{Subject: "[{{company}}] Before your interview", Body: "Hello {{name}},\n\nWe will see you on {{interview_time}}, at {{interview_place}}. Please bring an ID.\n\n{{link}}"},
	}}, "")
	return err
}

package demo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/local"
)

const recruiter = "recruiter@example.com"

// standing is a job that has been open for a while, and those who applied to it then.
type standing struct {
	staff, author access.Actor // the admin, and a recruiter
	id            string
	people        []intake.Receipt
}

// openStandingJob runs ten days in the past, so that someone is stuck and a hire took some days.
func openStandingJob(ctx context.Context, stack *local.Stack, staff access.Actor) (*standing, error) {
	const age = 10 * 24 * time.Hour
	stack.Advance(-age)
	defer stack.Advance(age)
	p, err := posting.Create(ctx, staff, posting.Edit{
		Title: new("플랫폼 엔지니어 (상시)"), Team: new("개발"), Location: new("서울 성동구"), Target: new(3), DecisionDays: new(180),
		Description: new("개발자가 쓰는 배포와 관측 도구를 만듭니다. 마감 없이 상시 채용합니다."),
		Recruiters:  &[]string{access.MemberID(staff.Who().CompanyID, admin)},
	}, "")
	if err != nil {
		return nil, err
	}
	job := &standing{staff: staff, id: p.ID}
	for n, person := range []string{"류시우/siwoo", "황다은/daeun", "노은호/eunho", "강지우/jiwoo", "백서아/seoa", "차건우/gunwoo"} {
		name, mailbox, _ := strings.Cut(person, "/")
		receipt, err := intake.Apply(ctx, staff, intake.Application{
			PostingID: p.ID, Consent: true, Channel: []string{"referral", "wanted"}[n%2],
			Candidate: intake.Candidate{Details: application.Details{
				Name: name, Email: mailbox + "@example.com", Phone: fmt.Sprintf("010-0000-30%02d", n),
			}},
		})
		if err != nil {
			return nil, err
		}
		job.people = append(job.people, receipt)
	}
	return job, nil
}

// work gives the job a hiring manager, a sourced person, a mention, reasons, a transfer and offers in three states.
func (j *standing) work(ctx context.Context, otherPosting string) error {
	member, err := team.AddMember(ctx, j.staff, team.Invitation{Email: recruiter, Name: "정미나", Role: access.Recruiter}, "")
	if err != nil {
		return err
	}
	if j.author, err = j.staff.OnBehalfOf(ctx, member.ID); err != nil {
		return err
	}
	_, ownerErr := posting.Update(ctx, j.staff, j.id, posting.Edit{Owner: new(access.MemberID(j.staff.Who().CompanyID, reviewer))})
	_, sourceErr := intake.Register(ctx, j.author, intake.Registration{PostingID: j.id, Candidates: []intake.Candidate{{
		Details: application.Details{Name: "구하람", Profile: "https://example.com/in/haram"},
		SourcePatch: application.SourcePatch{
			Channel: new("referral"), Referrer: new("오하린"), FollowUpOn: new(j.staff.Now().AddDate(0, 0, -1).Format(time.DateOnly)),
		},
	}}})
	_, noteErr := profile.AddNote(ctx, j.author, j.people[3].ID, "@한서준 님, 백엔드 공고에도 지원했던 분입니다. 한번 봐 주세요.", posting.Team, "")
	reasonErr := profile.Update(ctx, j.author, j.people[4].ID, profile.Edit{Stage: new("rejected"), Reason: new("other_offer")})
	_, transferErr := transfer.Start(ctx, j.author, list.Everyone, transfer.Request{
		Request: bulk.Request{PostingID: j.id, IDs: []string{j.people[5].ID}}, Terms: transfer.Terms{ToPosting: otherPosting},
	}, "")
	return errors.Join(ownerErr, sourceErr, noteErr, reasonErr, transferErr,
		j.offer(ctx, j.people[0], application.Accepted), j.offer(ctx, j.people[1], application.OfferSent),
		j.offer(ctx, j.people[2], application.AwaitingApproval))
}

// offer takes an offer, which the admin approves, as far as a state.
func (j *standing) offer(ctx context.Context, to intake.Receipt, until application.OfferState) error {
	approver, day := access.MemberID(j.staff.Who().CompanyID, admin), func(ahead int) *string {
		return new(j.staff.Now().AddDate(0, 0, ahead).Format(time.DateOnly))
	}
	for _, stage := range []string{"interview", "offer"} {
		if err := profile.Update(ctx, j.author, to.ID, profile.Edit{Stage: &stage}); err != nil {
			return err
		}
	}
	id, err := offer.Create(ctx, j.author, to.ID, offer.Draft{
		Terms:   offer.TermsPatch{Salary: new(62e6), Currency: new("KRW"), StartsOn: day(45), Text: new("연봉 기준이며, 수습 기간은 3개월입니다.")},
		ReplyBy: day(14), Approver: &approver,
	}, "")
	if err != nil || until == application.AwaitingApproval {
		return err
	}
	approving, err := j.staff.OnBehalfOf(ctx, approver)
	if err != nil {
		return err
	}
	err = errors.Join(offer.Approve(ctx, approving, id, 1), offer.Send(ctx, j.author, id, 1))
	if err != nil || until == application.OfferSent {
		return err
	}
	return portal.AnswerOffer(ctx, j.staff, portal.Link{ID: to.ID, Token: to.Token}, portal.Answer{Accept: true})
}

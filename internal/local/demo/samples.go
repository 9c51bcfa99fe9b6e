package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/screening"
	"jiwon/internal/local"
)

type opening struct {
	edit    posting.Edit
	people  []string // each a name, an email's local part and a stage
	answers func(n int) applicant.Answers
}

func openings() []opening {
	years := []string{"신입", "1~3년", "4~7년", "8년 이상"}
	return []opening{{
		posting.Edit{
			Title: new("Product Designer"), Language: new("en"), Location: new("Seoul or remote"),
			Description: new("Design the tools that recruiters use all day.\n\nYou will work with two engineers, from the first sketch to the shipped page."),
			Questions: &[]posting.Question{
				{ID: "portfolio", Label: "Portfolio", Type: posting.URL, Required: true},
				{ID: "tools", Label: "Tools you know", Type: posting.Choices, Options: []string{"Figma", "Sketch", "HTML and CSS"}},
			},
		},
		[]string{"Jürgen Müller/jurgen/interview", "Amara Okafor/amara/screening", "María José Peña/maria/applied", "Nguyễn Văn An/an/applied"},
		func(n int) applicant.Answers {
			return applicant.Answers{"portfolio": {fmt.Sprintf("https://example.com/portfolio/%d", n)}, "tools": {"Figma"}}
		},
	}, {
		posting.Edit{
			Title: new("백엔드 개발자 (Go)"), Location: new("서울 성동구"), Followers: &[]string{"team@example.com"},
			Description: new("지원서를 한 건도 잃지 않는 서비스를 함께 만들 동료를 찾습니다.\n\n하는 일\n- Go와 AWS로 채용 서비스를 설계하고 운영합니다.\n- 장애가 나도 데이터가 맞는 시스템을 만듭니다."),
			Questions: &[]posting.Question{
				{ID: "years", Label: "경력", Type: posting.Choice, Options: years},
				{ID: "why", Label: "지원 동기", Type: posting.LongText},
			},
		},
		[]string{
			"김민준/minjun/offer", "이서연/seoyeon/interview", "박지호/jiho/interview", "최수아/sua/screening", "정하준/hajun/screening",
			"임도윤/doyun/screening", "한지민/jimin/screening", "서유진/yujin/screening", "문태오/taeo/screening", "배소율/soyul/screening", "신재원/jaewon/screening",
			"강지우/jiwoo/rejected", "조예린/yerin/applied", "윤도현/dohyun/applied", "남궁민서/minseo/applied", "조 예린/yerin/applied",
		},
		func(n int) applicant.Answers {
			return applicant.Answers{"years": {years[n%len(years)]}, "why": {"실패를 숨기지 않는 시스템을 만들고 싶어 지원합니다."}}
		},
	}}
}

func addSamples(ctx context.Context, stack *local.Stack, staff access.Actor) error {
	for i, o := range openings() {
		p, err := posting.Create(ctx, staff, o.edit, "")
		if err != nil {
			return err
		}
		var screened []string
		for n, person := range o.people {
			parts := strings.Split(person, "/")
			candidate := intake.Candidate{Details: applicant.Details{
				Name: parts[0], Email: parts[1] + "@example.com", Phone: fmt.Sprintf("010-0000-2%d%02d", i, n), Answers: o.answers(n),
			}}
			if n%3 != 2 {
				var photoErr, resumeErr error
				candidate.Photo, photoErr = upload(ctx, stack, staff, p.ID, applicant.Photo, "photo.jpg", sample.Photo(240+n, 300))
				candidate.Resume, resumeErr = upload(ctx, stack, staff, p.ID, applicant.Resume, parts[0]+".pdf", sample.PDF(parts[1]+"@example.com\nA sample resume."))
				if err := errors.Join(photoErr, resumeErr); err != nil {
					return err
				}
			}
			id, err := intake.Apply(ctx, staff, intake.Application{PostingID: p.ID, Candidate: candidate, Consent: true})
			if err != nil {
				return err
			}
			if err := screening.Update(ctx, staff, id, screening.Edit{Stage: &parts[2]}); err != nil {
				return err
			}
			if parts[2] == "screening" {
				screened = append(screened, id)
			}
		}
		if len(screened) > 1 {
			if err := addRound(ctx, staff, p.ID, screened); err != nil {
				return err
			}
		}
	}
	return nil
}

func upload(ctx context.Context, stack *local.Stack, staff access.Actor, postingID string, kind applicant.FileKind, name string, data []byte) (string, error) {
	ticket, err := files.RequestUpload(ctx, staff, files.UploadRequest{PostingID: postingID, Kind: kind, Filename: name, Size: int64(len(data))}, "")
	if err != nil {
		return "", err
	}
	return ticket.ID, stack.Files.Put(ctx, files.Incoming(staff.Who().CompanyID, ticket.ID), "application/octet-stream", bytes.NewReader(data))
}

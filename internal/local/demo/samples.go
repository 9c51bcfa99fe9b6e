package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
)

func addSamples(ctx context.Context, stack *local.Stack, staff access.Actor) error {
	job, err := openStandingJob(ctx, stack, staff)
	if err != nil {
		return err
	}
	if err := addBrand(ctx, stack, staff); err != nil {
		return err
	}
	if _, err := company.EditSettings(ctx, staff, company.Edit{PoolDays: new(365)}); err != nil {
		return err
	}
	var newest string
	for i, o := range openings() {
		o.edit.DecisionDays = new(180)
		p, err := posting.Create(ctx, staff, o.edit, "")
		if err != nil {
			return err
		}
		newest = p.ID
		inStage := map[string][]string{}
		for n, person := range o.people {
			parts := strings.Split(person, "/")
			candidate := intake.Candidate{Details: application.Details{
				Name: parts[0], Email: parts[1] + "@example.com", Phone: fmt.Sprintf("010-0000-2%d%02d", i, n), Answers: o.answers(n),
			}}
			if n%3 != 2 {
				if err := addFiles(ctx, stack, staff, p.Posting, &candidate, n); err != nil {
					return err
				}
			}
			receipt, err := intake.Apply(ctx, staff, intake.Application{
				PostingID: p.ID, Candidate: candidate, Consent: true, Pool: n%4 == 3,
				Channel: []string{"wanted", "", "referral", "saramin"}[n%4],
			})
			if err != nil {
				return err
			}
			edit := profile.Edit{Stage: &parts[2]}
			if parts[2] == "rejected" {
				edit.Reason = new("not_qualified")
			}
			if err := profile.Update(ctx, staff, receipt.ID, edit); err != nil {
				return err
			}
			inStage[parts[2]] = append(inStage[parts[2]], receipt.ID)
		}
		if len(inStage["screening"]) > 1 {
			err = addRound(ctx, staff, p.ID, inStage["screening"])
		}
		if err == nil && len(inStage["screening"]) > 1 && len(inStage["interview"]) > 1 {
			err = addInterviews(ctx, staff, p.ID, inStage["interview"][0])
		}
		if err != nil {
			return err
		}
	}
	if err := job.work(ctx, newest); err != nil {
		return err
	}
	return job.talk(ctx, stack)
}

func addBrand(ctx context.Context, stack *local.Stack, staff access.Actor) error {
	logo, logoErr := upload(ctx, stack, staff, "", application.Logo, "logo.png", sample.Logo())
	cover, coverErr := upload(ctx, stack, staff, "", application.Cover, "cover.png", sample.Cover())
	if err := errors.Join(logoErr, coverErr); err != nil {
		return err
	}
	_, err := brand.Update(ctx, staff, brand.Edit{
		Colour: new("#348662"), Logo: &logo, Cover: &cover,
		Introduction: new("데모 컴퍼니는 Jiwon을 둘러볼 수 있도록 만든 **가상의 회사**입니다. 마음에 드는 공고에 직접 지원해 보세요."),
	})
	return err
}

// addFiles gives the nth candidate each file that the posting asks for.
func addFiles(ctx context.Context, stack *local.Stack, staff access.Actor, p *posting.Posting, c *intake.Candidate, n int) (err error) {
	sent := func(kind application.FileKind, name string, data []byte) string {
		id, failure := upload(ctx, stack, staff, p.ID, kind, name, data)
		err = errors.Join(err, failure)
		return id
	}
	c.Resume = sent(application.Resume, c.Name+".pdf", sample.PDF(c.Email+"\nA sample resume."))
	if p.Fields.Photo != posting.Off {
		c.Photo = sent(application.Photo, "photo.jpg", sample.Photo(240+n, 300))
	}
	for _, q := range p.Questions {
		if q.Type == posting.File {
			c.Answers[q.ID] = []string{sent(application.Attachment, q.Label+".pdf", sample.PDF("A sample portfolio."))}
		}
	}
	return err
}

func upload(
	ctx context.Context, stack *local.Stack, staff access.Actor, postingID string, kind application.FileKind, name string, data []byte,
) (string, error) {
	request := files.UploadRequest{PostingID: postingID, Kind: kind, Filename: name, Size: int64(len(data))}
	ticket, err := files.RequestUpload(ctx, staff, request, "")
	if err != nil {
		return "", err
	}
	return ticket.ID, stack.Files.Put(ctx, files.Incoming(staff.Who().CompanyID, ticket.ID), "application/octet-stream", bytes.NewReader(data))
}

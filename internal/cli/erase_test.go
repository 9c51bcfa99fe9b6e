package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/privacy/closeaccount"
	"jiwon/internal/local/stacktest"
)

// fill gives a company something of most kinds, in the table and in each folder of the bucket.
func fill(c stacktest.Company) {
	p := c.NewPosting(stacktest.J{"decision_retention_days": 30, "followers": []string{"team@example.com"}})
	id := c.Keyed("k").Apply(p, 0, stacktest.J{"resume": c.Upload(p, application.Resume, "a.pdf", sample.PDF("x"))})
	c.Do("DELETE /v1/applicants/"+c.Apply(p, 1), nil, nil)
	c.NewReviewers(p, "Rae")[0].Score(id, 3)
	c.Upload(p, application.Photo, "unclaimed.jpg", []byte("x"))
	c.Do("PATCH /v1/company/brand", stacktest.J{"logo": c.Upload("", application.Logo, "a.jpg", sample.Photo(9, 9))}, nil)
	c.Do("POST /v1/exports", stacktest.J{"posting_id": p, "format": "csv"}, nil)
	c.Do(
		"POST /v1/imports",
		stacktest.J{"posting_id": p, "upload": c.Upload(p, application.Spreadsheet, "a.csv", stacktest.Sheet(2)), "dry_run": true},
		nil,
	)
}

// everything is each item with its revision, and each object.
func everything(s *stacktest.Stack) (all []string) {
	s.Settle()
	for _, item := range s.Items() {
		if item.Text("type") != messages.QuotaType.Name { // which counts the messages of all companies
			all = append(all, fmt.Sprint(item.Key(), item.Text("rev"), item.Text("doc")))
		}
	}
	return slices.Sorted(slices.Values(append(all, s.Objects("")...)))
}

func TestCompanyEraseLeavesNothingOfItAndAllOfTheOthers(t *testing.T) {
	s, _, jiwon := setup(t)
	other := s.NewCompany("Other")
	fill(other)
	others := slices.DeleteFunc(everything(s), func(one string) bool { return strings.Contains(one, s.ID) })
	fill(s.Company)
	before := everything(s)

	jiwon(fails, "nothing was erased", "company", "erase", "--company", s.ID, "--name", "Other")
	jiwon(fails, "no company", "company", "erase", "--company", "nobody", "--name", "한빛소프트")
	if !slices.Equal(everything(s), before) {
		t.Error("a refused request changed something")
	}
	jiwon(works, "The company is erased", "company", "erase", "--company", s.ID, "--name", "한빛소프트")
	if left := everything(s); !slices.Equal(left, others) {
		t.Errorf(
			"%d are left, want %d; among them %v",
			len(left),
			len(others),
			slices.DeleteFunc(left, func(one string) bool { return slices.Contains(others, one) }),
		)
	}
	s.Refused(http.StatusUnauthorized, "GET /v1/postings", nil)
	other.NewMember("Mina", access.Admin).Find()
	s.AuditIsClean()
	jiwon(works, "0 items", "company", "erase", "--company", s.ID, "--name", s.ID)
}

func TestCompanyEraseAsksForTheName(t *testing.T) {
	for i, typed := range []string{" 한빛소프트\r\n", "yes\n", ""} {
		err := eraseCompanyCommand{}.confirm(&session{in: strings.NewReader(typed), errOut: io.Discard}, "한빛소프트")
		if (err == nil) != (i == 0) {
			t.Errorf("%q: %v", typed, err)
		}
	}
}

func TestCompanyEraseWaitsOutAWorkerThatIsWritingAFile(t *testing.T) {
	s, p, _ := setup(t)
	writing, write := s.Hold(stacktest.Op("PutObject"))
	s.Do("POST /v1/exports", stacktest.J{"posting_id": p, "format": "csv"}, nil)
	writing()
	_, err := closeaccount.Close{DB: s.DB, Bucket: s.Files, CompanyID: s.ID, Wait: func(context.Context, time.Time) error {
		write()
		s.Settle()
		return nil
	}}.Run(t.Context())
	s.Must(err)
	write()
	if left := slices.DeleteFunc(everything(s), func(one string) bool { return !strings.Contains(one, s.ID) }); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

// Package demo is the company that `jiwon dev` starts with. Everyone in it is invented.
package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"jiwon/internal/app"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/platform/usererr"
)

const admin = "admin@example.com"

// Company is the demo company. Its id and key are kept from one start to the next.
type Company struct {
	ID          string `json:"id"`
	Key         string `json:"api_key"`
	SignInURL   string `json:"-"`
	ReviewerURL string `json:"-"` // empty without the sample reviewer
	Suggestion  string `json:"-"` // commands to try
}

// Open finds the company in the stack, or creates it. Whatever was done to it last time, it then has a working key and
// an admin to sign in as.
func (c *Company) Open(ctx context.Context, stack *local.Stack, samples bool) error {
	found, err := company.Item(c.ID).Get(ctx, stack.DB)
	if err != nil {
		return err
	}
	if found == nil {
		founded, err := team.Found(ctx, stack.DB, "데모 컴퍼니", admin)
		if err != nil {
			return err
		}
		c.ID, c.Key = founded.Company.ID, string(founded.Key)
	}
	env := app.Hiring(stack.DB, stack.Files)
	staff := access.AsAdmin(env, c.ID, admin)
	if _, err = access.NewGate(env).ByKey(ctx, access.Token(c.Key)); usererr.As(err) != nil {
		var key access.Token
		_, key, err = team.CreateKey(ctx, staff, "demo", access.Admin, "")
		c.Key = string(key)
	}
	if found == nil && samples {
		err = errors.Join(err, addSamples(ctx, stack, staff))
	}
	_, memberErr := team.AddMember(ctx, staff, team.Invitation{Email: admin, Role: access.Admin}, "")
	link, linkErr := access.NewLink(ctx, stack.DB, c.ID, admin)
	board, boardErr := intake.GetBoard(ctx, staff, c.ID)
	c.SignInURL, c.Suggestion = access.SignInURL(stack.URL, link), c.suggest(stack.URL, board.Postings)
	if link, reviewerErr := access.NewLink(ctx, stack.DB, c.ID, reviewer); reviewerErr == nil {
		c.ReviewerURL = access.SignInURL(stack.URL, link)
	} else if !errors.Is(reviewerErr, access.ErrNoMember) {
		return reviewerErr
	}
	return errors.Join(err, memberErr, linkErr, boardErr)
}

func (c *Company) suggest(url string, open []*posting.Posting) string {
	for _, p := range open {
		if p.Fields.Photo != posting.Required && p.Fields.Resume != posting.Required && p.Fields.Phone != posting.Off &&
			!slices.ContainsFunc(p.Questions, func(q posting.Question) bool { return q.Required }) {
			return fmt.Sprintf(`Apply, and then search:

  curl %[1]s/v1/applications -H 'Content-Type: application/json' `+
				`-d '{"posting_id":"%[2]s","name":"홍길동","email":"gildong@example.com","phone":"010-0000-1001","consent":true}'
  curl -G %[1]s/v1/applicants -H 'Authorization: Bearer %[3]s' --data-urlencode 'q=길동'`, url, p.ID, c.Key)
		}
	}
	return fmt.Sprintf(`Create a posting:

  curl %s/v1/postings -H 'Authorization: Bearer %s' -H 'Content-Type: application/json' -d '{"title":"Backend engineer"}'`, url, c.Key)
}

package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/posting"
)

// Board is what the public may know of a company.
type Board struct {
	Company  *company.Company
	Look     brand.Look
	Consent  *company.Consent
	Postings []*posting.Posting
}

// Periods returns a string that changes whenever a retention period that applicants agree to does.
func Periods(c *company.Company, p *posting.Posting) string {
	return fmt.Sprint(p.RetentionDays, "-", p.DecisionDays, "-", c.PoolDays)
}

// ConsentText is the text that holds for all of the board's postings. If their periods differ, it states each.
func (b Board) ConsentText() string {
	if len(b.Postings) == 0 {
		return b.Consent.For(company.Retention{RetentionDays: b.Company.RetentionDays})
	} else if !slices.ContainsFunc(b.Postings, func(p *posting.Posting) bool { return p.Retention != b.Postings[0].Retention }) {
		return b.Consent.For(b.Postings[0].Retention)
	}
	return b.Consent.Stating(func(language string) (each string) {
		for _, p := range b.Postings {
			each += "\n- " + p.Title + ": " + p.Words().In(language)
		}
		return each
	})
}

// GetBoard returns a company with the postings that take applications, newest first. A restricted
// posting is not listed, though anyone who has its address can apply.
func GetBoard(ctx context.Context, actor access.Actor, companyID string) (Board, error) {
	auth, err := actor.May(access.Apply, "")
	if err != nil {
		return Board{}, err
	}
	board, err := readBoard(ctx, auth, companyID)
	if err != nil {
		return board, err
	}
	board.Postings, err = posting.Listed(ctx, auth.Env, companyID)
	return board, err
}

// GetOpening returns a board of just one posting, which may be closed.
func GetOpening(ctx context.Context, actor access.Actor, postingID string) (Board, error) {
	auth, err := actor.May(access.Apply, postingID)
	if err != nil {
		return Board{}, err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return Board{}, err
	}
	if !p.Published(auth.DB.Now()) {
		return Board{}, posting.ErrNotFound
	}
	return readBoard(ctx, auth, hiring.CompanyOf(postingID), p)
}

// Preview is [GetOpening] for staff, who also see a posting that is not published.
func Preview(ctx context.Context, actor access.Actor, postingID string) (Board, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return Board{}, err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return Board{}, err
	}
	return readBoard(ctx, auth, auth.CompanyID, p)
}

// GetCompany returns a board without postings.
func GetCompany(ctx context.Context, actor access.Actor, companyID string) (Board, error) {
	auth, err := actor.May(access.Apply, "")
	if err != nil {
		return Board{}, err
	}
	return readBoard(ctx, auth, companyID)
}

func readBoard(ctx context.Context, auth access.Authorized, companyID string, postings ...*posting.Posting) (board Board, err error) {
	board.Postings = postings
	if board.Company, err = company.Find(ctx, auth.DB, companyID); err != nil {
		return board, err
	}
	if board.Look, err = brand.Read(ctx, auth, companyID); err != nil {
		return board, err
	}
	board.Consent, err = company.ConsentItem(companyID, board.Company.ConsentVersion).Get(ctx, auth.DB)
	return board, err
}

// BoardFilter picks among a board's postings. An empty field lets all through.
type BoardFilter struct {
	Team       string `query:"team"`
	Location   string `query:"location"`
	Employment string `query:"employment_type"`
}

// Apply returns the postings that pass.
func (s BoardFilter) Apply(postings []*posting.Posting) []*posting.Posting {
	return slices.DeleteFunc(slices.Clone(postings), func(p *posting.Posting) bool {
		return cmp.Or(s.Team, p.Team) != p.Team ||
			cmp.Or(s.Location, p.Location) != p.Location ||
			cmp.Or(posting.Employment(s.Employment), p.Employment) != p.Employment
	})
}

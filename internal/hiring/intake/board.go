package intake

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/refusal"
)

// Board is what the public may know of a company.
type Board struct {
	Company  *company.Company
	Consent  *company.Consent
	Postings []*posting.Posting
}

// GetBoard returns a company with the postings that take applications, newest first. A restricted
// one is not listed, though whoever has its address can apply.
func GetBoard(ctx context.Context, actor access.Actor, companyID string) (Board, error) {
	d, err := actor.May(access.Apply, "")
	if err != nil {
		return Board{}, err
	}
	board, err := readBoard(ctx, d, companyID)
	if err != nil {
		return board, err
	}
	for p, err := range posting.Items(companyID).All(ctx, d.DB) {
		if err != nil {
			return board, err
		}
		if !p.Gone() && !p.Restricted && p.Accepts(d.DB.Now()) {
			board.Postings = append(board.Postings, p)
		}
	}
	return board, nil
}

// GetOpening returns a board of just one posting, which may be closed.
func GetOpening(ctx context.Context, actor access.Actor, postingID string) (Board, error) {
	d, err := actor.May(access.Apply, postingID)
	if err != nil {
		return Board{}, err
	}
	p, err := posting.Read(ctx, d, d.DB, postingID)
	if err != nil {
		return Board{}, err
	}
	board, err := readBoard(ctx, d, hiring.CompanyOf(postingID))
	board.Postings = []*posting.Posting{p}
	return board, err
}

func readBoard(ctx context.Context, d access.Desk, companyID string) (Board, error) {
	c, err := company.Item(companyID).Get(ctx, d.DB)
	if err != nil {
		return Board{}, err
	}
	if c == nil {
		return Board{}, refusal.NotFound("company_not_found", "There is no such company.")
	}
	consent, err := company.ConsentItem(companyID, c.ConsentVersion).Get(ctx, d.DB)
	return Board{Company: c, Consent: consent}, err
}

package intake

import (
	"context"

	"jiwon/internal/company"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// Board is what the public may know of a company.
type Board struct {
	Company  *company.Company
	Consent  *company.Consent
	Postings []*posting.Posting
}

// Board returns a company with the postings that take applications, newest first.
func (in *Intake) Board(ctx context.Context, companyID string) (Board, error) {
	board, err := in.board(ctx, companyID)
	if err != nil {
		return board, err
	}
	for p, err := range store.Postings(companyID).All(ctx, in.DB) {
		if err != nil {
			return board, err
		}
		if !p.Gone() && p.Accepts(in.DB.Now()) {
			board.Postings = append(board.Postings, p)
		}
	}
	return board, nil
}

// Opening returns a board of just one posting, which may be closed.
func (in *Intake) Opening(ctx context.Context, postingID string) (Board, error) {
	p, err := store.Posting(postingID).Get(ctx, in.DB)
	if err != nil {
		return Board{}, err
	}
	if p.Gone() {
		return Board{}, posting.ErrNotFound
	}
	board, err := in.board(ctx, posting.CompanyOf(postingID))
	board.Postings = []*posting.Posting{p}
	return board, err
}

func (in *Intake) board(ctx context.Context, companyID string) (Board, error) {
	c, err := store.Company(companyID).Get(ctx, in.DB)
	if err != nil {
		return Board{}, err
	}
	if c == nil {
		return Board{}, refusal.NotFound("company_not_found", "There is no such company.")
	}
	consent, err := store.Consent(companyID, c.ConsentVersion).Get(ctx, in.DB)
	return Board{Company: c, Consent: consent}, err
}

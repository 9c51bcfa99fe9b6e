// Package notice tells an applicant of a move to another stage.
package notice

import (
	"context"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/effect/letter"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/outcome"
)

// Letter writes the notice, unless a later move has overtaken it.
func Letter(ctx context.Context, claim *runner.Claim) (letter.Letter, error) {
	s, err := claim.Subject(ctx)
	switch {
	case err != nil:
		return letter.Letter{}, err
	case s.Applicant.MovedBy != claim.Event.ID:
		return letter.Letter{}, outcome.Skip("moved_again", "The applicant was moved again before the notice left.")
	case s.Applicant.Email == "":
		return letter.Letter{}, effect.NoAddress()
	}
	stage, _ := s.Posting.Stage(s.Applicant.Stage)
	return letter.To(ctx, claim.DB, s, func(ts company.Templates) company.Template {
		return ts.Notice(stage.TemplateName(), s.Posting.Language)
	})
}

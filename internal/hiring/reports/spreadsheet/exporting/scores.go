package exporting

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// A column holds one part of the reviews. Without a member, it sums up the whole stage.
type column struct {
	stage, member string
	part          int    // in the order of the columns
	criterion     string // its label, since a stage's card may have changed
}

const (
	scorePart = iota
	countPart
	bonusPart
	recommendationPart = bonusPart + posting.MaxCriteria + 1 // the criteria come between
	commentPart        = recommendationPart + 1
)

// scores is the columns of a file's reviews, which only reading the applicants shows.
type scores struct {
	columns []column
	scoring *search.Scoring
	lacking bool // a column has been added since the header was written
}

// header puts the columns in their order, and returns their names.
func (s *scores) header(p *posting.Posting, names access.Directory) (header []string) {
	stages := slices.Concat(p.Pipeline(), p.RemovedStages)
	place := func(c column) int {
		return slices.IndexFunc(stages, func(s posting.Stage) bool { return s.ID == c.stage })
	}
	slices.SortFunc(s.columns, func(a, b column) int {
		return cmp.Or(place(a)-place(b), strings.Compare(a.stage, b.stage), strings.Compare(names[a.member], names[b.member]),
			strings.Compare(a.member, b.member), a.part-b.part, strings.Compare(a.criterion, b.criterion))
	})
	words := map[int]phrase.Phrase{
		scorePart: phrase.New("Score"), countPart: phrase.New("Reviews"), bonusPart: phrase.New("Bonus"),
		recommendationPart: phrase.New("Recommendation"), commentPart: phrase.New("Comment"),
	}
	for _, c := range s.columns {
		stage, _ := p.Stage(c.stage)
		parts := []string{stage.Name, names[c.member], cmp.Or(c.criterion, words[c.part].In(p.Language))}
		header = append(header, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
	}
	s.lacking = false
	return header
}

// cells returns an applicant's review cells. Drafts are left out.
func (s *scores) cells(p *posting.Posting, a *application.Applicant, reviews []*review.Review) []sheet.Value {
	if s.scoring == nil {
		s.scoring = search.ScoringOf(p)
	}
	cells := make([]sheet.Value, len(s.columns))
	set := func(c column, cell sheet.Value) {
		i := slices.IndexFunc(s.columns, func(known column) bool {
			return known.stage == c.stage && known.member == c.member && known.criterion == c.criterion &&
				(c.criterion != "" || known.part == c.part)
		})
		if i < 0 {
			s.columns, s.lacking = append(s.columns, c), true
		} else if i < len(cells) {
			cells[i] = cell
		}
	}
	for stage, stageReviews := range a.Reviews {
		if stageReviews.Submitted() == 0 {
			continue
		}
		shown := s.scoring.Scores(search.Summarize(a, p), stage)
		set(column{stage: stage}, number(shown.Score()))
		set(column{stage: stage, part: countPart}, number(float64(shown.Submitted())))
		if shown.Bonus > 0 {
			set(column{stage: stage, part: bonusPart}, number(shown.Bonus))
		}
	}
	for _, r := range reviews {
		if r.State == review.Recused {
			set(column{stage: r.Stage, member: r.MemberID}, sheet.Value{Text: phrase.New("Recused").In(p.Language)})
		} else {
			set(column{stage: r.Stage, member: r.MemberID}, number(r.Score()))
		}
		for i, c := range r.Card.Criteria {
			if len(r.Card.Criteria) > 1 {
				set(column{r.Stage, r.MemberID, bonusPart + 1 + i, c.Label}, number(float64(r.Scores[c.ID])))
			}
		}
		if r.Recommendation != "" {
			set(column{stage: r.Stage, member: r.MemberID, part: recommendationPart}, sheet.Value{Text: r.Recommendation.Label().In(p.Language)})
		}
		if r.Comment != "" {
			set(column{stage: r.Stage, member: r.MemberID, part: commentPart}, sheet.Value{Text: r.Comment})
		}
	}
	return cells
}

func number(n float64) sheet.Value { return sheet.Value{Number: new(math.Round(n*1e4) / 1e4)} }

// reviewsOf reads the submitted reviews and the recusals of some applicants, by id.
func reviewsOf(
	ctx context.Context, db *table.DB, companyID string, applicants []*application.Applicant,
) (map[string][]*review.Review, error) {
	var items []table.Item[review.Review]
	for _, a := range applicants {
		if a.Gone() {
			continue
		}
		for stage, stageReviews := range a.Reviews {
			for _, assignment := range stageReviews.Assignments {
				if assignment.Answered() {
					items = append(items, review.Item(companyID, a.ID, stage, assignment.Member))
				}
			}
		}
	}
	found, err := table.GetAll(ctx, db, items)
	reviews := map[string][]*review.Review{}
	for i, r := range found {
		if r != nil && r.State != review.Draft {
			reviews[items[i].Owner()] = append(reviews[items[i].Owner()], r)
		}
	}
	return reviews, err
}

package careers

import (
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/front/web/markdown"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

type boardPage struct {
	Postings []*posting.Posting
	Filters  []web.Field
	Sifted   bool
}

func (h pages) board(v *web.Visit) error {
	board, err := intake.GetBoard(v.Context(), h.public, v.Path("company"))
	if err != nil {
		return err
	}
	f := applyBrand(v, board)
	title := v.Say(phrase.New("Work at %s", board.Company.Name))
	f.Card = cardOf(v, board, "", title, markdown.Plain(board.Look.Introduction), v.Say(phrase.New("Open positions: %s", len(board.Postings))))
	filter, chosen, err := web.BindQuery[intake.BoardFilter](v.Request.URL.Query())
	if err != nil {
		return err
	}
	page := boardPage{Postings: filter.Apply(board.Postings), Sifted: len(chosen) > 0}
	// A filter is offered only if the postings differ in its value.
	offer := func(name string, label phrase.Phrase, of func(*posting.Posting) web.Option) {
		field, differ := web.Field{Name: name, Label: v.Say(label), Type: "select", Values: chosen[name]}, false
		field.Options = []web.Option{{Label: v.Say(phrase.New("Any"))}}
		for _, p := range board.Postings {
			differ = differ || of(p) != of(board.Postings[0])
			if of(p).Value != "" && !slices.Contains(field.Options, of(p)) {
				field.Options = append(field.Options, of(p))
			}
		}
		if differ {
			page.Filters = append(page.Filters, field)
		}
	}
	offer("team", phrase.New("Team"), func(p *posting.Posting) web.Option { return web.Option{Value: p.Team, Label: p.Team} })
	offer("location", phrase.New("Location"), func(p *posting.Posting) web.Option { return web.Option{Value: p.Location, Label: p.Location} })
	offer("employment_type", phrase.New("Type of employment"), func(p *posting.Posting) web.Option {
		return web.Option{Value: string(p.Employment), Label: v.Say(p.Employment.Label())}
	})
	return v.Show("board", v.Say(phrase.New("Open positions")), page)
}

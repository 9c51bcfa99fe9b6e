package console

import (
	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

func (v visit) employments() []web.Option {
	options := []web.Option{{}}
	for _, kind := range posting.Employments {
		options = append(options, web.Option{Value: string(kind), Label: v.Say(kind.Label())})
	}
	return options
}

func (v visit) needs() []web.Option {
	return []web.Option{
		{Value: string(posting.Optional), Label: v.Say(phrase.New("Optional"))},
		{Value: string(posting.Required), Label: v.Say(phrase.New("Required"))},
		{Value: string(posting.Off), Label: v.Say(phrase.New("Not asked"))},
	}
}

func (v visit) digests() []web.Option {
	return []web.Option{
		{Value: string(posting.Hourly), Label: v.Say(phrase.New("A digest each hour"))},
		{Value: string(posting.Daily), Label: v.Say(phrase.New("A digest each morning at 9"))},
		{Label: v.Say(phrase.New("One for each applicant"))},
	}
}

// What retention counts from.
const fromDecision, fromClosing = "decision", "closing"

func (v visit) rules() []web.Option {
	return []web.Option{
		{Value: fromDecision, Label: v.Say(phrase.New("Each decision not to hire"))},
		{Value: fromClosing, Label: v.Say(phrase.New("The posting's closing, for everyone"))},
	}
}

func (v visit) outcomes() (options []web.Option) {
	for _, outcome := range posting.Outcomes {
		options = append(options, web.Option{Value: string(outcome), Label: v.Say(outcome.Label())})
	}
	return options
}

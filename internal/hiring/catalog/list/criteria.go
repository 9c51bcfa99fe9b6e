package list

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const maxText = 500 // characters of a text search

// criteria is a [catalog.Filter] as it is applied. The stage and the text stand apart from the other
// tests, since a list also counts those who fail them.
type criteria struct {
	posting           *posting.Posting // nil for all of the company's
	postings          postings         // of the rows, once those have been read
	stage, scoreStage string
	top               int
	code              string // the search, if it could be an applicant's code
	search            search.Query
	hasText           bool
	terms             []fulltext.Term
	tests             []func(*blocks.Row) bool
	reviewing         catalog.Reviewing // of the rows, once those have been read; nil unless a test needs it
}

func (c *criteria) admits(row *blocks.Row) bool {
	for _, test := range c.tests {
		if !test(row) {
			return false
		}
	}
	return c.search.Matches(&row.Person) || c.code != "" && (c.code == row.Number || c.code == row.BlindCode)
}

func (c *criteria) require(test func(*blocks.Row) bool) { c.tests = append(c.tests, test) }

// parse is the one place that reads a filter.
func parse(ctx context.Context, d access.Desk, f catalog.Filter) (c *criteria, err error) {
	c = &criteria{stage: f.Stage}
	var problems refusal.Fields
	if f.PostingID != "" {
		if c.posting, err = posting.Read(ctx, d, d.DB, f.PostingID); err != nil {
			return nil, err
		}
		if _, known := c.posting.Stage(f.Stage); f.Stage != "" && !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		}
	}
	c.search, err = search.Parse(f.Search)
	problems.Check("q", err)
	if code := strings.ToUpper(strings.TrimSpace(f.Search)); len(code) == applicant.CodeLength {
		c.code = code
	}
	c.requireScores(f, &problems)
	c.requireSeats(d.Identity, f, &problems)
	text, err := normal.Paragraphs(f.Text, maxText)
	problems.Check("text", err)
	c.hasText = text != ""
	c.terms, err = fulltext.Parse(text)
	problems.Check("text", err)

	problems.Check("duplicate", c.requireFlag(f.Duplicate, func(row *blocks.Row) bool { return row.Duplicate() }))
	problems.Check("textless", c.requireFlag(f.Textless, func(row *blocks.Row) bool { return row.Textless }))
	c.requireContact(f, d.DB.Now(), &problems)
	c.requireKeeping(f, d.DB.Now(), &problems)
	problems.Check("no_channel", c.requireFlag(f.NoChannel, func(row *blocks.Row) bool { return row.Channel == "" }))
	for _, answer := range f.Answers {
		questionID, option, _ := strings.Cut(answer, ":")
		if option, err = normal.RequiredLine(option, 200); err != nil {
			problems.Add("answer", "bad_answer_filter", "Write it as question:choice.")
		}
		choice := catalog.Choice(questionID, option)
		c.require(func(row *blocks.Row) bool { return slices.Contains(row.Choices, choice) })
	}
	for _, tag := range f.Tags {
		tag, err := normal.RequiredLine(tag, applicant.MaxTagLength)
		problems.Check("tag", err)
		c.require(func(row *blocks.Row) bool { return applicant.HasTag(row.Tags, tag) })
	}
	if f.Channel != "" {
		channel, err := normal.RequiredLine(f.Channel, applicant.MaxChannel)
		problems.Check("channel", err)
		c.require(func(row *blocks.Row) bool { return strings.EqualFold(row.Channel, channel) })
	}
	if f.AppliedFrom != "" || f.AppliedTo != "" || f.ErasedBy != "" {
		own, err := table.Or(company.Item(d.CompanyID).Get(ctx, d.DB))
		if err != nil {
			return nil, err
		}
		c.requireDates(f, &own, &problems)
	}
	return c, problems.Err()
}

func (c *criteria) requireFlag(value string, flag func(*blocks.Row) bool) error {
	switch value {
	case "":
	case "true", "false":
		c.require(func(row *blocks.Row) bool { return flag(row) == (value == "true") })
	default:
		return refusal.Invalid("unknown_value", "Choose one of: %s.", "true, false")
	}
	return nil
}

func (c *criteria) requireDates(f catalog.Filter, own *company.Company, problems *refusal.Fields) {
	if f.AppliedFrom != "" {
		from, _, err := own.Period(f.AppliedFrom)
		problems.Check("applied_from", err)
		c.require(func(row *blocks.Row) bool { return !row.AppliedAt.Before(from) })
	}
	if f.AppliedTo != "" {
		_, to, err := own.Period(f.AppliedTo)
		problems.Check("applied_to", err)
		c.require(func(row *blocks.Row) bool { return !row.AppliedAt.After(to) })
	}
	if f.ErasedBy != "" {
		_, by, err := own.Period(f.ErasedBy)
		problems.Check("erased_by", err)
		c.require(func(row *blocks.Row) bool { return row.Fate(c.postings[row.PostingID]).TakesBy(by) })
	}
}

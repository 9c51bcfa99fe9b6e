package list

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/names"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const maxText = 500 // characters of a text search

// criteria is a parsed [search.Filter]. The stage, the position and the text are kept apart from the other
// tests, since a list also counts the applicants who fail only one of these.
type criteria struct {
	posting           *posting.Posting // nil for all of the company's
	postings          postings         // of the rows, once those have been read
	stage, scoreStage string
	scorings          map[string]*search.Scoring // by posting, as the actor sees it
	position          string
	top               int
	topPer            string
	code              string // the search, if it could be an applicant's code
	search            names.Query
	hasText           bool
	people            people
	calibrations      *calibrations // of the rows, once those have been read
	terms             []fulltext.Term
	tests             []func(*snapshot.Row) bool
	reviewing         search.Reviewing // of the rows, once those have been read; nil unless a test needs it
}

func (c *criteria) admits(row *snapshot.Row) bool {
	for _, test := range c.tests {
		if !test(row) {
			return false
		}
	}
	return c.search.Matches(&row.Person) || c.code != "" && (c.code == row.Number || c.code == row.BlindCode)
}

func (c *criteria) require(test func(*snapshot.Row) bool) { c.tests = append(c.tests, test) }

// parse is the one place that reads a filter.
func parse(ctx context.Context, auth access.Authorized, f search.Filter) (c *criteria, err error) {
	c = &criteria{stage: f.Stage}
	var problems usererr.Fields
	if f.PostingID != "" {
		if c.posting, err = posting.Read(ctx, auth, auth.DB, f.PostingID); err != nil {
			return nil, err
		}
		if _, known := c.posting.Stage(f.Stage); f.Stage != "" && !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		}
	}
	c.search, err = names.Parse(f.Search)
	problems.Check("q", err)
	if code := strings.ToUpper(strings.TrimSpace(f.Search)); len(code) == application.CodeLength {
		c.code = code
	}
	problems.Check("position", c.requirePosition(f.Position))
	c.requireScores(f, &problems)
	c.requireTop(f, &problems)
	c.requireValues(f.Where, &problems)
	problems.Check("people", c.requirePeople(f.People))
	c.requireAssignments(auth.Identity, f, &problems)
	text, err := normal.Paragraphs(f.Text, maxText)
	problems.Check("text", err)
	c.hasText = text != ""
	c.terms, err = fulltext.Parse(text)
	problems.Check("text", err)

	problems.Check("duplicate", c.requireFlag(f.Duplicate, func(row *snapshot.Row) bool { return row.Duplicate() }))
	problems.Check("textless", c.requireFlag(f.Textless, func(row *snapshot.Row) bool { return row.Textless }))
	c.requireContact(f, auth.DB.Now(), &problems)
	c.requireRetention(f, auth.DB.Now(), &problems)
	problems.Check("no_channel", c.requireFlag(f.NoChannel, func(row *snapshot.Row) bool { return row.Channel == "" }))
	for _, answer := range f.Answers {
		questionID, option, _ := strings.Cut(answer, ":")
		if option, err = normal.RequiredLine(option, 200); err != nil {
			problems.Add("answer", "bad_answer_filter", "Write it as question:choice.")
		}
		choice := search.Choice(questionID, option)
		c.require(func(row *snapshot.Row) bool { return slices.Contains(row.Choices, choice) })
	}
	for _, tag := range f.Tags {
		tag, err := normal.RequiredLine(tag, application.MaxTagLength)
		problems.Check("tag", err)
		c.require(func(row *snapshot.Row) bool { return application.HasTag(row.Tags, tag) })
	}
	if f.Channel != "" {
		channel, err := normal.RequiredLine(f.Channel, application.MaxChannel)
		problems.Check("channel", err)
		c.require(func(row *snapshot.Row) bool { return strings.EqualFold(row.Channel, channel) })
	}
	problems.Check("unanswered", c.requireFlag(f.Unanswered, func(row *snapshot.Row) bool { return !row.Unanswered.IsZero() }))
	problems.Check("owing", c.requireFlag(f.Owing, func(row *snapshot.Row) bool { return len(row.Owed) > 0 }))
	if f.AppliedFrom != "" || f.AppliedTo != "" || f.ErasedBy+f.Reason+f.Offer+f.Stuck+f.FollowUpDue != "" {
		settings, err := table.Or(company.Item(auth.CompanyID).Get(ctx, auth.DB))
		if err != nil {
			return nil, err
		}
		c.requireDates(f, &settings, &problems)
		c.requireProgress(f, &settings, auth.DB.Now(), &problems)
	}
	return c, problems.Err()
}

func (c *criteria) requirePosition(typed string) (err error) {
	if c.position, err = normal.Line(typed, 200); err != nil || c.position == "" {
		return err
	} else if c.posting == nil {
		return errNoPosting
	}
	return c.posting.CheckPosition(c.position)
}

var errNoPosting = usererr.Invalid("posting_required", "Choose a posting first.")

func (c *criteria) requireFlag(value string, flag func(*snapshot.Row) bool) error {
	switch value {
	case "":
	case "true", "false":
		c.require(func(row *snapshot.Row) bool { return flag(row) == (value == "true") })
	default:
		return usererr.Invalid("unknown_value", "Choose one of: %s.", "true, false")
	}
	return nil
}

func (c *criteria) requireDates(f search.Filter, settings *company.Company, problems *usererr.Fields) {
	if f.AppliedFrom != "" {
		from, _, err := settings.Period(f.AppliedFrom)
		problems.Check("applied_from", err)
		c.require(func(row *snapshot.Row) bool { return !row.AppliedAt.Before(from) })
	}
	if f.AppliedTo != "" {
		_, to, err := settings.Period(f.AppliedTo)
		problems.Check("applied_to", err)
		c.require(func(row *snapshot.Row) bool { return !row.AppliedAt.After(to) })
	}
	if f.ErasedBy != "" {
		_, by, err := settings.Period(f.ErasedBy)
		problems.Check("erased_by", err)
		c.require(func(row *snapshot.Row) bool { return row.ErasureSchedule(c.postings[row.PostingID]).TakesBy(by) })
	}
}

package posting

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type Employment string

var Employments = []Employment{"full_time", "part_time", "contract", "internship", "temporary"}

func (e Employment) Label() phrase.Phrase {
	return map[Employment]phrase.Phrase{
		"full_time": phrase.New("Full-time"), "part_time": phrase.New("Part-time"), "contract": phrase.New("Contract"),
		"internship": phrase.New("Internship"), "temporary": phrase.New("Temporary"),
	}[e]
}

// MaxDescription is the longest description, in characters.
const MaxDescription = 20_000

// Format says how a description is read.
type Format string

const (
	Plain    Format = "text"
	Markdown Format = "markdown"
)

func (p *Posting) Format() Format {
	if p.Markdown {
		return Markdown
	}
	return Plain
}

func (p *Posting) editListing(edit Edit, problems *usererr.Fields) {
	var err error
	p.Title, err = normal.RequiredLine(normal.Given(edit.Title, p.Title), 200)
	problems.Check("title", err)
	description, err := normal.Paragraphs(normal.Given(edit.Description, p.Description), MaxDescription)
	problems.Check("description", err)
	if description != p.Description {
		p.Description, p.Markdown = description, true
	}
	format := normal.Given(edit.Format, p.Format())
	if p.Markdown = format == Markdown; !p.Markdown && format != Plain {
		problems.Add("description_format", "unknown_value", "Choose one of: %s.", "markdown, text")
	}
	p.Location, err = normal.Line(normal.Given(edit.Location, p.Location), 200)
	problems.Check("location", err)
	p.Remote = normal.Given(edit.Remote, p.Remote)
	p.Team, err = normal.Line(normal.Given(edit.Team, p.Team), 100)
	problems.Check("team", err)
	if p.Employment = normal.Given(edit.Employment, p.Employment); p.Employment != "" && !slices.Contains(Employments, p.Employment) {
		problems.Add("employment_type", "unknown_value", "Choose one of: %s.", "full_time, part_time, contract, internship, temporary")
	}
}

func (p *Posting) editSchedule(edit Edit, now time.Time, problems *usererr.Fields) {
	moment := func(field string, edited *time.Time, was time.Time) time.Time {
		at := normal.Given(edited, was).UTC()
		if !at.IsZero() && (at.Year() < 2000 || at.Year() > 2200) {
			problems.Add(field, "out_of_range", "Enter a year from %s to %s.", 2000, 2200)
		}
		return at
	}
	p.OpensAt, p.ClosesAt = moment("opens_at", edit.OpensAt, p.OpensAt), moment("closes_at", edit.ClosesAt, p.ClosesAt)
	if !p.ClosesAt.IsZero() && p.OpensAt.After(now) && !p.OpensAt.Before(p.ClosesAt) {
		problems.Add("opens_at", "opens_too_late", "The posting must open before its deadline.")
	}
	switch p.Status = normal.Given(edit.Status, p.Status); p.Status {
	case Open:
		p.ClosedAt, p.NeverOpen = time.Time{}, false
	case Closed:
		if p.NeverOpen {
			problems.Add("status", "never_open", "Closing a draft would show it to the public. Leave it a draft, or erase it.")
		} else if p.ClosedAt.IsZero() {
			p.ClosedAt = now
		}
	case Draft: // ClosedAt is kept, so retention goes on counting
	default:
		problems.Add("status", "unknown_value", "Choose one of: %s.", "draft, open, closed")
	}
}

// Mentions reports whether each of some words is part of the posting's title, team or location, whatever its case.
func (p *Posting) Mentions(words []string) bool {
	fold := func(text string) string { return strings.ToLower(norm.NFKC.String(text)) }
	text := fold(p.Title + "\n" + p.Team + "\n" + p.Location)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, fold(word)) })
}

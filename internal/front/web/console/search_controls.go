package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
)

// controls is what changes the list: its chips, its headers, and the fields of its filter form.
type controls struct {
	Box       searchBox
	Chips     []chip
	Cleared   string // the query string without any chip
	Sorts     map[string]header
	Columns   []posting.Question
	Outcomes  []web.Option
	Reasons   []reasonGroup
	Ranges    []posting.Question // the staff fields and questions that the filter where takes
	Questions []posting.Question // those whose answers the viewer may see
	Kept      url.Values         // what the form has no field for, and sends again in hidden ones
	NoText    string             // the query string that lists the résumés without text
}

// chip is a filter in use, with the query string that removes it.
type chip struct{ Label, Without string }

// header is a column that sorts the list.
type header struct {
	Link  string
	State string // as aria-sort says it; empty unless the list is sorted by it
}

// controls takes the posting that is chosen, or nil.
func (v visit) controls(p *posting.Posting, people access.Directory) controls {
	c := controls{Box: v.searchBox(), Outcomes: v.outcomes(), Sorts: v.headers(p), Kept: v.kept(p)}
	c.Reasons = v.reasons(v.listing.Reason)
	c.NoText = v.filteredWith("text", "", "textless", "true")
	c.Chips, c.Cleared = v.chips(p, people)
	if p == nil {
		return c
	}
	staff, asked := v.comparableFields(p)
	c.Ranges, c.Questions = slices.Concat(staff, asked), staff
	for _, q := range p.Questions {
		if v.reads(p, q.ID) {
			c.Questions = append(c.Questions, q)
		}
	}
	c.Columns = slices.DeleteFunc(slices.Clone(c.Questions),
		func(q posting.Question) bool { return !slices.Contains(v.listing.Columns, q.ID) })
	return c
}

// The parameters that the template "filters" has a field for. Any other is kept in a hidden field.
var (
	filterFields     = strings.Fields("posting_id channel told interview outcome reason applied_from applied_to min_score top top_per column")
	filterCheckboxes = strings.Fields("short split duplicate textless pool withdrawn held stuck follow_up_due unanswered owing")
)

func (v visit) kept(p *posting.Posting) url.Values {
	kept := maps.Clone(v.parameters)
	maps.DeleteFunc(kept, func(name string, values []string) bool {
		ticked := slices.Contains(filterCheckboxes, name) && values[0] != "false" // a checkbox cannot say "false"
		return ticked || slices.Contains(filterFields, name) || name == "score_stage" && p != nil
	})
	kept.Del(v.searchBox().Filter)
	return kept
}

// chips returns a chip for each filter in use that no tab or menu shows, and the query string without them all.
func (v visit) chips(p *posting.Posting, people access.Directory) (chips []chip, cleared string) {
	_, hasTab := cmp.Or(p, &posting.Posting{}).Stage(v.listing.Stage)
	rest := maps.Clone(v.parameters)
	for field := range reflect.TypeFor[search.Filter]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		if name == "posting_id" || name == "sort" || name == "stage" && p != nil && hasTab {
			continue
		}
		rest.Del(name)
		for i, value := range v.parameters[name] {
			without := maps.Clone(v.parameters)
			if name == "top" {
				without.Del("top_per")
			}
			without[name] = slices.Delete(slices.Clone(without[name]), i, i+1)
			if len(without[name]) == 0 {
				without.Del(name)
			}
			label := cmp.Or(v.Say(choiceLabel(name, value)), v.Say(v.valueLabel(p, people, name, value)), name+": "+value)
			chips = append(chips, chip{label, web.QueryString(without)})
		}
	}
	return chips, web.QueryString(rest)
}

// choiceLabel names the chip of a filter that has a few fixed values.
func choiceLabel(name, value string) phrase.Phrase {
	switch name {
	case "outcome":
		return posting.Outcome(value).Label()
	case "offer":
		return application.OfferState(value).Label()
	}
	return map[string]phrase.Phrase{
		"told=true": phrase.New("Told of their stage"), "told=false": phrase.New("Not told yet"),
		"interview=none": phrase.New("Not invited"), "interview=invited": phrase.New("Invited, has not picked"),
		"interview=booked": phrase.New("Interview booked"), "interview=no_show": phrase.New("No-show"),
		"held=true": phrase.New("On hold"), "held=false": phrase.New("Not on hold"),
		"pool=true": phrase.New("In the talent pool"), "pool=false": phrase.New("Not in the talent pool"),
		"in_round=true": phrase.New("Still in the round"), "in_round=false": phrase.New("No longer in the round"),
		"unreachable=true": phrase.New("Not reached about their interview"), "unreachable=false": phrase.New("Reached about their interview"),
		"expecting=true":  phrase.New("Turned down, and still expecting an interview"),
		"expecting=false": phrase.New("Not expecting an interview in vain"),
		"withdrawn=true":  phrase.New("Withdrew"), "withdrawn=false": phrase.New("Has not withdrawn"),
		"erasure_requested=true": phrase.New("Asked to be erased"), "erasure_requested=false": phrase.New("Has not asked to be erased"),
		"stuck=true": phrase.New("Stuck for a week"), "stuck=false": phrase.New("Not stuck"),
		"unanswered=true": phrase.New("Unanswered"), "unanswered=false": phrase.New("Not waiting for an answer"),
		"owing=true": phrase.New("Owes files"), "owing=false": phrase.New("Owes no files"),
		"follow_up_due=true": phrase.New("Follow-up due"), "follow_up_due=false": phrase.New("No follow-up due"),
		"no_channel=true": phrase.New("No channel"), "no_channel=false": phrase.New("With a channel"),
		"duplicate=true": phrase.New("Duplicates only"), "duplicate=false": phrase.New("Not duplicates"),
		"textless=true": phrase.New("Résumés without text"), "textless=false": phrase.New("Leaving out résumés without text"),
		"short=true": phrase.New("Short of reviews"), "short=false": phrase.New("Not short of reviews"),
		"split=true": phrase.New("Disagreement"), "split=false": phrase.New("No disagreement"),
		"reviewed=true": phrase.New("Reviewed by me"), "reviewed=false": phrase.New("Not reviewed by me"),
		"reviewed=ever":    phrase.New("Reviewed by me"),
		"top_per=position": phrase.New("In each position"), "top_per=target": phrase.New("Times each position's target"),
	}[name+"="+value]
}

// valueLabel names the chip of a filter that takes any value.
func (v visit) valueLabel(p *posting.Posting, people access.Directory, name, value string) phrase.Phrase {
	question, option, _ := strings.Cut(value, ":")
	if name == "answer" && p != nil {
		question = p.Answered(question).Label
	}
	member := cmp.Or(people[value], people[v.me()])
	return map[string]phrase.Phrase{
		"q": phrase.New("Name or contact: %s", value), "text": phrase.New("Words: %s", value),
		"stage": phrase.New("Stage: %s", value), "tag": phrase.New("Tag: %s", value),
		"channel": phrase.New("Channel: %s", value), "answer": phrase.New("%s: %s", question, option),
		"applied_from": phrase.New("Applied from %s", value), "applied_to": phrase.New("Applied until %s", value),
		"erased_by": phrase.New("To be erased by %s", fmt.Sprintf("%.10s", value)), "top": v.topLabel(p, value),
		"where": conditionLabel(p, value), "people": phrase.New("A pasted list"), "position": phrase.New("Position: %s", value),
		"score_stage": phrase.New("Scores of: %s", cmp.Or(p, &posting.Posting{Language: v.Language}).StageName(value)),
		"min_score":   phrase.New("Score from %s", value), "max_score": phrase.New("Score up to %s", value),
		"reason":      phrase.New("Reason: %s", v.reason(value)),
		"assigned_to": phrase.New("Assigned to: %s", member), "waiting_for": phrase.New("Waiting for: %s", member),
	}[name]
}

// headers sort names from A, scores from the best and times from the latest at the first press, and the other way at the next.
func (v visit) headers(p *posting.Posting) map[string]header {
	sort := v.listing.Sort
	if sort == "" && v.listing.Search == "" {
		sort = "-applied_at"
	}
	headers := map[string]header{}
	firsts := []string{"name", "-applied_at", "-stage_changed_at", "-score", "-adjusted_score"}
	staff, asked := v.comparableFields(cmp.Or(p, &posting.Posting{}))
	for _, q := range slices.Concat(staff, asked) {
		firsts = append(firsts, map[posting.QuestionType]string{posting.Number: "-"}[q.Type]+"field:"+q.ID)
	}
	for _, first := range firsts {
		name := strings.TrimPrefix(first, "-")
		switch sort {
		case name:
			headers[name] = header{v.filteredWith("sort", "-"+name), "ascending"}
		case "-" + name:
			headers[name] = header{v.filteredWith("sort", name), "descending"}
		default:
			headers[name] = header{Link: v.filteredWith("sort", first)}
		}
	}
	return headers
}

package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// controls is what changes the list: its chips, its headers, and the fields of its filter form.
type controls struct {
	Chips     []chip
	Cleared   string // the address's end without any chip
	Sorts     map[string]header
	Columns   []posting.Question
	Pickers   []picker
	Outcomes  []web.Option
	Questions []posting.Question // those whose answers the viewer may see
	Kept      url.Values         // what the form has no field for, and sends again
	NoText    string             // the address's end of those whose résumés have no text
	InText    string             // the same for the name that was searched for, taken as words
}

// chip is one filter that holds, with the end of the address without it.
type chip struct{ Label, Without string }

// header is a column that sorts the list.
type header struct {
	Link  string
	State string // as aria-sort says it; empty unless the list is sorted by it
}

// picker chooses one option of a question.
type picker struct {
	posting.Question
	Picked string
}

// controls takes the posting that is chosen, or nil.
func (v visit) controls(p *posting.Posting, people access.Directory) controls {
	c := controls{Outcomes: v.outcomes(), Sorts: v.headers(), NoText: v.filteredWith("text", "", "textless", "true"), InText: v.filteredWith("q", "", "text", v.listing.Search)}
	c.Kept = url.Values{"stage": v.parameters["stage"], "sort": v.parameters["sort"], "tag": v.parameters["tag"], "answer": slices.Clone(v.parameters["answer"])}
	for _, name := range []string{"max_score", "assigned_to", "waiting_for", "reviewed", "erased_by", "no_channel", "in_round", "unreachable", "expecting", "erasure_requested", "as"} {
		c.Kept[name] = v.parameters[name]
	}
	if p == nil {
		c.Kept["score_stage"] = v.parameters["score_stage"]
	}
	for _, flag := range []string{"duplicate", "textless", "short", "split", "held", "pool", "withdrawn"} {
		if v.parameters.Get(flag) == "false" {
			c.Kept.Set(flag, "false")
		}
	}
	cleared := maps.Clone(v.parameters)
	for _, name := range []string{"q", "text", "stage", "tag", "channel", "answer", "applied_from", "applied_to", "duplicate", "textless", "told", "interview",
		"no_channel", "outcome", "in_round", "held", "pool", "erased_by", "unreachable", "expecting", "withdrawn", "erasure_requested",
		"score_stage", "min_score", "max_score", "top", "short", "split", "assigned_to", "waiting_for", "reviewed",
	} {
		if _, hasTab := cmp.Or(p, &posting.Posting{}).Stage(v.listing.Stage); name == "stage" && p != nil && hasTab {
			continue
		}
		cleared.Del(name)
		for i, value := range v.parameters[name] {
			without := maps.Clone(v.parameters)
			if without[name] = slices.Delete(slices.Clone(without[name]), i, i+1); len(without[name]) == 0 {
				without.Del(name)
			}
			c.Chips = append(c.Chips, chip{cmp.Or(v.Say(chipLabel(p, name, value)), v.Say(v.scoreChip(p, people, name, value))), web.QueryString(without)})
		}
	}
	if c.Cleared = web.QueryString(cleared); p == nil {
		return c
	}
	for _, q := range p.Questions {
		if !v.reads(p, q.ID) {
			continue
		}
		if c.Questions = append(c.Questions, q); slices.Contains(v.listing.Columns, q.ID) {
			c.Columns = append(c.Columns, q)
		}
		if !q.HasOptions() {
			continue
		}
		c.Pickers = append(c.Pickers, picker{Question: q})
		for _, option := range q.Options {
			if i := slices.Index(c.Kept["answer"], q.ID+":"+option); i >= 0 {
				c.Pickers[len(c.Pickers)-1].Picked, c.Kept["answer"] = option, slices.Delete(c.Kept["answer"], i, i+1)
				break
			}
		}
	}
	return c
}

func chipLabel(p *posting.Posting, name, value string) phrase.Phrase {
	questionID, option, _ := strings.Cut(value, ":")
	if name == "answer" && p != nil {
		questionID = p.Answered(questionID).Label
	}
	switch {
	case name == "told", name == "interview":
		return map[string]phrase.Phrase{
			"true": phrase.New("Told of their stage"), "false": phrase.New("Not told yet"),
			"none": phrase.New("Not invited"), "invited": phrase.New("Invited, has not picked"), "booked": phrase.New("Interview booked"), "no_show": phrase.New("No-show"),
		}[value]
	case name == "outcome":
		return posting.Outcome(value).Label()
	case slices.Contains([]string{"held", "pool", "no_channel", "in_round", "unreachable", "expecting", "withdrawn", "erasure_requested"}, name):
		return map[string]phrase.Phrase{
			"held true": phrase.New("On hold"), "held false": phrase.New("Not on hold"), "pool true": phrase.New("In the talent pool"), "pool false": phrase.New("Not in the talent pool"),
			"in_round true": phrase.New("Still in the round"), "in_round false": phrase.New("No longer in the round"),
			"unreachable true": phrase.New("Not reached about their interview"), "unreachable false": phrase.New("Reached about their interview"),
			"expecting true": phrase.New("Turned down, and still expecting an interview"), "expecting false": phrase.New("Not expecting an interview in vain"),
			"withdrawn true": phrase.New("Withdrew"), "withdrawn false": phrase.New("Has not withdrawn"),
			"erasure_requested true": phrase.New("Asked to be erased"), "erasure_requested false": phrase.New("Has not asked to be erased"),
			"no_channel true": phrase.New("No channel"), "no_channel false": phrase.New("With a channel"),
		}[name+" "+value]
	case name == "erased_by":
		return phrase.New("To be erased by %s", fmt.Sprintf("%.10s", value))
	case value == "false" && name == "duplicate":
		return phrase.New("Not duplicates")
	case value == "false" && name == "textless":
		return phrase.New("Leaving out résumés without text")
	}
	return map[string]phrase.Phrase{
		"q": phrase.New("Name or contact: %s", value), "text": phrase.New("Words: %s", value), "stage": phrase.New("Stage: %s", value),
		"tag": phrase.New("Tag: %s", value), "channel": phrase.New("Channel: %s", value), "answer": phrase.New("%s: %s", questionID, option),
		"applied_from": phrase.New("Applied from %s", value), "applied_to": phrase.New("Applied until %s", value),
		"duplicate": phrase.New("Duplicates only"), "textless": phrase.New("Résumés without text"),
	}[name]
}

func (v visit) scoreChip(p *posting.Posting, people access.Directory, name, value string) phrase.Phrase {
	member := cmp.Or(people[value], people[v.me()])
	if value == "false" {
		name = "not " + name
	}
	return map[string]phrase.Phrase{
		"score_stage": phrase.New("Scores of: %s", cmp.Or(p, &posting.Posting{Language: v.Language}).StageName(value)),
		"min_score":   phrase.New("Score from %s", value), "max_score": phrase.New("Score up to %s", value), "top": phrase.New("The top %s", value),
		"short": phrase.New("Short of reviews"), "not short": phrase.New("Not short of reviews"), "split": phrase.New("Disagreement"), "not split": phrase.New("No disagreement"),
		"assigned_to": phrase.New("Assigned to: %s", member), "waiting_for": phrase.New("Waiting for: %s", member),
		"reviewed": phrase.New("Reviewed by me"), "not reviewed": phrase.New("Not reviewed by me"),
	}[name]
}

// headers sort names from A, scores from the best and times from the latest at the first press, and the other way at the next.
func (v visit) headers() map[string]header {
	sort := v.listing.Sort
	if sort == "" && v.listing.Search == "" {
		sort = "-applied_at"
	}
	headers := map[string]header{}
	for name, first := range map[string]string{"name": "name", "applied_at": "-applied_at", "stage_changed_at": "-stage_changed_at", "score": "-score"} {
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

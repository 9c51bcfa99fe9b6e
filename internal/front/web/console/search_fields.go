package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

// comparableFields returns the staff fields and questions that the viewer can filter and sort by.
func (v visit) comparableFields(p *posting.Posting) (staff, asked []posting.Question) {
	for _, f := range p.StaffFields {
		if application.ReadsField(application.ViewerOf(v.actor.Who(), p), p, f.ID) {
			staff = append(staff, f.Question())
		}
	}
	for _, q := range p.Questions {
		if q.Comparable() && v.reads(p, q.ID) {
			asked = append(asked, q)
		}
	}
	return staff, asked
}

// conditionPrefix begins the name of a field that adds to the filter where. The id and the operator follow it.
const conditionPrefix = "if."

// addConditions moves what was typed into such fields into the list's parameters, and reports whether there was any.
func (v visit) addConditions(form url.Values) (found bool) {
	for _, name := range slices.Sorted(maps.Keys(form)) {
		start, is := strings.CutPrefix(name, conditionPrefix)
		for i := 0; is && i < len(form[name]); i++ {
			typed := strings.TrimSpace(form[name][i])
			if found = true; typed != "" && !slices.Contains(v.parameters["where"], start+typed) {
				v.parameters.Add("where", start+typed)
			}
		}
	}
	return found
}

// conditionLabel names the chip of one value of the filter where.
func conditionLabel(p *posting.Posting, condition string) phrase.Phrase {
	id, operator, value, ok := list.ParseCondition(condition)
	if !ok || p == nil {
		return phrase.Phrase{}
	}
	q := fieldOf(p, id)
	label := q.Label
	switch {
	case value == "":
		return map[string]phrase.Phrase{"=": phrase.New("%s: empty", label), "!=": phrase.New("%s: filled in", label)}[operator]
	case q.Type != posting.Number && operator == ">=":
		return phrase.New("%s: from %s", label, value)
	case q.Type != posting.Number && operator == "<=":
		return phrase.New("%s: until %s", label, value)
	}
	return map[string]phrase.Phrase{
		"=": phrase.New("%s: %s", label, value), "!=": phrase.New("%s: not %s", label, value),
		">=": phrase.New("%s: at least %s", label, value), "<=": phrase.New("%s: at most %s", label, value),
	}[operator]
}

// fieldOf returns a staff field or a question.
func fieldOf(p *posting.Posting, id string) posting.Question {
	if f, _ := p.StaffField(id); f.Type != "" {
		return f.Question()
	}
	return p.Answered(id)
}

// topLabel says what the filter top ranks by, since the list's order can change that.
func (v visit) topLabel(p *posting.Posting, count string) phrase.Phrase {
	sort := strings.TrimPrefix(v.listing.Sort, "-")
	if sort == "adjusted_score" {
		return phrase.New("The top %s by adjusted score", count)
	}
	if id, isField := strings.CutPrefix(sort, "field:"); isField && p != nil && fieldOf(p, id).Type == posting.Number {
		return phrase.New("The top %s by %s", count, fieldOf(p, id).Label)
	}
	return phrase.New("The top %s", count)
}

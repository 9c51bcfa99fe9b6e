package application

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr"
)

// Values holds short values by the id of their staff field or question. Each is "id=value", and they are sorted. That
// takes far less memory in a list's row than a map. Rows share it, so no method changes it.
type Values []string

// Get returns a value, or "".
func (vs Values) Get(id string) string {
	for _, pair := range vs {
		if len(pair) > len(id) && pair[len(id)] == '=' && pair[:len(id)] == id {
			return pair[len(id)+1:]
		}
	}
	return ""
}

// All yields each id and its value.
func (vs Values) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, pair := range vs {
			if id, value, _ := strings.Cut(pair, "="); !yield(id, value) {
				return
			}
		}
	}
}

// Only returns the values whose ids are wanted.
func (vs Values) Only(wanted func(id string) bool) (kept Values) {
	for _, pair := range vs {
		if id, _, _ := strings.Cut(pair, "="); wanted(id) {
			kept = append(kept, pair)
		}
	}
	return kept
}

// With returns a copy with one value set or, for "", removed.
func (vs Values) With(id, value string) Values {
	next := vs.Only(func(other string) bool { return other != id })
	if value != "" {
		next = append(next, id+"="+value)
		slices.Sort(next)
	}
	return next
}

// WithFields returns an applicant's staff fields with some changed, or a user error that lists the bad values by id. An
// empty value clears its field. A value that stays as it is is not checked again, since its option may have been renamed.
func (a *Applicant) WithFields(p *posting.Posting, given Answers) (Values, error) {
	var problems usererr.Fields
	next := a.StaffFields
	for _, id := range slices.Sorted(maps.Keys(given)) {
		field, present := p.StaffField(id)
		values, err := normalAnswer(field.Question(), given[id])
		switch {
		case slices.Equal(given[id], []string{a.StaffFields.Get(id)}):
		case !present && (field.Type == "" || len(values) > 0):
			problems.Add(id, "unknown_field", "The posting has no such staff field.")
		case err != nil:
			problems.Check(id, err)
		default:
			next = next.With(id, cmp.Or(values...))
		}
	}
	return next, problems.Err()
}

var figure = lazily(`^(-?\d{1,15}(\.\d{1,15})?|\d{4}-\d\d(-\d\d)?)$`)

// Figures returns the answers that are a number, a month or a date. It goes by the answer alone, so that a list's row
// stays right when a question changes its type.
func (a Answers) Figures() (figures Values) {
	for id, values := range a {
		if len(values) == 1 && figure().MatchString(values[0]) {
			figures = append(figures, id+"="+values[0])
		}
	}
	slices.Sort(figures)
	return figures
}

package list

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	byField       = "field:"
	maxConditions = 50
)

// field is a staff field or a question that a list can filter and sort by.
type field struct {
	posting.Question
	ofStaff bool
	choices []string // of a question with options: the [search.Choice] of each
}

func (c *criteria) field(id string) (field, error) {
	if c.posting == nil {
		return field{}, errNoPosting
	}
	if f, known := c.posting.StaffField(id); known {
		return field{Question: f.Question(), ofStaff: true}, nil
	}
	q, known := c.posting.Question(id)
	if !known {
		return field{}, usererr.Invalid("unknown_field", "The posting has no question or staff field “%s”.", phrase.Excerpt(id))
	} else if !q.Comparable() {
		return field{}, usererr.Invalid("not_comparable", "Only answers that are numbers, dates or choices can be filtered and sorted by.")
	}
	f := field{Question: q}
	for _, option := range q.Options {
		f.choices = append(f.choices, search.Choice(id, option))
	}
	return f, nil
}

// value is the row's value, or "". Of several choices it is the first option.
func (f *field) value(row *snapshot.Row) string {
	if f.ofStaff {
		return row.StaffFields.Get(f.ID)
	}
	for i, choice := range f.choices {
		if slices.Contains(row.Choices, choice) {
			return f.Options[i]
		}
	}
	value := row.Figures.Get(f.ID)
	if isDate := len(value) > 4 && value[4] == '-'; isDate != f.isDate() { // it was given while the question had another type
		return ""
	}
	return value
}

func (f *field) isDate() bool { return f.Type == posting.Date || f.Type == posting.Month }

// measure is a number itself, a date's digits, or an option's place.
func (f *field) measure(row *snapshot.Row) (float64, bool) {
	value := f.value(row)
	switch {
	case value == "":
		return 0, false
	case f.HasOptions():
		place := slices.Index(f.Options, value)
		return float64(place), place >= 0
	case f.isDate():
		value = (strings.ReplaceAll(value, "-", "") + "00")[:8]
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil
}

func (c *criteria) fieldOrder(sort string) (order, error) {
	name, descends := strings.CutPrefix(sort, "-")
	f, err := c.field(strings.TrimPrefix(name, byField))
	if err != nil {
		var problems usererr.Fields
		problems.Check("sort", err)
		return order{}, problems.Err()
	} else if !f.HasLength() {
		return measured(sort, f.measure, descends), nil
	}
	return order{sort, func(row *snapshot.Row) key {
		if value := f.value(row); value != "" {
			return key{text: strings.ToLower(value), id: row.ID}
		}
		return key{number: 1, id: row.ID}
	}, func(a, b key) int {
		if descends {
			a.text, b.text = b.text, a.text
		}
		return ascending(a, b)
	}}, nil
}

var conditionForm = regexp.MustCompile(`^\s*([\w-]+)\s*(!=|>=|<=|=)(?s:(.*))$`)

// ParseCondition splits one value of the filter where.
func ParseCondition(text string) (id, operator, value string, ok bool) {
	parts := conditionForm.FindStringSubmatch(text)
	if parts == nil {
		return "", "", "", false
	}
	return parts[1], parts[2], strings.TrimSpace(parts[3]), true
}

// requireValues reads the filter where. A row must meet every condition, but for those with = on one field, of which it
// must meet one.
func (c *criteria) requireValues(conditions []string, problems *usererr.Fields) {
	if len(conditions) > maxConditions {
		problems.Add("where", "too_many", "Give at most %s.", maxConditions)
		return
	}
	alternatives := map[string][]func(*snapshot.Row) bool{}
	for _, text := range conditions {
		id, operator, value, ok := ParseCondition(text)
		if !ok {
			problems.Add("where", "bad_condition", "Write an id, then =, !=, >= or <=, then a value, such as %s.", "toeic>=800")
			continue
		}
		f, err := c.field(id)
		var test func(*snapshot.Row) bool
		if err == nil {
			test, err = f.test(operator, value)
		}
		if problems.Check("where", err); operator == "=" {
			alternatives[id] = append(alternatives[id], test)
		} else {
			c.require(test)
		}
	}
	for _, tests := range alternatives {
		c.require(func(row *snapshot.Row) bool {
			return slices.ContainsFunc(tests, func(test func(*snapshot.Row) bool) bool { return test(row) })
		})
	}
}

func (f *field) test(operator, typed string) (func(*snapshot.Row) bool, error) {
	compare, err := f.comparison(typed)
	if ranges := operator == ">=" || operator == "<="; err == nil && ranges && (typed == "" || f.HasOptions() || f.HasLength()) {
		err = usererr.Invalid("not_ordered", "“At least” and “at most” need a number or a date.")
	}
	wanted := map[string]func(int) bool{">=": func(c int) bool { return c >= 0 }, "<=": func(c int) bool { return c <= 0 }}[operator]
	return func(row *snapshot.Row) bool {
		c, has := compare(row)
		if wanted != nil {
			return has && wanted(c)
		}
		return (has && c == 0) == (operator == "=")
	}, err
}

// comparison returns a function that compares a row's value with one that was typed, if the row has any.
func (f *field) comparison(typed string) (func(*snapshot.Row) (c int, has bool), error) {
	bound, err := normal.Line(typed, posting.MaxStaffURL)
	switch {
	case err != nil:
		return nil, err
	case bound == "":
		return func(row *snapshot.Row) (int, bool) { return 0, f.value(row) == "" }, nil
	case f.Type == posting.Number:
		bound, err = normal.Number(bound)
		number, _ := strconv.ParseFloat(bound, 64) // it is in normal form, or err says why not
		return func(row *snapshot.Row) (int, bool) {
			value, has := f.measure(row)
			return cmp.Compare(value, number), has
		}, err
	case f.isDate():
		return f.dateComparison(bound)
	case f.HasOptions() && !slices.Contains(f.Options, bound): // a typo after != would otherwise select everyone
		return nil, usererr.Invalid("unknown_option", "Choose one of the question's options.")
	case f.choices != nil:
		choice := search.Choice(f.ID, bound)
		return func(row *snapshot.Row) (int, bool) { return 0, slices.Contains(row.Choices, choice) }, nil
	}
	return func(row *snapshot.Row) (int, bool) { return 0, strings.EqualFold(f.value(row), bound) }, nil
}

// dateComparison takes a day or a month. A day equals its month, so "by 2027-02" includes all of February.
func (f *field) dateComparison(typed string) (func(*snapshot.Row) (int, bool), error) {
	bound, err := normal.Date(typed)
	if month, monthErr := normal.Month(typed); err != nil && monthErr == nil {
		bound, err = month, nil
	}
	return func(row *snapshot.Row) (int, bool) {
		value := f.value(row)
		length := min(len(value), len(bound))
		return strings.Compare(value[:length], bound[:length]), value != ""
	}, err
}

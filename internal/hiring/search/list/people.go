package list

import (
	"strings"
	"unicode"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

const maxPeople = 10_000

// people is a pasted list of emails and application numbers.
type people struct {
	typed, keys []string // as they were typed, and as a row has them
}

func (c *criteria) requirePeople(pasted string) error {
	if pasted == "" {
		return nil
	}
	wanted := map[string]bool{}
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"<>，`, r) }
	for typed := range strings.FieldsFuncSeq(pasted, separates) {
		key, err := normal.Email(typed)
		if err != nil {
			key = application.NormalCode(typed)
		}
		if key != "" && !wanted[key] {
			wanted[key], c.people.typed, c.people.keys = true, append(c.people.typed, typed), append(c.people.keys, key)
		}
		if len(wanted) > maxPeople {
			return usererr.Invalid("too_many", "Give at most %s.", maxPeople)
		}
	}
	c.require(func(row *snapshot.Row) bool { return wanted[row.Email] || wanted[row.Number] || wanted[row.BlindCode] })
	return nil
}

// missingFrom returns the entries that name none of the rows.
func (p people) missingFrom(rows []*snapshot.Row) (missing []string) {
	if len(p.keys) == 0 {
		return nil
	}
	known := make(map[string]bool, 3*len(rows))
	for _, row := range rows {
		known[row.Email], known[row.Number], known[row.BlindCode] = true, true, true
	}
	for i, key := range p.keys {
		if !known[key] {
			missing = append(missing, p.typed[i])
		}
	}
	return missing
}

package template

import (
	"encoding/json"
	"slices"
	"strings"
)

// Statement is one statement of an IAM policy.
type Statement struct {
	Effect           string
	Action, Resource oneOrMore
	NotResource      oneOrMore // only in what denies the calls of an event source, which no function makes itself
	Condition        map[string]map[string]oneOrMore
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// Statements returns all that the function's policies say.
func (f Function) Statements() (all []Statement) {
	for _, policy := range f.Policies {
		all = append(all, policy.Statement...)
	}
	return all
}

// Allows reports whether the function may take an action on a resource and, for one item of the table, on a
// partition. It knows only what our template uses: no wildcard in an action, and one at the end of anything else.
func (f Function) Allows(action, arn, partition string) bool {
	return slices.ContainsFunc(f.Statements(), func(s Statement) bool {
		partitions := s.Condition["ForAllValues:StringLike"]["dynamodb:LeadingKeys"]
		return s.Effect == "Allow" && slices.Contains(s.Action, action) && s.Resource.match(arn) &&
			(partitions == nil || partitions.match(partition))
	})
}

// match takes a * anywhere in a pattern for any text, as IAM does.
func (o oneOrMore) match(text string) bool {
	return slices.ContainsFunc(o, func(pattern string) bool {
		parts := strings.Split(pattern, "*")
		rest, fits := strings.CutPrefix(text, parts[0])
		if len(parts) == 1 || !fits {
			return pattern == text
		}
		for _, part := range parts[1 : len(parts)-1] {
			if _, rest, fits = strings.Cut(rest, part); !fits {
				return false
			}
		}
		return strings.HasSuffix(rest, parts[len(parts)-1])
	})
}

// Passes reports whether a record, as decoded JSON, passes the trigger's filters.
func (t Trigger) Passes(record any) (bool, error) {
	for _, filter := range t.FilterCriteria.Filters {
		var pattern any
		if err := json.Unmarshal([]byte(filter.Pattern), &pattern); err != nil || matches(pattern, record) {
			return err == nil, err
		}
	}
	return len(t.FilterCriteria.Filters) == 0, nil
}

func matches(pattern, value any) bool {
	if allowed, ok := pattern.([]any); ok {
		return slices.Contains(allowed, value)
	}
	wanted, _ := pattern.(map[string]any)
	fields, _ := value.(map[string]any)
	for name, inner := range wanted {
		if !matches(inner, fields[name]) {
			return false
		}
	}
	return true
}

package application

import (
	"slices"
	"strings"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

const (
	MaxTags      = 20
	MaxTagLength = 40
)

var ErrTooManyTags = usererr.Invalid("too_many_tags", "An applicant may have at most %s tags.", MaxTags)

// HasTag reports whether a tag is among some. Case does not matter.
func HasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(other string) bool { return strings.EqualFold(other, tag) })
}

// NormalTags returns tags in their normal form and their order, without blanks or repeats.
func NormalTags(given []string) (tags []string, err error) {
	for _, tag := range given {
		if tag, err = normal.Line(tag, MaxTagLength); err != nil {
			return nil, err
		}
		if tag != "" && !HasTag(tags, tag) {
			tags = append(tags, tag)
		}
		if len(tags) > MaxTags {
			return nil, ErrTooManyTags
		}
	}
	return tags, nil
}

// Retagged returns the applicant's tags with some removed and some added. Both are in normal form.
func (a *Applicant) Retagged(add, remove []string) ([]string, error) {
	kept := slices.DeleteFunc(slices.Clone(a.Tags), func(tag string) bool { return HasTag(remove, tag) })
	return NormalTags(append(kept, add...))
}

package console

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// An editor's form remembers what it was opened on, as a short hash of each part in the field
// "seen". That is enough to tell, when it is sent, who has changed what.

var errChanged = refusal.Conflict("stale", "Someone else has changed this since you opened it, so nothing was saved. The form now holds their changes and yours, and yours where you both changed one thing. Check it, and save again.")

// part is something that an editor changes as a whole. One that is missing is like an empty one.
type part struct {
	key, label string
	value      string // what is compared
	words      string // what is shown
}

func (p part) hash() string {
	if p.value == "" {
		return ""
	}
	return ident.Hash(p.value)[:10]
}

// field is a field of an editor's form that is a part.
type field struct {
	name, label string
	words       map[string]string // for values that are ids
}

func (v visit) field(name string, label phrase.Phrase) field {
	return field{name: name, label: v.Say(label)}
}

// partsOf reads fields as a browser would send them back.
func partsOf(fields []field, form url.Values) (parts []part) {
	for _, f := range fields {
		var values []string
		for _, value := range form[f.name] {
			if value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")); value != "" {
				values = append(values, value)
			}
		}
		slices.Sort(values)
		words := make([]string, len(values))
		for i, value := range values {
			words[i] = cmp.Or(f.words[value], value)
		}
		parts = append(parts, part{f.name, f.label, strings.Join(values, "\n"), strings.Join(words, ", ")})
	}
	return parts
}

// see makes the form remember these as what its editor has seen.
func (v visit) see(parts []part) {
	var seen []string
	for _, p := range parts {
		seen = append(seen, p.key+":"+p.hash())
	}
	v.Form.Set("seen", strings.Join(seen, " "))
}

// seen returns the hashes by key, and the keys in their order.
func (v visit) seen() (hashes map[string]string, keys []string) {
	hashes = map[string]string{}
	for entry := range strings.FieldsSeq(v.Form.Get("seen")) {
		key, hash, _ := strings.Cut(entry, ":")
		hashes[key], keys = hash, append(keys, key)
	}
	return hashes, keys
}

// compare lists on the page what others have changed since the form was opened, and returns the
// keys of the parts that only they have changed. The form has then seen theirs.
func (v visit) compare(mine, theirs []part) (onlyTheirs map[string]bool) {
	find := func(parts []part, key string) part {
		if i := slices.IndexFunc(parts, func(p part) bool { return p.key == key }); i >= 0 {
			return parts[i]
		}
		return part{}
	}
	seen, _ := v.seen()
	onlyTheirs = map[string]bool{}
	for _, p := range slices.Concat(theirs, mine) {
		own, other := find(mine, p.key), find(theirs, p.key)
		if _, listed := onlyTheirs[p.key]; listed || other.hash() == seen[p.key] || other.value == own.value {
			continue
		}
		onlyTheirs[p.key] = own.hash() == seen[p.key]
		v.Changes = append(v.Changes, web.Change{Label: p.label, Theirs: other.words, Mine: own.words, Both: !onlyTheirs[p.key]})
	}
	v.see(theirs)
	return onlyTheirs
}

// open fills in the form with a record's fields, unless it was sent.
func (v visit) open(fields []field, stored url.Values) {
	if !v.Posted() {
		maps.Copy(v.Form, stored)
		v.see(partsOf(fields, stored))
	}
}

// merge refuses a form whose record someone else has changed, and adds their changes to it.
func (v visit) merge(fields []field, stored url.Values) error {
	return v.adopt(v.compare(partsOf(fields, v.Form), partsOf(fields, stored)), fields, stored)
}

func (v visit) adopt(onlyTheirs map[string]bool, fields []field, stored url.Values) error {
	for _, f := range fields {
		if onlyTheirs[f.name] {
			v.Form[f.name] = stored[f.name]
		}
	}
	if len(v.Changes) > 0 {
		return errChanged
	}
	return nil
}

package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// An editor is a form that changes a stored record. Its field "seen" holds a short hash of each part of the record as it
// was opened. When the form is sent, that shows who has changed what.

var errChanged = usererr.Conflict("stale", "Someone else has changed this since you opened it, so nothing was saved. The form now holds their changes and yours, and yours where you both changed one thing. Check it, and save again.")

// Part is a piece of a record that is compared as a whole. A missing part counts as empty.
type Part struct {
	Key, Label string
	Value      string // what is compared
	Words      string // what is shown
}

func (p Part) hash() string {
	if p.Value == "" {
		return ""
	}
	return ident.Hash(p.Value)[:10]
}

// Tracked is a form field that is compared as a [Part].
type Tracked struct {
	Name, Label string
	Words       map[string]string // for values that are ids
}

func (v *Visit) Track(name string, label phrase.Phrase) Tracked {
	return Tracked{Name: name, Label: v.Say(label)}
}

// PartsOf reads fields as a browser would send them back.
func PartsOf(fields []Tracked, form url.Values) (parts []Part) {
	for _, f := range fields {
		var values []string
		for _, value := range form[f.Name] {
			if value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")); value != "" {
				values = append(values, value)
			}
		}
		if _, areEntries := application.EntryOf(cmp.Or(values...)); !areEntries {
			slices.Sort(values)
		}
		words := make([]string, len(values))
		for i, value := range values {
			words[i] = cmp.Or(f.Words[value], application.Words([]string{value}))
		}
		parts = append(parts, Part{f.Name, f.Label, strings.Join(values, "\n"), strings.Join(words, ", ")})
	}
	return parts
}

// See records the parts' hashes in the form.
func (v *Visit) See(parts []Part) {
	var seen []string
	for _, p := range parts {
		seen = append(seen, p.Key+":"+p.hash())
	}
	v.Form.Set("seen", strings.Join(seen, " "))
}

// Seen returns the hashes by key, and the keys in their order.
func (v *Visit) Seen() (hashes map[string]string, keys []string) {
	hashes = map[string]string{}
	for entry := range strings.FieldsSeq(v.Form.Get("seen")) {
		key, hash, _ := strings.Cut(entry, ":")
		hashes[key], keys = hash, append(keys, key)
	}
	return hashes, keys
}

// Compare lists on the page what others have changed since the form was opened, and returns the keys of the parts that
// only they changed. It then records theirs as seen.
func (v *Visit) Compare(mine, theirs []Part) (onlyTheirs map[string]bool) {
	find := func(parts []Part, key string) Part {
		if i := slices.IndexFunc(parts, func(p Part) bool { return p.Key == key }); i >= 0 {
			return parts[i]
		}
		return Part{}
	}
	seen, _ := v.Seen()
	onlyTheirs = map[string]bool{}
	for _, p := range slices.Concat(theirs, mine) {
		own, other := find(mine, p.Key), find(theirs, p.Key)
		if _, listed := onlyTheirs[p.Key]; listed || other.hash() == seen[p.Key] || other.Value == own.Value {
			continue
		}
		onlyTheirs[p.Key] = own.hash() == seen[p.Key]
		v.Changes = append(v.Changes, Change{Label: p.Label, Theirs: other.Words, Mine: own.Words, Both: !onlyTheirs[p.Key]})
	}
	v.See(theirs)
	return onlyTheirs
}

// Open fills in the form with a record's fields, unless it was sent.
func (v *Visit) Open(fields []Tracked, stored url.Values) {
	if !v.Posted() {
		maps.Copy(v.Form, stored)
		v.See(PartsOf(fields, stored))
	}
}

// Merge refuses a form whose record someone else has changed, and adds their changes to it.
func (v *Visit) Merge(fields []Tracked, stored url.Values) error {
	return v.Adopt(v.Compare(PartsOf(fields, v.Form), PartsOf(fields, stored)), fields, stored)
}

// Adopt is the second half of [Visit.Merge], for an editor that has called [Visit.Compare] itself.
func (v *Visit) Adopt(onlyTheirs map[string]bool, fields []Tracked, stored url.Values) error {
	for _, f := range fields {
		if onlyTheirs[f.Name] {
			v.Form[f.Name] = stored[f.Name]
		}
	}
	if len(v.Changes) > 0 {
		return errChanged
	}
	return nil
}

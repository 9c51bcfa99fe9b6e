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

// An editor's form remembers what it was opened on, as a short hash of each part in the field
// "seen". That is enough to tell, when it is sent, who has changed what.

var errChanged = usererr.Conflict("stale", "Someone else has changed this since you opened it, so nothing was saved. The form now holds their changes and yours, and yours where you both changed one thing. Check it, and save again.")

// Part is something that an editor changes as a whole. One that is missing is like an empty one.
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

// Tracked is a field of an editor's form that is a part.
type Tracked struct {
	Name, Label string
	Words       map[string]string // for values that are ids
}

// Track names a field of an editor.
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

// See makes the form remember these as what its editor has seen.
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

// Compare lists on the page what others have changed since the form was opened, and returns the
// keys of the parts that only they have changed. The form has then seen theirs.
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

// Adopt is the end of [Visit.Merge], for an editor that has compared its own parts.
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

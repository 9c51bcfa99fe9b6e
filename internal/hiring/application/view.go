package application

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
)

// For returns as much of the applicant as a viewer gets.
func (a *Applicant) For(v Viewer, p *posting.Posting) *Applicant {
	seen := Project(a, v)
	seen.Answers, seen.Files = maps.Clone(seen.Answers), maps.Clone(seen.Files)
	for slot, file := range maps.Clone(seen.Files) {
		if !a.showsFile(v, p, file) {
			seen.Drop(slot)
		}
	}
	maps.DeleteFunc(seen.Answers, func(id string, _ []string) bool { return !ReadsAnswer(v, p, id) })
	seen.StaffFields = seen.StaffFields.Only(func(id string) bool { return ReadsField(v, p, id) })
	if v&allStaff != 0 { // the answer that it comes from may be hidden
		seen.Position = a.PositionIn(p)
	}
	switch v {
	case TheApplicant:
		seen.Offers = a.Offers.Sent()
	case TalentPool:
		seen.Offers = a.Offers.Uncommented()
	}
	if v.Reviews() && seen.Consent != nil {
		seen.Consent = &Consent{Version: a.Consent.Version, At: a.Consent.At, Retention: a.Consent.Retention}
	}
	if v == BlindReviewers {
		seen.Name, seen.Number, seen.Version, seen.Redacted = a.BlindCode, a.BlindCode, 1, true
		seen.unnameFiles()
	}
	return seen
}

// unnameFiles names each file after the blind code, since people put their own name in a file's. Only the ending stays.
func (a *Applicant) unnameFiles() {
	for slot, f := range a.Files {
		f.Filename = a.BlindCode + fileEnding().FindString(f.Filename)
		a.Files[slot] = f
	}
}

var fileEnding = lazily(`(?i)\.(pdf|docx?|pptx?|xlsx?|hwpx?|od[tsp]|rtf|txt|zip|jpe?g|png|gif|webp|heic|mp4|mov)$`)

// SeenBy is [Applicant.For] a member or a key.
func (a *Applicant) SeenBy(who access.Identity, p *posting.Posting) *Applicant {
	v := a.Viewer(who, p)
	seen := a.For(v, p)
	if v.Reviews() {
		seen.Reviews = a.Reviews.SealedFor(who.MemberID, p, a.Stage)
	}
	return seen
}

// Project copies those fields of an applicant, or of a list's row, that [viewers] lets v see.
func Project[T any](whole *T, v Viewer) *T {
	part := new(T)
	from, to := reflect.ValueOf(whole).Elem(), reflect.ValueOf(part).Elem()
	for _, f := range FieldsOf(from.Type()) {
		if f.viewers&v != 0 {
			to.FieldByIndex(f.index).Set(from.FieldByIndex(f.index))
		}
	}
	return part
}

// Field is a struct's field, named as [viewers] would name it.
type Field struct {
	Name    string
	index   []int
	viewers Viewer
}

var fieldsByType sync.Map

// FieldsOf lists a struct's fields. It descends into embedded structs, and into structs whose fields [viewers] names.
func FieldsOf(t reflect.Type) []Field {
	known, found := fieldsByType.Load(t)
	if !found {
		known, _ = fieldsByType.LoadOrStore(t, fieldsOf(t, "", nil))
	}
	return known.([]Field)
}

func fieldsOf(t reflect.Type, prefix string, parent []int) (all []Field) {
	for f := range t.Fields() {
		name, index := prefix+f.Name, slices.Concat(parent, f.Index)
		switch {
		case f.Anonymous:
			all = append(all, fieldsOf(f.Type, prefix, index)...)
		case slices.ContainsFunc(slices.Collect(maps.Keys(viewers)), func(row string) bool { return strings.HasPrefix(row, name+".") }):
			all = append(all, fieldsOf(f.Type, name+".", index)...)
		default:
			all = append(all, Field{name, index, viewers[name]})
		}
	}
	return all
}

package console

import (
	"maps"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// valueField is the control of one applicant's staff field.
type valueField struct {
	web.Field
	Seen    string // the value that a save would replace
	Removed bool   // the posting no longer has the field
}

// The names of a value's two fields go on with <applicant id>.<field id>.
const valuePrefix, seenValuePrefix = "value.", "seen_value."

// valueFields returns the staff fields that the viewer may read. A form that was refused keeps what was changed in it.
func (v visit) valueFields(viewer application.Viewer, p *posting.Posting, id string, values application.Values) (all []valueField) {
	for i, f := range slices.Concat(p.StaffFields, p.RemovedFields) {
		name, stored, removed := id+"."+f.ID, values.Get(f.ID), i >= len(p.StaffFields)
		if !application.ReadsField(viewer, p, f.ID) || removed && stored == "" {
			continue
		}
		field := valueField{v.Field(valuePrefix+name, f.Label), stored, removed}
		if field.Value() == v.Form.Get(seenValuePrefix+name) {
			field.Values = []string{stored}
		}
		field.Type = map[posting.QuestionType]string{
			posting.Text: "text", posting.Number: "decimal", posting.Date: "date", posting.URL: "url", posting.Choice: "select",
		}[f.Type]
		for _, option := range slices.Concat([]string{""}, f.Options, []string{stored}) { // its option may have been renamed
			if offered := (web.Option{Value: option, Label: option}); !slices.Contains(field.Options, offered) {
				field.Options = append(field.Options, offered)
			}
		}
		all = append(all, field)
	}
	return all
}

// changedValues reads the values that differ from what the form showed, by applicant.
func (v visit) changedValues() map[string]*profile.Edit {
	edits := map[string]*profile.Edit{}
	for name := range v.Form {
		name, isValue := strings.CutPrefix(name, valuePrefix)
		id, field, _ := strings.Cut(name, ".")
		typed, seen := v.Form.Get(valuePrefix+name), v.Form.Get(seenValuePrefix+name)
		if !isValue || typed == seen {
			continue
		}
		if edits[id] == nil {
			edits[id] = &profile.Edit{StaffFields: application.Answers{}, ExpectFields: map[string]string{}}
		}
		edits[id].StaffFields[field], edits[id].ExpectFields[field] = []string{typed}, seen
	}
	return edits
}

// saveValues saves each applicant's changes apart, so that one bad value holds up nobody else's.
func (v visit) saveValues() error {
	edits := v.changedValues()
	if len(edits) > pageSize {
		return usererr.Invalid("too_many", "Give at most %s.", pageSize)
	}
	failed := &usererr.Error{
		Reason: phrase.Coded("values_unsaved", "Nothing was saved for an applicant who has a marked value. Correct it, and save again."),
	}
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		err := profile.Update(v.ctx, v.actor, id, *edits[id])
		refused := usererr.As(err)
		if err == nil {
			continue
		} else if refused == nil {
			return err
		}
		failed.Kind = refused.Kind
		for _, f := range refused.Fields {
			failed.Fields = append(failed.Fields, usererr.Field{
				Location: valuePrefix + id + strings.TrimPrefix(f.Location, "staff_fields"), Message: f.Message,
			})
		}
		if len(refused.Fields) == 0 {
			first := slices.Min(slices.Collect(maps.Keys(edits[id].StaffFields)))
			failed.Fields = append(failed.Fields, usererr.Field{Location: valuePrefix + id + "." + first, Message: refused.Reason})
		}
	}
	if len(failed.Fields) > 0 {
		return failed
	}
	return nil
}

func saveApplicantValues(v visit) error {
	return onApplicant(func(v visit, a *profile.Profile) error {
		err := v.actor.CheckIn(access.EditApplicants, a.PostingID, a.Posting.PostingTeam)
		if err != nil {
			return err
		}
		return v.finish(v.saveValues(), onApplicant(showApplicant), v.applicantPath()+"#staff-fields", saved)
	})(v)
}

type valuesPage struct {
	Posting opening
	Rows    []valuesRow
	Filter  string
	Next    string
}

type valuesRow struct {
	*list.Item
	Fields []valueField
}

// showValues is one page of a list, with its staff fields open for typing.
func showValues(v visit, o opening) error {
	v.listing.PostingID = o.ID
	found, err := v.findPage()
	if err != nil {
		return err
	}
	d := valuesPage{Posting: o, Filter: v.filteredWith("posting_id", o.ID), Next: found.Next}
	for _, item := range found.Items {
		fields := v.valueFields(application.ViewerOf(v.actor.Who(), o.Posting), o.Posting, item.ID, item.StaffFields)
		d.Rows = append(d.Rows, valuesRow{item, slices.DeleteFunc(fields, func(f valueField) bool { return f.Removed })})
	}
	return v.show("values", phrase.New("Edit staff fields"), d)
}

func saveListValues(v visit, o opening) error {
	return v.finish(v.saveValues(), with(showValues, o), o.Path+"/values"+v.filtered(), saved)
}

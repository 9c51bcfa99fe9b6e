package console

import (
	"fmt"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

type staffFieldsPage struct {
	Posting opening
	Types   []web.Option
}

// editStaffFields shows a posting's staff fields, or saves them.
func editStaffFields(v visit, o opening) error {
	d := staffFieldsPage{Posting: o}
	for _, kind := range posting.StaffFieldTypes {
		d.Types = append(d.Types, web.Option{Value: string(kind), Label: v.Say(questionTypes()[kind])})
	}
	form := func(v visit) error { return v.show("staff-fields", phrase.New("Staff fields"), d) }
	rows := v.staffFieldRows()
	if !v.Posted() {
		v.fillStaffFields(o.StaffFields)
		v.See(rows.parts(o.StaffFields))
		return form(v)
	}
	fields := v.readStaffFields()
	_, seen := v.Seen()
	onlyTheirs := v.Compare(rows.parts(fields), rows.parts(o.StaffFields))
	fields = rows.merge(v, fields, o.StaffFields, seen, onlyTheirs)
	v.fillStaffFields(fields)
	if err := v.Adopt(onlyTheirs, nil, nil); err != nil {
		return v.retry(err, form)
	}
	return v.finish(v.saveStaffFields(o, fields), form, o.Path, saved)
}

func (v visit) saveStaffFields(o opening, fields []posting.StaffField) error {
	edit := posting.Edit{Version: o.Version(), StaffFields: &fields}
	next, err := o.With(edit, v.actor.Now())
	if err != nil {
		return err
	}
	for _, revealed := range next.Revealed(o.Posting) {
		v.Warn("staff_fields", revealed.Message, revealed.Message.Args...)
	}
	for _, was := range o.StaffFields {
		if _, stays := next.StaffField(was.ID); !stays {
			v.Warn("staff_fields", phrase.New("“%s” will leave lists and messages. Its values stay on each applicant's page.", was.Label), was.ID)
		}
	}
	if v.Unaccepted() {
		return errAskFirst
	}
	_, err = posting.Update(v.ctx, v.actor, o.ID, edit)
	return err
}

func (v visit) staffFieldRows() rowList[posting.StaffField] {
	return rowList[posting.StaffField]{"field.", v.Say(phrase.New("The order of the staff fields")), func(f posting.StaffField) web.Part {
		words := []string{f.Label, v.Say(questionTypes()[f.Type]), strings.Join(f.Options, ", ")}
		if f.Audience == posting.Team {
			words = append(words, v.Say(phrase.New("Reviewers see it")))
		}
		said := strings.Join(items(strings.Join(words, "\n"), "\n"), " · ")
		value := fmt.Sprintf("%q %s %q %s", f.Label, f.Type, f.Options, f.Audience)
		return web.Part{Key: f.ID, Label: v.Say(phrase.New("Staff field")), Value: value, Words: said}
	}}
}

// fillStaffFields names each row's fields after its place, as [visit.fillRows] does.
func (v visit) fillStaffFields(fields []posting.StaffField) {
	v.Form.Del("field")
	for i, f := range fields {
		row := fmt.Sprintf("staff_fields[%d]", i)
		v.Form.Add("field", row)
		v.Form.Set(row+".id", f.ID)
		v.Form.Set(row+".label", f.Label)
		v.Form.Set(row+".type", string(f.Type))
		v.Form.Set(row+".options", strings.Join(f.Options, "\n"))
		v.Form.Set(row+".audience", map[posting.Audience]string{posting.Team: "yes"}[f.Audience])
	}
}

func (v visit) readStaffFields() (fields []posting.StaffField) {
	for _, row := range v.Form["field"] {
		f := posting.StaffField{
			ID: v.Form.Get(row + ".id"), Label: v.Form.Get(row + ".label"), Type: posting.QuestionType(v.Form.Get(row + ".type")),
			Audience: posting.AudienceOf(!v.Checked(row + ".audience")),
		}
		if f.Type == posting.Choice {
			f.Options = items(v.Form.Get(row+".options"), "\r\n")
		}
		fields = append(fields, f)
	}
	return fields
}

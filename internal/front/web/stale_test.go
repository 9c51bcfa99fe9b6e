package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// holds returns what a field of a button's form holds.
func (r reply) holds(button, field string) string {
	r.t.Helper()
	_, values := r.form(button)
	return strings.Join(values[field], "|")
}

func TestStaleTabNeverRejectsAHire(t *testing.T) {
	t.Parallel()
	reject := url.Values{"all": {"yes"}, "to_stage": {"rejected"}}
	for name, open := range map[string]func(v *visitor, p string, ids []string) (preview func() reply){
		"from a list": func(v *visitor, p string, ids []string) func() reply {
			list := v.get("/console/applicants?posting_id=" + p)
			return func() reply { return list.press("Move…", url.Values{"id": ids, "to_stage": {"rejected"}}) }
		},
		"from a preview": func(v *visitor, p string, ids []string) func() reply {
			preview := v.get("/console/applicants?posting_id="+p).press("Move…", url.Values{"id": ids, "to_stage": {"rejected"}})
			return func() reply { return preview }
		},
		"from a whole stage's preview": func(v *visitor, p string, _ []string) func() reply {
			preview := v.get("/console/applicants?stage=applied&posting_id="+p).press("Move…", reject)
			return func() reply { return preview }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := stacktest.New(t)
			p, v := s.NewPosting(J{"language": "en"}), admin(t, s)
			ids := s.Register(p, 0, 2)
			preview := open(v, p, ids)
			s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
			moving := preview().press("Move, and mail", nil)
			equal(t, "notices", len(s.Sent("mail")), 1)
			v.get(moving.path).says("Skipped: 1", s.Applicant(ids[1]).Name+" Someone moved them to Hired meanwhile.")
			equal(t, "stages", s.Applicant(ids[0]).Stage+" "+s.Applicant(ids[1]).Stage, "rejected hired")
		})
	}
	t.Run("from the applicant's page", func(t *testing.T) {
		s := stacktest.New(t)
		id := s.Register(s.NewPosting(J{"language": "en"}), 0, 1)[0]
		page := admin(t, s).get("/console/applicants/" + id)
		s.Do("PATCH /v1/applicants/"+id, J{"stage": "hired"}, nil)
		page.press("Rejected", url.Values{"notify": {"yes"}}).says("Someone moved them to Hired meanwhile.").omits("Move, and mail")
	})
}

func TestStaleTabNeverDeletesAHire(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	ids := s.Register(s.NewPosting(J{"language": "en"}), 0, 2)
	confirm := admin(t, s).get("/console/applicants").press("Delete…", url.Values{"id": ids})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	again := confirm.press("Delete 2", nil).is(http.StatusConflict).says("Hired")
	equal(t, "the hire", s.Applicant(ids[1]).Stage, "hired")
	again.press("Delete", nil).says("No applicants yet")
}

func TestSecondEditorOfAPostingIsToldWhatChangedAndBothKeepTheirWork(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(
		J{
			"title":     "Designer",
			"language":  "en",
			"questions": []J{{"id": "a", "label": "Tools", "type": "text"}, {"id": "b", "label": "Old", "type": "text"}},
		},
	)
	first, second := admin(t, s).get("/console/postings/"+p+"/edit"), admin(t, s).get("/console/postings/"+p+"/edit")
	first.press("Save", url.Values{
		"question": {
			"new1",
			"questions[0]",
		},
		"new1.label":     {"Portfolio"},
		"new1.type":      {"url"},
		"location":       {"Busan"},
		"stages[1].name": {"Task"},
	}).says("Saved.")

	told := second.press("Save", url.Values{
		"title": {
			"Senior designer",
		},
		"location":   {"Seoul"},
		"question":   {"questions[0]", "questions[1]", "new1"},
		"new1.label": {"Start date"},
		"new1.type":  {"text"},
	}).is(http.StatusConflict).says("Someone else has changed this", "Portfolio", "Busan", "Seoul", "Task").omits("Saved.")
	equal(t, "the title before the second save", s.Posting(p).Title, "Designer")
	told.press("Save", nil).says("Saved.")

	saved := s.Posting(p)
	var labels []string
	for _, q := range saved.Questions {
		labels = append(labels, q.Label)
	}
	equal(
		t,
		"the posting",
		strings.Join(append(labels, saved.Title, saved.Location, saved.Stages[1].Name), "|"),
		"Portfolio|Tools|Start date|Senior designer|Seoul|Task",
	)
}

func TestSecondEditorOfTheSettingsBringsNoOldConsentTextBack(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	first, second := admin(t, s).get("/console/settings"), admin(t, s).get("/console/settings")
	first.press("Save", url.Values{"consent_text": {"A new\r\ntext."}}).says("This is version 2.")
	told := second.press("Save", url.Values{"sender_name": {"Hiring"}}).is(http.StatusConflict).says("Consent text", "A new text.")
	saved := told.press("Save", nil).says("Saved.", "This is version 2.")
	equal(t, "the sender", saved.holds("Save", "sender_name"), "Hiring")
}

func TestSecondEditorOfAMessageSeesBothWordings(t *testing.T) {
	t.Parallel()
	const body = "templates.receipt.ko.body"
	s := stacktest.New(t)
	first, second := admin(t, s).get("/console/settings/templates"), admin(t, s).get("/console/settings/templates")
	first = first.press("Save", url.Values{body: {"The first's."}}).says("Saved.")
	told := second.press("Save", url.Values{body: {"The second's."}}).is(http.StatusConflict).says("The first's.")
	equal(t, "what the second keeps", told.holds("Save", body), "The second's.")
	told.press("Save", nil).says("Saved.")
	first.press("Use the standard wording", nil).is(http.StatusConflict).says("The second's.")
}

func TestSecondEditorOfAnApplicantSeesBothVersionsAndCanSave(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	id := s.Apply(s.NewPosting(), 0)
	path := "/console/applicants/" + id + "/edit"
	first, second := admin(t, s).get(path), admin(t, s).get(path)
	first.press("Save", url.Values{"name": {"홍길동"}, "email": {"new@example.com"}}).says("Saved.")
	second.press("Save", url.Values{"name": {"홍길순"}}).is(http.StatusConflict)
	reloaded := second.press("Save", url.Values{"name": {"홍길순"}}).says("홍길동", "홍길순", "new@example.com")
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "hired"}, nil) // which the editor does not show, and leaves alone
	reloaded.press("Save", nil).says("Saved.")
	a := s.Applicant(id)
	equal(t, "the applicant", a.Name+" "+a.Email+" "+a.Stage, "홍길순 new@example.com hired")
}

func TestFormThatIsSentAgainCreatesNothingMore(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v, a := admin(t, s), s.Apply(s.NewPosting(), 0)
	count := func(list string) int {
		var page struct{ Items []J }
		s.Do("GET /v1/"+list, nil, &page)
		return len(page.Items)
	}
	twice := func(path, button string, fields url.Values) (reply, reply) {
		form := v.get(path)
		return form.press(button, fields).is(http.StatusOK), form.press(button, fields).is(http.StatusOK)
	}
	first, second := twice("/console/settings/keys", "Create a key", url.Values{"name": {"site"}})
	second.omits(text(first.find("data-secret", ""))).says("was created already")
	first.press("Create a key", url.Values{"name": {"another"}}).find("data-secret", "")
	twice("/console/settings/webhooks", "Add", url.Values{"url": {s.URL + "/hook"}})
	twice("/console/applicants/"+a, "Add a note", url.Values{"text": {"Called."}})
	first, second = twice("/console/postings/new", "Create", url.Values{"title": {"Designer"}})
	second.at(first.path)
	first, second = twice(first.path, "CSV", nil)
	second.at(first.path)
	equal(
		t,
		"keys, webhooks, postings and notes",
		[4]int{count("keys"), count("webhooks"), count("postings"), len(s.Applicant(a).Notes)},
		[4]int{3, 1, 2, 1},
	)

	form := v.get("/console/postings/new")
	form.press("Create", url.Values{"title": {"One"}})
	form.press("Create", url.Values{"title": {"Two"}}).is(http.StatusConflict).says("sent before").press("Create", nil).says("Saved.", "Two")
}

func TestLongEditSurvivesTheEndOfItsSession(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v, p := admin(t, s), s.NewPosting()
	form := v.get("/console/postings/" + p + "/edit")
	s.Advance(access.SessionLife)
	kept := form.press("Save", url.Values{"description": {"An hour's\r\nwork."}}).
		is(http.StatusUnauthorized).
		says("Your session has ended", "An hour's work.")
	kept = kept.press("Send it again", nil).is(http.StatusUnauthorized)
	v.post(link(s, s.ID, stacktest.Admin), nil) // in another tab
	kept.press("Send it again", nil).says("Saved.")
	equal(t, "the description", s.Posting(p).Description, "An hour's\nwork.")
}

func TestPreviewNamesWhoMovesAndIsShownAgainIfItsWordsChange(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	id := s.Register(p, 0, 1)[0]
	preview := admin(
		t,
		s,
	).get("/console/applicants").
		press("Move…", url.Values{"id": {id}, "to_stage": {"interview"}}).
		says(s.Applicant(id).Name)
	s.Do("PATCH /v1/company", J{"templates": J{"interview": J{"subject": "Sorry", "body": "Not selected."}}}, nil)
	again := preview.press("Move, and mail", nil).says("has changed since the preview", "Not selected.")
	equal(t, "mails and the stage", fmt.Sprint(len(s.Sent("mail")), " ", s.Applicant(id).Stage), "0 applied")
	again.press("Move, and mail", nil)
	equal(t, "the mail", s.Sent("mail")[0].Body, "Not selected.")
}

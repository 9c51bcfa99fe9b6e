package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

func TestRecruiterBuildsPreviewsAndPublishesAForm(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	b := newBrowser(t, s, "status of 409")
	b.signIn(s.ID)
	b.open("/console/postings/new?lang=en")
	b.write("#title", "공채")
	b.write("#description", "# Role\n<b>bold</b>")
	b.click("[data-markdown] > button")
	b.sees(".preview h2", "Role")
	b.sees(".preview p", "<b>bold</b>")

	b.click("[data-blocks] [data-add]")
	b.write(named("new1.label"), "결혼 여부")
	b.choose(named("new1.type"), "choice")
	b.write(named("new1.options"), "예\n아니요")
	for i, block := range []string{"education", "work"} {
		b.click("[data-block=" + block + "]")
		b.until(element(named(fmt.Sprintf("new%d.label", i+2))))
	}
	b.click("[data-row=new3] > .group > .row [data-add]")
	b.write(":focus", "연봉")
	b.until(element(`[name="new3.show_if.question"] [value=new1]`))
	b.choose(named("new3.show_if.question"), "new1")
	b.write(named("new3.show_if.equals"), "예")
	b.click("#draft")
	b.follow("main button.primary")
	b.sees(".warning", "about marriage")
	b.follow("main button.primary")
	b.sees("form.notice", "This is a draft")

	p := s.Posting(b.eval(`location.pathname.split("/").at(-1)`))
	education, work := p.Questions[1], p.Questions[2]
	equal(t, "the blocks", fmt.Sprint(education.Label, education.Identifies(), work.Identifies(), work.Questions[5].Label), "학력true true연봉")
	equal(t, "the condition", *work.ShowIf, posting.Condition{Question: p.Questions[0].ID, Equals: "예"})
	b.open("/console/postings/" + p.ID + "/preview")
	b.sees("[data-group]", "학교")
	newVisitor(t, s).get(careers(s, p.ID)).is(http.StatusNotFound)
	b.open("/console/postings/" + p.ID)
	b.follow("form.notice button")
	newVisitor(t, s).get(careers(s, p.ID)).says("학교")

	b.open("/console/settings/careers")
	b.write("#colour", "0B6E4F")
	b.attach("#logo", "logo.png", sample.Logo())
	b.follow("main button.primary")
	s.Settle()
	b.open(careers(s, p.ID))
	b.until(element(".company img") + ".naturalWidth > 0")
	equal(t, "the button's colour", b.eval("getComputedStyle("+element("button.send")+").backgroundColor"), "rgb(11, 110, 79)")
}

func TestSavingAnUntouchedFormChangesNothing(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(fullForm(""), J{"team": "Data", "employment_type": "contract", "opens_at": "2020-01-01T00:00:07Z"}), admin(t, s)
	me := s.ApplyAs(p, 0, J{"answers": J{
		"kind":  "경력",
		"jobs":  []J{{"company": "A", "from": "2020-01-02"}, {"company": "B"}},
		"essay": "Two lines\nof text",
		"work":  s.Upload(p, application.Attachment, "a.txt", []byte("A")),
	}})
	s.Settle()
	stored := func() string {
		data, err := json.Marshal([]any{s.Posting(p), me.Get(), s.Applicant(me.ApplicantID).Version})
		s.Must(err)
		return string(data)
	}
	before := stored()
	v.get("/console/postings/"+p+"/edit").press("Save", nil).says("Saved.")
	v.get("/console/applicants/"+me.ApplicantID+"/edit").press("Save", nil).says("Saved.")
	v.get(me.Page()+"/edit").press("Save", nil).says("saved")
	equal(t, "what is stored", stored(), before)

	// A condition that comes after an answer does not hide it from its editor, nor drop it.
	form := fullForm("")
	form["questions"].([]J)[3]["show_if"] = J{"question": "kind", "equals": "신입"}
	s.Do("PATCH /v1/postings/"+p, form, nil)
	page := v.get(me.Page() + "/edit")
	equal(t, "the essay is conditional", has(page.find("name", "answers.essay").Parent.Parent, "data-if"), false)
	page.press("Save", url.Values{"remove": {"answers.work"}}).says("Two lines of text").omits("a.txt")
}

func TestDescriptionFromBeforeMarkdownReadsAsItDid(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	const plain = "# of openings: 2\n* Go *or* Rust\n\n    1) indented"
	id, v := s.NewPosting(), admin(t, s)
	s.Settle()
	s.Change(func(tx *table.Tx) {
		p, err := posting.Item(id).Get(t.Context(), tx)
		s.Must(err)
		p.Description, p.Markdown = plain, false
		posting.Item(id).Put(tx, p)
	})
	shown := func() string { return v.get(careers(s, id)).find("class", "card").LastChild.FirstChild.Data }
	equal(t, "at first", shown(), plain)
	s.Do("PATCH /v1/postings/"+id, J{"description": plain, "title": "Sent back whole"}, nil)
	editor := "/console/postings/" + id + "/edit"
	v.get(editor).press("Save", url.Values{"description": {strings.ReplaceAll(plain, "\n", "\r\n") + "!"}}).says("Saved.")
	equal(t, "after edits", shown(), plain+"!")
	v.get(editor).press("Save", url.Values{"markdown": {"yes"}}).says("Saved.")
	equal(t, "once it is Markdown", shown(), "h2")
}

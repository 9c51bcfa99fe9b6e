package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func TestStaffFieldsAreDefinedFilledInFilteredAndQuotedInABrowser(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting()
	ids := s.Register(p, 0, 3)
	b := newBrowser(t, s, "422")
	b.signIn(s.ID)
	b.open("/console/postings/" + p + "?lang=en")
	b.follow("[data-staff-fields]")
	b.click("[data-add]")
	b.write("[name='new1.label']", "Test")
	b.choose("[name='new1.type']", "number")
	b.follow("main .primary")
	field := s.Posting(p).StaffFields[0].ID

	b.open("/console/applicants?posting_id=" + p)
	b.follow("[data-values]")
	for i, typed := range []string{"91", "high", "60"} {
		b.write("[name='value."+ids[i]+"."+field+"']", typed)
	}
	b.follow("main .primary")
	b.sees(".values .problem", "Enter only a number")
	equal(t, "those without a problem are saved", len(s.Find("posting_id", p, "where", field+"!=")), 2)
	b.eval(element("[aria-invalid]") + `.value = ""`)
	b.follow("main .primary")

	b.open("/console/applicants?posting_id=" + p)
	b.click(".more summary")
	b.write("[name='if."+field+">=']", "80")
	b.click("[name=column]")
	b.follow("[data-apply]")
	b.sees(".chip.removable", "Test: at least 80")
	b.sees("td.answer", "91")
	b.click(".views summary")
	b.write(".views [name=name]", "Passed")
	b.follow(".views details button")
	b.sees("[data-view][aria-current]", "Passed")

	b.follow("[data-paste]")
	b.write("[name=people]", stacktest.Email(0)+" "+stacktest.Email(1)+" nobody@example.com")
	b.follow("main .primary")
	b.sees("[data-not-found]", "nobody@example.com")
	b.follow("[data-write]")
	b.sees("[data-field-placeholders]", "{{field."+field+"}}")
	b.write("#subject", "Your result")
	b.write("#body", "You scored {{field."+field+"}}")
	b.follow("[name=composed]")
	b.sees("main", "You scored 91")
	b.sees("main", "Skipped: 1")
}

func TestValueThatAColleagueChangedIsReplacedOnlyOnceItIsShown(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{"staff_fields": []J{{"id": "a", "label": "A", "type": "text"}, {"id": "b", "label": "B", "type": "text"}}})
	id := s.Apply(p, 0)
	page := admin(t, s).get("/console/applicants/" + id)
	s.Do("PATCH /v1/applicants/"+id, J{"staff_fields": J{"a": "theirs", "b": "theirs"}}, nil)
	page.press("Save the fields", url.Values{"value." + id + ".a": {"mine"}}).is(http.StatusConflict).says("changed “A” to “theirs”").
		press("Save the fields", nil).says("Edited: A")
	equal(t, "the values", len(s.Find("posting_id", p, "where", "a=mine", "where", "b=theirs")), 1)
}

func TestRefusedWorkOnAPastedListKeepsTheList(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting()
	s.Register(p, 0, 3)
	admin(t, s).get("/console/postings/"+p+"/people").press("Find them", url.Values{"people": {stacktest.Email(1)}}).
		press("Add tag", nil).is(http.StatusUnprocessableEntity).says("1 selected").
		press("Add tag", url.Values{"tags": {"A"}}).says("Change the tags of 1")
}

func TestRecruiterSeesOffsetsSwapsAndHowAnAdjustedScoreCameAbout(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting()
	team, ids := s.NewReviewers(p, "Harsh", "Kind"), s.Register(p, 0, 8)
	for _, id := range ids[:6] {
		team[0].Score(id, 1)
		team[1].Score(id, 3)
	}
	team[0].Score(ids[6], 3)
	team[1].Score(ids[7], 4)
	v := admin(t, s)
	v.get("/console/postings/"+p+"/reviews?stage=applied").says("Harsh", "−0.75", "+0.75").omits("groups that share")
	v.get("/console/applicants?top=1&posting_id="+p).says("swaps 1 of these", s.Applicant(ids[6]).Name, "3.25").
		press("Add tag", url.Values{"all": {"yes"}, "tags": {"A"}}).says("swaps 1 of these")
	v.get("/console/applicants/"+ids[6]).says("Adjusted score: 3.75", "Harsh gave 3.00, and has the offset −0.75.")
	signedIn(t, s, s.ID, team[0].Email).get("/console/applicants/" + ids[0]).omits("Adjusted")
}

func TestScoresComeBackFromAFileThroughItsPreview(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}}})
	s.Register(p, 0, 2)
	file := []byte("Email,Total\n" + stacktest.Email(0) + ",91\nnobody@example.com,3\n")
	v := admin(t, s)
	settled := func(r reply) reply { s.Settle(); return v.get(strings.TrimPrefix(r.path, prefix)) }
	page := v.get("/console/postings/"+p+"/update").press("Preview", url.Values{
		"upload": {s.Upload(p, application.Spreadsheet, "a.csv", file)},
	})
	page = settled(page).says("Say below what each column updates").press("Read it again", url.Values{"columns.B": {"field:test"}})
	page = settled(page).says("What changes", "91", "No applicant of this posting matches.").press("Update 1",
		url.Values{"skip_invalid": {"yes"}})
	settled(page).says("The update has finished.")
	equal(t, "updated", len(s.Find("posting_id", p, "where", "test=91")), 1)
}

func TestEveryActionOnAPastedListTakesOnlyThoseInIt(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting()
	ids := s.Register(p, 0, 3)
	s.MoveQuietly(p, "interview", ids...)
	s.NewReviewers(p, "Rae")
	v := admin(t, s)
	for first, second := range map[string]string{
		"Move": "", "Add tag": "", "Export": "", "Delete": "", "Assign": "Show the shares", "Invite": "Preview", "Write": "Preview",
	} {
		page := v.get("/console/postings/"+p+"/people").press("Find them", url.Values{"people": {stacktest.Email(1)}}).
			press(first, url.Values{"to_stage": {"offer"}, "tags": {"A"}})
		if second != "" {
			page = page.press(second, url.Values{"subject": {"A"}, "body": {"A"}})
		}
		page.is(http.StatusOK).says(s.Applicant(ids[1]).Name).omits(s.Applicant(ids[0]).Name).omits(s.Applicant(ids[2]).Name)
	}
}

package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/local/stacktest"
)

func TestPreviewAsksAboutWhatOnlyLooksLikeAPlaceholder(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	form := admin(t, s).post("/console/postings/"+p+"/messages", url.Values{"id": {s.Apply(p, 0)}}).omits("as it is typed")
	asked := form.press("Preview", url.Values{"subject": {"안내"}, "body": {"[이름]님"}}).is(http.StatusUnprocessableEntity)
	asked.says("Everyone would read “[이름]”", "{{이름}}").press("Preview", url.Values{"as_typed": {"yes"}}).says("[이름]님", "Send now to 1")

	fields := url.Values{"templates.receipt.ko.body": {"[이름]님"}}
	asked = admin(t, s).get("/console/settings/templates").press("Save", fields).says("Everyone would read “[이름]”")
	asked.press("Save", url.Values{"templates.receipt.ko.as_typed": {"yes"}}).is(http.StatusOK)
}

func TestTimelineOfManyLongCorrectionsComesInPages(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	s := stacktest.New(t)
	var questions []J
	for n := range 9 {
		questions = append(questions, J{"id": fmt.Sprint("q", n), "label": fmt.Sprint(n), "type": "long_text"})
	}
	id := s.Apply(s.NewPosting(J{"questions": questions}), 0)
	for edit := range 14 {
		answers := J{}
		for _, q := range questions {
			answers[q["id"].(string)] = fmt.Sprint("edit", edit, strings.Repeat("가", 9990))
		}
		s.Do("PATCH /v1/applicants/"+id, J{"answers": answers}, nil)
	}
	page := admin(t, s).get("/console/applicants/" + id).is(http.StatusOK).omits("edit0")
	for strings.Contains(page.body, "data-earlier") {
		page = page.get(value(page.find("data-earlier", ""), "href")).is(http.StatusOK)
	}
	page.says("edit0")
}

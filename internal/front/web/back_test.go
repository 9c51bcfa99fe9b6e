package web_test

import (
	"fmt"
	"testing"
)

// uncached keeps a page out of the back/forward cache.
const uncached = `addEventListener("unload", () => {})`

// back goes back to a page that the browser has to fetch again.
func (b *browser) back(selector string) {
	b.t.Helper()
	b.eval("history.back()")
	b.until(element(selector))
}

func TestGoingBackToAListTicksNobodyElse(t *testing.T) {
	s, ids, b := screening(t)
	b.follow("a.back")
	b.click(`[name=id][value="` + ids[1] + `"]`)
	b.eval(uncached)
	b.open("/console")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	b.back("[data-selection]")
	equal(t, "others ticked", b.eval(`document.querySelectorAll('[name=id]:checked:not([value="`+ids[1]+`"])').length`), "0")
}

func TestGoingBackIntoAnEditorBringsNoOldTextBack(t *testing.T) {
	s, _, b := screening(t)
	b.open("/console/settings?lang=en") // another address than the one after saving
	b.write("#consent_text", "Mine")
	b.eval(uncached)
	b.follow("main button.primary")
	s.Do("PATCH /v1/company", J{"consent_text": "Theirs"}, nil)
	b.leaving(func() { b.eval("history.back()") })
	b.write("#reply_to", "hiring@example.com")
	b.follow("main button.primary")
	var saved J
	s.Do("GET /v1/company", nil, &saved)
	equal(t, "the settings", fmt.Sprint(saved["consent_text"], " ", saved["reply_to"]), "Theirs hiring@example.com")
}

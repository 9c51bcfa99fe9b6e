package web_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
)

// readScreen reads a form as a person would: by its labels, and by what can be seen. It shares nothing with the page's scripts.
const readScreen = `JSON.stringify((function read(scope) {
	const own = [...scope.querySelectorAll(".field")].filter((field) => field.parentElement.closest("form, .entry") === scope);
	return Object.fromEntries(own.map((field) => {
		const all = (selector) => [...field.querySelectorAll(selector)];
		const label = field.querySelector("label, legend").firstChild.textContent.trim();
		const seen = {shown: field.checkVisibility(), marked: all(":scope > .warning").length > 0};
		if (field.matches("[data-group]")) return [label, {...seen, entries: all(".entry").map(read)}];
		const chosen = all(".chosen").map((name) => name.textContent).filter(Boolean);
		const present = all(".present:not(:has(:checked)) .file > :first-child").map((name) => name.textContent);
		const typed = all("textarea, input:not([type=hidden], [type=radio], [type=checkbox]), :checked").map((control) => control.value);
		return [label, {...seen, values: field.matches(".upload") ? (chosen.length > 0 ? chosen : present) : typed.filter(Boolean)}];
	}));
})(document.querySelector("[name=asked]").form))`

// screen is a form's fields by their labels. The questions here have their ids for labels.
type screen map[string]struct {
	Shown, Marked bool
	Values        []string
	Entries       []screen
}

// answers returns what can be seen, in the form in which it is stored.
func (sc screen) answers(questions []posting.Question) application.Answers {
	answers := application.Answers{}
	for _, q := range questions {
		values := sc[q.ID].Values
		for _, entry := range sc[q.ID].Entries {
			if value := entry.answers(q.Questions).Entry(); value != "" {
				values = append(values, value)
			}
		}
		if sc[q.ID].Shown && len(values) > 0 {
			answers[q.ID] = values
		}
	}
	return answers
}

// ticksInOrder sorts the options of each answer, whose order means nothing. That of a group's entries stays.
func ticksInOrder(answers application.Answers) application.Answers {
	sorted := application.Answers{}
	for id, values := range answers {
		sorted[id] = slices.Sorted(slices.Values(values))
		for i, value := range values {
			if entry, isEntry := application.EntryOf(value); isEntry {
				sorted[id][i] = ticksInOrder(entry).Entry()
			}
		}
	}
	return sorted
}

// filler fills in one posting's forms at random, and holds each to what it showed.
type filler struct {
	*rand.Rand
	*browser
	posting   string
	questions []posting.Question
	met       map[string]int // how often each case came up
}

func (f *filler) screen() (sc screen) {
	f.t.Helper()
	f.stack.Must(json.Unmarshal([]byte(f.eval(readScreen)), &sc))
	return sc
}

// draw returns a question of every type, in any order, after two that others can depend on.
func (f *filler) draw(prefix string, types []posting.QuestionType) (questions []posting.Question) {
	types = slices.Clone(types)
	f.Shuffle(len(types), func(i, j int) { types[i], types[j] = types[j], types[i] })
	for i, kind := range append([]posting.QuestionType{posting.Choice, posting.Choices}, types...) {
		q := posting.Question{ID: fmt.Sprint(prefix, i), Label: fmt.Sprint(prefix, i), Type: kind, Required: f.IntN(4) == 0}
		if q.HasOptions() {
			q.Options = []string{"yes", `no "<b>`}
		} else if kind == posting.Group {
			q.Questions, q.MaxEntries = f.draw("part", posting.PartTypes), 3
		}
		questions = append(questions, q)
	}
	f.drawConditions(questions)
	return questions
}

func (f *filler) drawConditions(questions []posting.Question) {
	for i := range questions {
		deciders := slices.DeleteFunc(slices.Clone(questions[:i]), func(q posting.Question) bool { return !q.Decides() })
		questions[i].ShowIf = nil
		if len(deciders) > 0 && f.IntN(2) == 0 {
			decider := deciders[f.IntN(len(deciders))]
			questions[i].ShowIf = &posting.Condition{Question: decider.ID, Equals: append(slices.Clone(decider.Options), "yes")[0]}
		}
		f.drawConditions(questions[i].Questions)
	}
}

// renameOptions renames the option that conditions name.
func renameOptions(questions []posting.Question) {
	for i, q := range questions {
		if q.HasOptions() {
			q.Options[0] += "!"
		}
		if q.ShowIf != nil {
			if decider, _ := posting.FindQuestion(questions, q.ShowIf.Question); decider.HasOptions() {
				questions[i].ShowIf.Equals = decider.Options[0]
			}
		}
		renameOptions(q.Questions)
	}
}

func (f *filler) publish(change J) { f.stack.Do("PATCH /v1/postings/"+f.posting, change, nil) }

func (f *filler) enter(name, text string) {
	f.t.Helper()
	f.eval(fmt.Sprintf(`Object.assign(%s, {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`, element(named(name)), text))
}

// fill goes down the questions that are shown. It answers those that must be, and so many in a hundred of all.
// at finds their part of the screen.
func (f *filler) fill(questions []posting.Question, prefix string, percent int, at func() screen) {
	f.t.Helper()
	sc := at()
	for i, q := range questions {
		field, wanted := sc[q.ID], f.IntN(100) < percent
		switch {
		case !field.Shown:
		case q.Type == posting.Group:
			f.fillGroup(q, prefix+q.ID, percent, func() []screen { return at()[q.ID].Entries })
		case wanted, len(field.Values) == 0 && (q.Required || i == 0):
			if f.answer(q, prefix+q.ID); q.Decides() {
				sc = at()
			}
		}
	}
}

func (f *filler) fillGroup(q posting.Question, name string, percent int, entries func() []screen) {
	f.t.Helper()
	group := element(fmt.Sprintf("[data-group=%q]", name))
	if len(entries()) < q.MaxEntries && f.IntN(100) < percent {
		f.eval(group + `.querySelector("[data-add-entry]").click()`)
	}
	if len(entries()) > 1 && f.IntN(300) < percent {
		f.eval(`window.confirm = () => true, ` + group + `.querySelector("[data-remove-entry]").click()`)
	}
	for i, key := range strings.Split(f.eval(`[...`+group+`.querySelectorAll('[name$="[]"]')].map((key) => key.value)`), ",") {
		f.fill(q.Questions, name+"["+key+"].", percent, func() screen { return entries()[i] })
	}
}

func (f *filler) answer(q posting.Question, name string) {
	f.t.Helper()
	n := f.IntN(20) + 1
	switch q.Type {
	case posting.File:
		f.attach(fmt.Sprintf("[id=%q]", name), fmt.Sprintf("작업 %d.txt", n), []byte("Work"))
		f.uploaded(name)
	case posting.Choice, posting.Choices:
		picked := [][]int{{0}, {0}, {1}, {0, 1}}[n%4]
		if q.Type == posting.Choice {
			picked = picked[:1]
		}
		wanted, err := json.Marshal(picked)
		f.stack.Must(err)
		f.eval(fmt.Sprintf(`document.querySelectorAll(%q).forEach((box, i) => {
			if (%s.includes(i) ? !box.checked : box.checked && box.type === "checkbox") box.click();
		})`, named(name)+":not([type=hidden])", wanted))
	default:
		f.enter(name, map[posting.QuestionType]string{
			posting.Text: []string{"yes", fmt.Sprint("한글 & <i> ", n)}[n%2], posting.LongText: fmt.Sprint("Line\n\n줄 😀 ", n),
			posting.URL: fmt.Sprint("https://example.com/", n), posting.Date: fmt.Sprintf("2024-03-%02d", n), posting.Number: fmt.Sprint(n),
			posting.Month: fmt.Sprintf("20%02d-03", n),
		}[q.Type])
	}
}

// checkShown holds the screen to the conditions. An editor also shows an answer that is older than its condition.
func (f *filler) checkShown(questions []posting.Question, sc screen, editing bool) {
	f.t.Helper()
	answers := sc.answers(questions)
	for _, q := range questions {
		if asked := q.ShownAfter(answers); asked != sc[q.ID].Shown && (asked || !editing) {
			f.t.Errorf("%s is asked: %t, but shown: %t", q.ID, asked, sc[q.ID].Shown)
		}
		for _, entry := range sc[q.ID].Entries {
			if sc[q.ID].Shown {
				f.checkShown(q.Questions, entry, editing)
			}
		}
	}
}

// checkKept holds a form that has come back to what it held, seen or not.
// What has gone out of sight must be named on the page, if one is given.
func (f *filler) checkKept(questions []posting.Question, before, after screen, page *string) {
	f.t.Helper()
	for _, q := range questions {
		was, is := before[q.ID], after[q.ID]
		for _, value := range was.Values {
			switch renamed := q.HasOptions() && !slices.Contains(q.Options, value); {
			case slices.Contains(is.Values, value):
				f.met[fmt.Sprintf("kept, shown: %t", was.Shown)]++
			case !renamed || is.Shown && !is.Marked:
				f.t.Errorf("%s has lost %q, and holds %q", q.ID, value, is.Values)
			}
		}
		if page != nil && was.Shown && !is.Shown && len(before.answers([]posting.Question{q})) > 0 {
			f.met["hidden by a change"]++
			includes(f.t, *page, "“"+q.Label+"”")
		}
		if len(was.Entries) != len(is.Entries) {
			f.t.Fatalf("%s had %d entries, and has %d", q.ID, len(was.Entries), len(is.Entries))
		}
		inEntries := page
		if !is.Shown {
			inEntries = nil // the group is named as a whole
		}
		for i := range was.Entries {
			f.checkKept(q.Questions, was.Entries[i], is.Entries[i], inEntries)
		}
	}
}

// send presses the form's button, and reports whether the form has come back.
func (f *filler) send() (back bool) {
	f.t.Helper()
	f.eval(`document.querySelector("[name=asked]").sent = true`)
	f.click("form:has([name=asked]) button.primary")
	f.until(`![...document.querySelectorAll("[name=asked]")].some((field) => field.sent)`)
	return f.eval(element("[name=asked]")) != "null"
}

// mishap is something that happens while a form is open. mend, if any, follows the first try.
type mishap struct {
	name         string
	happen, mend func(*filler)
}

var mishaps = []mishap{
	{name: "nothing"},
	{"an error", func(f *filler) { f.enter("name", "") }, func(f *filler) { f.enter("name", "홍길동") }},
	{name: "new conditions", happen: func(f *filler) {
		f.drawConditions(f.questions)
		f.publish(J{"questions": f.questions})
	}},
	{name: "renamed options", happen: func(f *filler) {
		renameOptions(f.questions)
		f.publish(J{"questions": f.questions})
	}},
	{"a closing", func(f *filler) { f.publish(J{"status": "closed"}) }, func(f *filler) { f.publish(J{"status": "open"}) }},
}

// use fills in the open form, has second thoughts, and sends it until it is taken. It returns what was on screen then.
func (f *filler) use(m mishap, editing, reload bool) screen {
	f.t.Helper()
	f.fill(f.questions, "answers.", 80, f.screen)
	f.fill(f.questions, "answers.", 30, f.screen)
	f.checkShown(f.questions, f.screen(), editing)
	if m.happen != nil {
		m.happen(f)
	}
	filled := f.screen()
	if reload {
		must(f.browser, "reload", chromedp.Reload())
		f.click("#consent")
	}
	for try := range 4 {
		before := f.screen()
		if !f.send() {
			return before
		}
		page := f.eval(element("main") + ".innerText")
		if m.happen == nil {
			f.t.Fatalf("the form was refused: %s", page)
		}
		f.checkKept(f.questions, before, f.screen(), &page)
		if try == 0 && reload {
			f.checkKept(f.questions, filled, f.screen(), nil)
		}
		if try == 0 && m.mend != nil {
			m.mend(f)
		}
		f.fill(f.questions, "answers.", 15*max(0, 1-try), f.screen)
		f.checkShown(f.questions, f.screen(), editing)
	}
	f.t.Fatalf("the form is never taken: %s", f.eval(element("main")+".innerText"))
	return nil
}

func (f *filler) checkStored(id string, sc screen) {
	f.t.Helper()
	f.stack.Settle()
	a, want := f.stack.Applicant(id), sc.answers(f.questions)
	if diff := cmp.Diff(ticksInOrder(want), ticksInOrder(a.Answers.Domain())); diff != "" {
		f.t.Errorf("on screen (-) and stored (+): %s", diff)
	}
	var wantFiles, files []string
	for _, q := range f.questions {
		if q.Type == posting.File {
			wantFiles = append(wantFiles, want[q.ID]...)
		}
	}
	for _, file := range a.Attachments {
		files = append(files, file.Filename)
		equal(f.t, file.Filename, file.Status, application.Ready)
		f.met["files"]++
	}
	equal(f.t, "the files", fmt.Sprint(files), fmt.Sprint(wantFiles))
	if resume, asked := sc["Résumé"]; asked && (a.Resume == nil || !slices.Equal(resume.Values, []string{a.Resume.Filename})) {
		f.t.Errorf("the résumé on screen is %q, and %+v is stored", resume.Values, a.Resume)
	}
}

var formSeeds = flag.Int("form-seeds", 2*len(mishaps), "how many random postings are filled in")

// Every form that shows questions meets every mishap. Every second round, the application is resumed from its draft.
func TestWhatIsOnScreenIsWhatIsStored(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	b, met := newBrowser(t, s, "status of 409", "status of 422"), map[string]int{}
	b.signIn(s.ID)
	for seed := range *formSeeds {
		f := &filler{Rand: rand.New(rand.NewPCG(25, uint64(seed))), browser: b, met: met}
		f.questions = f.draw("question", posting.QuestionTypes)
		f.posting = s.NewPosting(J{"language": "en", "questions": f.questions})
		email, step := stacktest.Email(seed), seed
		open := func(form, path string) mishap {
			step++
			m := mishaps[step%len(mishaps)]
			t.Logf("seed %d: %s, with %s", seed, form, m.name)
			f.publish(J{"status": "open"}) // staff's editor takes no notice of a closing
			b.open(path)
			return m
		}
		introduce := func(email string) {
			f.enter("name", "홍길동")
			f.enter("email", email)
			b.attach("#resume", "이력서.txt", []byte("CV"))
			b.uploaded("resume")
		}

		m := open("the application", careers(s, f.posting))
		introduce(email)
		b.click("#consent")
		seen := f.use(m, false, seed/len(mishaps)%2 == 1 && m.name != "a closing")
		me := s.Linked(s.MailsTo()[email][0].Body)[0]
		f.checkStored(me.ApplicantID, seen)

		f.checkStored(me.ApplicantID, f.use(open("the correction", me.Page()+"/edit"), true, false))
		f.checkStored(me.ApplicantID, f.use(open("staff's editor", "/console/applicants/"+me.ApplicantID+"/edit"), true, false))

		m = open("staff's new applicant", "/console/postings/"+f.posting+"/add")
		introduce("by-hand-" + email)
		seen = f.use(m, false, false)
		f.checkStored(s.Find("q", "by-hand-"+email)[0].ID, seen)
	}
	t.Log(met)
	for _, name := range []string{"kept, shown: true", "kept, shown: false", "hidden by a change", "files"} {
		if met[name] < 10 {
			t.Errorf("%q came up %d times, which shows too little", name, met[name])
		}
	}
}

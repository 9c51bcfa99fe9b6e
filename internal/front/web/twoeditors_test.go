package web_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/local/stacktest"
)

// office is two people who keep tabs open, and act from them whenever they like. Every value
// that they type is new, so a page that holds one has shown it.
type office struct {
	*stacktest.Stack
	t          *testing.T
	random     *rand.Rand
	posting    string
	applicants []string
	notices    map[string]int // owed, by address
	typed      int
	outcomes   map[string]int
}

// tab is an open page, with the records as they were when it was shown.
type tab struct {
	reply
	fields []string // those that its form can change; none for a list or a preview
	saw    map[string]string
	ticked []string // of a preview
	to     string
}

// records is everything that the two can change.
func (o *office) records() map[string]string {
	o.Settle()
	var c struct {
		Name        string
		ConsentText string `json:"consent_text"`
		Templates   map[string]struct{ Subject, Body string }
	}
	o.Do("GET /v1/company", nil, &c)
	p := o.Posting(o.posting)
	all := map[string]string{
		"company": c.Name, "consent": c.ConsentText, "subject": c.Templates["receipt.ko"].Subject, "body": c.Templates["receipt.ko"].Body,
		"title": p.Title, "location": p.Location, "stage name": p.Stages[1].Name,
	}
	for _, q := range p.Questions {
		all["question "+q.ID] = q.Label
	}
	for _, a := range o.Find() {
		all["name "+a.ID], all["email "+a.ID], all["stage "+a.ID] = a.Name, a.Email, a.Stage
	}
	return all
}

func (o *office) open(v *visitor) tab {
	pages := []tab{
		{reply: reply{path: "/console/applicants?posting_id=" + o.posting}},
		{
			reply:  reply{path: "/console/postings/" + o.posting + "/edit"},
			fields: []string{"title", "location", "stages[1].name", "questions[0].label", "new1.label"},
		},
		{reply: reply{path: "/console/applicants/" + o.applicants[0] + "/edit"}, fields: []string{"name", "email"}},
		{reply: reply{path: "/console/settings"}, fields: []string{"name", "consent_text"}},
		{reply: reply{path: "/console/settings/templates"}, fields: []string{"templates.receipt.ko.subject", "templates.receipt.ko.body"}},
	}
	opened := pages[max(0, o.random.IntN(len(pages)+2)-2)]
	opened.saw, opened.reply = o.records(), v.get(opened.path)
	return opened
}

// act uses a tab, and returns what it shows afterwards, if that can be used again.
func (o *office) act(from tab, before map[string]string) (next tab, stillOpen bool) {
	switch {
	case from.fields != nil:
		o.typed++
		field, typed := from.fields[o.random.IntN(len(from.fields))], fmt.Sprintf("typed%d@example.com", o.typed)
		changes := url.Values{field: {typed}}
		if field == "new1.label" {
			_, form := from.form("Save")
			changes["question"], changes["new1.type"] = slices.Concat(form["question"], []string{"new1"}), []string{"text"}
		}
		from.reply = from.press("Save", changes)
		if from.status == http.StatusOK {
			o.outcomes["saved"]++
			equal(o.t, typed+" was saved", slices.Contains(slices.Collect(maps.Values(o.records())), typed), true)
			return tab{}, false
		}
		o.outcomes["refused"]++
		equal(o.t, "what the refused form keeps of "+typed, strings.Contains(from.is(http.StatusConflict).body, typed), true)
		from.saw = maps.Clone(from.saw)
		for key, value := range before {
			if strings.Contains(text(from.root), value) {
				from.saw[key] = value
			}
		}
		return from, true
	case from.ticked == nil:
		from.to = []string{"screening", "interview", "hired", "rejected"}[o.random.IntN(4)]
		from.ticked = o.applicants[o.random.IntN(2) : 2+o.random.IntN(2)]
		from.reply = from.press("Move…", url.Values{"id": from.ticked, "to_stage": {from.to}})
		return from, strings.Contains(from.body, "Move, and mail")
	}
	moving := from.press("Move, and mail", nil)
	after := o.records()
	for _, id := range from.ticked {
		if after["stage "+id] != before["stage "+id] {
			o.outcomes["moved"]++
			o.notices[after["email "+id]]++
		} else {
			o.outcomes["skipped"]++
			moving.get(moving.path).find("href", "/applicants/"+id) // among the skipped
		}
	}
	return tab{}, false
}

func TestNobodyUndoesAChangeThatTheyHaveNotSeen(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			stacktest.Sample(t, int(seed), 3)
			t.Parallel()
			s := stacktest.New(t)
			o := &office{Stack: s, t: t, random: rand.New(rand.NewPCG(seed, 11)), notices: map[string]int{}, outcomes: map[string]int{}}
			s.Do("PATCH /v1/company", J{"templates": J{"receipt.ko": J{"subject": "The subject", "body": "The body"}}}, nil)
			s.Create("POST /v1/members", J{"email": recruiter, "role": "admin"})
			o.posting = s.NewPosting(city)
			o.applicants = s.Register(o.posting, 0, 3)
			people := []*visitor{admin(t, s), signedIn(t, s, s.ID, recruiter)}

			var tabs []tab
			for step := range 100 {
				for len(tabs) < 8 {
					tabs = append(tabs, o.open(people[o.random.IntN(2)]))
				}
				i, before := o.random.IntN(len(tabs)), o.records()
				from := tabs[i]
				next, stillOpen := o.act(from, before)
				if tabs[i] = next; !stillOpen {
					tabs = slices.Delete(tabs, i, i+1)
				}
				after := o.records()
				for key, was := range before {
					if after[key] != was && from.saw[key] != was {
						t.Fatalf("step %d: %s replaced %s %q by %q, having seen %q", step, from.path, key, was, after[key], from.saw[key])
					}
				}
			}
			mailed := map[string]int{}
			for to, mails := range s.MailsTo() {
				mailed[to] = len(mails)
			}
			equal(t, "invitations", mailed[recruiter], 1)
			delete(mailed, recruiter)
			equal(t, "notices", fmt.Sprint(mailed), fmt.Sprint(o.notices))
			equal(t, fmt.Sprint("every outcome is among ", o.outcomes), len(o.outcomes), 4)
		})
	}
}

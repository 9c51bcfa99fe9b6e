package web_test

import (
	"net/url"
	"reflect"
	"strings"
	"testing"

	"jiwon/internal/hiring/search"
	"jiwon/internal/local/stacktest"
)

// filter sends the list's filter form as a browser without scripts does, with some fields changed.
func (r reply) filter(changes ...string) reply {
	r.t.Helper()
	action, values := r.form("Search")
	for i := 0; i < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	return r.get(action + "?" + values.Encode())
}

func TestOneSearchBoxFindsPeopleFirstAndThenWordsAndSaysWhich(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"questions": []J{{"id": "why", "label": "Why", "type": "long_text"}}})
	ruby := s.Apply(p, 0, J{"name": "Ruby Park", "answers": J{"why": "I like kotlin"}})
	s.Apply(p, 1, J{"name": "Min Seo", "answers": J{"why": "I write ruby"}})
	s.Apply(p, 2, J{"name": "Jun Ho", "answers": J{"why": "I teach ruby"}})
	s.Settle()
	at := "/console/applicants?posting_id=" + p
	list := admin(t, s).get(at)

	people := list.filter("find", "ruby").at(at+"&q=ruby").says("Only names, contacts", "Ruby Park", "Applicants: 1")
	words := people.follow("Look for “ruby” in résumés").at(at + "&text=ruby")
	words.says("Résumés, answers and notes were searched.", "Words: ruby", "Applicants: 2").omits("Ruby Park").omits("No name")
	words.follow("Look for “ruby” in names").at(people.path)
	words.filter("outcome", "in_process").says("Words: ruby", "Applicants: 2") // another filter does not switch the search
	words.filter("find", "park").at(at + "&q=park")
	words.filter("find", "").at(at)
	list.get(at+"&q=min&text=ruby").filter().at(at+"&q=min&text=ruby").says("Min Seo", "Applicants: 1")

	list.filter("find", "kotlin").says("No name, contact or application number matches.", "Ruby Park", "Applicants: 1")
	for typed, count := range map[string]string{"kotlin OR teach": "2", "kot*": "1", `"ruby"`: "2", "ruby -teach": "1"} {
		list.filter("find", typed).says("Words: "+typed, "Applicants: "+count)
	}

	list.filter("find", "like").press("Add tag…", url.Values{"all": {"yes"}, "tags": {"seen"}}).press("Change the tags of 1", nil)
	s.Settle()
	equal(t, "who was selected", s.Find("tag", "seen")[0].ID, ruby)
	list.get(at+"&stage=hired").filter("find", "ruby").says("Name or contact: ruby", "Some do in other stages.")
}

func TestFilterFormKeepsEveryFilter(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	examples := map[string]string{"posting_id": p, "interview": "booked", "outcome": "hired", "score_stage": "offer", "reason": "pay"}
	for field := range reflect.TypeFor[search.Filter]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		values := []string{"3"}
		if choices := field.Tag.Get("enum"); choices != "" {
			values = strings.Split(choices, ",")
		} else if example, has := examples[name]; has {
			values = []string{example}
		}
		for _, want := range values {
			query := url.Values{"posting_id": {p}}
			query.Set(name, want)
			path := "/console/applicants?" + query.Encode()
			v.get(path).filter().at(path)
		}
	}
}

package proof

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

var (
	someStages = []string{"applied", "screening", "offer"}
	someWords  = []string{"red", "green", "blue"}
	someNames  = []string{"김가", "김나", "이가", "이다", "박나"}
)

func pick[T any](d *dice, from []T) T { return from[d.roll(len(from))] }

// A question is a random list, with what a plain scan needs to answer it.
type question struct {
	parameters []string
	stage      string
	tests      []func(*application.Applicant) bool
	compare    func(a, b *application.Applicant) int
}

func ask(d *dice, postings []string) (q question) {
	maybe := func(name, value string, test func(*application.Applicant) bool) {
		if d.roll(4) == 0 {
			q.parameters, q.tests = append(q.parameters, name, value), append(q.tests, test)
		}
	}
	p, tag, word, colour, surname := pick(
		d,
		postings,
	), pick(
		d,
		someWords,
	), pick(
		d,
		someWords,
	), pick(
		d,
		someWords,
	), pick(d, someNames)[:len("김")]
	maybe("posting_id", p, func(a *application.Applicant) bool { return a.PostingID == p })
	maybe("tag", tag, func(a *application.Applicant) bool { return slices.Contains(a.Tags, tag) })
	maybe("answer", "colour:"+colour, func(a *application.Applicant) bool { return slices.Contains(a.Answers["colour"], colour) })
	maybe("q", surname, func(a *application.Applicant) bool { return strings.HasPrefix(a.Name, surname) })
	not := pick(d, []string{"", "-"})
	maybe("text", not+word, func(a *application.Applicant) bool { return slices.Contains(a.Answers["colour"], word) == (not == "") })
	if d.roll(2) == 0 {
		q.stage = pick(d, someStages)
	}

	byID := func(a, b *application.Applicant) int { return strings.Compare(a.ID, b.ID) }
	changed := func(a *application.Applicant) time.Time { return cmp.Or(ident.Time(a.MovedBy), a.AppliedAt) }
	orders := map[string]func(a, b *application.Applicant) int{
		"applied_at":       func(a, b *application.Applicant) int { return cmp.Or(a.AppliedAt.Compare(b.AppliedAt), byID(a, b)) },
		"name":             func(a, b *application.Applicant) int { return cmp.Or(strings.Compare(a.Name, b.Name), byID(a, b)) },
		"stage_changed_at": func(a, b *application.Applicant) int { return cmp.Or(changed(a).Compare(changed(b)), byID(a, b)) },
		"": func(a, b *application.Applicant) int {
			if slices.Contains(q.parameters, "q") && a.Name != b.Name {
				return strings.Compare(a.Name, b.Name)
			}
			return byID(b, a)
		},
	}
	sort := pick(d, slices.Sorted(maps.Keys(orders)))
	if q.compare = orders[sort]; sort != "" && d.roll(2) == 0 {
		ascending := q.compare
		sort, q.compare = "-"+sort, func(a, b *application.Applicant) int { return ascending(b, a) }
	}
	q.parameters = append(q.parameters, "sort", sort, "stage", q.stage)
	return q
}

func (q question) scan(live map[string]*application.Applicant) (ids []string, stages map[string]int) {
	stages = map[string]int{}
	for _, a := range slices.SortedFunc(maps.Values(live), q.compare) {
		if !slices.ContainsFunc(q.tests, func(test func(*application.Applicant) bool) bool { return !test(a) }) {
			if stages[a.Stage]++; q.stage == "" || q.stage == a.Stage {
				ids = append(ids, a.ID)
			}
		}
	}
	return ids, stages
}

// compareList walks a list to its end and back. It reports false for a text search that says that it lags.
func (w *world) compareList(q question, limit int) bool {
	page := func(cursor string, more ...string) staff.ListSummary {
		return w.Page(slices.Concat(more, q.parameters, []string{"limit", fmt.Sprint(limit), "cursor", cursor})...)
	}
	if lag := page("", "stage", "").Unindexed; lag != nil && *lag > 0 {
		return false
	}
	want, stages := q.scan(w.state().live)
	pages := slices.Collect(slices.Chunk(want, limit))
	if len(pages) == 0 {
		pages = [][]string{nil}
	}
	var got staff.ListSummary
	expect := func(n int, cursor string) {
		got = page(cursor)
		maps.DeleteFunc(got.Stages, func(_ string, count int) bool { return count == 0 })
		if ids := api.Map(
			got.Items,
			func(item staff.Summary) string { return item.ID },
		); !slices.Equal(ids, pages[n]) || got.Total != len(want) || !maps.Equal(got.Stages, stages) ||
			(got.PreviousCursor == "") != (n == 0) ||
			(got.NextCursor == "") != (n == len(pages)-1) {
			w.T.Fatalf(
				"G10: page %d of %q is %v of %d with %v, and a scan gives %v of %d with %v",
				n,
				q.parameters,
				ids,
				got.Total,
				got.Stages,
				pages[n],
				len(want),
				stages,
			)
		}
	}
	for n := range pages {
		expect(n, got.NextCursor)
	}
	for n := len(pages) - 2; n >= 0; n-- {
		expect(n, got.PreviousCursor)
	}
	return true
}

func (w *world) changeSomeone(d *dice, postings []string) {
	ids := slices.Sorted(maps.Keys(w.state().live))
	details := J{"name": pick(d, someNames), "answers": J{"colour": pick(d, someWords)}}
	switch roll := d.roll(10); {
	case roll < 4 || len(ids) == 0:
		w.Apply(pick(d, postings), d.roll(1000), details)
	case roll < 6:
		w.Do("PATCH /v1/applicants/"+pick(d, ids), J{"stage": pick(d, someStages), "tags": someWords[:d.roll(3)]}, nil)
	case roll < 8:
		w.Do("PATCH /v1/applicants/"+pick(d, ids), details, nil)
	default:
		w.Do("DELETE /v1/applicants/"+pick(d, ids), nil, nil)
	}
}

func TestListsEqualAPlainScanWhileIndexersRaceAndDie(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	seeds, steps := 2, 60
	if *long {
		seeds, steps = 20, 200
	}
	for n := range seeds {
		t.Run(fmt.Sprintf("seed %d.%d", *seed, n), func(t *testing.T) {
			t.Parallel()
			w, d, schedule := newWorld(t), newDice(n), newDice(n+1000)
			asked := J{"questions": []J{{"id": "colour", "label": "Colour", "type": "choice", "options": someWords}}}
			postings := []string{w.NewPosting(asked), w.NewPosting(asked)}
			var deaths, swaps atomic.Int64
			w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
				// Any call of an indexer or of a list may be overtaken.
				if call.Function == "Catalog" || call.Function == "Staff" && call.Operation != "GetItem" {
					time.Sleep(time.Duration(schedule.roll(3)) * time.Millisecond)
				}
				switch roll := schedule.roll(100); {
				case call.Function != "Catalog":
					return do()
				case roll < 2:
					_ = do()
					fallthrough
				case roll < 4:
					deaths.Add(1)
					return local.ErrDied
				case call.Writes("catalog"):
					swaps.Add(1)
				}
				return do()
			})
			var stop atomic.Bool
			var folders sync.WaitGroup
			for range 2 { // beside the one that the stream starts
				folders.Go(func() {
					for !stop.Load() {
						_ = w.Invoke(t.Context(), "Catalog", J{}, nil)
						time.Sleep(5 * time.Millisecond)
					}
				})
			}
			defer folders.Wait()
			defer stop.Store(true)
			compared := 0
			for range steps {
				for range 1 + d.roll(3) {
					w.changeSomeone(d, postings)
				}
				if w.compareList(ask(d, postings), 2+d.roll(8)) {
					compared++
				}
			}
			t.Logf("%d lists compared, %d tries to swap the head, %d indexers died", compared, swaps.Load(), deaths.Load())
			if compared < steps/2 || swaps.Load() == 0 || deaths.Load() == 0 || strings.Contains(w.Logs(), "read from the metas") {
				t.Error("the blocks were not put to the test")
			}
			stop.Store(true)
			folders.Wait()
			w.recover()
			w.AuditIsClean()
		})
	}
}

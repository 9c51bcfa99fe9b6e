package behaviour

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/local/stacktest"
)

func funnelOf(s *stacktest.Stack, p string) (f reports.Funnel) {
	s.Do("GET /v1/postings/"+p+"/funnel", nil, &f)
	return f
}

// staysOf adds up an applicant's days in each stage, from their history alone. Of someone who was
// imported into a later stage, the first stay is not known.
func staysOf(s *stacktest.Stack, id string, skipped bool) (stays map[string]float64, present string) {
	stays, present = map[string]float64{}, "applied"
	var since time.Time
	for _, change := range s.History(id) {
		switch change.Type {
		case "applied":
			since = change.At
		case "stage":
			if !skipped {
				stays[present] += change.At.Sub(since).Hours() / 24
			}
			present, since, skipped = change.To, change.At, false
		}
	}
	stays[present] += s.Now().Sub(since).Hours() / 24
	return stays, present
}

func TestFunnelEqualsACountFromTheHistories(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, p := setup(t)
			random, stages := rand.New(rand.NewPCG(seed, 19)), []string{"applied", "screening", "interview", "offer", "hired", "rejected"}
			ids := s.Register(p, 100, 5)
			s.Create(
				"POST /v1/imports",
				J{
					"posting_id": p,
					"columns":    J{"C": "stage"},
					"upload":     s.Upload(p, "import", "a.csv", []byte("name,email,at,applied at\nA,a@example.com,offer,2026-01-05")),
				},
			)
			s.Settle()
			imported := s.Find("stage", "offer")[0].ID
			ids = append(ids, imported)
			for n := range 70 {
				id, stage := ids[random.IntN(len(ids))], stages[random.IntN(len(stages))]
				switch s.Advance(time.Duration(random.IntN(40*60)) * time.Minute); random.IntN(10) {
				case 0, 1:
					ids = append(ids, s.Apply(p, n, J{"channel": []string{"", "Wanted", "wanted", "blog"}[random.IntN(4)]}))
				case 2:
					s.Do("POST /v1/moves", J{"posting_id": p, "from_stage": stages[random.IntN(len(stages))], "to_stage": stage}, nil)
				case 3:
					if n%3 == 0 {
						s.Do("DELETE /v1/applicants/"+id, nil, nil)
						ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
					}
				default:
					moveTo(s, stage, id)
				}
				s.Settle()
			}

			days, current := map[string][]float64{}, map[string]int{}
			for _, id := range ids {
				stays, present := staysOf(s, id, id == imported)
				current[present]++
				for stage, n := range stays {
					days[stage] = append(days[stage], n)
				}
			}
			f := funnelOf(s, p)
			for i, stage := range f.Stages {
				all := slices.Sorted(slices.Values(days[stage.ID]))
				reached := len(all)
				if i == 0 {
					reached = len(ids)
				}
				equal(t, stage.ID+": reached, and there now", []int{stage.Reached, stage.Current}, []int{reached, current[stage.ID]})
				if equal(t, stage.ID+" has a median", stage.MedianDays != nil, i < 4 && len(all) > 0); stage.MedianDays != nil {
					if want := (all[(len(all)-1)/2] + all[len(all)/2]) / 2; math.Abs(want-*stage.MedianDays) > 0.051 {
						t.Errorf("%s: the median is %v, want %v", stage.ID, *stage.MedianDays, want)
					}
				}
			}
			counted := []int{0, 0}
			for _, day := range f.Days {
				equal(t, day.Date, day.Count, len(s.Find("applied_from", day.Date, "applied_to", day.Date)))
				counted[0] += day.Count
			}
			for _, c := range f.Channels {
				count := func(outcome string) int {
					return len(s.Find("channel", c.Channel, "no_channel", fmt.Sprint(c.Channel == ""), "outcome", outcome))
				}
				equal(
					t,
					c.Channel,
					c.Results,
					reports.Results{Total: count(""), InProcess: count("in_process"), Hired: count("hired"), NotHired: count("not_hired")},
				)
				counted[1] += c.Total
			}
			equal(t, "everyone is counted once", counted, []int{len(ids), len(ids)})
		})
	}
}

func TestReportDownloadsAsAWorkbookOfNumbersAndText(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	inEnglish(s)
	moveTo(s, "hired", s.Apply(p, 0, J{"channel": "=1+1"}))
	s.Apply(p, 1)
	book, err := excelize.OpenReader(strings.NewReader(fileAt(s.Company, s, "GET /v1/postings/"+p+"/funnel/file")))
	s.Must(err)
	equal(t, "sheets", book.GetSheetList(), []string{"Stages", "Applications by day", "Results by channel"})
	stages, err := book.GetRows("Stages")
	s.Must(err)
	equal(t, "the first stage", stages[1], []string{"Applied", "2", "1", "0"})
	channels, err := book.GetRows("Results by channel")
	s.Must(err)
	equal(t, "channels", channels[1:], [][]string{{"No channel", "1", "1", "0", "0"}, {"=1+1", "1", "0", "1", "0"}})
}

func TestTodoSaysWhatNeedsDoingInTheActorsPostingsAlone(t *testing.T) {
	s, p := setup(t, J{"closes_at": time.Now().Add(3 * stacktest.Day), "decision_retention_days": 10})
	ids, rae, mina := s.Register(p, 0, 5), s.NewReviewers(p, "Rae"), s.NewMember("Mina", access.Recruiter)
	s.Assign(p, 1, rae)
	rae[0].Score(ids[0], 3)
	moveTo(s, "rejected", ids[3])
	moveTo(s, "interview", ids[4])
	slot := s.LaySlots(p, 1)[0]
	s.Do("PUT /v1/applicants/"+ids[4]+"/booking", J{"slot_id": slot}, nil)
	s.Advance(s.Applicant(ids[4]).Interviews[0].Booking.StartsAt.Sub(s.Now()))
	old := s.NewPosting(J{"closes_at": s.Now().Add(-40 * stacktest.Day), "restricted": true})
	s.Register(old, 9, 1, J{"allow_closed": true})

	todo := func(c stacktest.Company) []string {
		var list api.List[reports.Task]
		c.Do("GET /v1/todo", nil, &list)
		return api.Map(list.Items, func(task reports.Task) string { return fmt.Sprint(task.Kind, " ", task.Count) })
	}
	want := []string{"interviews 1", "erasures 1", "deadline 5", "untold 2", "team_reviews 2", "new 3"}
	equal(t, "a recruiter's", todo(mina.Company), want)
	equal(t, "an admin's", todo(s.Company), append(want, "undecided 1"))
	equal(t, "a reviewer's", todo(rae[0].Company), []string{"own_reviews 2"})
	mina.Refused(http.StatusNotFound, "GET /v1/postings/"+old+"/funnel", nil)
}

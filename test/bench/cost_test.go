package bench

import (
	"maps"
	"slices"
	"testing"
	"time"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// bill returns a function that reports all that the stack uses from now on, times a factor, and its price. The
// prices and what is assumed are in docs/performance.md.
func bill(b *testing.B, s *stacktest.Stack) func(factor float64) {
	measure, before := metered(s), map[string]int{}
	for id := range s.Functions {
		before[id] = s.Invocations(id)
	}
	return func(factor float64) {
		var puts, invocations, requests, gigabyteSeconds, dollars float64
		m := measure(func(c *local.Call) bool {
			if c.Operation == "PutObject" || c.Operation == "ListObjectsV2" {
				puts++
			}
			return true
		})
		for id, function := range s.Functions {
			runs := float64(s.Invocations(id) - before[id])
			invocations, gigabyteSeconds = invocations+runs, gigabyteSeconds+runs*0.1*float64(function.MemorySize)/1024
			if slices.Contains([]string{"Register", "Applicants", "Staff"}, id) {
				requests += runs
			}
		}
		lines := map[string]struct{ amount, perMillion float64 }{
			"write-units": {
				sum(m.writes),
				0.625,
			},
			"read-units":   {sum(m.reads), 0.125},
			"sqs-requests": {3 * float64(m.messages+m.mail), 0.4},
			"mails":        {float64(m.mail), 100},
			"s3-puts":      {puts, 5},
			"api-requests": {requests, 3.5},
			"invocations":  {invocations, 0.2},
			"GB-seconds":   {gigabyteSeconds, 13.33},
		}
		for _, unit := range slices.Sorted(maps.Keys(lines)) {
			b.ReportMetric(factor*lines[unit].amount, unit)
			dollars += factor * lines[unit].amount * lines[unit].perMillion / 1e6
		}
		b.ReportMetric(dollars, "dollars")
	}
}

// A tenth of the round is run. Each applicant is read and scored by two, one in ten is interviewed, all are told, and all are erased.
func BenchmarkCostOfARoundOf3000(b *testing.B) {
	const people = 300
	asked, answers := tenQuestions()
	s, p := followed(b, stacktest.With(asked, J{"digest": "hourly"}))
	end, reviewers := bill(b, s), s.NewReviewers(p, "Rae", "Sam")
	var everyone []stacktest.Self
	var ids []string
	for n := range people {
		everyone = append(everyone, visit(s, p, n, J{"answers": answers}, bothFiles))
		ids = append(ids, everyone[n].ApplicantID)
		s.Settle()
	}
	s.Assign(p, 2, reviewers)
	for _, id := range ids {
		for _, reviewer := range reviewers {
			reviewer.Applicant(id)
			reviewer.Score(id, 3, J{"comment": "경험이 맞습니다."})
		}
	}
	slots := s.LaySlots(p, people/10)
	s.Invite(p, ids[:len(slots)]...)
	for n, slot := range slots {
		everyone[n].Book(slot)
	}
	s.Pass(5 * stacktest.Day)
	s.MoveQuietly(p, "hired", ids[:3]...)
	s.MoveQuietly(p, "rejected", ids[3:]...)
	told := s.Announce(p).Sent
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p+"?force=true", nil, nil)
	if erased := s.Certified()[0].People; told != people || erased != people {
		b.Fatalf("%d were told, and %d erased", told, erased)
	}
	end(3000 / people)
}

func BenchmarkCostOfAnIdleMonth(b *testing.B) {
	s, _ := followed(b, nil)
	s.Pass(time.Minute) // in which retention first looks at the new posting
	end := bill(b, s)
	for range 10 {
		s.Pass(time.Minute)
	}
	end(30 * 24 * 6)
}

package review

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"jiwon/internal/hiring/pipeline/bulk"
)

// best tries every way to meet the needs, and returns the least sum of squared loads, which is the most even.
func best(needs []need, loads []int) int {
	if len(needs) == 0 {
		return squares(loads)
	}
	least, all := math.MaxInt, bulk.Share(1<<len(loads)-1)
	for picks := range all + 1 {
		if picks&needs[0].barred == 0 && ones(picks) == min(needs[0].count, ones(all&^needs[0].barred)) {
			least = min(least, best(needs[1:], added(loads, picks)))
		}
	}
	return least
}

func ones(s bulk.Share) int { return bits.OnesCount32(uint32(s)) }

func squares(loads []int) (sum int) {
	for _, load := range loads {
		sum += load * load
	}
	return sum
}

func added(loads []int, picks ...bulk.Share) []int {
	loads = slices.Clone(loads)
	for _, pick := range picks {
		for r := range loads {
			loads[r] += int(pick >> r & 1)
		}
	}
	return loads
}

func TestSpreadIsAsEvenAsAnyAndGivesNobodyAnApplicantTwice(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		needs, before := make([]need, 1+random.IntN(6)), make([]int, 2+random.IntN(3))
		all := bulk.Share(1<<len(before) - 1)
		for i := range needs {
			needs[i] = need{count: random.IntN(3), barred: bulk.Share(random.Uint32()&random.Uint32()) & all}
			before[random.IntN(len(before))] += random.IntN(2)
		}
		loads := slices.Clone(before)
		picks := spread(needs, loads, meetings{})
		for i, n := range needs {
			if picks[i]&n.barred != 0 || ones(picks[i]) != min(n.count, ones(all&^n.barred)) {
				t.Fatalf("seed %d: %+v got %b", seed, n, picks[i])
			}
		}
		if !slices.Equal(loads, added(before, picks...)) || squares(loads) != best(needs, before) {
			t.Fatalf("seed %d: %+v on %v ends at %v", seed, needs, before, loads)
		}
	}
}

func TestToppingUpARoundKeepsTheSharesWithinOne(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 1))
		needs, loads := make([]need, 1+random.IntN(500)), make([]int, 1+random.IntN(maxReviewers))
		for given := 0; given < len(loads) && given < 6; {
			more := 1 + random.IntN(min(3, len(loads)-given))
			for i := range needs {
				needs[i].count = more
			}
			given += more
			var met meetings
			for _, n := range needs {
				met.add(n.barred, 1)
			}
			for i, picks := range spread(needs, loads, met) {
				if needs[i].barred |= picks; ones(needs[i].barred) != given {
					t.Fatalf("seed %d: an applicant has %b, and not %d reviewers", seed, needs[i].barred, given)
				}
			}
			if slices.Max(loads)-slices.Min(loads) > 1 {
				t.Fatalf("seed %d: the shares are %v", seed, loads)
			}
		}
	}
}

func TestEveryTwoReviewersMeetAboutEquallyOften(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		needs, loads := make([]need, 100+random.IntN(600)), make([]int, 4+random.IntN(9))
		for i := range needs {
			needs[i].count = 2 + int(seed%2)
		}
		var met meetings
		for _, picks := range spread(needs, loads, meetings{}) {
			met.add(picks, 1)
		}
		var pairs []int
		for r := range loads {
			pairs = append(pairs, met[r][:r]...)
		}
		if slices.Max(pairs)-slices.Min(pairs) > 2 {
			t.Fatalf("seed %d: the pairs meet %v times", seed, pairs)
		}
	}
}

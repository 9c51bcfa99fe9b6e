package review

import (
	"math/bits"
	"slices"

	"jiwon/internal/hiring/selection"
)

// A need is what one applicant lacks. Reviewers are bits, by their place in the assignment.
type need struct {
	count  int
	barred selection.Share // those who have a seat already
}

// spread picks reviewers for each need, so that their loads end as even as they can. loads is what each has
// to begin with, and is brought up to date.
func spread(needs []need, loads []int) []selection.Share {
	picks := make([]selection.Share, len(needs))
	for i, n := range needs {
		for range n.count {
			least := -1
			for r := range loads {
				if (picks[i]|n.barred)&(1<<r) == 0 && (least < 0 || loads[r] < loads[least]) {
					least = r
				}
			}
			if least >= 0 {
				picks[i] |= 1 << least
				loads[least]++
			}
		}
	}
	// The least loaded may be barred from the last applicants, so picks are then passed along.
	for relieved := true; relieved; {
		relieved = false
		for from := range loads {
			for relieve(needs, picks, loads, from) {
				relieved = true
			}
		}
	}
	return picks
}

// relieve looks for a chain of reviewers, each able to take a pick from the one before, that ends in one with
// at least two fewer than the first. It passes the picks along that, and reports whether there was one.
func relieve(needs []need, picks []selection.Share, loads []int, from int) bool {
	if slices.Min(loads) > loads[from]-2 {
		return false
	}
	type link struct{ giver, applicant int }
	links, reached := make([]link, len(loads)), selection.Share(1<<from)
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for i := range picks {
			if picks[i]&(1<<queue[0]) == 0 {
				continue
			}
			for free := (1<<len(loads) - 1) &^ (picks[i] | needs[i].barred | reached); free != 0; free &= free - 1 {
				taker := bits.TrailingZeros32(uint32(free))
				links[taker], reached, queue = link{queue[0], i}, reached|1<<taker, append(queue, taker)
				if loads[taker] > loads[from]-2 {
					continue
				}
				loads[from], loads[taker] = loads[from]-1, loads[taker]+1
				for ; taker != from; taker = links[taker].giver {
					picks[links[taker].applicant] ^= 1<<taker | 1<<links[taker].giver
				}
				return true
			}
		}
	}
	return false
}

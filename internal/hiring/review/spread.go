package review

import (
	"cmp"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"jiwon/internal/hiring/pipeline/bulk"
)

// A need is how many reviewers one applicant lacks. Each reviewer is a bit, by their position in [Terms.Reviewers].
type need struct {
	count  int
	barred bulk.Share // reviewers who already have this applicant
	others bulk.Share // reviewers of other positions
}

// meetings counts the applicants that each pair of reviewers share. m[r][r] is all of reviewer r's applicants.
type meetings [maxReviewers][maxReviewers]int

// add counts the reviewers of one applicant or, with sign -1, uncounts them.
func (m *meetings) add(reviewers bulk.Share, sign int) {
	for a := range each(reviewers) {
		for b := range each(reviewers) {
			m[a][b] += sign
		}
	}
}

// with sums the applicants that reviewer r shares with each of the others.
func (m *meetings) with(r int, others bulk.Share) (sum int) {
	for other := range each(others) {
		sum += m[r][other]
	}
	return sum
}

// each walks the reviewers of a share.
func each(share bulk.Share) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; share != 0 && yield(bits.TrailingZeros32(uint32(share))); share &= share - 1 {
		}
	}
}

// spread picks reviewers for each need, so that their loads end as even as possible, and every pair shares about as many
// applicants. Otherwise nothing would show that one pair is harsher than another. loads is each reviewer's starting
// load, and is updated. met covers all the posting's applicants so far.
func spread(needs []need, loads []int, met meetings) []bulk.Share {
	picks, before := make([]bulk.Share, len(needs)), met
	for i, n := range needs {
		met.add(n.barred, -1)
		for range n.count {
			chosen, best := picks[i]|n.barred, -1
			for r := range loads {
				if (chosen|n.others)&(1<<r) == 0 &&
					(best < 0 || cmp.Or(loads[r]-loads[best], met[r][r]-met[best][best], met.with(r, chosen)-met.with(best, chosen)) < 0) {
					best = r
				}
			}
			if best >= 0 {
				picks[i] |= 1 << best
				loads[best]++
			}
		}
		met.add(picks[i]|n.barred, 1)
	}
	// The least loaded reviewer may be barred from the last applicants, so even out the loads afterwards.
	for relieved := true; relieved; {
		relieved = false
		for from := range loads {
			for relieve(needs, picks, loads, from) {
				relieved = true
			}
		}
	}
	mix(needs, picks, before)
	return picks
}

// mix swaps picks between two applicants wherever that evens out the meetings. No load changes. It is seeded, so that
// the same request gives the same result.
func mix(needs []need, picks []bulk.Share, met meetings) {
	const triesEach = 40
	for i, n := range needs {
		met.add(n.barred, -1)
		met.add(n.barred|picks[i], 1)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(needs))))
	for range triesEach * len(needs) {
		i, j := random.IntN(len(needs)), random.IntN(len(needs))
		first, second := needs[i].barred|picks[i], needs[j].barred|picks[j]
		given, taken := slices.Collect(each(picks[i]&^second&^needs[j].others)), slices.Collect(each(picks[j]&^first&^needs[i].others))
		if len(given) == 0 || len(taken) == 0 {
			continue
		}
		a, b := given[random.IntN(len(given))], taken[random.IntN(len(taken))]
		onlyFirst, onlySecond := first&^second&^(1<<a), second&^first&^(1<<b)
		// The sum of the squares of the meetings changes by twice this.
		change := met.with(b, onlyFirst) - met.with(a, onlyFirst) + met.with(a, onlySecond) - met.with(b, onlySecond) +
			bits.OnesCount32(uint32(onlyFirst|onlySecond))
		if swap := bulk.Share(1<<a | 1<<b); change <= 0 {
			met.add(first, -1)
			met.add(second, -1)
			met.add(first^swap, 1)
			met.add(second^swap, 1)
			picks[i], picks[j] = picks[i]^swap, picks[j]^swap
		}
	}
}

// relieve looks for a chain of reviewers, each able to take an applicant from the one before, whose last has a load
// at least two below that of from. It moves the picks along that chain, and reports whether it found one.
func relieve(needs []need, picks []bulk.Share, loads []int, from int) bool {
	if slices.Min(loads) > loads[from]-2 {
		return false
	}
	type link struct{ giver, applicant int }
	links, reached := make([]link, len(loads)), bulk.Share(1<<from)
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for i := range picks {
			if picks[i]&(1<<queue[0]) == 0 {
				continue
			}
			for free := (1<<len(loads) - 1) &^ (picks[i] | needs[i].barred | needs[i].others | reached); free != 0; free &= free - 1 {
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

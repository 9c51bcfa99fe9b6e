package list

import (
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// A measure gives a row a number to be ranked by, if it has one.
type measure func(*snapshot.Row) (value float64, has bool)

// measured sorts by a measure. In both directions, applicants without one come last, and a tie goes to the earlier applicant.
func measured(name string, of measure, descends bool) order {
	return order{name, func(row *snapshot.Row) key {
		value, has := of(row)
		if !has {
			return key{number: math.MaxInt64, id: row.ID}
		}
		// Without its sign, a float's bits sort as the float does.
		number := int64(math.Float64bits(math.Abs(value)))
		if (value < 0) != descends {
			number = -number
		}
		return key{number: number, id: row.ID}
	}, ascending}
}

// ranking says what the filter top takes the best by: the number field that the list is sorted by, in that direction, or
// the adjusted score if it is sorted by that, or else the score.
func (m *matches) ranking() (by measure, descends, isScore bool) {
	name, descends := strings.CutPrefix(m.name, "-")
	if id, isField := strings.CutPrefix(name, byField); isField {
		if f, _ := m.field(id); f.Type == posting.Number { // the sort has been checked
			return f.measure, descends, false
		}
	} else if name == byAdjustedScore {
		return m.adjustedScore, true, true
	}
	return m.score, true, true
}

// keepTop keeps the m.top best entries. It records a tie if the cut separates equals, and what calibration would change.
func (m *matches) keepTop() {
	by, descends, isScore := m.ranking()
	if isScore {
		m.Swap = m.swap()
	}
	m.entries, m.Tie = m.best(by, descends)
	for i, e := range m.entries {
		m.entries[i].key = m.keyOf(e.row)
	}
}

// best returns the m.top best entries, in no order.
func (m *matches) best(by measure, descends bool) ([]entry, *search.Tie) {
	ranking := measured("", by, descends)
	var ranked []entry
	for _, e := range m.entries {
		if k := ranking.keyOf(e.row); k.number != math.MaxInt64 && !e.row.Out() {
			ranked = append(ranked, entry{k, e.row})
		}
	}
	if len(ranked) <= m.top {
		return ranked, nil
	}
	ranking.arrange(ranked, m.top-1, m.top)
	last, tie := ranked[m.top-1], &search.Tie{}
	tie.Score, _ = by(last.row)
	for i, e := range ranked {
		if e.number == last.number && i < m.top {
			tie.Inside++
		} else if e.number == last.number {
			tie.Outside++
		}
	}
	if tie.Outside == 0 {
		tie = nil
	}
	return ranked[:m.top], tie
}

func (m *matches) swap() search.Swap {
	if m.postings.reviewedBy(m.Identity) { // a reviewer has no adjusted scores
		return search.Swap{}
	}
	plain, _ := m.best(m.score, true)
	adjusted, _ := m.best(m.adjustedScore, true)
	return search.Swap{In: onlyIn(adjusted, plain), Out: onlyIn(plain, adjusted)}
}

// onlyIn returns those of some entries that are not among the others, best first.
func onlyIn(some, others []entry) (only []*search.Summary) {
	among := map[string]bool{}
	for _, e := range others {
		among[e.id] = true
	}
	some = slices.DeleteFunc(slices.Clone(some), func(e entry) bool { return among[e.id] })
	slices.SortFunc(some, func(a, b entry) int { return ascending(a.key, b.key) })
	for _, e := range some {
		only = append(only, &e.row.Summary)
	}
	return only
}

package list

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/usererr"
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

// What the filter top_per takes.
const perPosition, perTarget = "position", "target"

func (c *criteria) requireTop(f search.Filter, problems *usererr.Fields) {
	if f.Top != "" {
		var err error
		if c.top, err = strconv.Atoi(strings.TrimSpace(f.Top)); err != nil || c.top < 1 {
			problems.Add("top", "out_of_range", "Enter a whole number above 0.")
		}
	}
	switch c.topPer = f.TopPer; {
	case c.topPer == "":
	case c.topPer != perPosition && c.topPer != perTarget:
		problems.Add("top_per", "unknown_value", "Choose one of: %s.", "position, target")
	case c.posting == nil || c.posting.PositionQuestion == "":
		problems.Add("top_per", "no_positions", "Choose a posting that has positions.")
	case f.Top == "":
		problems.Add("top", "required", "This is required.")
	}
}

// A cut is some entries, and how many of them are taken.
type cut struct {
	position string
	entries  []entry
	size     int
}

// cuts returns one cut of all the entries, or one for each position.
func (m *matches) cuts() (all []cut) {
	if m.topPer == "" {
		return []cut{{"", m.entries, m.top}}
	}
	byPosition := map[string][]entry{}
	for _, e := range m.entries {
		position := m.scoring(e.row).Position(&e.row.Summary)
		byPosition[position] = append(byPosition[position], e)
	}
	for _, position := range m.posting.PositionNames() {
		size := min(m.top, len(m.entries))
		if m.topPer == perTarget {
			size *= m.posting.Positions[position].Target
		}
		if size > 0 {
			all = append(all, cut{position, byPosition[position], size})
		}
	}
	return all
}

// keepTop keeps the best entries. It records a tie if a cut separates equals, and what calibration would change.
func (m *matches) keepTop() {
	by, descends, isScore := m.ranking()
	cuts := m.cuts()
	m.entries, m.Tie = m.best(cuts, by, descends, isScore)
	if isScore && !m.postings.reviewedBy(m.Identity) { // a reviewer has no adjusted scores
		plain, adjusted := m.entries, m.entries
		if strings.TrimPrefix(m.name, "-") == byAdjustedScore {
			plain, _ = m.best(cuts, m.score, true, true)
		} else {
			adjusted, _ = m.best(cuts, m.adjustedScore, true, true)
		}
		m.Swap = search.Swap{In: onlyIn(adjusted, plain), Out: onlyIn(plain, adjusted)}
	}
	for i, e := range m.entries {
		m.entries[i].key = m.keyOf(e.row)
	}
}

// best returns the best entries of each cut, in no order.
func (m *matches) best(cuts []cut, by measure, descends, isScore bool) (taken []entry, tie *search.Tie) {
	for _, c := range cuts {
		entries, inside, outside := c.best(measured("", by, descends))
		if taken = append(taken, entries...); outside == 0 {
			continue
		}
		if last := entries[len(entries)-1].row; tie == nil {
			tie = &search.Tie{}
			if tie.Score, _ = by(last); isScore {
				tie.Score = m.scale(last).Points(tie.Score)
			}
		}
		tie.Inside, tie.Outside = tie.Inside+inside, tie.Outside+outside
		if c.position != "" {
			tie.Positions = append(tie.Positions, c.position)
		}
	}
	return taken, tie
}

// best returns the entries that are taken, the worst of them last. It counts those who equal that one, taken and not.
func (c cut) best(ranking order) (taken []entry, inside, outside int) {
	for _, e := range c.entries {
		if k := ranking.keyOf(e.row); k.number != math.MaxInt64 && !e.row.Out() {
			taken = append(taken, entry{k, e.row})
		}
	}
	if len(taken) <= c.size {
		return taken, 0, 0
	}
	ranking.arrange(taken, c.size-1, c.size)
	for i, e := range taken {
		if equal := e.number == taken[c.size-1].number; equal && i < c.size {
			inside++
		} else if equal {
			outside++
		}
	}
	return taken[:c.size], inside, outside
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

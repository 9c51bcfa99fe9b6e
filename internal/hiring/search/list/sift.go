package list

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/telemetry"
)

// fewRows is how many are not worth a second core.
const fewRows = 5000

// sifted is the matches among some of a list's rows.
type sifted struct {
	Counts
	entries []entry
}

// sift finds and counts the matches. Each core takes a share of the rows, so a test or an order may change nothing that they share.
func (m *matches) sift() error {
	size := max(fewRows, len(m.everyone)/runtime.GOMAXPROCS(0)+1)
	shares, room := slices.Collect(slices.Chunk(m.everyone, size)), make([]entry, len(m.everyone))
	parts := make([]sifted, len(shares))
	var group errgroup.Group
	for i, rows := range shares {
		group.Go(func() error {
			return telemetry.Safely(func() error {
				parts[i] = m.siftShare(rows, room[i*size:i*size])
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	m.startCounts()
	m.entries = room[:0]
	for _, part := range parts {
		m.entries = append(m.entries, part.entries...)
		m.add(part.Counts)
	}
	if m.top > 0 {
		m.keepTop()
	}
	m.Total = len(m.entries)
	return nil
}

// siftShare appends the matches among rows to entries.
func (m *matches) siftShare(rows []*snapshot.Row, entries []entry) sifted {
	counts := Counts{Stages: map[string]int{}, Positions: map[string]int{}}
	for _, row := range rows {
		if !m.admits(row) {
			continue
		}
		position := m.scoring(row).Position(&row.Summary)
		inStage, inPosition := m.stage == "" || m.stage == row.Stage, m.position == "" || m.position == position
		if m.hasText && inStage && inPosition && unindexed(row) {
			counts.Unindexed++
		}
		if m.hasText && inStage && inPosition && row.Textless {
			counts.Textless++
		}
		if m.hasText && !m.hits.admit(row, m.terms) {
			continue
		}
		if inPosition {
			counts.Stages[row.Stage]++
		}
		if inStage && position != "" {
			counts.Positions[position]++
		}
		if inStage && inPosition {
			entries = append(entries, entry{m.keyOf(row), row})
		}
	}
	return sifted{counts, entries}
}

func (m *matches) startCounts() {
	m.Stages = map[string]int{}
	if m.posting == nil {
		return
	}
	for _, stage := range m.posting.Pipeline() {
		m.Stages[stage.ID] = 0
	}
	if m.posting.PositionQuestion != "" {
		m.Positions = map[string]int{}
	}
}

func (c *Counts) add(part Counts) {
	c.Unindexed, c.Textless = c.Unindexed+part.Unindexed, c.Textless+part.Textless
	for stage, count := range part.Stages {
		c.Stages[stage] += count
	}
	if c.Positions == nil {
		return
	}
	for position, count := range part.Positions {
		c.Positions[position] += count
	}
}

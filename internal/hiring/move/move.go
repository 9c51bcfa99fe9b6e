// Package move takes many applicants to a stage, and leaves alone whoever is no longer where they were seen.
package move

import (
	"cmp"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/job"
	"jiwon/internal/platform/table"
)

// MaxSize is how many applicants one move may take.
const MaxSize = 10_000

// Move takes applicants to a stage.
type Move struct {
	job.Progress
	FromStage string `json:"from_stage,omitempty"`
	ToStage   string `json:"to_stage"`
	Notify    bool   `json:"notify,omitempty"`
	DryRun    bool   `json:"dry_run,omitempty"`
	Cursor    int    `json:"cursor"` // into the selection's ids
	Moved     int    `json:"moved"`
	// A dry run keeps hashes of the words that it showed, so that no others are confirmed.
	ShownStage  string `json:"shown_stage,omitempty"`
	ShownNotice string `json:"shown_notice,omitempty"`
	// Skipped is the places in the selection's ids of those left alone since the request, by
	// the stage that they were found in. It is "" for the deleted.
	Skipped map[string][]int `json:"skipped,omitempty"`
}

// Takes reports whether the move takes the applicant at a place in its selection, who is now in
// a stage, or deleted if that is "".
func (m *Move) Takes(s *Selection, place int, stage string) bool {
	expected := cmp.Or(m.FromStage, s.SeenIn(place))
	return stage != "" && stage != m.ToStage && (expected == "" || expected == stage)
}

// Skip records that the applicant at a place in the selection was left in a stage.
func (m *Move) Skip(place int, stage string) {
	if m.Skipped == nil {
		m.Skipped = map[string][]int{}
	}
	m.Skipped[stage] = append(m.Skipped[stage], place)
}

// Selection is who a move was asked for. It is stored apart, since the move is
// rewritten with every chunk.
type Selection struct {
	IDs []string `json:"ids"`
	// Seen divides the ids, in order, by the stage in which the mover saw them. Without it they
	// are moved from wherever they are.
	Seen []Run `json:"seen,omitempty"`
	// Left is those who were not to be moved even at the request, by stage as in [Move].
	Left      map[string][]string `json:"left,omitempty"`
	ExpiresAt time.Time           `json:"expires_at,omitzero"`
}

// Run is some neighbours in a selection who were in one stage.
type Run struct {
	Stage string `json:"stage"`
	Count int    `json:"count"`
}

// SeenIn is the stage in which the applicant at a place was seen, or "".
func (s *Selection) SeenIn(place int) string {
	for _, run := range s.Seen {
		if place -= run.Count; place < 0 {
			return run.Stage
		}
	}
	return ""
}

// Expiry is when the selection is forgotten.
func (s *Selection) Expiry() time.Time { return s.ExpiresAt }

// Latest names a posting's latest move with notices. It lets an erasure that follows at
// once see them, which an index may not yet.
type Latest struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

// Expiry is long after any index has caught up.
func (m *Latest) Expiry() time.Time { return m.At.Add(time.Hour) }

// The types of a move's records.
var (
	Type          = &table.Type[Move]{Name: "move"}
	SelectionType = &table.Type[Selection]{Name: "selection"}
	LatestType    = &table.Type[Latest]{Name: "latest_move"}
)

func moveItem(companyID, id string) table.Item[Move] {
	return Type.At(job.Partition(companyID, id), "move")
}

func selectionItem(companyID, id string) table.Item[Selection] {
	return SelectionType.At(job.Partition(companyID, id), "selection")
}

func latestItem(postingID string) table.Item[Latest] {
	return LatestType.At(job.Partition(hiring.CompanyOf(postingID), postingID), "latest_move")
}

// Package tally keeps what reports need of applicants who have been erased (G16). An entry has no id, and nothing that
// was typed by or about the person. Each is an item of its own, so that parallel erasures do not contend.
package tally

import (
	"cmp"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Entry is all that a report counts of one applicant, erased or not.
type Entry struct {
	Stage    string          `json:"stage"`
	Outcome  posting.Outcome `json:"outcome"`
	Left     bool            `json:"left,omitempty"` // they withdrew, so their outcome differs from their stage's
	Channel  string          `json:"channel,omitempty"`
	Position string          `json:"position,omitempty"`
	Day      string          `json:"day"` // on which they applied, on the company's clock
	// Stays is the tenths of a day in each stage that they reached. It is negative where that is not known.
	Stays map[string]int `json:"stays"`
	Milestones
}

// tenths converts a stay to tenths of a day, or to -1 if it is unknown.
func tenths(stay time.Duration) int {
	const tenth = 24 * time.Hour / 10
	if stay < 0 {
		return -1
	}
	return int(stay.Round(tenth) / tenth)
}

// EntryOf returns an applicant's entry as of now.
func EntryOf(s *search.Summary, p *posting.Posting, position string, zone *time.Location, now time.Time) *Entry {
	e := &Entry{
		Stage: s.Stage, Outcome: s.Outcome(p), Channel: s.Channel, Position: position,
		Day: s.AppliedAt.In(zone).Format(time.DateOnly), Stays: map[string]int{},
	}
	e.Milestones = MilestonesOf(s, p, zone, now)
	e.Left = e.Outcome != p.OutcomeOf(s.Stage)
	present := max(0, cmp.Or(s.WithdrawnAt, now).Sub(s.StageChangedAt()))
	for stage, stay := range s.TimeInStage.Stays() {
		e.Stays[stage] = tenths(stay)
		if stage == s.Stage {
			present += max(0, stay)
		}
	}
	e.Stays[s.Stage] = tenths(present)
	return e
}

const shards = 4

var Type = &table.Type[Entry]{Name: "tally"}

func partition(postingID string) string {
	return table.Partition("tally", hiring.CompanyOf(postingID), postingID)
}

// Entries is the entries of a posting's erased applicants.
func Entries(postingID string) table.Range[Entry] {
	return table.In(Type, table.Shards(partition(postingID), shards)...)
}

// Add stores the entry of an applicant, in the transaction that erases them.
func Add(tx *table.Tx, c *company.Company, p *posting.Posting, a *application.Applicant) {
	e := EntryOf(search.Summarize(a, p), p, a.PositionIn(p), c.Zone(), tx.Now())
	key := ident.Secret()
	Type.At(table.Shard(partition(p.ID), key, shards), key).Overwrite(tx, e)
}

// RemainsType is the type of what an erased posting leaves.
var RemainsType = &table.Type[posting.Posting]{Name: "erased_posting"}

func RemainsItem(postingID string) table.Item[posting.Posting] {
	return RemainsType.At(table.Partition("erased_postings", hiring.CompanyOf(postingID)), postingID)
}

// Remains is what is left of a company's erased postings, newest first.
func Remains(companyID string) table.Range[posting.Posting] {
	return table.In(RemainsType, RemainsItem(companyID).Partition).Reversed()
}

// Leave stores what the report of an erased posting needs: its title, its stages, its targets, and who may see it.
func Leave(tx *table.Tx, p *posting.Posting) {
	positions := map[string]posting.Position{}
	for _, name := range p.PositionNames() {
		positions[name] = posting.Position{Target: p.Positions[name].Target}
	}
	RemainsItem(p.ID).Overwrite(tx, &posting.Posting{
		ID: p.ID, Title: p.Title, Language: p.Language, Status: posting.Closed, Stages: p.Pipeline(), CreatedAt: p.CreatedAt,
		ErasingSince: p.ErasingSince, PostingTeam: access.PostingTeam{Restricted: p.Restricted, Recruiters: p.Recruiters, Owner: p.Owner},
		Positions: positions, Target: p.Target,
	})
}

// ErrErasing refuses a report that could count someone twice, or not at all.
var ErrErasing = usererr.Conflict("being_erased", "Applicants are being erased just now. Try again in a few minutes.")

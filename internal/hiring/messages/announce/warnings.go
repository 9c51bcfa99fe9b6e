package announce

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/usererr"
)

// doubt adds warnings to a preview: who learns of a new position, how many rejected applicants have no review, and
// duplicates whose results conflict.
func (m *Message) doubt(p *posting.Posting, chosen *bulk.Selection) {
	reviewing, scoring := search.ReviewingOf(m.everyone), search.ScoringOf(p)
	for _, s := range bulk.Among(m.everyone, chosen.IDs) {
		rejected, language := p.OutcomeOf(s.Stage) == posting.NotHired, (&application.Applicant{Language: s.Language}).LanguageIn(p)
		if rejected && reviewing.Overlooked(s) {
			m.Unreviewed++
		}
		switch w := m.words[s.Stage]; {
		case w == nil, !scoring.Repositioned(s), m.Opening != "":
		case w.In(language).template().NamesPosition():
			m.Telling++
		case m.Invites != "" || m.Tells && !rejected:
			m.Untold++
		}
	}
	if m.Invites == "" {
		m.NoteConflicts(m.everyone, slices.Concat(chosen.IDs, chosen.Left[conflict]))
	}
}

// checkSlots refuses to offer a slot that is not among those to come in the invitation's stage.
func (o order) checkSlots(ctx context.Context, postingID string, problems *usererr.Fields) error {
	if len(o.slots) == 0 {
		return nil
	}
	upcoming, err := slot.Upcoming(ctx, o.DB, postingID)
	offered := slot.Offered{IDs: o.slots}
	if len(slices.DeleteFunc(upcoming, func(s *slot.Slot) bool { return s.Stage != o.terms.Invites || !offered.Includes(s) })) < len(o.slots) {
		problems.Add("slots", "slot_not_found", "One of these slots is in another stage, has begun, or has been cancelled.")
	}
	return err
}

// countSeats compares the free seats on offer with the people who need one, in all and in each position.
func (o order) countSeats(ctx context.Context, p *posting.Posting, m *Message, ids []string) error {
	slots, err := slot.Of(ctx, o.DB, p.ID)
	if err != nil {
		return err
	}
	earlier, err := o.find(ctx, o.actor, search.Filter{PostingID: p.ID, Stage: m.Invites, Interview: string(application.Invited)})
	people := slices.Clone(ids)
	for i := 0; len(m.Slots) == 0 && i < len(earlier.Summaries); i++ { // with chosen slots, they were probably offered others
		people = append(people, earlier.Summaries[i].ID)
	}
	people = slices.Compact(slices.Sorted(slices.Values(people)))
	m.Seats = &Seats{People: len(people)}
	scoring, lacking := search.ScoringOf(p), map[string]int{}
	for _, s := range bulk.Among(earlier.All, people) {
		lacking[scoring.Position(s)]++
	}
	for _, s := range slots {
		room, wanted := s.Room(o.DB.Now()), false
		if s.Stage != m.Invites && room > 0 {
			m.SeatsIn = p.StageName(s.Stage)
		}
		for position := range lacking {
			if s.Stage == m.Invites && (slot.Offered{IDs: m.Slots}).Includes(s) && s.Takes(p, position) {
				lacking[position], wanted = lacking[position]-room, true
			}
		}
		if wanted || len(people) == 0 && s.Stage == m.Invites {
			m.Seats.Free += room
		}
	}
	m.Seats.ShortIn = slices.DeleteFunc(p.PositionNames(), func(position string) bool { return lacking[position] <= 0 })
	return err
}

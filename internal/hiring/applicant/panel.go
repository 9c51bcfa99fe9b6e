package applicant

import (
	"maps"
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
)

// MaxSeats is how many reviews and assignments an applicant may have, in all stages together.
const MaxSeats = 200

// wideApart is the gap between two reviews' scores from which their reviewers disagree widely.
const wideApart = 2

// Panels is who reviews an applicant, by stage. It is on the applicant, so that a review and the
// score that it changes commit together.
type Panels map[string]Panel

// Panel is the reviewers of one stage. Rows of a list share it, so no method changes it.
type Panel struct {
	Wanted int    `json:"wanted,omitempty"` // how many reviews were asked for
	Seats  []Seat `json:"seats,omitempty"`  // in the order of their members
	Sealed bool   `json:"-"`                // its reader may know of no score
}

// Seat is one member's part in a panel.
type Seat struct {
	Member   string  `json:"id"`
	Assigned bool    `json:"assigned,omitempty"`
	Booked   bool    `json:"booked,omitempty"` // it was assigned only since the member is to interview them
	Recused  bool    `json:"recused,omitempty"`
	Score    float64 `json:"score,omitempty"` // 0 until a review is submitted
}

// Submitted reports whether the member's review counts.
func (s Seat) Submitted() bool { return s.Score > 0 }

// Answered reports whether the member has submitted a review, or declined to.
func (s Seat) Answered() bool { return s.Submitted() || s.Recused }

// Open reports whether a review was asked of the member, and is still to come.
func (s Seat) Open() bool { return s.Assigned && !s.Answered() }

// Taken reports whether the member has anything to do with the panel.
func (s Seat) Taken() bool { return s.Assigned || s.Answered() }

// Seat returns a member's, which may not be taken.
func (p Panel) Seat(member string) Seat {
	for _, seat := range p.Seats {
		if seat.Member == member {
			return seat
		}
	}
	return Seat{Member: member}
}

// With returns the panel with one member's seat changed.
func (p Panel) With(seat Seat) Panel {
	p.Seats = slices.DeleteFunc(slices.Clone(p.Seats), func(s Seat) bool { return s.Member == seat.Member })
	if seat.Taken() {
		p.Seats = append(p.Seats, seat)
	}
	slices.SortFunc(p.Seats, func(a, b Seat) int { return strings.Compare(a.Member, b.Member) })
	return p
}

// Assigned returns the members who were asked for a review.
func (p Panel) Assigned() (members []string) {
	for _, seat := range p.Seats {
		if seat.Assigned {
			members = append(members, seat.Member)
		}
	}
	return members
}

// Reviews is how many have been submitted.
func (p Panel) Reviews() (count int) {
	for _, seat := range p.Seats {
		if seat.Submitted() {
			count++
		}
	}
	return count
}

// Score is the mean of the submitted reviews, or 0 without any. It is rounded far below what is
// shown, so that equal scores tie whatever order they were added in.
func (p Panel) Score() float64 {
	sum := 0.0
	for _, seat := range p.Seats {
		sum += seat.Score
	}
	if p.Sealed || sum == 0 {
		return 0
	}
	return math.Round(sum/float64(p.Reviews())*1e10) / 1e10
}

// Short reports whether there are fewer reviews than were asked for.
func (p Panel) Short() bool { return p.Reviews() < p.Wanted }

// Split reports whether the reviewers disagree widely.
func (p Panel) Split() bool {
	low, high := math.Inf(1), 0.0
	for _, seat := range p.Seats {
		if seat.Submitted() {
			low, high = min(low, seat.Score), max(high, seat.Score)
		}
	}
	return !p.Sealed && high-low > wideApart-1e-9
}

// With returns the panels with one stage's changed.
func (ps Panels) With(stage string, p Panel) Panels {
	next := Panels{}
	maps.Copy(next, ps)
	if next[stage] = p; len(p.Seats) == 0 && p.Wanted == 0 {
		delete(next, stage)
	}
	if len(next) == 0 {
		return nil
	}
	return next
}

// Full reports whether there are more seats than an applicant may have.
func (ps Panels) Full() bool {
	count := 0
	for _, p := range ps {
		count += len(p.Seats)
	}
	return count > MaxSeats
}

// AnsweredBy reports whether a member has submitted a review in any stage, or declined to.
func (ps Panels) AnsweredBy(member string) bool {
	for _, p := range ps {
		if p.Seat(member).Answered() {
			return true
		}
	}
	return false
}

// SealedFor returns the panels without any score of a stage in which a member has submitted none, unless an
// applicant in the present stage has passed it.
func (ps Panels) SealedFor(member string, in *posting.Posting, present string) Panels {
	sealed := maps.Clone(ps)
	for stage, p := range ps {
		if p.Seat(member).Submitted() || in.Passed(present, stage) {
			continue
		}
		p.Sealed, p.Seats = true, slices.Clone(p.Seats)
		for i := range p.Seats {
			p.Seats[i].Score = min(p.Seats[i].Score, 1) // only that there is one
		}
		sealed[stage] = p
	}
	return sealed
}

func (ps Panels) withoutOpenSeats() (next Panels) {
	for stage, p := range ps {
		next = next.With(stage, Panel{Wanted: min(p.Wanted, p.Reviews()), Seats: slices.DeleteFunc(slices.Clone(p.Seats), Seat.Open)})
	}
	return next
}

// WithInterviewers returns the panels with a stage's interviewers assigned, in place of those of an earlier booking who
// have given no review. If that would be too many seats, it changes nothing.
func (ps Panels) WithInterviewers(stage string, members []string) Panels {
	p := ps[stage]
	for _, seat := range p.Seats {
		if seat.Booked && seat.Open() && !slices.Contains(members, seat.Member) {
			p = p.With(Seat{Member: seat.Member})
		}
	}
	for _, member := range members {
		if seat := p.Seat(member); !seat.Assigned {
			seat.Assigned, seat.Booked = true, true
			p = p.With(seat)
		}
	}
	if next := ps.With(stage, p); !next.Full() {
		return next
	}
	return ps
}

// Due returns the first stage, from the applicant's present one on, in which a member's seat is
// wanted. Those that the applicant has passed need no review any more.
func (ps Panels) Due(p *posting.Posting, present, member string, wanted func(Seat) bool) (stage string, found bool) {
	if wanted(ps[present].Seat(member)) {
		return present, true
	}
	if _, has := ps[present]; len(ps) == 0 || len(ps) == 1 && has {
		return present, false
	}
	for _, s := range p.Pipeline() {
		if wanted(ps[s.ID].Seat(member)) && !p.Passed(present, s.ID) {
			return s.ID, true
		}
	}
	return present, false
}

// Package calibration estimates how harsh or kind each reviewer is, from the applicants that reviewers share.
//
// It fits score = applicant + reviewer by least squares. So a reviewer who drew stronger applicants is not taken for
// kind, and nothing is adjusted between reviewers who share nobody. Nothing is stored.
package calibration

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

// shrinkage pulls the offset of a reviewer with few shared applicants towards zero. One who shares four, each with one
// other reviewer, gets about half of what their scores suggest.
const shrinkage = 2

// Reviewer is one member's scores in a stage.
type Reviewer struct {
	MemberID string  `json:"member_id"`
	Reviews  int     `json:"reviews"`
	Shared   int     `json:"shared" doc:"How many of those applicants someone else has scored too. Only they count towards the offset."`
	Mean     float64 `json:"mean"`
	Offset   float64 `json:"offset" doc:"How much higher they score than others do the same people. Negative for a harsh reviewer."`
	Group    int     `json:"group" doc:"From 1. Reviewers of different groups share no applicant, even through others, so nothing is adjusted between them."`
}

// Calibration is the reviewers of one stage, in the order of their ids.
type Calibration struct {
	Reviewers []Reviewer
	Groups    int
	places    map[string]int
}

// Fit calibrates the reviewers of one stage. It reads the applicants' reviews once.
func Fit(applicants iter.Seq[application.StageReviews]) *Calibration {
	f := fit{Calibration: &Calibration{places: map[string]int{}}}
	for reviews := range applicants {
		f.add(reviews)
	}
	f.findGroups()
	for i, offset := range f.solve() {
		r := &f.Reviewers[i]
		r.Mean, r.Offset = hundredths(r.Mean/float64(r.Reviews)), hundredths(offset) // so that a person can redo the sum
	}
	slices.SortFunc(f.Reviewers, func(a, b Reviewer) int { return strings.Compare(a.MemberID, b.MemberID) })
	numbers := map[int]int{} // of the groups, which must not depend on the order of the applicants
	for i, r := range f.Reviewers {
		numbers[r.Group] = cmp.Or(numbers[r.Group], len(numbers)+1)
		f.places[r.MemberID], f.Reviewers[i].Group = i, numbers[r.Group]
	}
	f.Groups = len(numbers)
	return f.Calibration
}

func hundredths(x float64) float64 { return float64(int64(math.Round(x*100))) / 100 }

// On returns a copy whose means and offsets are on a scale, for showing. They are fitted out of 5.
func (c *Calibration) On(scale posting.Scale) *Calibration {
	shown := &Calibration{slices.Clone(c.Reviewers), c.Groups, c.places}
	for i, r := range c.Reviewers {
		shown.Reviewers[i].Mean, shown.Reviewers[i].Offset = scale.Points(r.Mean), scale.Points(r.Offset)
	}
	return shown
}

// Offset is a member's, or 0.
func (c *Calibration) Offset(memberID string) float64 {
	if place, known := c.places[memberID]; known {
		return c.Reviewers[place].Offset
	}
	return 0
}

// Adjusted is the mean of an applicant's scores, each less its reviewer's offset. c may be nil, and then gives none.
func (c *Calibration) Adjusted(reviews application.StageReviews) (score float64, has bool) {
	if c == nil || reviews.Submitted() == 0 {
		return 0, false
	}
	for _, review := range reviews.Assignments {
		if review.Submitted() {
			score += review.Score - c.Offset(review.Member)
		}
	}
	return math.Round(score/float64(reviews.Submitted())*1e10) / 1e10, true
}

// fit holds the equations weights × offsets = excess, which are what is left of the least-squares problem once each
// applicant's own level is eliminated.
type fit struct {
	*Calibration
	weights [][]float64
	excess  []float64 // by reviewer: the sum of how far their scores are above each applicant's mean
}

func (f *fit) add(reviews application.StageReviews) {
	places, count, mean := make([]int, 0, 8), float64(reviews.Submitted()), reviews.Score()
	for _, review := range reviews.Assignments {
		if review.Submitted() {
			place := f.placeOf(review.Member)
			places, f.excess[place] = append(places, place), f.excess[place]+review.Score-mean
			r := &f.Reviewers[place]
			r.Reviews, r.Mean, r.Shared = r.Reviews+1, r.Mean+review.Score, r.Shared+min(1, int(count)-1)
		}
	}
	for _, a := range places {
		f.weights[a][a]++
		for _, b := range places {
			f.weights[a][b] -= 1 / count
		}
	}
}

func (f *fit) placeOf(memberID string) int {
	place, known := f.places[memberID]
	if !known {
		place, f.places[memberID] = len(f.Reviewers), len(f.Reviewers)
		f.Reviewers, f.excess = append(f.Reviewers, Reviewer{MemberID: memberID}), append(f.excess, 0)
		f.weights = append(f.weights, make([]float64, place))
		for i := range f.weights {
			f.weights[i] = append(f.weights[i], 0)
		}
		f.weights[place][place] = shrinkage
	}
	return place
}

func (f *fit) findGroups() {
	var join func(place, group int)
	join = func(place, group int) {
		if f.Reviewers[place].Group != 0 {
			return
		}
		f.Reviewers[place].Group = group
		for other, weight := range f.weights[place] {
			if weight < 0 {
				join(other, group)
			}
		}
	}
	for place := range f.Reviewers {
		join(place, place+1)
	}
}

// solve is Gauss-Jordan elimination. It needs no pivoting, since each diagonal weight exceeds the rest of its row.
func (f *fit) solve() (offsets []float64) {
	for pivot, row := range f.weights {
		for i, other := range f.weights {
			if factor := other[pivot] / row[pivot]; i != pivot && factor != 0 {
				for j := range other {
					other[j] -= factor * row[j]
				}
				f.excess[i] -= factor * f.excess[pivot]
			}
		}
	}
	for i, excess := range f.excess {
		offsets = append(offsets, excess/f.weights[i][i])
	}
	return offsets
}

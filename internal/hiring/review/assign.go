package review

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"reflect"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxReviewers is the most reviewers in one [Assignment]. Each is one bit of a [bulk.Share].
const maxReviewers = 25

type Request struct {
	bulk.Request
	Terms
}

// Assign decides which reviewer gets which applicant, and returns the assignment's id. A handover that names no
// applicants takes all of its member's unfinished reviews. key is the Idempotency-Key, or empty.
func Assign(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	auth, err := actor.May(access.Assign, r.PostingID)
	if err != nil {
		return "", err
	}
	who := r.Request
	if r.From != "" && !who.NamesSomeone() && who.Preview == "" {
		who.Filter = &search.Filter{WaitingFor: r.From, ScoreStage: r.Stage}
	}
	var team map[string]*access.Member
	var everyone []*search.Summary
	var opening *posting.Posting
	return Assignments.Start(ctx, actor, bulk.Order[Assignment]{Request: who, Find: find, Key: key, Body: r,
		Prepare: func(_ *table.Tx, p *posting.Posting, shown *Assignment) (t *Assignment, err error) {
			if team, err = teamOf(ctx, auth, p); err != nil {
				return nil, err
			}
			t, opening = &Assignment{Terms: r.withDefaults()}, p
			for _, stage := range p.Pipeline() {
				if p.Passed(stage.ID, t.Stage) {
					t.Beyond = append(t.Beyond, stage.ID)
				}
			}
			if shown != nil {
				if !reflect.ValueOf(r.Terms).IsZero() && !reflect.DeepEqual(t.Terms, shown.Terms) {
					return nil, bulk.ErrDiffers
				}
				t = new(*shown)
			}
			return t, t.check(p, team)
		},
		Survey: func(_ *Assignment, all []*search.Summary) { everyone = all },
		Divide: func(t *Assignment, taken []*search.Summary) []bulk.Share {
			return t.divide(opening, taken, everyone, team)
		},
	})
}

// teamOf returns the members who can see a posting, by id.
func teamOf(ctx context.Context, auth access.Authorized, p *posting.Posting) (map[string]*access.Member, error) {
	members, err := access.Members(auth.CompanyID).Collect(ctx, auth.DB)
	team := map[string]*access.Member{}
	for _, m := range members {
		if m.Identity(auth.CompanyID).RoleIn(p.PostingTeam) != "" {
			team[m.ID] = m
		}
	}
	return team, err
}

func (t Terms) withDefaults() Terms {
	if t.From == "" {
		t.PerApplicant = cmp.Or(t.PerApplicant, 1)
	}
	return t
}

func (t Terms) check(p *posting.Posting, team map[string]*access.Member) error {
	var problems usererr.Fields
	if _, known := p.Stage(t.Stage); !known {
		problems.Add("stage", "unknown_stage", "The posting has no such stage.")
	}
	switch {
	case len(t.Reviewers) == 0:
		problems.Add("reviewers", "too_few", "Give at least one.")
	case len(t.Reviewers) > maxReviewers:
		return usererr.At("reviewers", "too_many", "Give at most %s.", maxReviewers)
	case t.From != "" && t.PerApplicant != 0:
		problems.Add("per_applicant", "handover", "A handover gives each applicant one reviewer in place of another.")
	case t.PerApplicant < 0 || t.PerApplicant > len(t.Reviewers):
		problems.Add("per_applicant", "out_of_range", "Enter a number from %s to %s.", 1, len(t.Reviewers))
	}
	for i, id := range t.Reviewers {
		if at := fmt.Sprintf("reviewers[%d]", i); team[id] == nil {
			problems.Add(at, "not_on_posting", "One of them is not on this posting. Name them among its reviewers first.")
		} else if id == t.From || slices.Contains(t.Reviewers[:i], id) {
			problems.Add(at, "repeated", "“%s” is given twice.", team[id].Called())
		}
	}
	return problems.Err()
}

// divide gives the reviewers even shares of the selection, counting the selected applicants that they already have.
// A handover does not count those.
func (t *Assignment) divide(p *posting.Posting, taken, everyone []*search.Summary, team map[string]*access.Member) []bulk.Share {
	needs, loads := make([]need, len(taken)), make([]int, len(t.Reviewers))
	scoring, others := search.ScoringOf(p), map[string]bulk.Share{}
	for _, position := range append(p.PositionNames(), "") {
		others[position] = t.notFor(p, position)
	}
	for i, s := range taken {
		for _, assignment := range s.Reviews[t.Stage].Assignments {
			if r := slices.Index(t.Reviewers, assignment.Member); r >= 0 && !assignment.Recused && t.From == "" {
				loads[r]++
			} else if team[assignment.Member] == nil && !slices.Contains(t.Departed, assignment.Member) {
				t.Departed = append(t.Departed, assignment.Member)
			}
		}
		needs[i] = t.needOf(s.Reviews[t.Stage], p, scoring.Position(s))
		needs[i].others = others[scoring.Position(s)]
	}
	before := slices.Clone(loads)
	var met meetings
	for _, s := range everyone {
		met.add(t.needOf(s.Reviews[t.Stage], p, "").barred, 1)
	}
	picks := spread(needs, loads, met)
	t.Planned = map[string]int{}
	for r, member := range t.Reviewers {
		t.Planned[member] = loads[r] - before[r]
	}
	for i, n := range needs {
		if bits.OnesCount32(uint32(picks[i])) < n.count {
			t.Lacking++
		}
		if picks[i] != 0 || n.count == 0 {
			t.Cleared += len(t.abandoned(taken[i].Reviews[t.Stage], p, scoring.Position(taken[i])))
		}
	}
	return picks
}

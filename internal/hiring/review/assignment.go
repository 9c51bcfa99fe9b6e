package review

import (
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Terms is what an assignment asks for.
type Terms struct {
	Stage        string   `json:"stage" required:"false" doc:"Whose review is asked for. Required, unless preview is given."`
	Reviewers    []string `json:"reviewers,omitempty" doc:"Up to 25 members' ids. Each must be able to see the posting. The reviewers of a position get only its applicants."`
	PerApplicant int      `json:"per_applicant,omitempty" doc:"How many reviewers each is to have, with those that they have already. 1 by default."`
	From         string   `json:"from,omitempty" doc:"A member's id. In place of per_applicant: hand over what they have not finished."`
}

// Assignment asks reviewers to review a selection. Who reviews whom is decided when it is requested.
type Assignment struct {
	bulk.Work
	Terms
	Beyond   []string       `json:"beyond,omitempty"`   // the stages in which an applicant has passed the reviewed stage
	Departed []string       `json:"departed,omitempty"` // members who left the posting team; their unfinished reviews do not count
	Planned  map[string]int `json:"planned,omitempty"`  // how many each reviewer is to get, by id
	Given    map[string]int `json:"given,omitempty"`    // how many each has got so far
	Cleared  int            `json:"cleared,omitempty"`  // reviews that their members cannot finish, which are unassigned
	Lacking  int            `json:"lacking,omitempty"`  // applicants for whom the chosen reviewers are too few
}

const (
	nobodyFree   bulk.Why = "!nobody_free"
	stageRemoved bulk.Why = "!stage_removed"
	full         bulk.Why = "!full"
)

var Assignments = bulk.Chain[Assignment, *Assignment]{
	Action: bulk.Action[Assignment, *Assignment]{
		Needs: access.Assign, LoggedAction: access.Edited,
		Type:      &table.Type[Assignment]{Name: "assignment"},
		Requested: &outbox.Topic[outbox.None]{Name: "assignment.requested"},
		NotFound:  usererr.NotFound("assignment_not_found", "There is no such assignment."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "assignment", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Assign reviewers"),
	}},
	Happens: application.WasAssigned,
	Change:  (*Assignment).assign,
}

// needOf says how many more reviewers an applicant needs. A review that was submitted unasked counts, and a recusal does not.
func (t *Assignment) needOf(stageReviews application.StageReviews, p *posting.Posting, position string) (n need) {
	n.count = t.PerApplicant
	for _, assignment := range stageReviews.Assignments {
		if r := slices.Index(t.Reviewers, assignment.Member); r >= 0 {
			n.barred |= 1 << r
		}
		if assignment.Submitted() || assignment.Open() && t.canFinish(assignment, p, position) {
			n.count--
		}
	}
	n.count = max(n.count, 0)
	if t.From != "" && stageReviews.Assignment(t.From).Open() {
		n.count = 1
	}
	return n
}

// canFinish reports whether an assignment's member can still see its applicant, who has that position.
func (t *Assignment) canFinish(assignment application.Assignment, p *posting.Posting, position string) bool {
	return !slices.Contains(t.Departed, assignment.Member) && p.Covers(assignment.Member, position)
}

// notFor returns the reviewers who are named only for other positions.
func (t *Assignment) notFor(p *posting.Posting, position string) (others bulk.Share) {
	for r, member := range t.Reviewers {
		if !p.Covers(member, position) {
			others |= 1 << r
		}
	}
	return others
}

// abandoned returns the members with a review that they cannot finish. Assigning more reviewers replaces them.
func (t *Assignment) abandoned(stageReviews application.StageReviews, p *posting.Posting, position string) (members []string) {
	for _, assignment := range stageReviews.Assignments {
		if t.From == "" && assignment.Open() && !t.canFinish(assignment, p, position) {
			members = append(members, assignment.Member)
		}
	}
	return members
}

// assign checks the applicant's reviews again, so that it repeats nothing that was done since the request.
func (t *Assignment) assign(commit *store.Commit, a *application.Applicant, picks bulk.Share) (*application.Applicant, bulk.Why) {
	if _, known := commit.Posting.Stage(t.Stage); !known {
		return nil, stageRemoved
	} else if why := bulk.Out(a.RetentionDates()); why != "" {
		return nil, why
	}
	stageReviews, position := a.Reviews[t.Stage], a.PositionIn(commit.Posting)
	n, given := t.needOf(stageReviews, commit.Posting, position), 0
	picks &^= t.notFor(commit.Posting, position)
	for r, member := range t.Reviewers {
		if (picks&^n.barred)&(1<<r) != 0 && given < n.count {
			stageReviews, given = stageReviews.With(application.Assignment{Member: member, Assigned: true}), given+1
		}
	}
	abandoned := t.abandoned(stageReviews, commit.Posting, position)
	switch {
	case given == 0 && n.count > 0:
		return nil, nobodyFree
	case given == 0 && stageReviews.Wanted >= t.PerApplicant && len(abandoned) == 0:
		return nil, ""
	case t.From != "":
		stageReviews = stageReviews.With(application.Assignment{Member: t.From})
	}
	for _, member := range abandoned {
		stageReviews = stageReviews.With(application.Assignment{Member: member})
	}
	stageReviews.Wanted = max(stageReviews.Wanted, t.PerApplicant)
	next := *a // the version stays, since assigning makes nobody's view of the applicant stale
	if next.Reviews = a.Reviews.With(t.Stage, stageReviews); next.Reviews.Full() {
		return nil, full
	}
	return &next, ""
}

// Leaves implements [bulk.Task].
func (t *Assignment) Leaves(stage string) bool { return slices.Contains(t.Beyond, stage) }

// Refuses implements [bulk.Task].
func (*Assignment) Refuses(s *search.Summary) bulk.Why { return bulk.Out(s.RetentionDates) }

// Took implements [bulk.Task].
func (t *Assignment) Took(c application.Change) {
	for _, member := range t.Reviewers {
		if c.After.Reviews[t.Stage].Assignment(member).Assigned && !c.Before.Reviews[t.Stage].Assignment(member).Assigned {
			if t.Given == nil {
				t.Given = map[string]int{}
			}
			t.Given[member]++
		}
	}
}

// End implements [bulk.Task]. It enqueues one mail to each reviewer who got anyone.
func (t *Assignment) End(tx *table.Tx, env *hiring.Env) {
	event := Assigned.Event(hiring.CompanyOf(t.PostingID), t.PostingID, tx.Now())
	Assigned.Raise(tx, env.Follows, event, messages.Shares{Stage: t.Stage, Counts: t.Given})
}

// Explain implements [bulk.Task].
func (t *Assignment) Explain(why bulk.Why, p *posting.Posting) (phrase.Phrase, bool) {
	switch stage, _ := p.Stage(t.Stage); {
	case why == full:
		return usererr.As(errFull).Reason, true
	case why == stageRemoved:
		return phrase.Coded("stage_removed", "The stage %s was removed meanwhile.", stage.Name), true
	case t.Leaves(string(why)):
		return phrase.Coded("stage_passed", "They are past %s, and need no review for it.", stage.Name), true
	}
	return phrase.Coded("nobody_free",
		"Each of the chosen reviewers has them already, has declined them, or reviews another position."), why == nobodyFree
}

// These events lead to a mail to reviewers.
var (
	Assigned = &outbox.Topic[messages.Shares]{Name: "assignment.ended"}
	Reminded = &outbox.Topic[messages.Shares]{Name: "reminder.requested"}
)

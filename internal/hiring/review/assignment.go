package review

import (
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Terms is what an assignment asks for.
type Terms struct {
	Stage        string   `json:"stage" required:"false" doc:"Whose review is asked for. Required, unless preview is given."`
	Reviewers    []string `json:"reviewers,omitempty" doc:"Up to 25 members' ids. Each must be able to see the posting."`
	PerApplicant int      `json:"per_applicant,omitempty" doc:"How many reviewers each is to have, with those that they have already. 1 by default."`
	From         string   `json:"from,omitempty" doc:"A member's id. In place of per_applicant: hand over what they have not finished."`
}

// Assignment asks reviewers to review a selection. Who gets whom is fixed at the request.
type Assignment struct {
	selection.Work
	Terms
	Beyond   []string       `json:"beyond,omitempty"`   // the stages whose applicants have passed that of the review
	Departed []string       `json:"departed,omitempty"` // their unfinished seats do not count, since they have lost the posting
	Planned  map[string]int `json:"planned,omitempty"`  // how many each reviewer is to get, by id
	Given    map[string]int `json:"given,omitempty"`    // and has got
	Cleared  int            `json:"cleared,omitempty"`  // unfinished reviews of the departed, which it takes off
	Lacking  int            `json:"lacking,omitempty"`  // applicants for whom the chosen reviewers are too few
}

const (
	nobodyFree   selection.Why = "!nobody_free"
	stageRemoved selection.Why = "!stage_removed"
	full         selection.Why = "!full"
)

// Assignments is the action.
var Assignments = selection.Chain[Assignment, *Assignment]{
	Action: selection.Action[Assignment, *Assignment]{
		Needs: access.Assign, Deed: access.Edited, Type: &table.Type[Assignment]{Name: "assignment"}, Requested: &outbox.Topic[outbox.None]{Name: "assignment.requested"},
		NotFound: refusal.NotFound("assignment_not_found", "There is no such assignment."),
	},
	Part:    outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "assignment", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Assign reviewers")}},
	Happens: applicant.WasAssigned,
	Change:  (*Assignment).assign,
}

// needOf says what a panel lacks. A review that was submitted unasked counts, and a recusal does not.
func (t *Assignment) needOf(panel applicant.Panel) (n need) {
	n.count = t.PerApplicant
	for _, seat := range panel.Seats {
		if r := slices.Index(t.Reviewers, seat.Member); r >= 0 {
			n.barred |= 1 << r
		}
		if seat.Submitted() || seat.Open() && !slices.Contains(t.Departed, seat.Member) {
			n.count--
		}
	}
	if n.count = max(n.count, 0); t.From != "" && panel.Seat(t.From).Open() {
		n.count = 1
	}
	return n
}

// abandoned returns the members who owe a review that they can no longer give. A top-up replaces them.
func (t *Assignment) abandoned(panel applicant.Panel) (members []string) {
	for _, seat := range panel.Seats {
		if t.From == "" && seat.Open() && slices.Contains(t.Departed, seat.Member) {
			members = append(members, seat.Member)
		}
	}
	return members
}

// assign looks at the panel again, so that what someone has done since the request is not done twice.
func (t *Assignment) assign(commit *intake.Commit, a *applicant.Applicant, picks selection.Share) (*applicant.Applicant, selection.Why) {
	if _, known := commit.Posting.Stage(t.Stage); !known {
		return nil, stageRemoved
	} else if why := selection.Out(a.Keeping()); why != "" {
		return nil, why
	}
	panel := a.Panels[t.Stage]
	n, given := t.needOf(panel), 0
	for r, member := range t.Reviewers {
		if (picks&^n.barred)&(1<<r) != 0 && given < n.count {
			panel, given = panel.With(applicant.Seat{Member: member, Assigned: true}), given+1
		}
	}
	abandoned := t.abandoned(panel)
	switch {
	case given == 0 && n.count > 0:
		return nil, nobodyFree
	case given == 0 && panel.Wanted >= t.PerApplicant && len(abandoned) == 0:
		return nil, ""
	case t.From != "":
		panel = panel.With(applicant.Seat{Member: t.From})
	}
	for _, member := range abandoned {
		panel = panel.With(applicant.Seat{Member: member})
	}
	panel.Wanted = max(panel.Wanted, t.PerApplicant)
	next := *a // of the same version, since it makes nobody's view of the applicant stale
	if next.Panels = a.Panels.With(t.Stage, panel); next.Panels.Full() {
		return nil, full
	}
	return &next, ""
}

// Leaves implements [selection.Task].
func (t *Assignment) Leaves(stage string) bool { return slices.Contains(t.Beyond, stage) }

// Refuses implements [selection.Task].
func (*Assignment) Refuses(s *catalog.Summary) selection.Why { return selection.Out(s.Keeping) }

// Took implements [selection.Task].
func (t *Assignment) Took(c applicant.Change) {
	for _, member := range t.Reviewers {
		if c.After.Panels[t.Stage].Seat(member).Assigned && !c.Before.Panels[t.Stage].Seat(member).Assigned {
			if t.Given == nil {
				t.Given = map[string]int{}
			}
			t.Given[member]++
		}
	}
}

// End implements [selection.Task]. It owes one mail to each reviewer who got anyone.
func (t *Assignment) End(tx *table.Tx, env *hiring.Env) {
	Assigned.Raise(tx, env.Follows, Assigned.Event(hiring.CompanyOf(t.PostingID), t.PostingID, tx.Now()), message.Shares{Stage: t.Stage, Counts: t.Given})
}

// Explain implements [selection.Task].
func (t *Assignment) Explain(why selection.Why, p *posting.Posting) (phrase.Phrase, bool) {
	switch stage, _ := p.Stage(t.Stage); {
	case why == full:
		return refusal.As(errFull).Reason, true
	case why == stageRemoved:
		return phrase.Coded("stage_removed", "The stage %s was removed meanwhile.", stage.Name), true
	case t.Leaves(string(why)):
		return phrase.Coded("stage_passed", "They are past %s, and need no review for it.", stage.Name), true
	}
	return phrase.Coded("nobody_free", "Each of the chosen reviewers has them already, or has declined them."), why == nobodyFree
}

// What leads to a mail to reviewers.
var (
	Assigned = &outbox.Topic[message.Shares]{Name: "assignment.ended"}
	Reminded = &outbox.Topic[message.Shares]{Name: "reminder.requested"}
)

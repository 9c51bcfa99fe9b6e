package audit

import (
	"slices"

	"jiwon/internal/hiring/application/history"
)

// past is the state that an applicant's history implies.
type past struct {
	version     int    // the highest
	movedTo     string // at that version, if it was a move
	assignments []assignment
}

// assignment is the latest history entry that assigns or unassigns a reviewer.
type assignment struct {
	assignee checksum
	sort     string
	is       bool
}

func (s *inventory) addHistory(w who, sort string, e *history.Entry) {
	if s.histories[w] == nil {
		s.histories[w] = &past{}
	}
	h := s.histories[w]
	if e.Version > h.version {
		h.version, h.movedTo = e.Version, ""
	}
	for _, step := range e.Steps {
		if step.Type == history.Moved && e.Version == h.version {
			h.movedTo = shared(step.To[0])
		} else if step.Type == history.Assigned {
			for _, member := range slices.Concat(step.From, step.To) {
				h.assign(assignment{checksumOf(assignee{step.Stage, member}), sort, slices.Contains(step.To, member)})
			}
		}
	}
}

func (h *past) assign(next assignment) {
	if i := slices.IndexFunc(h.assignments, func(a assignment) bool { return a.assignee == next.assignee }); i < 0 {
		h.assignments = append(h.assignments, next)
	} else if h.assignments[i].sort <= next.sort {
		h.assignments[i] = next
	}
}

// checkHistories looks for an applicant whose stage, version or assignments disagree with their history.
func (s *inventory) checkHistories() {
	for w, h := range s.histories {
		var wrong string
		switch p := s.people[w]; {
		case p.gone() || p.poolOnly:
		case slices.ContainsFunc(h.assignments, func(a assignment) bool { return slices.Contains(p.assigned, a.assignee) != a.is }):
			wrong = "the applicant's assignments differ from its history"
		case h.version > p.version || h.version == p.version && h.movedTo != "" && h.movedTo != p.stage:
			wrong = "the history has a change that the applicant lacks"
		}
		if wrong != "" {
			s.suspect("history", w.companyID, w.id, wrong, s.revision(w.key())+s.fingerprint(w.id), nil)
		}
	}
}

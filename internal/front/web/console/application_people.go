package console

import (
	"cmp"
	"maps"
	"slices"

	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
)

// other is another application of the same person.
type other struct {
	list.Other
	Result      posting.Outcome
	StageName   string
	ReasonLabel string
	Manages     bool
}

// othersOf returns some applicants' other applications, by id.
func (v visit) othersOf(ids ...string) (map[string][]other, error) {
	found, err := list.Others(v.ctx, v.actor, ids...)
	all := map[string][]other{}
	for id, others := range found {
		for _, o := range others {
			all[id] = append(all[id], other{o, o.Outcome(o.Posting), o.Posting.StageName(o.Stage), v.reason(o.Reason), v.manages(o.Posting)})
		}
	}
	return all, err
}

// elsewhere leaves out the applications to one posting, which are shown as duplicates.
func elsewhere(others []other, postingID string) []other {
	return slices.DeleteFunc(others, func(o other) bool { return o.PostingID == postingID })
}

func standing(others []other) []other {
	return slices.DeleteFunc(others, func(o other) bool { return o.Dismissed })
}

// alsoOf returns the other applications of some people who are about to be deleted, each once.
func (v visit) alsoOf(ids, deleted []string) (also []other, err error) {
	others, err := v.othersOf(ids...)
	for _, id := range slices.Sorted(maps.Keys(others)) {
		for _, o := range standing(others[id]) {
			if !slices.Contains(deleted, o.ID) && !slices.ContainsFunc(also, func(listed other) bool { return listed.ID == o.ID }) {
				also = append(also, o)
			}
		}
	}
	return also, err
}

func dismissMatch(v visit) error {
	undo := v.Form.Get("restore")
	err := profile.Dismiss(v.ctx, v.actor, v.Path("applicant"), cmp.Or(undo, v.Form.Get("dismiss")), undo != "")
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), saved)
}

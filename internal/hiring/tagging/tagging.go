// Package tagging adds tags to a selection of applicants, and removes others.
package tagging

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Tags is what a tagging does to each applicant.
type Tags struct {
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// Tagging is the record of the work.
type Tagging struct {
	selection.Work
	Tags
}

const tooMany selection.Why = "!too_many_tags"

// Taggings is the action.
var Taggings = selection.Chain[Tagging, *Tagging]{
	Action: selection.Action[Tagging, *Tagging]{
		Needs: access.EditApplicants, Deed: access.Edited, Type: &table.Type[Tagging]{Name: "tagging"}, Requested: &outbox.Topic[outbox.None]{Name: "tagging.requested"},
		NotFound: refusal.NotFound("tagging_not_found", "There is no such tagging."),
	},
	Part:    outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "tagging", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Tag applicants")}},
	Happens: applicant.WasEdited,
	Change: func(t *Tagging, _ *intake.Commit, a *applicant.Applicant, _ selection.Share) (*applicant.Applicant, selection.Why) {
		tags, err := a.Retagged(t.Add, t.Remove)
		if a.Retired() {
			return nil, selection.Retired
		} else if err != nil {
			return nil, tooMany
		} else if slices.Equal(tags, a.Tags) {
			return nil, ""
		}
		next := a.Next()
		next.Tags = tags
		return next, ""
	},
}

// Explain implements [selection.Task].
func (*Tagging) Explain(why selection.Why, _ *posting.Posting) (phrase.Phrase, bool) {
	return refusal.As(applicant.ErrTooManyTags).Reason, why == tooMany
}

// Request asks for a tagging.
type Request struct {
	selection.Request
	Tags
}

// Start fixes who is tagged, and returns the tagging's id. key is the Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, find selection.Finder, r Request, key string) (string, error) {
	return Taggings.Start(ctx, actor, selection.Order[Tagging]{Request: r.Request, Find: find, Key: key, Body: r,
		Prepare: func(_ *table.Tx, _ *posting.Posting, shown *Tagging) (*Tagging, error) {
			tags, err := r.normal()
			switch {
			case shown == nil:
				return &Tagging{Tags: tags}, err
			case len(r.Add)+len(r.Remove) > 0 && (!slices.Equal(tags.Add, shown.Add) || !slices.Equal(tags.Remove, shown.Remove)):
				return nil, selection.ErrDiffers
			}
			return &Tagging{Tags: shown.Tags}, nil
		},
		Divide: func(t *Tagging, taken []*catalog.Summary) []selection.Share {
			if r.DryRun {
				t.Unchanged = t.alreadyOn(taken)
			}
			return nil
		},
	})
}

// alreadyOn counts those who have all the tags to add, and none of those to remove.
func (t Tags) alreadyOn(people []*catalog.Summary) (count int) {
	for _, s := range people {
		has := func(tag string) bool { return applicant.HasTag(s.Tags, tag) }
		if !slices.ContainsFunc(t.Remove, has) && !slices.ContainsFunc(t.Add, func(tag string) bool { return !has(tag) }) {
			count++
		}
	}
	return count
}

// ToChange is how many it takes, without those who are known to have the tags as asked already.
func (t *Tagging) ToChange() int { return t.Total - t.Unchanged }

// Changed is how many have got other tags than they had or, in a preview, would.
func (t *Tagging) Changed() int {
	if t.DryRun {
		return t.ToChange()
	}
	return t.Taken - t.Unchanged
}

func (t Tags) normal() (out Tags, err error) {
	var problems refusal.Fields
	out.Add, err = applicant.NormalTags(t.Add)
	problems.Check("add", err)
	out.Remove, err = applicant.NormalTags(t.Remove)
	problems.Check("remove", err)
	if len(problems) == 0 && len(out.Add)+len(out.Remove) == 0 {
		problems.Add("add", "required", "Give a tag to add or to remove.")
	}
	if slices.ContainsFunc(out.Add, func(tag string) bool { return applicant.HasTag(out.Remove, tag) }) {
		problems.Add("remove", "added_and_removed", "A tag cannot be both added and removed.")
	}
	return out, problems.Err()
}

// One changes the tags of one applicant at once. It needs no version, since it leaves all other tags as they are.
func One(ctx context.Context, actor access.Actor, id string, t Tags) error {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(_ *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		tags, err := t.normal()
		if err != nil {
			return nil, err
		}
		next, refused := Taggings.Change(&Tagging{Tags: tags}, commit, a, 0)
		if refused == selection.Retired {
			err = applicant.ErrRetired
		} else if refused != "" {
			var problems refusal.Fields
			problems.Check("add", applicant.ErrTooManyTags)
			err = problems.Err()
		}
		return next, err
	})
}

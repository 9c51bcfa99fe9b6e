// Package tagging adds tags to a selection of applicants, and removes others.
package tagging

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Tags is what a tagging does to each applicant.
type Tags struct {
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

type Tagging struct {
	bulk.Work
	Tags
}

const tooMany bulk.Why = "!too_many_tags"

var Taggings = bulk.Chain[Tagging, *Tagging]{
	Action: bulk.Action[Tagging, *Tagging]{
		Needs: access.EditApplicants, LoggedAction: access.Edited, Type: &table.Type[Tagging]{Name: "tagging"},
		Requested: &outbox.Topic[outbox.None]{Name: "tagging.requested"},
		NotFound:  usererr.NotFound("tagging_not_found", "There is no such tagging."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "tagging", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Tag applicants"),
	}},
	Happens: application.WasEdited,
	Change: func(t *Tagging, _ *store.Commit, a *application.Applicant, _ bulk.Share) (*application.Applicant, bulk.Why) {
		tags, err := a.Retagged(t.Add, t.Remove)
		if a.PoolOnly() {
			return nil, bulk.PoolOnly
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

func (*Tagging) Explain(why bulk.Why, _ *posting.Posting) (phrase.Phrase, bool) {
	return usererr.As(application.ErrTooManyTags).Reason, why == tooMany
}

type Request struct {
	bulk.Request
	Tags
}

// Start selects the applicants, enqueues the tagging, and returns its id. key is the Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	return Taggings.Start(ctx, actor, bulk.Order[Tagging]{Request: r.Request, Find: find, Key: key, Body: r,
		Prepare: func(_ *table.Tx, _ *posting.Posting, shown *Tagging) (*Tagging, error) {
			tags, err := r.normal()
			switch {
			case shown == nil:
				return &Tagging{Tags: tags}, err
			case len(r.Add)+len(r.Remove) > 0 && (!slices.Equal(tags.Add, shown.Add) || !slices.Equal(tags.Remove, shown.Remove)):
				return nil, bulk.ErrDiffers
			}
			return &Tagging{Tags: shown.Tags}, nil
		},
		Divide: func(t *Tagging, taken []*search.Summary) []bulk.Share {
			if r.DryRun {
				t.Unchanged = t.alreadyOn(taken)
			}
			return nil
		},
	})
}

// alreadyOn counts those who have all the tags to add, and none of those to remove.
func (t Tags) alreadyOn(people []*search.Summary) (count int) {
	for _, s := range people {
		has := func(tag string) bool { return application.HasTag(s.Tags, tag) }
		if !slices.ContainsFunc(t.Remove, has) && !slices.ContainsFunc(t.Add, func(tag string) bool { return !has(tag) }) {
			count++
		}
	}
	return count
}

// ToChange counts the selected applicants, less those known to need no change.
func (t *Tagging) ToChange() int { return t.Total - t.Unchanged }

// Changed counts the applicants whose tags changed or, in a preview, would.
func (t *Tagging) Changed() int {
	if t.DryRun {
		return t.ToChange()
	}
	return t.Taken - t.Unchanged
}

func (t Tags) normal() (out Tags, err error) {
	var problems usererr.Fields
	out.Add, err = application.NormalTags(t.Add)
	problems.Check("add", err)
	out.Remove, err = application.NormalTags(t.Remove)
	problems.Check("remove", err)
	if len(problems) == 0 && len(out.Add)+len(out.Remove) == 0 {
		problems.Add("add", "required", "Give a tag to add or to remove.")
	}
	if slices.ContainsFunc(out.Add, func(tag string) bool { return application.HasTag(out.Remove, tag) }) {
		problems.Add("remove", "added_and_removed", "A tag cannot be both added and removed.")
	}
	return out, problems.Err()
}

// One changes the tags of one applicant at once. It needs no version, since it leaves all other tags as they are.
func One(ctx context.Context, actor access.Actor, id string, t Tags) error {
	auth, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return store.ChangeOne(ctx, auth, application.WasEdited, id, func(
		_ *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		tags, err := t.normal()
		if err != nil {
			return nil, err
		}
		next, refused := Taggings.Change(&Tagging{Tags: tags}, commit, a, 0)
		if refused == bulk.PoolOnly {
			err = application.ErrPoolOnly
		} else if refused != "" {
			var problems usererr.Fields
			problems.Check("add", application.ErrTooManyTags)
			err = problems.Err()
		}
		return next, err
	})
}

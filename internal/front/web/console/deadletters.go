package console

import (
	"context"
	"slices"

	"jiwon/internal/effect"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// cause is the dead letters of one kind that failed for one reason.
type cause struct {
	effect.Spec
	Reason      phrase.Phrase
	NeedsPerson bool
	Replaying   bool
	Letters     []*effect.Row
}

func (c cause) Replayable() bool  { return !c.Replaying && c.Kind != effect.Unreadable }
func (c cause) Discardable() bool { return !c.Replaying && !c.Essential }

func listDeadLetters(v visit) error {
	list, err := v.staff.DeadLetters(v.ctx, "", true, v.paging())
	if err != nil {
		return err
	}
	var causes []cause
	var ids []string
	for _, row := range list.Items {
		i := slices.IndexFunc(causes, func(c cause) bool {
			return c.Kind == row.Kind && c.Replaying == row.Replaying() && c.Reason.String() == row.Reason.String()
		})
		if i < 0 {
			i, causes = len(causes), append(causes, cause{Spec: row.Kind.Spec(), Reason: row.Reason, Replaying: row.Replaying()})
		}
		causes[i].Letters = append(causes[i].Letters, row)
		causes[i].NeedsPerson = causes[i].NeedsPerson || row.NeedsPerson()
		ids = append(ids, row.ApplicantID())
	}
	names, err := v.staff.Labels(v.ctx, ids)
	if err != nil {
		return err
	}
	return v.show("dead-letters", phrase.New("Dead letters"), data{
		"Causes": causes, "Names": names, "Next": list.Next,
		"AnyDead": slices.ContainsFunc(causes, func(c cause) bool { return !c.Replaying }), "AnyReplaying": slices.ContainsFunc(causes, func(c cause) bool { return c.Replaying }),
	})
}

func replay(v visit) error  { return v.eachLetter(v.staff.Replay, replaying) }
func discard(v visit) error { return v.eachLetter(v.staff.Discard, discarded) }

// eachLetter goes on past a refusal, since the sweep may have replayed some of them meanwhile,
// and then reports it.
func (v visit) eachLetter(act func(context.Context, string) error, said flash) error {
	if len(v.Form["id"]) > pageSize {
		return refusal.Invalid("too_many", "Give at most %s.", pageSize)
	}
	var refused error
	for _, id := range v.Form["id"] {
		if err := act(v.ctx, id); refusal.As(err) != nil {
			refused = err
		} else if err != nil {
			return v.retry(err, listDeadLetters)
		}
	}
	return v.finish(refused, listDeadLetters, "/dead-letters", said)
}

func replayAll(v visit) error {
	_, _, err := v.staff.ReplayAll(v.ctx, "")
	return v.finish(err, listDeadLetters, "/dead-letters", replaying)
}

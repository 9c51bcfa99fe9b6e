package console

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/failures"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// cause is the dead letters of one kind that failed for one reason.
type cause struct {
	outbox.Spec
	Reason      phrase.Phrase
	NeedsPerson bool
	Replaying   bool
	Letters     []*outbox.Row
}

func (c cause) Replayable() bool  { return !c.Replaying && c.Name != outbox.Unreadable.Name }
func (c cause) Discardable() bool { return !c.Replaying && !c.Essential }

type deadLettersPage struct {
	Causes                []cause
	Names                 names
	Next                  string
	AnyDead, AnyReplaying bool
}

func listDeadLetters(v visit) error {
	list, err := failures.List(v.ctx, v.actor, "", true, v.paging())
	if err != nil {
		return err
	}
	var causes []cause
	var ids []string
	for _, row := range list.Items {
		i := slices.IndexFunc(causes, func(c cause) bool {
			return c.Name == row.Kind && c.Replaying == row.Replaying() && c.Reason.String() == row.Reason.String()
		})
		if i < 0 {
			i, causes = len(causes), append(causes, cause{Spec: v.gate.Kinds().Of(row.Kind), Reason: row.Reason, Replaying: row.Replaying()})
		}
		causes[i].Letters = append(causes[i].Letters, row)
		causes[i].NeedsPerson = causes[i].NeedsPerson || row.NeedsPerson()
		ids = append(ids, row.Subject())
	}
	names, err := applicant.Labels(v.ctx, v.actor, ids)
	if err != nil {
		return err
	}
	return v.show("dead-letters", phrase.New("Failures"), deadLettersPage{
		Causes: causes, Names: names, Next: list.Next,
		AnyDead: slices.ContainsFunc(causes, func(c cause) bool { return !c.Replaying }), AnyReplaying: slices.ContainsFunc(causes, func(c cause) bool { return c.Replaying }),
	})
}

func replay(v visit) error  { return v.eachLetter(failures.Replay, replaying) }
func discard(v visit) error { return v.eachLetter(failures.Discard, discarded) }

// eachLetter goes on past a refusal, since the sweep may have replayed some of them meanwhile,
// and then reports it.
func (v visit) eachLetter(act func(context.Context, access.Actor, string) error, said flash) error {
	if len(v.Form["id"]) > pageSize {
		return refusal.Invalid("too_many", "Give at most %s.", pageSize)
	}
	var refused error
	for _, id := range v.Form["id"] {
		if err := act(v.ctx, v.actor, id); refusal.As(err) != nil {
			refused = err
		} else if err != nil {
			return v.retry(err, listDeadLetters)
		}
	}
	return v.finish(refused, listDeadLetters, "/dead-letters", said)
}

func replayAll(v visit) error {
	_, _, err := failures.ReplayAll(v.ctx, v.actor, "")
	return v.finish(err, listDeadLetters, "/dead-letters", replaying)
}

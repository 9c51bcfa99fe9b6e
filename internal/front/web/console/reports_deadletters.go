package console

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// cause is the dead letters of one kind that failed for one reason, and at one endpoint if they call one.
type cause struct {
	outbox.Spec
	Reason      phrase.Phrase
	EndpointID  string
	NeedsPerson bool
	Replaying   bool
	Letters     []*outbox.Row // those on this page
	Count       int           // on all pages
}

func (c cause) Replayable() bool  { return !c.Replaying && c.Name != outbox.Unreadable.Name }
func (c cause) Discardable() bool { return !c.Replaying && !c.Essential }

func (c cause) covers(row *outbox.Row) bool {
	return c.Name == row.Kind && c.Replaying == row.Replaying() && c.Reason.String() == row.Reason.String() &&
		c.EndpointID == webhook.EndpointOf(row)
}

type deadLettersPage struct {
	Causes                []cause
	Names                 names
	Endpoints             map[string]string // by id
	Next                  string
	More                  bool // there are more than were counted
	AnyDead, AnyReplaying bool
}

// failuresCounted is as many as the banner of an outage counts.
const failuresCounted = 1000

func listDeadLetters(v visit) error {
	shown, err := failures.List(v.ctx, v.actor, "", true, v.paging())
	if err != nil {
		return err
	}
	all := shown
	if shown.Next != "" || v.Query("cursor") != "" {
		if all, err = failures.List(v.ctx, v.actor, "", true, page.Request{Limit: failuresCounted}); err != nil {
			return err
		}
	}
	d := deadLettersPage{Causes: v.causes(shown.Items, all.Items), Next: shown.Next, More: all.Next != ""}
	var ids []string
	for _, row := range shown.Items {
		ids = append(ids, row.Subject())
		d.AnyDead, d.AnyReplaying = d.AnyDead || !row.Replaying(), d.AnyReplaying || row.Replaying()
	}
	if d.Names, err = application.Labels(v.ctx, v.actor, ids); err != nil {
		return err
	}
	if d.Endpoints, err = webhook.Names(v.ctx, v.actor); err != nil {
		return err
	}
	return v.show("dead-letters", phrase.New("Failures"), d)
}

// causes groups the dead letters of a page, and counts each group among all.
func (v visit) causes(shown, all []*outbox.Row) (causes []cause) {
	for _, row := range shown {
		i := slices.IndexFunc(causes, func(c cause) bool { return c.covers(row) })
		if i < 0 {
			i = len(causes)
			spec := v.gate.Kinds().Of(row.Kind)
			causes = append(causes, cause{Spec: spec, Reason: row.Reason, EndpointID: webhook.EndpointOf(row), Replaying: row.Replaying()})
		}
		causes[i].Letters = append(causes[i].Letters, row)
		causes[i].NeedsPerson = causes[i].NeedsPerson || row.NeedsPerson()
	}
	for i, c := range causes {
		for _, row := range all {
			if c.covers(row) {
				causes[i].Count++
			}
		}
		causes[i].Count = max(causes[i].Count, len(c.Letters))
	}
	return causes
}

func replay(v visit) error  { return v.eachLetter(failures.Replay, replaying) }
func discard(v visit) error { return v.eachLetter(failures.Discard, discarded) }

// eachLetter goes on past a user error and reports it last, since the sweep may have replayed
// some of the dead letters meanwhile.
func (v visit) eachLetter(act func(context.Context, access.Actor, string) error, said flash) error {
	if len(v.Form["id"]) > pageSize {
		return usererr.Invalid("too_many", "Give at most %s.", pageSize)
	}
	var refused error
	for _, id := range v.Form["id"] {
		if err := act(v.ctx, v.actor, id); usererr.As(err) != nil {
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

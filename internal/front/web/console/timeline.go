package console

import (
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/desk"
	"jiwon/internal/effect"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// entry is an effect in plain words.
type entry struct {
	*effect.Row
	Status  phrase.Phrase
	Tone    string // good, warn, bad or none
	Doubled bool   // an attempt's outcome is unknown, so a message may have left twice
}

var (
	sent        = []effect.Kind{effect.Receipt, effect.AlimTalk, effect.Notice, effect.FollowerMail, effect.Webhook}
	worthSeeing = append([]effect.Kind{effect.File}, sent...)
)

// timeline is an applicant's effects, newest first. Bookkeeping shows only while it is failing.
func timeline(a *desk.Applicant) (entries []entry) {
	for _, row := range slices.Backward(a.Effects) {
		if !slices.Contains(worthSeeing, row.Kind) && row.State != effect.Retrying && row.State != effect.Dead {
			continue
		}
		e := entry{Row: row}
		e.Status, e.Tone = status(row)
		if row.Kind == effect.File && a.Files[applicant.FileKind(row.Args["file"])].Status == applicant.Rejected {
			e.Status, e.Tone = phrase.New("Not accepted"), "bad"
		}
		e.Doubled = slices.Contains(sent, row.Kind) && slices.ContainsFunc(row.Attempts, func(a effect.Attempt) bool { return a.Outcome == outcome.Unknown })
		entries = append(entries, e)
	}
	return entries
}

func status(row *effect.Row) (words phrase.Phrase, tone string) {
	switch {
	case row.Delivery == effect.Bounced:
		return phrase.New("Bounced"), "bad"
	case row.Delivery == effect.Complained:
		return phrase.New("Reported as spam"), "bad"
	case row.Delivery == effect.Delivered:
		return phrase.New("Delivered"), "good"
	case row.State == effect.Done && slices.Contains(sent, row.Kind):
		return phrase.New("Sent"), "good"
	case row.State == effect.Done:
		return phrase.New("Done"), "good"
	case row.State == effect.Skipped:
		return phrase.New("Skipped"), ""
	case row.State == effect.Discarded:
		return phrase.New("Given up"), ""
	case row.NeedsPerson():
		return phrase.New("Failed"), "bad"
	case row.State == effect.Dead, row.State == effect.Retrying:
		return phrase.New("Being retried"), "warn"
	}
	return phrase.New("On its way"), ""
}

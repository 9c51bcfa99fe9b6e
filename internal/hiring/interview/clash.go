package interview

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Clashes warns of each interviewer and place that the given new or changed slots would double-book.
// It checks every posting, but reveals nothing of another posting except that the member or place is taken.
func Clashes(ctx context.Context, actor access.Actor, slots ...*slot.Slot) (warnings []phrase.Phrase, err error) {
	auth, err := actor.May(access.Schedule, "")
	if err != nil {
		return nil, err
	}
	sessions, err := AllSlots(ctx, auth)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(slots)
	for _, s := range sessions {
		if !slices.ContainsFunc(slots, func(own *slot.Slot) bool { return own.ID == s.ID }) {
			all = append(all, s.Slot)
		}
	}
	names, err := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	if err != nil {
		return nil, err
	}
	c, err := table.Or(company.Item(auth.CompanyID).Get(ctx, auth.DB))
	first := func(times []time.Time) string { return times[0].In(c.Zone()).Format("2006-01-02 15:04") }
	members, places := overlaps(slots, all)
	for _, id := range slices.Sorted(maps.Keys(members)) {
		warnings = append(warnings, phrase.Coded("interviewer_clash",
			"%s has another interview at the same time. Slots affected: %s, the first at %s.", names[id], len(members[id]), first(members[id])))
	}
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if place == "" {
			warnings = append(warnings, phrase.Coded("slot_repeated",
				"This stage has slots at the same times already. Slots affected: %s, the first at %s.", len(places[place]), first(places[place])))
			continue
		}
		warnings = append(warnings, phrase.Coded("place_clash",
			"“%s” has another interview at the same time. Slots affected: %s, the first at %s.",
			phrase.Excerpt(place), len(places[place]), first(places[place])))
	}
	return warnings, err
}

// overlaps returns the start times of the slots that overlap another, by the member or the place that they share.
// Slots of one stage that have neither a place nor interviewers share the place "".
func overlaps(slots, all []*slot.Slot) (members, places map[string][]time.Time) {
	members, places = map[string][]time.Time{}, map[string][]time.Time{}
	for _, s := range slots {
		during := slices.DeleteFunc(slices.Clone(all), func(o *slot.Slot) bool {
			return o == s || !o.StartsAt.Before(s.EndsAt()) || !s.StartsAt.Before(o.EndsAt())
		})
		for _, member := range s.Interviewers {
			if slices.ContainsFunc(during, func(o *slot.Slot) bool { return slices.Contains(o.Interviewers, member) }) {
				members[member] = append(members[member], s.StartsAt)
			}
		}
		if slices.ContainsFunc(during, func(o *slot.Slot) bool { return samePlace(s, o) }) {
			places[s.Location] = append(places[s.Location], s.StartsAt)
		}
	}
	return members, places
}

func samePlace(a, b *slot.Slot) bool {
	if a.Location == "" {
		return b.Location == "" && len(a.Interviewers)+len(b.Interviewers) == 0 && a.PostingID == b.PostingID && a.Stage == b.Stage
	}
	return strings.EqualFold(strings.ReplaceAll(a.Location, " ", ""), strings.ReplaceAll(b.Location, " ", ""))
}

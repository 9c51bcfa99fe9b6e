package calendar

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/emersion/go-ical"
)

// A zone gives the moment at which its clock shows a reading. A reading is kept as a time in UTC.
type zone func(clock time.Time) time.Time

func zoneOf(l *time.Location) zone {
	return func(c time.Time) time.Time {
		return time.Date(c.Year(), c.Month(), c.Day(), c.Hour(), c.Minute(), c.Second(), 0, l).UTC()
	}
}

// wallTime is a date or a time as a calendar writes it.
type wallTime struct {
	clock time.Time
	zone  zone
	date  bool
}

func (w wallTime) instant() time.Time { return w.zone(w.clock) }

// is reports whether an exception names this occurrence: by its time, or by its day.
func (w wallTime) is(exception wallTime) bool {
	if exception.date || w.date {
		return w.clock.Truncate(24 * time.Hour).Equal(exception.clock.Truncate(24 * time.Hour))
	}
	return w.instant().Equal(exception.instant())
}

// zones finds the zones that one calendar names.
type zones struct {
	defined map[string]*ical.Component
	found   map[string]zone // "" is the owner's
	end     time.Time       // no later time is asked for
}

func newZones(c *ical.Calendar, usual *time.Location, end time.Time) *zones {
	z := &zones{map[string]*ical.Component{}, map[string]zone{"": zoneOf(usual)}, end.AddDate(1, 0, 0)}
	for _, child := range c.Children {
		if id, err := child.Props.Text(ical.PropTimezoneID); child.Name == ical.CompTimezone && err == nil {
			z.defined[zoneKey(id)] = child
			z.defined[zoneKey(cmp.Or(child.Props.Get(ical.PropTimezoneID), &ical.Prop{}).Value)] = child
		}
	}
	if named := c.Props.Get("X-WR-TIMEZONE"); named != nil {
		if own, err := z.named(named.Value); err == nil {
			z.found[""] = own
		}
	}
	return z
}

func zoneKey(id string) string { return strings.Trim(id, `"`) }

// named prefers the IANA database, since a calendar's own definition of such a zone may cover only some years.
func (z *zones) named(id string) (_ zone, err error) {
	if id = zoneKey(id); z.found[id] != nil {
		return z.found[id], nil
	}
	if l, err := time.LoadLocation(id); err == nil && id != "Local" {
		z.found[id] = zoneOf(l)
	} else if z.defined[id] == nil {
		return nil, ErrUnknownZone
	} else if z.found[id], err = z.define(z.defined[id]); err != nil {
		return nil, err
	}
	return z.found[id], nil
}

// onset is a reading from which a zone has an offset.
type onset struct {
	clock  time.Time
	offset time.Duration
}

// define reads a VTIMEZONE, as Outlook gives for a zone with a Windows name.
func (z *zones) define(definition *ical.Component) (zone, error) {
	const maxOnsets = 5000
	var onsets []onset
	for _, part := range definition.Children {
		observance := ical.Event{Component: part}
		from, fromErr := offsetOf(text(observance, ical.PropTimezoneOffsetFrom))
		to, toErr := offsetOf(text(observance, ical.PropTimezoneOffsetTo))
		first, firstErr := time.Parse(clockLayout, text(observance, ical.PropDateTimeStart))
		if cmp.Or(fromErr, toErr, firstErr) != nil || len(onsets) > maxOnsets {
			return nil, ErrUnknownZone
		}
		clocks := []time.Time{first}
		if rule := text(observance, ical.PropRecurrenceRule); rule != "" {
			repeats, err := expand(rule, wallTime{clock: first, zone: func(c time.Time) time.Time { return c.Add(-from) }}, z.end)
			if clocks = append(clocks, repeats...); err != nil {
				return nil, err
			}
		}
		for _, date := range part.Props[ical.PropRecurrenceDates] {
			for value := range strings.SplitSeq(date.Value, ",") {
				clock, err := time.Parse(clockLayout, value)
				if clocks = append(clocks, clock); err != nil {
					return nil, ErrUnknownZone
				}
			}
		}
		for _, clock := range clocks {
			onsets = append(onsets, onset{clock, to})
		}
	}
	if slices.SortFunc(onsets, func(a, b onset) int { return a.clock.Compare(b.clock) }); len(onsets) == 0 {
		return nil, ErrUnknownZone
	}
	return func(clock time.Time) time.Time {
		later := sort.Search(len(onsets), func(i int) bool { return onsets[i].clock.After(clock) })
		return clock.Add(-onsets[max(0, later-1)].offset)
	}, nil
}

func offsetOf(value string) (time.Duration, error) {
	at, err := time.Parse("-070000"[:min(max(len(value), 5), 7)], value)
	_, seconds := at.Zone()
	return time.Duration(seconds) * time.Second, err
}

const clockLayout = "20060102T150405"

// read reads one of a property's values.
func (z *zones) read(p *ical.Prop, value string) (w wallTime, err error) {
	value, isUTC := strings.CutSuffix(strings.TrimSpace(value), "Z")
	w.date = len(value) == len("20060102")
	if w.clock, err = time.Parse(clockLayout[:min(len(value), len(clockLayout))], value); err != nil || len(value) < len("20060102") {
		return w, ErrUnreadable
	} else if isUTC {
		w.zone = zoneOf(time.UTC)
		return w, nil
	}
	w.zone, err = z.named(strings.Join(p.Params.Values(ical.ParamTimezoneID), ","))
	return w, err
}

// readAll reads lists of dates. Of a period it takes the start.
func (z *zones) readAll(properties []ical.Prop) (all []wallTime, err error) {
	for _, p := range properties {
		for value := range strings.SplitSeq(p.Value, ",") {
			value, _, _ = strings.Cut(value, "/")
			w, err := z.read(&p, value)
			if all = append(all, w); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

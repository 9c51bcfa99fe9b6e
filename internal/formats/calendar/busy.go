package calendar

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"

	"jiwon/internal/platform/period"
	"jiwon/internal/platform/usererr"
)

// Limits on a calendar.
const (
	maxBytes       = 10 << 20
	maxOfOneRule   = 50_000  // occurrences, from the first to the end of the period
	maxOccurrences = 500_000 // of all rules
)

// Why a calendar cannot be read. None quotes it.
var (
	ErrTooLarge    = usererr.TooLarge("calendar_too_large", "The calendar is larger than %s MB.", maxBytes>>20)
	ErrUnreadable  = usererr.Invalid("calendar_unreadable", "The address gives no calendar in the iCalendar format, or a damaged one.")
	ErrTooFrequent = usererr.Invalid("calendar_too_frequent",
		"An event in the calendar repeats more than %s times, or more than once an hour.", maxOfOneRule)
	ErrUnknownZone = usererr.Invalid("calendar_zone", "The calendar uses a time zone that it does not define.")
)

// Busy returns the occurrences that overlap a period, in order. A whole day, or a time without a zone, is on the
// calendar's own clock if it names one, and else on the given one.
func Busy(ctx context.Context, source io.Reader, within period.Period, usual *time.Location) (all []period.Event, err error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxBytes {
		return nil, ErrTooLarge
	}
	c, err := decode(data)
	// A list of free and busy times says nothing of the times outside its own period.
	if err != nil || slices.ContainsFunc(c.Children, func(child *ical.Component) bool { return child.Name == ical.CompFreeBusy }) {
		return nil, ErrUnreadable
	}
	e := &expansion{within: within, zones: newZones(c, usual, within.To), replaced: map[occurrence]bool{}}
	events := c.Events()
	for _, event := range events {
		if id := event.Props.Get(ical.PropRecurrenceID); id != nil {
			at, err := e.zones.read(id, id.Value)
			if err != nil {
				return nil, err
			}
			e.replaced[occurrence{text(event, ical.PropUID), at.instant().Unix()}] = true
		}
	}
	for _, event := range events {
		if err := cmp.Or(ctx.Err(), e.add(event)); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(e.busy, func(a, b period.Event) int { return cmp.Or(a.From.Compare(b.From), a.To.Compare(b.To)) })
	return slices.Compact(e.busy), nil
}

// decode turns the decoder's panic on a line that is cut short into an error.
func decode(data []byte) (c *ical.Calendar, err error) {
	defer func() {
		if recover() != nil {
			err = ErrUnreadable
		}
	}()
	return ical.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).Decode()
}

type occurrence struct {
	uid string
	at  int64
}

type expansion struct {
	within   period.Period
	zones    *zones
	replaced map[occurrence]bool
	spent    int
	busy     []period.Event
}

func text(event ical.Event, name string) string {
	return cmp.Or(event.Props.Get(name), &ical.Prop{}).Value
}

func (e *expansion) add(event ical.Event) error {
	if strings.EqualFold(text(event, ical.PropTransparency), "TRANSPARENT") || strings.EqualFold(text(event, ical.PropStatus), "CANCELLED") {
		return nil
	}
	first, end, err := e.length(event)
	if err != nil {
		return err
	}
	repeats, repeatsErr := e.repeats(event, first)
	added, addedErr := e.zones.readAll(event.Props[ical.PropRecurrenceDates])
	excepted, exceptedErr := e.zones.readAll(event.Props[ical.PropExceptionDates])
	if err := cmp.Or(repeatsErr, addedErr, exceptedErr); err != nil {
		return err
	}
	uid, replaces := text(event, ical.PropUID), text(event, ical.PropRecurrenceID) != ""
	for _, start := range slices.Concat([]wallTime{first}, repeats, added) {
		p := period.Period{From: start.instant(), To: end(start)}
		if p.Overlaps(e.within) && p.From.Before(p.To) && !slices.ContainsFunc(excepted, start.is) &&
			(replaces || !e.replaced[occurrence{uid, p.From.Unix()}]) {
			e.busy = append(e.busy, period.Event{Period: p, UID: uid})
		}
	}
	return nil
}

// length returns an event's start, and how to find the end of any of its occurrences.
func (e *expansion) length(event ical.Event) (start wallTime, end func(wallTime) time.Time, err error) {
	starts, ends, lasts := event.Props.Get(ical.PropDateTimeStart), event.Props.Get(ical.PropDateTimeEnd), event.Props.Get(ical.PropDuration)
	if starts == nil {
		return start, nil, ErrUnreadable
	}
	if start, err = e.zones.read(starts, starts.Value); err != nil {
		return start, nil, err
	}
	var length time.Duration
	switch {
	case ends != nil:
		last, err := e.zones.read(ends, ends.Value)
		if err != nil {
			return start, nil, err
		}
		if length = last.instant().Sub(start.instant()); start.date {
			length = last.clock.Sub(start.clock)
		}
	case lasts != nil:
		if length, err = lasts.Duration(); err != nil {
			return start, nil, ErrUnreadable
		}
	}
	if start.date { // days are as long as the clock makes them
		return start, func(w wallTime) time.Time { return w.zone(w.clock.Add(max(length, 24*time.Hour))) }, nil
	}
	return start, func(w wallTime) time.Time { return w.instant().Add(length) }, nil
}

// repeats expands a series on its own zone's clock, up to the end of the period.
func (e *expansion) repeats(event ical.Event, first wallTime) (starts []wallTime, err error) {
	rule := text(event, ical.PropRecurrenceRule)
	if rule == "" || text(event, ical.PropRecurrenceID) != "" {
		return nil, nil
	}
	clocks, err := expand(rule, first, e.within.To)
	if e.spent += len(clocks); e.spent > maxOccurrences {
		return nil, ErrTooFrequent
	}
	for _, clock := range clocks {
		starts = append(starts, wallTime{clock, first.zone, first.date})
	}
	return starts, err
}

var until = regexp.MustCompile(`UNTIL=\d{8}(T\d{6}Z?)?`)

// expand returns a rule's occurrences as readings of the first one's clock.
func expand(rule string, first wallTime, end time.Time) (clocks []time.Time, err error) {
	options, err := rrule.StrToROption(strings.TrimSuffix(strings.ToUpper(rule), ";"))
	switch {
	case err != nil:
		return nil, ErrUnreadable
	case options.Freq > rrule.HOURLY:
		return nil, ErrTooFrequent
	case options.Freq == rrule.HOURLY && len(options.Byhour) > 0, options.Freq >= rrule.DAILY && len(options.Bysetpos) > 0:
		return nil, ErrUnreadable // such a rule may never occur, and the library cannot be stopped while it searches
	}
	last := options.Until
	if said := until.FindStringSubmatch(strings.ToUpper(rule)); said != nil && said[1] == "" {
		last = first.zone(last.Add(24*time.Hour - time.Second))
	} else if said != nil && !strings.HasSuffix(said[1], "Z") {
		last = first.zone(last)
	}
	const widestOffset = 24 * time.Hour
	if options.Dtstart, options.Until = first.clock, end.Add(widestOffset); !last.IsZero() && last.Before(end) {
		options.Until = last.Add(widestOffset)
	}
	series, err := rrule.NewRRule(*options)
	if err != nil {
		return nil, ErrUnreadable
	}
	for next := series.Iterator(); len(clocks) <= maxOfOneRule; {
		clock, more := next()
		if !more || !last.IsZero() && first.zone(clock).After(last) {
			return clocks, nil
		}
		clocks = append(clocks, clock)
	}
	return nil, ErrTooFrequent
}

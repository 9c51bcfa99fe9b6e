package calendar

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/platform/period"
)

var march = period.Period{From: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC), To: time.Date(2027, 4, 1, 0, 0, 0, 0, time.UTC)}

func TestPublishedCalendarGivesItsBusyTimes(t *testing.T) {
	text, err := os.ReadFile("testdata/published.ics")
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"as it is": string(text), "with a byte order mark": "\ufeff" + string(text),
		"with bare line feeds": strings.ReplaceAll(string(text), "\r", ""),
	} {
		events, err := Busy(t.Context(), strings.NewReader(saved), march, time.FixedZone("KST", 9*60*60))
		var got []string
		for _, e := range events {
			got = append(got, fmt.Sprint(e.From.Format("01-02 15:04 "), e.To.Sub(e.From).Minutes()))
		}
		if diff := cmp.Diff([]string{
			"02-28 12:00 840", "03-02 01:00 60", "03-03 01:00 60", "03-08 14:00 30", "03-10 05:00 45", "03-15 13:00 30", "03-16 15:00 2880",
			"03-23 18:00 120", "03-26 05:00 45", "03-29 13:00 30",
		}, got); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestCalendarThatCannotBeReadIsNeverFree(t *testing.T) {
	event := func(lines string) string {
		return "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDURATION:PT1H\n" + lines + "\nEND:VEVENT\nEND:VCALENDAR\n"
	}
	for text, want := range map[string]error{
		"": ErrUnreadable, "<html>Sign in</html>": ErrUnreadable, event("DTSTART:20270302T100000Z")[:70]: ErrUnreadable,
		event("DTSTART:tomorrow"): ErrUnreadable, event("DTSTART;TZID"): ErrUnreadable,
		event("DTSTART:20270302T100000Z\nRRULE:FREQ=OFTEN"):                                                ErrUnreadable,
		event("DTSTART:20270302T020000Z\nRRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=9"):                           ErrUnreadable,
		event("DTSTART:20270302T020000Z\nRRULE:FREQ=HOURLY;BYSETPOS=5"):                                    ErrUnreadable,
		"BEGIN:VCALENDAR\nBEGIN:VFREEBUSY\nFREEBUSY:20270302T010000Z/PT8H\nEND:VFREEBUSY\nEND:VCALENDAR\n": ErrUnreadable,
		event("DTSTART;TZID=Nowhere:20270302T100000"):                                                      ErrUnknownZone,
		event("DTSTART:20270302T100000Z\nRRULE:FREQ=SECONDLY"):                                             ErrTooFrequent,
		event("DTSTART:19000302T100000Z\nRRULE:FREQ=HOURLY"):                                               ErrTooFrequent,
		event("X:" + strings.Repeat("a", maxBytes)):                                                        ErrTooLarge,
	} {
		if _, err := Busy(t.Context(), strings.NewReader(text), march, time.UTC); !errors.Is(err, want) {
			t.Errorf("%.120q: got %v, want %v", text, err, want)
		}
	}
}

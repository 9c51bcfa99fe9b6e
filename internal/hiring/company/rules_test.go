package company

import (
	"strings"
	"testing"
	"time"

	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestSettingsAreRefusedOutsideTheirLimits(t *testing.T) {
	for name, c := range map[string]struct {
		edit Edit
		want string
	}{
		"ten years":          {Edit{RetentionDays: new(3650), PoolDays: new(3650)}, ""},
		"a day more":         {Edit{RetentionDays: new(3651)}, "retention_days out_of_range"},
		"negative days":      {Edit{PoolDays: new(-1)}, "talent_pool_days out_of_range"},
		"the server's zone":  {Edit{TimeZone: new("Local")}, "time_zone unknown_time_zone"},
		"two fields at once": {Edit{Name: new(" "), Language: new("fr")}, "name required, language unknown_value"},
	} {
		before := Company{Name: "Acme", Language: "ko", TimeZone: "Asia/Seoul", Region: "KR"}
		if _, err := before.With(c.edit); usererrtest.Codes(err) != c.want {
			t.Errorf("%s: got %q, want %q", name, usererrtest.Codes(err), c.want)
		}
	}
}

func TestTimesAreReadOnTheCompanysClock(t *testing.T) {
	for _, c := range []struct{ zone, text, want string }{
		{"Asia/Seoul", "2027-03-05T17:00", "2027-03-05T08:00:00Z"},
		{"Asia/Seoul", "2027-03-05", "2027-03-05T14:59:59Z"},
		{"Asia/Seoul", "2027-03-05T17:00:00+01:00", "2027-03-05T16:00:00Z"},
		{"Asia/Seoul", "2027-02-29", "bad_time"},
		{"America/New_York", "2027-03-14", "2027-03-15T03:59:59Z"}, // summer time begins, so the day has 23 hours
		{"America/New_York", "2027-03-14T02:30", "bad_time"},
	} {
		at, err := (&Company{TimeZone: c.zone}).Moment(c.text, true)
		got := at.Format(time.RFC3339)
		if err != nil {
			got = usererrtest.Codes(err)
		}
		if got != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.text, c.zone, got, c.want)
		}
	}
}

func TestOnlyAChangedConsentTextGetsANewVersion(t *testing.T) {
	for _, c := range []struct {
		text    string
		version int
		code    string
	}{{"I agree.", 3, ""}, {" I agree.\n", 3, ""}, {"I agree to more.", 4, ""}, {" ", 3, "required"}} {
		next, err := (&Consent{Version: 3, Text: "I agree."}).Next(c.text, march(1))
		if next.Version != c.version || usererrtest.Codes(err) != c.code {
			t.Errorf("%q: got version %d and %q, want %d and %q", c.text, next.Version, usererrtest.Codes(err), c.version, c.code)
		}
	}
}

func TestNoticeUsesTheMostSpecificTemplate(t *testing.T) {
	templates := Templates{
		"notice": {Body: "general", ExceptRejected: true}, "offer": {Body: "any offer"}, "offer.en": {Body: "English offer"},
	}
	for _, c := range []struct{ name, language, want string }{
		{"offer", "en", "English offer"}, {"offer", "ko", "any offer"}, {"screening", "en", "general"},
		{"rejected", "en", "we will not be moving forward"},
	} {
		if got := templates.Notice(c.name, c.language).Body; !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q in it", c.name, c.language, got, c.want)
		}
	}
}

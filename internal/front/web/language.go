package web

import (
	"cmp"
	"strings"
	"time"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
)

const (
	languageParameter = "lang"
	languageCookie    = "jiwon_language"
)

func spoken(language string) bool { return language == phrase.Korean || language == phrase.English }

// pickLanguage takes the visitor's choice, now or earlier, and otherwise the browser's.
func (v *Visit) pickLanguage() {
	if asked := v.Query(languageParameter); spoken(asked) {
		v.SetCookie(languageCookie, asked, 365*24*time.Hour)
		v.Language, v.chosen = asked, true
		return
	}
	if kept := v.Cookie(languageCookie); spoken(kept) {
		v.Language, v.chosen = kept, true
		return
	}
	v.Language = cmp.Or(v.browserLanguage(), phrase.English)
}

// browserLanguage returns Korean or English, whichever the browser asks for first, or "" for neither.
func (v *Visit) browserLanguage() string {
	for tag := range strings.SplitSeq(v.Request.Header.Get("Accept-Language"), ",") {
		tag, _, _ = strings.Cut(tag, ";")
		if language, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(tag)), "-"); spoken(language) {
			return language
		}
	}
	return ""
}

// PreferBrowser sets the browser's language, unless the visitor chose one or the browser asks for neither of ours.
func (v *Visit) PreferBrowser() { v.Prefer(cmp.Or(v.browserLanguage(), v.Language)) }

// Prefer sets the language, unless the visitor chose one.
func (v *Visit) Prefer(language string) {
	if !v.chosen {
		v.Language = language
	}
}

// Say gives a phrase in the page's language.
func (v *Visit) Say(p phrase.Phrase) string { return p.In(v.Language) }

// Zone is the time zone of every time on the page.
func (v *Visit) Zone() *time.Location { return v.zone }

// Date writes a day.
func (v *Visit) Date(t time.Time) string {
	if v.Language == phrase.Korean {
		return t.In(v.zone).Format("2006. 1. 2.")
	}
	return t.In(v.zone).Format("2 Jan 2006")
}

// Time writes a day and a time.
func (v *Visit) Time(t time.Time) string { return v.Date(t) + t.In(v.zone).Format(" 15:04") }

// Day writes a day with its weekday.
func (v *Visit) Day(t time.Time) string { return v.Company.Day(t, v.Language) }

// Clock writes a time of day.
func (v *Visit) Clock(t time.Time) string { return t.In(v.zone).Format("15:04") }

// Deadline is [Visit.Time] for a reader who may be in another time zone.
func (v *Visit) Deadline(t time.Time) string { return v.Time(t) + " (" + v.zone.String() + ")" }

// Phone writes a number the way the company's people do.
func (v *Visit) Phone(e164 string) string { return normal.DisplayPhone(e164, v.Company.Region) }

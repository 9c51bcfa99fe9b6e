package announce_test

import (
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/search"
)

func TestMessageSkipsThoseWhomItDoesNotConcern(t *testing.T) {
	type terms = announce.Terms
	notice, invitation := terms{Tells: true}, terms{Invites: "interview"}
	notified := search.Summary{Stage: "rejected", NoticeState: application.NoticeGiven}
	withdrawn := application.RetentionDates{WithdrawnAt: time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)}
	for name, c := range map[string]struct {
		terms terms
		to    search.Summary
		want  bulk.Why
	}{
		"a notice that is due":        {notice, search.Summary{Stage: "rejected", NoticeState: application.NoticeDue}, ""},
		"a second notice":             {notice, notified, "!already_told"},
		"a second notice, on purpose": {terms{Tells: true, Again: true}, notified, ""},
		"a notice of the first stage": {notice, search.Summary{Stage: "applied"}, "!nothing_to_tell"},
		"a superseded duplicate":      {notice, search.Summary{Stage: "rejected", Verdict: application.Superseded}, "!superseded"},
		"any text after a notice":     {terms{}, notified, ""},
		"any text after a withdrawal": {terms{}, search.Summary{RetentionDates: withdrawn}, bulk.Withdrawn},
		"inviting one who has booked": {invitation, search.Summary{Interview: application.Booked}, "!already_booked"},
		"inviting a no-show":          {invitation, search.Summary{Interview: application.NoShow}, ""},
		"an opening outside the pool": {terms{Opening: "p"}, notified, "!not_in_pool"},
	} {
		if got := (&announce.Message{Terms: c.terms}).Refuses(&c.to); got != c.want {
			t.Errorf("%s: skipped as %q, want %q", name, got, c.want)
		}
	}
}

func TestTextInOneLanguageServesEveryone(t *testing.T) {
	korean, english := announce.Text{Subject: "안내"}, announce.Text{Subject: "News"}
	for _, c := range []struct {
		written             announce.Translations
		inKorean, inEnglish announce.Text
	}{
		{announce.Translations{Korean: korean, English: english}, korean, english},
		{announce.Translations{Korean: korean}, korean, korean},
		{announce.Translations{English: english}, english, english},
	} {
		if ko, en := c.written.In("ko"), c.written.In("en"); ko != c.inKorean || en != c.inEnglish {
			t.Errorf("%v gives %v in Korean and %v in English, want %v and %v", c.written, ko, en, c.inKorean, c.inEnglish)
		}
	}
}

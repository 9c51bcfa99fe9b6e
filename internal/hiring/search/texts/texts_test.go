package texts_test

import (
	"slices"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/texts"
)

func TestCorrectedTextStopsMatchingAtOnce(t *testing.T) {
	indexed := search.Texts{Resume: "r1", Answers: "a1", Notes: 1}
	for name, c := range map[string]struct {
		now  search.Texts
		want []texts.Kind // that still match
	}{
		"a new résumé":       {search.Texts{Resume: "r2", Answers: "a1", Notes: 1}, []texts.Kind{texts.Answer, texts.Note}},
		"a corrected answer": {search.Texts{Resume: "r1", Answers: "a2", Notes: 1}, []texts.Kind{texts.Resume, texts.Note}},
		"an edited note":     {search.Texts{Resume: "r1", Answers: "a1", Notes: 1, NoteEdits: 1}, []texts.Kind{texts.Resume, texts.Answer}},
		"one more note":      {search.Texts{Resume: "r1", Answers: "a1", Notes: 2}, []texts.Kind{texts.Resume, texts.Answer, texts.Note}},
	} {
		var got []texts.Kind
		for _, kind := range []texts.Kind{texts.Resume, texts.Answer, texts.Note} {
			if (texts.Source{Kind: kind}).Current(indexed, c.now) {
				got = append(got, kind)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("after %s: %v still match, want %v", name, got, c.want)
		}
	}
}

func TestReviewerSearchesOnlyWhatTheyMayRead(t *testing.T) {
	p := &posting.Posting{Questions: []posting.Question{{ID: "why", Identifying: new(false)}, {ID: "health", Sensitive: new(true)}}}
	blind := new(*p)
	blind.Blind = true
	of := &search.Summary{PrivateNotes: []int{1}}
	for _, c := range []struct {
		source          texts.Source
		reviewer, blind bool
	}{
		{texts.Source{Kind: texts.Resume}, true, false},
		{texts.Source{Kind: texts.Answer, Of: "why"}, true, true},
		{texts.Source{Kind: texts.Answer, Of: "health"}, false, false},
		{texts.Source{Kind: texts.Note, Of: "0"}, true, false},
		{texts.Source{Kind: texts.Note, Of: "1"}, false, false},
	} {
		if got := c.source.ReadBy(application.Reviewers, p, of); got != c.reviewer {
			t.Errorf("a reviewer searches %v: %t, want %t", c.source, got, c.reviewer)
		}
		if got := c.source.ReadBy(application.BlindReviewers, blind, of); got != c.blind {
			t.Errorf("a blind reviewer searches %v: %t, want %t", c.source, got, c.blind)
		}
	}
}

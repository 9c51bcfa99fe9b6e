package store

import (
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/usererr"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestStageChangesOnlyByAMoveOfTheSameEvent(t *testing.T) {
	a := &application.Applicant{Stage: "applied"}
	movedBy := func(event string) *application.Applicant {
		return a.Move(&posting.Posting{}, application.Move{To: "offer", Event: event, At: march(1)})
	}
	for name, c := range map[string]struct {
		before, after *application.Applicant
		allowed       bool
	}{
		"moved by this event":         {a, movedBy("this"), true},
		"moved by another":            {a, movedBy("other"), false},
		"set directly":                {a, &application.Applicant{Stage: "offer"}, false},
		"imported into a later stage": {nil, &application.Applicant{Stage: "offer"}, true},
		"deleted":                     {a, a.Tombstone(march(1)), true},
	} {
		err := Commit{Event: outbox.Event{ID: "this"}}.checkMove(application.Change{Before: c.before, After: c.after})
		if (err == nil) != c.allowed {
			t.Errorf("%s: got %v, want allowed to be %t", name, err, c.allowed)
		}
	}
}

func TestApplicantRemovesOnlyAnOptionalFileThatTheySent(t *testing.T) {
	for name, c := range map[string]struct {
		need    posting.Need
		addedAt time.Time // zero if it came with the application
		kept    bool
		code    string
	}{
		"optional":       {posting.Optional, time.Time{}, false, ""},
		"required":       {posting.Required, time.Time{}, true, "resume required"},
		"added by staff": {posting.Optional, march(1), true, ""},
	} {
		a := &application.Applicant{Source: application.Applied, Files: map[application.FileKind]application.File{
			application.Resume: {UploadID: "resume", Status: application.Ready, AddedAt: c.addedAt},
		}}
		attacher := Attacher{Posting: &posting.Posting{Fields: posting.Fields{Resume: c.need}}, By: application.Self, At: march(2)}
		var problems usererr.Fields
		if err := attacher.Attach(t.Context(), a, nil, nil, new(""), &problems); err != nil {
			t.Fatal(err)
		}
		if _, kept := a.SlotOf("resume"); kept != c.kept || usererrtest.Codes(problems.Err()) != c.code {
			t.Errorf("%s: got kept %t and %q, want %t and %q", name, kept, usererrtest.Codes(problems.Err()), c.kept, c.code)
		}
	}
}

package brand

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/usererr"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestColourIsKeptAsSixLowerCaseDigits(t *testing.T) {
	for given, want := range map[string]string{"#0B6E4F": "#0b6e4f", "  0b6e4f  ": "#0b6e4f", "#1aF": "#11aaff", "": ""} {
		if got, err := normalColour(given); got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", given, got, err, want)
		}
	}
	for _, given := range []string{"red", "#", "#1234", "#0b6e4g", "#0b6e4f00"} {
		if got, err := normalColour(given); !usererr.Is(err, usererr.KindInvalid) {
			t.Errorf("%q: got %q and %v, want a user error", given, got, err)
		}
	}
}

func TestShownPictureStaysUntilItIsRemovedOrItsSuccessorIsAccepted(t *testing.T) {
	old, next := application.File{UploadID: "old"}, application.File{UploadID: "next"}
	for name, c := range map[string]struct {
		before, after Picture
		want          []string
	}{
		"first":       {Picture{}, Picture{Next: next}, []string{"picture next"}},
		"replacement": {Picture{Shown: old}, Picture{Shown: old, Next: next}, []string{"picture next"}},
		"unchanged":   {Picture{Shown: old, Next: next}, Picture{Shown: old, Next: next}, nil},
		"removed":     {Picture{Shown: old}, Picture{}, []string{"picture_cleanup old"}},
	} {
		var got []string
		for _, row := range PlanPictures(Edited.Event("acme", "", march(1)), Change{&Brand{Logo: c.before}, &Brand{Logo: c.after}}) {
			file, err := Publish.Args(row)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(row.Kind)+" "+file.UploadID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

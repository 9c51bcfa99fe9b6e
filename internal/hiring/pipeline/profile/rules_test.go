package profile

import (
	"strings"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr/usererrtest"
)

func TestNoteIsReadByItsAudienceAndItsAuthor(t *testing.T) {
	for name, c := range map[string]struct {
		note        application.Note
		role        access.Role
		blind, want bool
	}{
		"private, a recruiter":            {application.Note{Private: true}, access.Recruiter, false, true},
		"private, a reviewer":             {application.Note{Private: true}, access.Reviewer, false, false},
		"private, its author":             {application.Note{Private: true, AuthorID: "me"}, access.Reviewer, false, true},
		"shared, a reviewer":              {application.Note{}, access.Reviewer, false, true},
		"shared, a blind reviewer":        {application.Note{}, access.Reviewer, true, false},
		"written blind, a blind reviewer": {application.Note{Blind: true}, access.Reviewer, true, true},
	} {
		auth := access.Authorized{Identity: access.Identity{Role: c.role, MemberID: "me"}}
		p := &posting.Posting{PostingTeam: access.PostingTeam{Reviewers: []string{"me"}, Blind: c.blind}}
		if got := readable(auth, application.ViewerOf(auth.Identity, p), &c.note); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}

func TestNoteHasOneToFiveThousandCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n": "text required", "가": "", strings.Repeat("가", 5000): "", strings.Repeat("가", 5001): "text too_long",
	} {
		if _, err := normalNote(text); usererrtest.Codes(err) != want {
			t.Errorf("%d characters: got %q, want %q", len([]rune(text)), usererrtest.Codes(err), want)
		}
	}
}

func TestFileReplacesOnlyWhatItsSenderHasSeen(t *testing.T) {
	present, earlier := application.File{UploadID: "present"}, application.File{UploadID: "earlier"}
	a := &application.Applicant{Files: map[application.FileKind]application.File{application.Resume: present}}
	for name, c := range map[string]struct {
		kind   application.FileKind
		seen   *[]string
		unseen bool
	}{
		"saw the present résumé": {application.Resume, &[]string{present.Revision()}, false},
		"saw an earlier one":     {application.Resume, &[]string{earlier.Revision()}, true},
		"saw none":               {application.Resume, &[]string{}, true},
		"does not say":           {application.Resume, nil, false},
		"adds a photo":           {application.Photo, &[]string{}, false},
	} {
		if got := (NewFile{Seen: c.seen}).replacesUnseen(a, c.kind.Slot("new")); got != c.unseen {
			t.Errorf("%s: got %t, want %t", name, got, c.unseen)
		}
	}
}

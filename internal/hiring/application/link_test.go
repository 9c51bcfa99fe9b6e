package application_test

import (
	"testing"

	"jiwon/internal/hiring/application"
)

func TestMailCallsPeopleByTheirNamesAndPassesOnNoLink(t *testing.T) {
	for _, name := range []string{
		"Mary St.John", "Dr.Lee", "Dr.Kim", "dr.lee", "MARY ST.JOHN",
		"J.R.Smith", "Ma.Cristina Santos", "Gildong.Hong", "Jo Lee, Ph.D.", "김민수",
	} {
		if got := (application.Details{Name: name}).MailedName("en"); got != name {
			t.Errorf("%q is called %q", name, got)
		}
	}
	for _, name := range []string{
		"evil.com", "Evil.Com", "EVIL.COM", "Dr.evil.com", "dr.com", "evil.example",
		"St.John/win", "a@b", "010-1234-5678", "당첨.한국", "evil。com",
	} {
		if got := (application.Details{Name: name}).MailedName("en"); got != "applicant" {
			t.Errorf("%q is passed on as %q", name, got)
		}
	}
}

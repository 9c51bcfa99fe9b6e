package accesslog

import (
	"testing"

	"jiwon/internal/hiring/company/access"
)

func TestMembersLinesAreWhatTheyDidAndChangesToTheirRights(t *testing.T) {
	view := access.Line{MemberID: "kim", ApplicantID: "a"}
	rights := access.Line{MemberID: "lee", Detail: access.Detail{Of: "kim"}}
	for _, c := range []struct {
		filter       Filter
		view, rights bool
	}{
		{Filter{}, true, true},
		{Filter{MemberID: "kim"}, true, true},
		{Filter{MemberID: "lee"}, false, true},
		{Filter{ApplicantID: "a"}, true, false},
		{Filter{MemberID: "lee", ApplicantID: "a"}, false, false},
	} {
		if gotView, gotRights := c.filter.wants(&view), c.filter.wants(&rights); gotView != c.view || gotRights != c.rights {
			t.Errorf("%+v has the view: %t, and the change of rights: %t, want %t and %t", c.filter, gotView, gotRights, c.view, c.rights)
		}
	}
}

package posting

import (
	"reflect"
	"testing"
)

func TestLocationSaysWhetherWorkIsRemote(t *testing.T) {
	remote := Workplace{Remote: true}
	for location, want := range map[string]Workplace{
		"Remote": remote, "원격": remote, "재택근무": remote, "Fully remote": remote, "풀 리모트": remote, "100% REMOTE": remote, "Work from home": remote,
		"Remote (Korea)": {true, "", []string{"KR"}}, "Remote - US / UK": {true, "", []string{"GB", "US"}},
		"서울 / 원격": {true, "서울", nil}, "Seoul, Korea or Remote": {true, "Seoul", []string{"KR"}},
		"서울": {Town: "서울"}, "서울 (주 2회 재택)": {Town: "서울 (주 2회 재택)"}, "Hybrid (Seoul/Remote)": {Town: "Hybrid (Seoul/Remote)"},
		"원격 불가": {Town: "원격 불가"}, "Remote Sensing Lab": {Town: "Remote Sensing Lab"},
	} {
		if got := (&Posting{Location: location}).Workplace(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as %+v", location, got)
		}
	}
}

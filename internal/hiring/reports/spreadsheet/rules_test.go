package spreadsheet_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/reports/spreadsheet"
)

func TestPostingRemembersItsLastFiveMappingsAndOneForEachSetOfColumns(t *testing.T) {
	for added, want := range map[string]string{ // each mapping is header=field
		"a=name b=name":         "b=name a=name",
		"a=name b=name a=email": "a=email b=name",
		"a= b= c= d= e= f=":     "f= e= d= c= b=",
	} {
		var mappings spreadsheet.Mappings
		for mapping := range strings.FieldsSeq(added) {
			header, field, _ := strings.Cut(mapping, "=")
			mappings.Add(spreadsheet.Mapping{Fields: map[string]string{header: field}})
		}
		var got []string
		for _, mapping := range mappings.Latest {
			for header, field := range mapping.Fields {
				got = append(got, header+"="+field)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after %s it has %v, want %s", added, got, want)
		}
	}
}

func TestImportSaysHowManyRetentionWillEraseAndBetweenWhichDays(t *testing.T) {
	march := func(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }
	var got spreadsheet.Erasures
	for _, at := range []time.Time{march(10), {}, march(20), march(5)} { // the second is never erased
		got.Add(at)
	}
	if diff := cmp.Diff(spreadsheet.Erasures{Count: 3, First: march(5), Last: march(20)}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

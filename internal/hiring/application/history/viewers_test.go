package history_test

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
)

func TestTableOfViewersHasEveryFieldAndNothingElse(t *testing.T) {
	fields := []string{"history.changes"}
	applicantFields := application.FieldsOf(reflect.TypeFor[application.Applicant]())
	for _, f := range slices.Concat(applicantFields, application.FieldsOf(reflect.TypeFor[search.Summary]())) {
		fields = append(fields, f.Name)
	}
	source, err := os.ReadFile("history.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, constant := range regexp.MustCompile(`Type = "(\w+)"`).FindAllSubmatch(source, -1) {
		fields = append(fields, "history."+string(constant[1]))
	}
	rows := application.Rows()
	for _, field := range fields {
		if !slices.Contains(rows, field) {
			t.Errorf("applicant/viewers.go does not say who sees %s", field)
		}
	}
	for _, row := range rows {
		if !slices.Contains(fields, row) {
			t.Errorf("applicant/viewers.go names %s, which is no field", row)
		}
	}
}

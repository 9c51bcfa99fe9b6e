package behaviour

import (
	"fmt"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local/stacktest"
)

func TestMappingIsRememberedForAFileWithTheSameHeaders(t *testing.T) {
	s, p := setup(t)
	runImport(s, p, []byte("누구,닿는 곳,어디까지,꼬리표,언제,연락처\nAda,a@,offer,x,3/4/2026,1"), J{"dry_run": true, "date_order": "dmy",
		"columns": J{"A": "name", "B": "email", "C": "stage", "D": "tags", "E": "applied_at", "F": "ignore"}})
	first := func(im staff.Import) string {
		if len(im.Preview) == 0 {
			return im.Code
		}
		row := im.Preview[0]
		day := row.AppliedAt.Add(12 * time.Hour).Format("Jan 2")
		return fmt.Sprintf("%t %s %s %s %v %s", im.Reused, row.Email, row.Phone, row.Stage, row.Tags, day)
	}
	reuse := J{"dry_run": true, "reuse_columns": true}
	corrected := []byte("지원자 명단\n새 열,꼬리표,누구,닿는 곳,어디까지,언제,연락처\n,추천,Ada,a@example.com,offer,3/4/2026,010-0000-1001")
	equal(t, "with its columns moved", first(runImport(s, p, corrected, reuse)), "true a@example.com  offer [추천] Apr 3")
	equal(t, "unasked", first(runImport(s, p, corrected, J{"dry_run": true})), "no_name_column")
	equal(t, "in another posting", first(runImport(s, s.NewPosting(), corrected, reuse)), "no_name_column")
	other := []byte("이름,연락처,꼬리표\nAda,010-0000-1001,추천")
	equal(t, "another file", first(runImport(s, p, other, reuse)), "false  +821000001001  [] Jan 1")

	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	s.Pass(3 * time.Minute)
	equal(t, "once the posting is erased", len(stacktest.Values[spreadsheet.Mappings](s, s.Items(), spreadsheet.MappingsType.Name)), 0)
}

package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

var asUpdate = J{"mode": "update"}

func runUpdate(s *stacktest.Stack, p, file string, options ...J) staff.Import {
	return runImport(s, p, []byte(file), append(options, asUpdate)...)
}

func cellsOf(problems []staff.RowProblem) []string {
	return api.Map(problems, func(p staff.RowProblem) string { return fmt.Sprint(p.Row, " ", p.Column, " ", p.Code) })
}

func TestUpdateChangesFieldsStageTagsAndNotesQuietlyAndOnlyOnce(t *testing.T) {
	s, p := setup(t, testFields, J{"language": "en"})
	ids := s.Register(p, 0, 3)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"tags": []string{"old"}, "staff_fields": J{"memo": "kept", "test": "4.50"}}, nil)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	file := "Email,Test,Memo,Stage,Tags,Note,Status\n" + stacktest.Email(0) + ",4.5,,Interview,new,Strong,Done\n" +
		strings.ToUpper(stacktest.Email(1)) + ",0,x,,,,Done\n" + stacktest.Email(2) + ",-,,Applied,,,Absent\n"

	preview := runUpdate(s, p, file, J{"dry_run": true})
	equal(t, "old and new", fmt.Sprint(preview.Updates[0].Changes),
		"[{stage Stage applied interview} {tags Tags old old\nnew} {note Note  Strong}]")
	equal(t, "the preview", []any{preview.Updated, preview.Unchanged, preview.Unused, s.Applicant(ids[0]).Stage},
		[]any{2, 1, []string{"Status"}, "applied"})
	done, a := runUpdate(s, p, file), s.Applicant(ids[0])
	equal(t, "the run", []any{done.State, done.Updated, done.Unchanged}, []any{job.Done, 2, 1})
	equal(t, "the first", []any{a.Stage, a.Tags, a.Notes[0].Text, a.Notes[0].Audience, fieldsOf(s.Company, ids[0])["memo"]},
		[]any{"interview", []string{"old", "new"}, "Strong", posting.Recruiters, "kept"})
	equal(t, "the second", fieldsOf(s.Company, ids[1]), J{"test": 0.0, "memo": "x"})
	equal(t, "mails, who is not told, and the count", []any{len(s.Sent("mail")), untold(s), s.Posting(p).Stages[2].ApplicantCount},
		[]any{0, ids[:1], 1})
	equal(t, "who did it", s.History(ids[1])[1].By, s.History(ids[0])[1].By)

	again := runUpdate(s, p, file)
	equal(t, "a second run", []int{again.Updated, again.Unchanged, s.Applicant(ids[0]).Version}, []int{0, 3, a.Version})
	s.AuditIsClean()
}

func TestUpdateWithABadRowChangesNothingUnlessAsked(t *testing.T) {
	s, p := setup(t, testFields)
	ids := append(s.Register(p, 0, 4), s.Register(p, 3, 1)...)
	file := "email,test,band,memo\n"
	for _, row := range []string{"0,7,,", "1,high,Top,#N/A", "3,1,,", "9,1,,", "0,8,,"} {
		file += stacktest.Email(int(row[0]-'0')) + row[1:] + "\n"
	}
	refused := runUpdate(s, p, file+",5,,\n")
	equal(t, "problems", cellsOf(refused.Problems), []string{
		"3 test not_a_number", "3 band unknown_option", "3 memo formula_error", "4 email several_matches", "5 email no_match",
		"6 email matched_twice", "7 email required",
	})
	equal(t, "by default", []any{refused.State, fieldsOf(s.Company, ids[0])}, []any{job.Failed, J{}})
	equal(t, "when asked", []any{
		runUpdate(s, p, file, J{"skip_invalid": true}).Updated, fieldsOf(s.Company, ids[0]),
	}, []any{1, J{"test": 7.0}})
	for file, code := range map[string]string{
		"name,test\nAda,1\n": "no_match_column", "email,score\na@example.com,1\n": "no_update_column",
		"email,test,Test\na@example.com,1,2\n": "repeated_column",
	} {
		equal(t, file, runUpdate(s, p, file).Code, code)
	}
	mapped := runUpdate(s, p, "id,score\n"+s.Applicant(ids[4]).Code+",3\n", J{"columns": J{"id": "number", "score": "field:test"}})
	equal(t, "mapped columns", []any{mapped.Updated, fieldsOf(s.Company, ids[4])}, []any{1, J{"test": 3.0}})
}

func TestMondaysExportDoesNotUndoWednesdaysHire(t *testing.T) {
	s, p := setup(t, testFields, J{"language": "en", "questions": []J{{"id": "own", "label": "Test", "type": "text"}}})
	hired, scored, gone := s.Apply(p, 0, J{"answers": J{"own": "mine"}}), s.Apply(p, 1), s.ApplyAs(p, 2)
	fill(s, scored, J{"test": -1.25, "start": "2027-03-04", "memo": "=1+1", "link": "https://example.com/a", "band": "Low"})
	s.Do("PATCH /v1/applicants/"+scored, J{"tags": []string{"a", "b"}}, nil)
	s.Create("POST /v1/applicants/"+scored+"/notes", J{"text": "An earlier note"})
	gone.Do(gone.Route("POST")+"/withdrawal", J{}, nil)
	file := exportedCSV(s, p)
	contains(t, file, ": An earlier note")
	untouched := runUpdate(s, p, file)
	equal(t, "an export as it is", []int{untouched.Unchanged, untouched.Invalid, untouched.SkippedCount}, []int{3, 0, 0})

	s.MoveQuietly(p, "hired", hired)
	fill(s, scored, J{"band": "High"})
	done := runUpdate(s, p, strings.NewReplacer("-1.25", "88", "\"a\r\nb\"", "b", "\"a\nb\"", "b").Replace(file))
	equal(t, "skipped", slices.Sorted(slices.Values(api.Map(done.Skipped, func(p staff.RowProblem) string { return p.Column + " " + p.Code }))),
		[]string{"Band changed_since", "Stage changed_since"})
	values := fieldsOf(s.Company, scored)
	equal(t, "what stands", []any{s.Applicant(hired).Stage, values["band"], values["test"], s.Applicant(scored).Tags},
		[]any{"hired", "High", 88.0, []string{"b"}})
}

func TestUpdateLeavesWhatChangedSinceItsPreviewOrWhileItRan(t *testing.T) {
	s, p := setup(t, testFields)
	ids, file := s.Register(p, 0, 3), "email,test\n"
	for n := range ids {
		file += stacktest.Email(n) + ",5\n"
	}
	request := J{"posting_id": p, "mode": "update", "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte(file))}
	importOf(s, s.Create("POST /v1/imports", stacktest.With(request, J{"dry_run": true})))
	fill(s, ids[0], J{"test": 1})
	arrived, release := s.Hold(stacktest.Puts(spreadsheet.RegisterPart.Name, outbox.Running))
	id := s.Create("POST /v1/imports", request)
	arrived()
	fill(s, ids[1], J{"test": 2})
	release()
	done := importOf(s, id)
	equal(t, "skipped", cellsOf(done.Skipped), []string{"2 test changed_since", "3 test changed_since"})
	equal(t, "the values", api.Map(ids, func(id string) any { return fieldsOf(s.Company, id)["test"] }), []any{1.0, 2.0, 5.0})
	equal(t, "the counts", []int{done.Updated, done.Unchanged, done.SkippedCount}, []int{1, 2, 2})
}

func TestUpdatesFileGivesTheSameResultHoweverItIsSaved(t *testing.T) {
	s, p := setup(t, J{"staff_fields": []J{{"id": "test", "label": "코딩 점수", "type": "number"}, {"id": "on", "label": "응시일", "type": "date"}}})
	s.Apply(p, 0, J{"name": "가온", "phone": "010-2000-1001"})
	plain := "연락처,코딩 점수,응시일\n010-2000-1001,1234.5,2027-03-04\n"
	cp949, err := korean.EUCKR.NewEncoder().String(plain)
	s.Must(err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	s.Must(err)
	for name, file := range map[string]string{
		"plain": plain, "cp949": cp949, "utf-16 with tabs": utf16,
		"a title row": "\ufeff1차 코딩 테스트 결과,,\r\n,,\r\n" + strings.ReplaceAll(plain, "\n", "\r\n") + ",,\r\n",
		"semicolons":  "연락처;코딩 점수;응시일\n1020001001;1.234,5;2027. 3. 4.\n",
		"thousands":   "응시일, 코딩점수 ,휴대폰\n2027/03/04,\"1,234.5\",+82 10 2000 1001\n",
	} {
		im := runUpdate(s, p, file, J{"dry_run": true, "encoding": map[string]string{"cp949": "cp949"}[name]})
		values := J{}
		for _, u := range im.Updates {
			for _, change := range u.Changes {
				values[change.Field] = change.To
			}
		}
		equal(t, name, values, J{"staff_fields.test": "1234.5", "staff_fields.on": "2027-03-04"})
	}
}

func TestWithdrawalSinceTheExportSkipsThatCellAndFailsNothing(t *testing.T) {
	s, p := setup(t, testFields, J{"language": "en"})
	gone, other := s.ApplyAs(p, 0), s.Apply(p, 1)
	fill(s, other, J{"test": -1.25})
	file := exportedCSV(s, p)
	s.MoveQuietly(p, "offer", gone.ApplicantID)
	gone.Do(gone.Route("POST")+"/withdrawal", J{}, nil)
	r := runUpdate(s, p, strings.Replace(file, "-1.25", "88", 1))
	equal(t, "skipped, and saved", []any{len(r.Skipped), fieldsOf(s.Company, other)["test"]}, []any{1, 88.0})
}

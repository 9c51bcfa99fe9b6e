package roster_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

func exported(t failer, format roster.Format, opts roster.Options, rows []roster.Row) []byte {
	t.Helper()
	var out bytes.Buffer
	writer, err := roster.NewWriter(&out, format, opts, nil)
	check(t, err)
	for _, row := range rows {
		check(t, writer.Write(&application.Applicant{Details: row.Details, Stage: "interview", AppliedAt: row.AppliedAt}))
	}
	check(t, writer.Close())
	return out.Bytes()
}

func TestExportKeepsTheZeroTheFormulaAsTextAndTheHangul(t *testing.T) {
	t.Parallel()
	opts := options(posting.Question{ID: "why", Label: "지원 동기", Type: posting.Text})
	opts.Posting.Language = "ko"
	opts.Posting.Stages = []posting.Stage{{ID: "interview", Name: "면접"}}
	got := exported(t, roster.CSV, opts, []roster.Row{{
		Details:   application.Details{Name: "=1+1", Phone: "+821000001001", Answers: application.Answers{"why": {"성장"}}},
		AppliedAt: time.Date(2026, 3, 4, 0, 30, 0, 0, time.UTC),
	}})
	equal(t, "\ufeff이름,이메일,연락처,단계,지원일시,지원 동기,태그,유입 경로\r\n'=1+1,,010-0000-1001,면접,2026-03-04 09:30:00,성장,,\r\n", string(got))
}

func TestUnknownFormatIsRefused(t *testing.T) {
	t.Parallel()
	if _, err := roster.NewWriter(io.Discard, "pdf", options(), nil); !usererr.Is(err, usererr.KindInvalid) {
		t.Errorf("got %v", err)
	}
}

// awkward is text made of what files, spreadsheets and headers give a meaning to.
var awkward = rapid.Custom(func(t *rapid.T) string {
	// XML, and so XLSX, cannot hold these characters.
	anyText := rapid.StringN(1, 3, -1).Filter(func(s string) bool { return !strings.ContainsAny(s, "\v\f\ufffe\uffff") })
	piece := rapid.OneOf(anyText, rapid.SampledFrom([]string{
		":", "e: ", "=", "+", "-", "@", "'", `"`, ",", ";", "|", "/", ".", "\t", "\n", " ", "0", "1E+09", "_x000D_", "<", "&",
		"홍길동", "é", "e", "😀", "Name", "이름", "성", "Last name", "Email", "Mobile", "Stage", "Date applied", "없음", "sep=",
	}))
	return strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), "")
})

var awkwardLine = rapid.Custom(func(t *rapid.T) string {
	line, err := normal.RequiredLine(awkward.Draw(t, "text"), 200)
	if err != nil {
		t.Skip(err)
	}
	return line
})

func drawOptions(t *rapid.T) roster.Options {
	opts := options()
	opts.Posting.Language = rapid.SampledFrom([]string{"en", "ko"}).Draw(t, "language")
	opts.Region = rapid.SampledFrom([]string{"KR", "US", "DE", "IT"}).Draw(t, "region")
	opts.Posting.Questions = drawQuestions(t, 0, append(slices.Clone(posting.PartTypes), posting.Group))
	return opts
}

func drawQuestions(t *rapid.T, least int, types []posting.QuestionType) (questions []posting.Question) {
	for i := range rapid.IntRange(least, 5).Draw(t, "questions") {
		q := posting.Question{ID: fmt.Sprint(i), Label: awkwardLine.Draw(t, "label"), Type: rapid.SampledFrom(types).Draw(t, "type")}
		if q.HasOptions() {
			q.Options = rapid.SliceOfNDistinct(awkwardLine, 1, 4, rapid.ID).Draw(t, "options")
		} else if q.Type == posting.Group {
			q.Questions = drawQuestions(t, 1, posting.PartTypes)
			for n, other := range q.Questions[:len(q.Questions)-1] { // labels that a cell could take for one another
				alike := []string{other.Label, other.Label + ": e", other.Label + ":", other.Label + ".", q.Questions[n+1].Label}
				q.Questions[n+1].Label = rapid.SampledFrom(alike).Draw(t, "alike")
			}
		}
		questions = append(questions, q)
	}
	return questions
}

func drawAnswers(t *rapid.T, questions []posting.Question) application.Answers {
	answers := application.Answers{}
	for _, q := range questions {
		value, most := awkward, 1
		switch q.Type {
		case posting.Choice:
			value = rapid.SampledFrom(q.Options)
		case posting.Choices:
			value, most = rapid.SampledFrom(q.Options), len(q.Options)
		case posting.URL:
			value = rapid.Just("https://example.com/?a=1,2")
		case posting.Month:
			answers[q.ID] = []string{fmt.Sprintf("%d-%02d", rapid.IntRange(1950, 2030).Draw(t, "year"), rapid.IntRange(1, 12).Draw(t, "month"))}
		case posting.Date:
			value = rapid.SampledFrom([]string{"1900-01-01", "2027-03-04", "2012-11-10"})
		case posting.Number:
			value = rapid.SampledFrom([]string{"0", "-4.50", "123456789012345", "0.001"})
		case posting.Group:
			value, most = rapid.Custom(func(t *rapid.T) string { return drawAnswers(t, q.Questions).Entry() }), 3
		}
		answers[q.ID] = rapid.SliceOfN(value, 0, most).Draw(t, "answer")
	}
	return answers
}

func drawPerson(t *rapid.T, opts roster.Options) application.Details {
	given := application.Details{
		Name:  awkward.Draw(t, "name") + "김",
		Email: rapid.StringMatching(`['=+a-c-]{1,3}@example\.com`).Draw(t, "email"),
		Phone: rapid.SampledFrom([]string{"", "+821000001001", "+8221234567", "+8215881234", "+12025550123", "+4930901820", "+390236618300"}).
			Draw(t, "phone"),
		Answers: drawAnswers(t, opts.Posting.Questions),
	}
	person, err := given.Normal(application.Staff, opts.Posting, opts.Region)
	check(t, err)
	return person
}

type export struct {
	opts roster.Options
	rows []roster.Row
}

var anyExport = rapid.Custom(func(t *rapid.T) export {
	e := export{opts: drawOptions(t)}
	for i := range rapid.IntRange(1, 4).Draw(t, "people") {
		at := time.Unix(rapid.Int64Range(1e9, e.opts.Now.Unix()).Draw(t, "applied"), 0)
		e.rows = append(e.rows, roster.Row{Number: i + 2, Details: drawPerson(t, e.opts), AppliedAt: at})
	}
	return e
})

func TestExportImportsBackToTheSamePeople(t *testing.T) {
	t.Parallel()
	for format, seeds := range map[roster.Format]int{roster.CSV: 300, roster.XLSX: 60} {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			for seed := range seeds {
				e := anyExport.Example(seed)
				got, report := read(t, exported(t, format, e.opts, e.rows), e.opts)
				if diff := cmp.Diff(e.rows, got, cmpopts.IgnoreFields(roster.Row{}, "Repeat")); diff != "" {
					t.Fatalf("seed %d, questions %q, problems %q:\n%s", seed, fmt.Sprint(e.opts.Posting.Questions), problems(report), diff)
				}
			}
		})
	}
}

func TestAnswerInAGroupStaysWithItsQuestionWhateverTheLabels(t *testing.T) {
	t.Parallel()
	for _, labels := range [][2]string{{"A: b", "A"}, {"A", "A: b"}, {"A", "A"}, {"a", "A."}, {"A:", "A"}} {
		group := posting.Question{ID: "g", Label: "Group", Type: posting.Group, Questions: []posting.Question{
			{ID: "0", Label: labels[0], Type: posting.Text}, {ID: "1", Label: labels[1], Type: posting.Text},
		}}
		var entries []string
		for _, entry := range []application.Answers{{"1": {"b: c"}}, {"0": {"b: c"}}, {"0": {": d"}, "1": {"b: e"}}} {
			entries = append(entries, entry.Entry())
		}
		want := application.Details{Name: "Jo", Email: "jo@example.com", Answers: application.Answers{"g": entries}}
		file := exported(t, roster.CSV, options(group), []roster.Row{{Details: want, AppliedAt: time.Unix(1e9, 0)}})
		got, problem := readOne(t, file, options(group))
		if diff := cmp.Diff(want, got.Details); diff != "" {
			t.Errorf("%q: %s%s", labels, problem, diff)
		}
	}
}

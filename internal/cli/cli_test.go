package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/search"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

// setup returns a stack with a posting, and the command as it runs against that stack.
func setup(
	t *testing.T,
	adjust ...func(*local.Options),
) (*stacktest.Stack, string, func(wantErr bool, want string, args ...string) string) {
	t.Parallel()
	s, dir := stacktest.New(t, adjust...), t.TempDir()
	s.Must(
		writeJSON(
			filepath.Join(dir, "dev.json"),
			devFile{URL: s.URL, APIKey: s.Client.Key, AWSEndpoint: s.Endpoint, Table: s.Table.Name, Bucket: s.Bucket},
		),
	)
	s.Change(func(tx *table.Tx) { messages.QuotaItem().Overwrite(tx, &messages.Quota{Daily: 2000}) }) // as after a first AlimTalk
	return s, s.NewPosting(), func(wantErr bool, want string, args ...string) string {
		t.Helper()
		s.Settle()
		var out strings.Builder
		err := Run(t.Context(), append(args, "--data", dir), &out, io.Discard)
		if err != nil {
			out.WriteString(err.Error())
		}
		if (err != nil) != wantErr || !strings.Contains(out.String(), want) {
			t.Fatalf("jiwon %v printed %q (%v), want %q", args, out.String(), err, want)
		}
		return out.String()
	}
}

const fails, works = true, false

func TestAuditNamesAnApplicantWithoutMetaAndRepairMakesItSearchable(t *testing.T) {
	s, p, jiwon := setup(t)
	id := s.Apply(p, 0, stacktest.J{"name": "홍길동"})
	jiwon(works, "No violations", "audit")
	s.Change(func(tx *table.Tx) { search.Forget(tx, p, id) })
	jiwon(works, "Nobody", "search", "길동")
	jiwon(fails, id, "audit", "--json")
	jiwon(works, "repaired", "audit", "--repair")
	jiwon(works, id, "search", "길동", "ㅎ")
}

func TestCompanyCreatePrintsAKeyAndALink(t *testing.T) {
	s, _, jiwon := setup(t)
	jiwon(works, s.URL+"/console/sign-in/jw_", "company", "create", "--name", "Acme", "--admin", "a@example.com")
	jiwon(fails, "email", "company", "create", "--name", "Acme", "--admin", "nobody")
	jiwon(works, "/console/sign-in/jw_"+s.ID, "company", "link", "--company", s.ID, "--email", stacktest.Admin)
}

func TestDeadLettersAreListedDiscardedAndReplayed(t *testing.T) {
	s, p, jiwon := setup(t)
	s.Break(local.MailFault)
	s.Apply(p, 0)
	s.Apply(p, 1)
	jiwon(works, "The mail provider is not available", "dead-letters", "list")
	s.Mend()
	jiwon(works, "1 discarded", "dead-letters", "discard", s.DeadLetters()[0].ID)
	jiwon(fails, "--all", "dead-letters", "replay")
	jiwon(works, "1 replayed", "dead-letters", "replay", "--all")
	jiwon(works, "No dead letters", "dead-letters")
	s.Send("RecordsQueue", "junk")
	jiwon(works, "4 bytes", "dead-letters", "unowned", "--discard")
	jiwon(works, "No dead letters", "dead-letters", "unowned")
}

func TestImportAndExport(t *testing.T) {
	s, p, jiwon := setup(t)
	const cases = "../hiring/reports/spreadsheet/roster/testdata/"
	jiwon(works, "똠", "import", cases+"excel-cp949.csv", "--encoding", "cp949", "--dry-run", "--posting", p)
	jiwon(fails, "cp949", "import", cases+"excel-cp949.csv", "--posting", p)
	jiwon(fails, "Row 5", "import", cases+"bad-rows.csv", "--posting", p)
	jiwon(works, "Nobody", "search")
	jiwon(works, "3 of 3 rows registered", "import", cases+"clean.csv", "--posting", p)

	file := filepath.Join(t.TempDir(), "out.XLSX")
	jiwon(fails, ".xlsx or .csv", "export", "--posting", p, "-o", "out.pdf")
	jiwon(works, "3 applicants", "export", "--posting", p, "-o", file)
	jiwon(works, "3 of 3 rows are good", "import", file, "--dry-run")
	data, err := os.ReadFile(file)
	if s.Must(err); !strings.HasPrefix(string(data), "PK") {
		t.Error("the export is no workbook")
	}
}

func TestImportThatBecomesADeadLetterSaysSoInsteadOfWaiting(t *testing.T) {
	stacktest.Slow(t)
	if testing.Short() {
		t.Skip("it polls for ten seconds")
	}
	s, p, jiwon := setup(t)
	s.Fail(func(c *local.Call) bool { return c.Writes("applicant") }, local.Unavailable)
	jiwon(fails, "do not start it again", "import", "../hiring/reports/spreadsheet/roster/testdata/clean.csv", "--posting", p)
}

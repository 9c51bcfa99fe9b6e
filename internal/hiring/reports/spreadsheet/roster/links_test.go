package roster_test

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

// edited returns a workbook of some rows, after a change.
func edited(t *testing.T, change func(*excelize.File), rows ...[]any) []byte {
	t.Helper()
	file := excelize.NewFile()
	for i, row := range rows {
		cell, err := excelize.CoordinatesToCellName(1, i+1)
		check(t, err, file.SetSheetRow("Sheet1", cell, &row))
	}
	change(file)
	data, err := file.WriteToBuffer()
	check(t, err, file.Close())
	return data.Bytes()
}

func linked(t *testing.T, links map[string]string, rows ...[]any) []byte {
	t.Helper()
	return edited(t, func(file *excelize.File) {
		for cell, address := range links {
			check(t, file.SetCellHyperLink("Sheet1", cell, address, "External"))
		}
	}, rows...)
}

func TestLinkThatItsFieldHasNoRoomForIsKeptInANote(t *testing.T) {
	t.Parallel()
	rows, _ := read(t, linked(t, map[string]string{
		"A2": "https://example.com/in/jo", "B2": "mailto:jo@example.com?subject=Hi", "C2": "https://example.com/old",
		"B3": "mailto:jo@example.com", "C3": "https://example.com/a/long/one", "D3": "https://example.com/unused",
	},
		[]any{"Name", "Email", "Site", "Other"},
		[]any{"Jo", "메일", "https://example.com/new"},
		[]any{"Al", "al@example.com", "https://example.com/a/lo…", "보기"},
	), options(posting.Question{ID: "site", Label: "Site", Type: posting.URL}))
	equal(t, []string{"jo@example.com", "https://example.com/new"}, append([]string{rows[0].Email}, rows[0].Answers["site"]...))
	equal(t, []string{"Name: https://example.com/in/jo\nSite: https://example.com/old"}, rows[0].Notes)
	equal(t, []string{"al@example.com", "https://example.com/a/long/one"}, append([]string{rows[1].Email}, rows[1].Answers["site"]...))
	equal(t, []string(nil), rows[1].Notes)
}

func TestLinkFormulaIsFollowedDownAColumnOrIsAProblem(t *testing.T) {
	t.Parallel()
	shared, down := excelize.STCellFormulaTypeShared, "C2:C3"
	rows, report := read(t, edited(t, func(file *excelize.File) {
		check(t,
			file.SetCellFormula("Sheet1", "C2", `HYPERLINK("https://example.com/"&A2,1)`, excelize.FormulaOpts{Type: &shared, Ref: &down}),
			file.SetCellFormula("Sheet1", "C4", `HYPERLINK(VLOOKUP(A4,X:Y,2),1)`))
	},
		[]any{"Name", "Email", "Site"}, []any{"Jo", "jo@example.com", 1}, []any{"Al", "al@example.com", 1}, []any{"Bo", "bo@example.com", 1},
	), options(posting.Question{ID: "site", Label: "Site", Type: posting.Text}))
	equal(t, []string{"1 (https://example.com/Jo)"}, rows[0].Answers["site"])
	equal(t, []string{"1 (https://example.com/Al)"}, rows[1].Answers["site"])
	equal(t, []string{
		"4 Site: The workbook does not hold this link's address, which a formula works out. Put the address itself in the cell.",
	}, problems(report))
}

func TestCellMergedAcrossRowsCountsInEachButANameDoesNot(t *testing.T) {
	t.Parallel()
	rows, report := read(t, edited(t, func(file *excelize.File) {
		for first, last := range map[string]string{"A1": "A2", "B1": "B2", "C1": "C2", "C3": "C4", "A5": "A6"} {
			check(t, file.MergeCell("Sheet1", first, last))
		}
	},
		[]any{"Name", "Email", "Team", "Career"}, []any{nil, nil, nil, "years"},
		[]any{"Jo", "jo@example.com", "Backend"}, []any{"Al", "al@example.com"},
		[]any{"Bo", "bo@example.com"}, []any{nil, "other@example.com"},
	), options(posting.Question{ID: "team", Label: "Team", Type: posting.Text}))
	var teams []application.Answers
	for _, row := range rows {
		teams = append(teams, row.Answers)
	}
	equal(t, []application.Answers{{"team": {"Backend"}}, {"team": {"Backend"}}, nil}, teams)
	equal(t, []string{"6 Name: The name is merged with the row above. Give each applicant one row."}, problems(report))
}

package behaviour

import (
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/pipeline/job"
)

// listWith returns a workbook of one applicant, whose row goes on with more cells.
func listWith(cells string) []byte {
	return sample.Workbook(slices.Values([]string{
		"<row>", sample.TextCells("name", "email"), "</row><row>", sample.TextCells("Jo", "jo@example.com"), cells, "</row>",
	}))
}

func TestImportPastTheLimitsOnColumnsAndCellsIsRefused(t *testing.T) {
	s, p := setup(t)
	const header, jo = "name,email\n", "Jo,jo@example.com"
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"a long row":          {listWith(strings.Repeat("<c><v>1</v></c>", 100_000)), "2,000 columns"},
		"a far value":         {listWith(`<c r="XFD2"><v>1</v></c>`), "2,000 columns"},
		"a wide CSV":          {[]byte("name,email" + strings.Repeat(",x", 2500) + "\n" + jo), "2,000 columns"},
		"a CSV of many cells": {[]byte(header + strings.Repeat(jo+strings.Repeat(",", 1998)+"x\n", 6001)), "12 million cells"},
	} {
		im := runImport(s, p, c.file, J{"dry_run": true})
		equal(t, name, im.State, job.Failed)
		contains(t, im.Error, c.want)
	}
}

func TestEmptyCellsFarToTheRightDoNotStopAnImport(t *testing.T) {
	s, p := setup(t)
	commas := strings.Repeat(",", 16_382)
	for name, file := range map[string][]byte{
		"workbook": listWith(strings.Repeat(`<c s="0"/>`, 16_381) + `<c r="XFD2" s="0"/>`),
		"CSV":      []byte("name,email" + commas + "\nJo,jo@example.com" + commas),
	} {
		im := runImport(s, p, file)
		equal(t, name, []any{im.State, im.Registered, len(im.Unused)}, []any{job.Done, 1, 0})
	}
}

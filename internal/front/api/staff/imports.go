package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/importing"
)

type Import struct {
	Progress
	DryRun       bool                     `json:"dry_run"`
	Registered   int                      `json:"registered"`
	Updated      int                      `json:"updated" doc:"Of an update: the rows that have changed their applicant or, in a dry run, would."`
	Unchanged    int                      `json:"unchanged" doc:"And the good rows that change nothing."`
	Skipped      []RowProblem             `json:"skipped,omitempty" doc:"The first of an update's values that are left alone, since they have changed since the export or the preview. Kept for a day."`
	SkippedCount int                      `json:"skipped_count,omitempty"`
	Updates      []spreadsheet.Update     `json:"updates,omitempty" doc:"Of an update's dry run: the first 200 rows that change anything, old and new. Kept for a day."`
	Invalid      int                      `json:"invalid"`
	Problems     []RowProblem             `json:"problems" doc:"The first 1,000."`
	ProblemsURL  string                   `json:"problems_url,omitempty" doc:"A CSV file of all of them, if there are more."`
	Columns      []spreadsheet.Column     `json:"columns"`
	Unused       []string                 `json:"unused_columns"`
	Preview      []spreadsheet.Row        `json:"preview,omitempty" doc:"A dry run's first 20 rows."`
	Existing     int                      `json:"existing" doc:"Good rows of people who were in the posting already, skipped or not."`
	Matched      int                      `json:"matched_files" doc:"Files of the ZIP that go with a row."`
	Attached     int                      `json:"attached_files" doc:"Those that are on an applicant now. Each is then checked like an upload."`
	AllColumns   []spreadsheet.SeenColumn `json:"all_columns,omitempty" doc:"Of a dry run: the first 200. Like the next two, it is kept for a day."`
	Repeats      []spreadsheet.Repeat     `json:"repeats,omitempty" doc:"People who are in the file twice. Both rows are registered, and marked as duplicates."`
	Unmatched    []UnmatchedFile          `json:"unmatched_files,omitempty"`
	Pairings     []spreadsheet.Pairing    `json:"pairings,omitempty" doc:"Of a dry run: each file that fits one row. Kept for a day."`
	Reused       bool                     `json:"reused_columns,omitempty" doc:"The columns are an earlier import's, as reuse_columns asked."`
	Erasures     spreadsheet.Erasures     `json:"erasures,omitzero" doc:"How many of the good rows retention is due to erase, and when."`
}

// UnmatchedFile is a file in the ZIP that matches no row, or a file that a row names and the ZIP lacks.
type UnmatchedFile struct {
	File   string `json:"file"`
	Row    int    `json:"row,omitempty"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

func ShowUnmatched(u spreadsheet.Unmatched) UnmatchedFile {
	return UnmatchedFile{u.File, u.Row, u.Reason.Code, u.Reason.String()}
}

// RowProblem is one thing wrong in a row, numbered as a spreadsheet shows it.
type RowProblem struct {
	Row     int    `json:"row"`
	Column  string `json:"column"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

func showProblem(p spreadsheet.Problem) RowProblem {
	return RowProblem{p.Row, p.Column, p.Message.Code, p.Message.String()}
}

type importRequest importing.Request

func startImport(ctx context.Context, actor access.Actor, in *api.Creating[importRequest]) (*api.Reply[api.Created], error) {
	id, err := importing.Start(ctx, actor, importing.Request(in.Body), in.Key)
	return reply(api.Created{ID: id}), err
}

func getImport(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Import], error) {
	im, err := importing.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Import{
		Progress: showProgress(im.Progress), DryRun: im.DryRun, Registered: im.Registered, Invalid: im.Invalid, ProblemsURL: im.ProblemsURL,
		Problems: api.Map(im.Problems, showProblem), Updated: im.Updated, Unchanged: im.Unchanged,
		Skipped: api.Map(im.Findings.Skipped, showProblem), SkippedCount: im.Skipped, Updates: im.Findings.Updates,
		Columns: append([]spreadsheet.Column{}, im.Report.Columns...), Unused: append([]string{}, im.Unused...), Preview: im.Preview,
		Existing: im.Existing, Matched: im.Matched, Attached: im.Attached,
		AllColumns: im.Findings.Columns, Repeats: im.Findings.Repeats, Unmatched: api.Map(im.Findings.Unmatched, ShowUnmatched),
		Pairings: im.Findings.Pairings, Reused: im.Reused, Erasures: im.Erasures,
	}), nil
}

package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/move"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/transfer/exporting"
	"jiwon/internal/hiring/transfer/importing"
	"jiwon/internal/hiring/transfer/roster"
)

// Progress is what moves, imports and exports have in common.
type Progress struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	State     job.State `json:"state" enum:"running,done,failed" doc:"Work that has become a dead letter stays running until that is replayed or discarded."`
	Code      string    `json:"code,omitempty" doc:"Of the error."`
	Error     string    `json:"error,omitempty"`
	Total     int       `json:"total"`
}

func showProgress(p job.Progress) Progress {
	return Progress{p.ID, p.PostingID, p.State, p.Error.Code, p.Error.String(), p.Total}
}

// Move is a bulk move.
type Move struct {
	Progress
	DryRun      bool              `json:"dry_run"`
	Moved       int               `json:"moved"`
	Message     *company.Template `json:"message,omitempty"`
	Notified    int               `json:"notified"`
	Unreachable []unreachable     `json:"unreachable" doc:"It can grow after the move is done, as notices fail or bounce."`
	Skipped     []unreachable     `json:"skipped" doc:"Those who were left alone, and got no notice."`
}

// unreachable also stands for one who was skipped.
type unreachable struct {
	ApplicantID string `json:"applicant_id"`
	Code        string `json:"code"`
	Reason      string `json:"reason"`
}

type moveRequest move.Request

type startedMove struct {
	api.Created
	Total       *int              `json:"total,omitempty" doc:"This and what follows only for a dry run."`
	Message     *company.Template `json:"message,omitempty"`
	Unreachable []unreachable     `json:"unreachable,omitempty"`
	Skipped     []unreachable     `json:"skipped,omitempty"`
}

func startMove(ctx context.Context, actor access.Actor, in *api.Creating[moveRequest]) (*api.Reply[startedMove], error) {
	id, err := move.Start(ctx, actor, move.Request(in.Body), in.Key)
	if err != nil || !in.Body.DryRun {
		return reply(startedMove{Created: api.Created{ID: id}}), err
	}
	m, err := getMove(ctx, actor, &ByID{id})
	if err != nil {
		return nil, err
	}
	return reply(startedMove{api.Created{ID: id}, &m.Body.Total, m.Body.Message, m.Body.Unreachable, m.Body.Skipped}), nil
}

func getMove(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Move], error) {
	m, err := move.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Move{showProgress(m.Progress), m.DryRun, m.Moved, m.Message, m.Notified, showRemarks(m.Unreachable), showRemarks(m.Skipped)}), nil
}

func showRemarks(remarks []move.Remark) []unreachable {
	return api.Map(remarks, func(r move.Remark) unreachable { return unreachable{r.ApplicantID, r.Reason.Code, r.Reason.String()} })
}

// Import is an import.
type Import struct {
	Progress
	DryRun      bool              `json:"dry_run"`
	Registered  int               `json:"registered"`
	Invalid     int               `json:"invalid"`
	Problems    []RowProblem      `json:"problems" doc:"The first 1,000."`
	ProblemsURL string            `json:"problems_url,omitempty" doc:"A CSV file of all of them, if there are more."`
	Columns     []transfer.Column `json:"columns"`
	Unused      []string          `json:"unused_columns"`
	Preview     []transfer.Row    `json:"preview,omitempty" doc:"A dry run's first 20 rows."`
}

// RowProblem is one thing wrong in a row, numbered as a spreadsheet shows it.
type RowProblem struct {
	Row     int    `json:"row"`
	Column  string `json:"column"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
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
		Problems: api.Map(im.Problems, func(p transfer.Problem) RowProblem {
			return RowProblem{p.Row, p.Column, p.Message.Code, p.Message.String()}
		}),
		Columns: append([]transfer.Column{}, im.Columns...), Unused: append([]string{}, im.Unused...), Preview: im.Preview,
	}), nil
}

// Export is an export.
type Export struct {
	Progress
	URL string `json:"url,omitempty" doc:"Good for 5 minutes. The file is kept for a day."`
}

// ExportRequest asks for an export.
type ExportRequest struct {
	PostingID string        `json:"posting_id"`
	Format    roster.Format `json:"format" enum:"csv,xlsx"`
}

func startExport(ctx context.Context, actor access.Actor, in *api.Creating[ExportRequest]) (*api.Reply[api.Created], error) {
	id, err := exporting.Start(ctx, actor, in.Body.PostingID, in.Body.Format, in.Key)
	return reply(api.Created{ID: id}), err
}

func getExport(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Export], error) {
	export, err := exporting.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	link, err := exporting.Link(ctx, actor, export)
	return reply(Export{showProgress(export.Progress), link}), err
}

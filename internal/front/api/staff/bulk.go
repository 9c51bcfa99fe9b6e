package staff

import (
	"context"

	"jiwon/internal/bulk"
	"jiwon/internal/company"
	"jiwon/internal/desk"
	"jiwon/internal/front/api"
	"jiwon/internal/roster"
)

// Progress is what moves, imports and exports have in common.
type Progress struct {
	ID        string     `json:"id"`
	PostingID string     `json:"posting_id"`
	State     bulk.State `json:"state" enum:"running,done,failed" doc:"Work that has become a dead letter stays running until that is replayed or discarded."`
	Code      string     `json:"code,omitempty" doc:"Of the error."`
	Error     string     `json:"error,omitempty"`
	Total     int        `json:"total"`
}

func showProgress(p bulk.Progress) Progress {
	return Progress{p.ID, p.PostingID, p.State, p.Error.Code, p.Error.String(), p.Total}
}

// Move is a bulk move.
type Move struct {
	Progress
	DryRun      bool              `json:"dry_run"`
	Moved       int               `json:"moved"`
	Message     *company.Template `json:"message,omitempty"`
	Notified    int               `json:"notified"`
	Unreachable []remark          `json:"unreachable" doc:"It can grow after the move is done, as notices fail or bounce."`
	Skipped     []remark          `json:"skipped" doc:"Those who were left alone, and got no notice."`
}

type remark struct {
	ApplicantID string `json:"applicant_id"`
	Code        string `json:"code"`
	Reason      string `json:"reason"`
}

type startedMove struct {
	api.Created
	Total       *int              `json:"total,omitempty" doc:"This and what follows only for a dry run."`
	Message     *company.Template `json:"message,omitempty"`
	Unreachable []remark          `json:"unreachable,omitempty"`
	Skipped     []remark          `json:"skipped,omitempty"`
}

func startMove(ctx context.Context, s desk.Staff, in *api.Creating[desk.MoveRequest]) (*api.Reply[startedMove], error) {
	id, err := s.StartMove(ctx, in.Body, in.Key)
	if err != nil || !in.Body.DryRun {
		return reply(startedMove{Created: api.Created{ID: id}}), err
	}
	m, err := getMove(ctx, s, &ByID{id})
	if err != nil {
		return nil, err
	}
	return reply(startedMove{api.Created{ID: id}, &m.Body.Total, m.Body.Message, m.Body.Unreachable, m.Body.Skipped}), nil
}

func getMove(ctx context.Context, s desk.Staff, in *ByID) (*api.Reply[Move], error) {
	m, err := s.Move(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Move{showProgress(m.Progress), m.DryRun, m.Moved, m.Message, m.Notified, showRemarks(m.Unreachable), showRemarks(m.Skipped)}), nil
}

func showRemarks(remarks []desk.Remark) []remark {
	return api.Map(remarks, func(r desk.Remark) remark { return remark{r.ApplicantID, r.Reason.Code, r.Reason.String()} })
}

// Import is an import.
type Import struct {
	Progress
	DryRun      bool          `json:"dry_run"`
	Registered  int           `json:"registered"`
	Invalid     int           `json:"invalid"`
	Problems    []RowProblem  `json:"problems" doc:"The first 1,000."`
	ProblemsURL string        `json:"problems_url,omitempty" doc:"A CSV file of all of them, if there are more."`
	Columns     []bulk.Column `json:"columns"`
	Unused      []string      `json:"unused_columns"`
	Preview     []bulk.Row    `json:"preview,omitempty" doc:"A dry run's first 20 rows."`
}

// RowProblem is one thing wrong in a row, numbered as a spreadsheet shows it.
type RowProblem struct {
	Row     int    `json:"row"`
	Column  string `json:"column"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

func startImport(ctx context.Context, s desk.Staff, in *api.Creating[desk.ImportRequest]) (*api.Reply[api.Created], error) {
	id, err := s.StartImport(ctx, in.Body, in.Key)
	return reply(api.Created{ID: id}), err
}

func getImport(ctx context.Context, s desk.Staff, in *ByID) (*api.Reply[Import], error) {
	im, err := s.Import(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Import{
		Progress: showProgress(im.Progress), DryRun: im.DryRun, Registered: im.Registered, Invalid: im.Invalid, ProblemsURL: im.ProblemsURL,
		Problems: api.Map(im.Problems, func(p bulk.Problem) RowProblem {
			return RowProblem{p.Row, p.Column, p.Message.Code, p.Message.String()}
		}),
		Columns: append([]bulk.Column{}, im.Columns...), Unused: append([]string{}, im.Unused...), Preview: im.Preview,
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

func startExport(ctx context.Context, s desk.Staff, in *api.Creating[ExportRequest]) (*api.Reply[api.Created], error) {
	id, err := s.StartExport(ctx, in.Body.PostingID, in.Body.Format, in.Key)
	return reply(api.Created{ID: id}), err
}

func getExport(ctx context.Context, s desk.Staff, in *ByID) (*api.Reply[Export], error) {
	export, err := s.Export(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	link, err := s.ExportLink(ctx, export)
	return reply(Export{showProgress(export.Progress), link}), err
}

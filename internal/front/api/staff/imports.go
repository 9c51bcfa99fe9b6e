package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/transfer/importing"
)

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

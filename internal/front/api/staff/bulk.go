package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/pipeline/tagging"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/exporting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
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

// Work is what every job on a selection of applicants reports.
type Work struct {
	Progress
	DryRun    bool           `json:"dry_run"`
	Stages    map[string]int `json:"stages,omitempty" doc:"How many of those whom it takes were in each stage. Absent if it takes ids wherever they are."`
	Skipped   []unreachable  `json:"skipped" doc:"Those who were left alone, mostly since their stage had changed."`
	Unindexed int            `json:"unindexed,omitempty" doc:"With a filter on text: how many were judged without all their words."`
	Swapped   int            `json:"swapped,omitempty" doc:"With a filter on top: how many the plain and the adjusted scores disagree on."`
	Tie       *search.Tie    `json:"tie,omitempty" doc:"With a filter on top, if the cut fell among equal scores."`
	bulk.Doubts
}

func showWork(r *bulk.Report) Work {
	return Work{showProgress(r.Progress), r.DryRun, r.Stages(), showRemarks(r.Skipped), r.Unindexed, r.Swapped, r.Tie, r.Doubts}
}

// unreachable is an applicant who could not be reached, or was skipped.
type unreachable struct {
	ApplicantID string `json:"applicant_id"`
	Code        string `json:"code"`
	Reason      string `json:"reason"`
}

func showRemarks(remarks []bulk.Remark) []unreachable {
	return api.Map(remarks, func(r bulk.Remark) unreachable {
		return unreachable{r.ApplicantID, r.Reason.Code, r.Reason.String()}
	})
}

// Started is the answer to a request that starts a job.
type Started struct {
	api.Created
	Total     int            `json:"total" doc:"How many it takes. An export of a whole posting counts them as it goes."`
	Stages    map[string]int `json:"stages,omitempty" doc:"How many of them are in each stage."`
	Skipped   []unreachable  `json:"skipped,omitempty"`
	Unindexed int            `json:"unindexed,omitempty"`
	Swapped   int            `json:"swapped,omitempty"`
	Tie       *search.Tie    `json:"tie,omitempty"`
	bulk.Doubts
}

// started reads back a job that was just requested.
func started[T any, P bulk.Record[T]](
	ctx context.Context, actor access.Actor, action bulk.Action[T, P], id string, err error,
) (*api.Reply[Started], error) {
	if err != nil {
		return nil, err
	}
	_, r, err := action.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	return reply(Started{api.Created{ID: id}, r.Total, r.Stages(), showRemarks(r.Skipped), r.Unindexed, r.Swapped, r.Tie, r.Doubts}), nil
}

type Move struct {
	Work
	Moved       int               `json:"moved"`
	Message     *company.Template `json:"message,omitempty"`
	Translation *company.Template `json:"translation,omitempty" doc:"The message for those who applied in the other language, if it differs."`
	Notified    int               `json:"notified"`
	ToldBefore  int               `json:"told_before,omitempty" doc:"How many got no notice, since this stage is the last that they were told of."`
	Unreachable []unreachable     `json:"unreachable" doc:"It can grow after the move is done, as notices fail or bounce."`
	Interviews  int               `json:"interviews,omitempty" doc:"In a dry run: how many have one booked in the stage that they leave."`
	Warnings    []warning         `json:"warnings,omitempty"`
}

type moveRequest move.Request

type startedMove struct {
	Started
	Message     *company.Template `json:"message,omitempty" doc:"This and unreachable only for a dry run."`
	Translation *company.Template `json:"translation,omitempty" doc:"The message for those who applied in the other language, if it differs."`
	Unreachable []unreachable     `json:"unreachable,omitempty"`
	Interviews  int               `json:"interviews,omitempty" doc:"How many have one booked in the stage that they leave."`
	Warnings    []warning         `json:"warnings,omitempty"`
}

func startMove(ctx context.Context, actor access.Actor, in *api.Creating[moveRequest]) (*api.Reply[startedMove], error) {
	id, err := move.Start(ctx, actor, list.Everyone, move.Request(in.Body), in.Key)
	begun, err := started(ctx, actor, move.Moves.Action, id, err)
	if err != nil {
		return nil, err
	} else if !in.Body.DryRun {
		return reply(startedMove{Started: begun.Body}), nil
	}
	m, err := move.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	return reply(startedMove{begun.Body, m.Message, m.Translation, showRemarks(m.Unreachable), m.Move.Interviews, quotaWarning(m.Quota)}), nil
}

func getMove(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Move], error) {
	m, err := move.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Move{
		showWork(&m.Report), m.Taken, m.Message, m.Translation, m.Notified, m.NotifiedBefore,
		showRemarks(m.Unreachable), m.Move.Interviews, quotaWarning(m.Quota),
	}), nil
}

type Tagging struct {
	Work
	tagging.Tags
	Tagged  int `json:"tagged" doc:"How many now have the tags as asked."`
	Changed int `json:"changed" doc:"How many of them had other tags before or, in a dry run, have."`
}

type taggingRequest tagging.Request

func startTagging(ctx context.Context, actor access.Actor, in *api.Creating[taggingRequest]) (*api.Reply[Started], error) {
	id, err := tagging.Start(ctx, actor, list.Everyone, tagging.Request(in.Body), in.Key)
	return started(ctx, actor, tagging.Taggings.Action, id, err)
}

func getTagging(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Tagging], error) {
	t, r, err := tagging.Taggings.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Tagging{showWork(r), t.Tags, r.Taken, t.Changed()}), nil
}

type Deletion struct {
	Work
	Deleted int `json:"deleted"`
}

type deletionRequest privacy.Request

func startDeletion(ctx context.Context, actor access.Actor, in *api.Creating[deletionRequest]) (*api.Reply[Started], error) {
	id, err := privacy.StartDeletion(ctx, actor, list.Everyone, privacy.Request(in.Body), in.Key)
	return started(ctx, actor, privacy.Deletions.Action, id, err)
}

func getDeletion(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Deletion], error) {
	_, r, err := privacy.Deletions.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Deletion{showWork(r), r.Taken}), nil
}

type Export struct {
	Work
	Exported int    `json:"exported"`
	URL      string `json:"url,omitempty" doc:"Good for 5 minutes. The file is kept for a day."`
	FilesURL string `json:"files_url,omitempty" doc:"The same, for the ZIP."`
}

type ExportRequest exporting.Request

func startExport(ctx context.Context, actor access.Actor, in *api.Creating[ExportRequest]) (*api.Reply[Started], error) {
	id, err := exporting.Start(ctx, actor, list.Everyone, exporting.Request(in.Body), in.Key)
	return started(ctx, actor, spreadsheet.Exports, id, err)
}

func getExport(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Export], error) {
	export, r, err := spreadsheet.Exports.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	link, zipLink, err := exporting.Link(ctx, actor, export)
	return reply(Export{showWork(r), r.Taken, link, zipLink}), err
}

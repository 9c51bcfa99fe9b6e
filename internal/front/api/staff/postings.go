package staff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

// Posting is a posting as staff see it.
type Posting struct {
	ID               string                       `json:"id"`
	Version          int                          `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Title            string                       `json:"title"`
	Description      string                       `json:"description"`
	Format           posting.Format               `json:"description_format" enum:"markdown,text"`
	Team             string                       `json:"team"`
	Location         string                       `json:"location"`
	Remote           bool                         `json:"remote"`
	Employment       posting.Employment           `json:"employment_type,omitempty"`
	Fields           posting.Fields               `json:"fields"`
	Language         string                       `json:"language" enum:"ko,en"`
	Questions        []posting.Question           `json:"questions"`
	Removed          []posting.Question           `json:"removed_questions" doc:"No longer asked. Their answers stay."`
	StaffFields      []posting.StaffField         `json:"staff_fields"`
	RemovedFields    []posting.StaffField         `json:"removed_staff_fields,omitempty" doc:"Their values stay, for recruiters."`
	Followers        []string                     `json:"followers"`
	Digest           posting.Digest               `json:"digest" enum:"off,hourly,daily" doc:"How often followers hear of new applicants. Off is a mail for each."`
	Slack            *posting.Slack               `json:"slack,omitempty" doc:"Absent without a channel."`
	Reviewers        []string                     `json:"reviewers" doc:"Members' ids."`
	Blind            bool                         `json:"blind" doc:"Its reviewers do not see who an applicant is."`
	BlindStages      []string                     `json:"blind_stages" nullable:"false" doc:"If it is blind in only some."`
	BlindFile        string                       `json:"blind_file,omitempty" doc:"The id of the question whose file blind reviewers get."`
	PositionQuestion string                       `json:"position_question,omitempty"`
	Positions        map[string]position          `json:"positions,omitempty" doc:"By name."`
	Owner            string                       `json:"owner,omitempty" doc:"The hiring manager's member id."`
	Target           int                          `json:"target,omitempty" doc:"How many to hire. Without it, the positions' targets add up."`
	Restricted       bool                         `json:"restricted" doc:"Only admins, its recruiters and its reviewers see it."`
	Recruiters       []string                     `json:"recruiters" doc:"Members' ids."`
	Scorecards       map[string]posting.Scorecard `json:"scorecards" doc:"By stage."`
	Warnings         []warning                    `json:"warnings,omitempty" doc:"In the answer to a change: what the form asks that it perhaps may not, what an edit means for reviews that exist, a final stage that was renamed, what reviewers now see, and who will now be erased."`
	Status           posting.Status               `json:"status" enum:"draft,open,closed"`
	Accepting        bool                         `json:"accepting" doc:"It takes applications now: it is open, its time has come, and its deadline has not passed."`
	OpensAt          time.Time                    `json:"opens_at,omitzero"`
	ClosesAt         time.Time                    `json:"closes_at,omitzero"`
	RetentionDays    int                          `json:"retention_days,omitempty"`
	DecisionDays     int                          `json:"decision_retention_days,omitempty"`
	EraseAt          time.Time                    `json:"erase_at,omitzero" doc:"When retention by closing ends."`
	CreatedAt        time.Time                    `json:"created_at"`
	Stages           []countedStage               `json:"stages"`
	ApplicantCount   int                          `json:"applicant_count"`
	Untold           *int                         `json:"untold,omitempty" doc:"How many are waiting to hear of their stage. Only when one posting is read."`
}

type countedStage struct {
	ID             string              `json:"id"`
	Name           string              `json:"name"`
	Names          *posting.StageNames `json:"names,omitempty" doc:"For those who applied in another language than the posting's."`
	Template       string              `json:"template,omitempty" doc:"The name of its notice's template, if that is not its id."`
	Outcome        posting.Outcome     `json:"outcome" enum:"in_process,hired,not_hired"`
	ApplicantCount int                 `json:"applicant_count"`
}

type warning struct {
	Location     string    `json:"location"`
	Code         string    `json:"code"`
	Message      string    `json:"message"`
	ApplicantIDs []string  `json:"applicant_ids,omitempty" doc:"With will_erase: the first 1,000, by when they will be."`
	EraseAt      time.Time `json:"erase_at,omitzero" doc:"With will_erase: when the first will be."`
}

const maxWarnedOf = 1000

func warningOf(location string, p phrase.Phrase) warning {
	return warning{Location: location, Code: p.Code, Message: p.String()}
}

func showPosting(p *posting.Counted) Posting {
	cards := map[string]posting.Scorecard{}
	maps.Copy(cards, p.Scorecards)
	return Posting{
		Reviewers: append([]string{}, p.Reviewers...), Blind: p.Blind, Restricted: p.Restricted,
		Recruiters: append([]string{}, p.Recruiters...), Scorecards: cards,
		BlindStages: append([]string{}, p.BlindStages...), BlindFile: p.BlindFile,
		Owner: p.Owner, Target: p.Target, PositionQuestion: p.PositionQuestion, Positions: showPositions(p.Posting),
		ID: p.ID, Version: p.Version(), Title: p.Title, Description: p.Description, Location: p.Location, Language: p.Language,
		Questions: append([]posting.Question{}, p.Questions...), Removed: append([]posting.Question{}, p.Removed...),
		Followers: append([]string{}, p.Followers...), StaffFields: append([]posting.StaffField{}, p.StaffFields...),
		RemovedFields: p.RemovedFields,
		Digest:        cmp.Or(p.Digest, posting.NoDigest), Slack: p.Slack, Format: p.Format(),
		Team: p.Team, Remote: p.Remote, Employment: p.Employment, Fields: p.Fields.Spelled(), OpensAt: p.OpensAt,
		Status: p.Status, Accepting: p.Accepting, ClosesAt: p.ClosesAt,
		RetentionDays: p.RetentionDays, DecisionDays: p.DecisionDays, EraseAt: p.EraseAt(), CreatedAt: p.CreatedAt,
		Stages: api.Map(p.Pipeline(), func(s posting.Stage) countedStage {
			return countedStage{s.ID, s.Name, s.Names, s.Template, s.Means(), p.Counts[s.ID]}
		}),
		ApplicantCount: p.Counts.Total(),
	}
}

func replyPosting(p *posting.Counted, err error) (*api.Reply[Posting], error) {
	if err != nil {
		return nil, err
	}
	return reply(showPosting(p)), nil
}

func replyChanged(p *posting.Counted, err error) (*api.Reply[Posting], error) {
	shown, err := replyPosting(p, err)
	if err == nil {
		for _, c := range append(p.Cautions(&posting.Posting{}), p.Doubts...) {
			shown.Body.Warnings = append(shown.Body.Warnings, warningOf("body."+c.Location, c.Message))
		}
	}
	return shown, err
}

type postingEdit struct {
	Version          int                               `json:"version,omitempty"`
	Title            *string                           `json:"title,omitempty" doc:"A new posting must have one."`
	Description      *string                           `json:"description,omitempty"`
	Format           *posting.Format                   `json:"description_format,omitempty" enum:"markdown,text" doc:"By default, a description that changes is Markdown."`
	Team             *string                           `json:"team,omitempty"`
	Location         *string                           `json:"location,omitempty"`
	Remote           *bool                             `json:"remote,omitempty" doc:"The work can be done fully remote. A location such as Remote says so too."`
	Employment       api.Clearable[posting.Employment] `json:"employment_type,omitzero" doc:"full_time, part_time, contract, internship or temporary."`
	Fields           posting.Fields                    `json:"fields,omitzero" doc:"Only those that change. Each starts as optional."`
	OpensAt          api.Clearable[time.Time]          `json:"opens_at,omitzero" doc:"Until then, an open posting is on no public route."`
	Language         *string                           `json:"language,omitempty" enum:"ko,en"`
	Questions        *[]posting.Question               `json:"questions,omitempty"`
	StaffFields      *[]posting.StaffField             `json:"staff_fields,omitempty" doc:"All of them, up to 20."`
	Followers        *[]string                         `json:"followers,omitempty" doc:"Emails."`
	Digest           *posting.Digest                   `json:"digest,omitempty" enum:"off,hourly,daily" doc:"Hourly by default."`
	Stages           *[]stageEdit                      `json:"stages,omitempty" doc:"All of them, in order: renamed, added or reordered."`
	ClosesAt         api.Clearable[time.Time]          `json:"closes_at,omitzero"`
	Status           *posting.Status                   `json:"status,omitempty" enum:"draft,open,closed" doc:"A new posting is open by default, and a copy a draft."`
	RetentionDays    api.Clearable[int]                `json:"retention_days,omitzero" doc:"Erase the posting this long after it closes. 0 is off."`
	DecisionDays     api.Clearable[int]                `json:"decision_retention_days,omitzero" doc:"In place of that: erase each who is not hired this long after the decision. 0 is off. Without either, a new posting has the company's days here, or 180."`
	Reviewers        *[]string                         `json:"reviewers,omitempty"`
	Blind            *bool                             `json:"blind,omitempty"`
	BlindStages      *[]string                         `json:"blind_stages,omitempty" doc:"Stages' ids. Giving any makes the posting blind. Without any, a blind posting is so in all."`
	BlindFile        api.Clearable[string]             `json:"blind_file,omitzero" doc:"The id of a file question. Blind reviewers get its file, without the file's name."`
	PositionQuestion api.Clearable[string]             `json:"position_question,omitzero" doc:"The id of a choice question. Its options, up to 30, are the positions."`
	Positions        map[string]positionEdit           `json:"positions,omitempty" doc:"By option, and only those that change."`
	Owner            api.Clearable[string]             `json:"owner,omitzero" doc:"A member's id. Whatever their role, they see its applicants, and can advance or decline them without mail."`
	Target           api.Clearable[int]                `json:"target,omitzero"`
	Restricted       *bool                             `json:"restricted,omitempty"`
	Recruiters       *[]string                         `json:"recruiters,omitempty"`
	Scorecards       map[string]scorecardEdit          `json:"scorecards,omitempty" doc:"By stage, and only those that change. An empty one is removed."`
}

type stageEdit struct {
	posting.Stage
	ApplicantCount int `json:"applicant_count,omitempty" doc:"Ignored, so that stages can be sent back as they came."`
}

func (e postingEdit) domain() posting.Edit {
	edit := posting.Edit{
		Version: e.Version, Title: e.Title, Description: e.Description, Location: e.Location, Language: e.Language, Questions: e.Questions,
		Followers: e.Followers, ClosesAt: e.ClosesAt.Value, Status: e.Status, StaffFields: e.StaffFields,
		RetentionDays: e.RetentionDays.Value, DecisionDays: e.DecisionDays.Value,
		Digest: e.Digest, Format: e.Format, Team: e.Team, Remote: e.Remote,
		Employment: e.Employment.Value, Fields: e.Fields, OpensAt: e.OpensAt.Value,
		Reviewers: e.Reviewers, Blind: e.Blind, Restricted: e.Restricted, Recruiters: e.Recruiters, Scorecards: scorecards(e.Scorecards),
		Owner: e.Owner.Value, Target: e.Target.Value,
		BlindStages: e.BlindStages, BlindFile: e.BlindFile.Value, PositionQuestion: e.PositionQuestion.Value, Positions: positions(e.Positions),
	}
	if e.Stages != nil {
		edit.Stages = new(api.Map(*e.Stages, func(s stageEdit) posting.Stage { return s.Stage }))
	}
	return edit
}

func createPosting(ctx context.Context, actor access.Actor, in *api.Creating[postingEdit]) (*api.Reply[Posting], error) {
	return replyChanged(posting.Create(ctx, actor, in.Body.domain(), in.Key))
}

type copyPostingInput struct {
	ByID
	api.Idempotent
	Body *postingEdit
}

func copyPosting(ctx context.Context, actor access.Actor, in *copyPostingInput) (*api.Reply[Posting], error) {
	return replyChanged(posting.Copy(ctx, actor, in.ID, cmp.Or(in.Body, &postingEdit{}).domain(), in.Key, announce.CopyTemplates))
}

func listPostings(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[Posting]], error) {
	found, err := posting.List(ctx, actor, in.Page())
	if err != nil {
		return nil, err
	}
	return api.ListOf(found, showPosting), nil
}

func getPosting(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Posting], error) {
	shown, err := replyPosting(posting.Get(ctx, actor, in.ID))
	if err != nil {
		return nil, err
	}
	unnotified, err := list.Unnotified(ctx, actor, in.ID)
	shown.Body.Untold = new(unnotified.Total())
	return shown, err
}

type editPostingInput struct {
	ByID
	Body postingEdit
}

func editPosting(ctx context.Context, actor access.Actor, in *editPostingInput) (*api.Reply[Posting], error) {
	p, err := posting.Update(ctx, actor, in.ID, in.Body.domain())
	edited, err := replyChanged(p, err)
	if err != nil {
		return nil, err
	}
	outdated, err := review.Outdated(ctx, actor, list.Everyone, p.Before, p.Posting)
	if err != nil {
		return nil, err
	}
	for _, stage := range slices.Sorted(maps.Keys(outdated)) {
		edited.Body.Warnings = append(edited.Body.Warnings, warningOf("body.scorecards."+stage, outdated[stage]))
	}
	sooner, err := privacy.SoonerAfter(ctx, actor, list.Everyone, p.Before, p.Posting)
	if len(sooner.IDs) > 0 {
		w := warningOf("body", sooner.Warning(func(at time.Time) string { return at.UTC().Format(time.RFC3339) }))
		w.ApplicantIDs, w.EraseAt = sooner.IDs[:min(len(sooner.IDs), maxWarnedOf)], sooner.First
		edited.Body.Warnings = append(edited.Body.Warnings, w)
	}
	return edited, err
}

type ByStage struct {
	ByID
	Stage string `path:"stage"`
}

func removeStage(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
	return &none{}, move.RemoveStage(ctx, actor, list.Everyone, in.ID, in.Stage)
}

type erasePostingInput struct {
	ByID
	privacy.Regardless
}

func erasePosting(ctx context.Context, actor access.Actor, in *erasePostingInput) (*none, error) {
	return &none{}, privacy.ErasePosting(ctx, actor, list.Everyone, in.ID, in.Regardless)
}

func getNotices(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[posting.Notices], error) {
	notices, err := posting.GetNotices(ctx, actor, in.ID)
	return reply(notices), err
}

type noticesEdit struct {
	Templates company.Templates `json:"templates" doc:"By name, and only those that change. One with no subject and no body is removed."`
	Version   int               `json:"version,omitempty"`
}

type editNoticesInput struct {
	ByID
	Body noticesEdit
}

func editNotices(ctx context.Context, actor access.Actor, in *editNoticesInput) (*api.Reply[posting.Notices], error) {
	notices, err := posting.EditNotices(ctx, actor, in.ID, posting.Notices(in.Body))
	return reply(notices), err
}

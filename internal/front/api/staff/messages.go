package staff

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

// Message is a message to a selection, or an invitation.
type Message struct {
	Work
	State       job.State         `json:"state" enum:"scheduled,running,done,cancelled,failed" doc:"It is running until each mail has left or become a dead letter."`
	Notice      bool              `json:"notice" doc:"It tells each of their stage."`
	Stage       string            `json:"stage,omitempty" doc:"Of an invitation."`
	Opening     string            `json:"opening,omitempty" doc:"The posting to which it invites those in the talent pool."`
	ReplyBy     time.Time         `json:"reply_by,omitzero"`
	SendAt      time.Time         `json:"send_at,omitzero"`
	Texts       []announce.Sample `json:"texts" nullable:"false" doc:"One for each stage and language. A dry run's are filled in for a real recipient, but for the link."`
	Sent        int               `json:"sent" doc:"By mail, or by AlimTalk."`
	ByAlimTalk  int               `json:"by_alimtalk,omitempty" doc:"How many it has gone to that way or, in a dry run, would."`
	Waiting     int               `json:"waiting" doc:"After a cancellation: those that were already being sent."`
	Unreachable []unreachable     `json:"unreachable" doc:"By mail. It can grow after the message is done, as mails bounce."`
	announce.Enclosing
	Slots    []string        `json:"slots,omitempty" doc:"Those that an invitation offers, if not all."`
	Seats    *announce.Seats `json:"seats,omitempty" doc:"Of an invitation, when it was asked for."`
	Warnings []warning       `json:"warnings,omitempty"`
}

func replyMessage(r *announce.Report, err error) (*api.Reply[Message], error) {
	if err != nil {
		return nil, err
	}
	m := r.Message
	shown := Message{
		Work: showWork(&r.Report), State: r.State, Notice: m.Tells, Stage: m.Invites, Opening: m.Opening,
		ReplyBy: m.ReplyBy, SendAt: m.StartsAt, Texts: append([]announce.Sample{}, r.Texts...),
		Sent: r.Sent, ByAlimTalk: r.AlimTalks, Waiting: r.Waiting, Unreachable: showRemarks(r.Unreachable), Seats: m.Seats,
		Enclosing: m.Enclosing,
	}
	if m.Seats.Short() {
		shown.Warnings = warnings("body.stage", m.SeatsWarning())
	}
	shown.Slots, shown.Warnings = m.Slots, slices.Concat(shown.Warnings, warnings("body", m.PositionWarnings()...), quotaWarning(r.Quota))
	return reply(shown), nil
}

func quotaWarning(p phrase.Phrase) []warning {
	if p.Code == "" {
		return nil
	}
	return warnings("body", p)
}

func warnings(location string, all ...phrase.Phrase) []warning {
	return api.Map(all, func(p phrase.Phrase) warning { return warningOf(location, p) })
}

type messageRequest announce.Request

func startMessage(ctx context.Context, actor access.Actor, in *api.Creating[messageRequest]) (*api.Reply[Message], error) {
	in.Body.Careers = gateway.Base(ctx).String() + "/careers/" + actor.Who().CompanyID
	id, err := announce.Send(ctx, actor, list.Everyone, announce.Request(in.Body), in.Key)
	if err != nil {
		return nil, err
	}
	return getMessage(ctx, actor, &ByID{id})
}

type invitationRequest announce.Invitation

func startInvitation(ctx context.Context, actor access.Actor, in *api.Creating[invitationRequest]) (*api.Reply[Message], error) {
	id, err := announce.Invite(ctx, actor, list.Everyone, announce.Invitation(in.Body), in.Key)
	if err != nil {
		return nil, err
	}
	return getMessage(ctx, actor, &ByID{id})
}

func getMessage(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Message], error) {
	return replyMessage(announce.Get(ctx, actor, in.ID))
}

func cancelMessage(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Message], error) {
	return replyMessage(announce.Cancel(ctx, actor, in.ID))
}

type testInput struct {
	ByID
	api.Idempotent
}

type tested struct {
	Copies int `json:"copies"`
}

func testMessage(ctx context.Context, actor access.Actor, in *testInput) (*api.Reply[tested], error) {
	copies, err := announce.Test(ctx, actor, in.ID, in.Key)
	return reply(tested{copies}), err
}

type listedMessage struct {
	ID        string    `json:"id"`
	State     job.State `json:"state" doc:"As in the message, but done as soon as all its mails are enqueued."`
	Subject   string    `json:"subject"`
	Total     int       `json:"total"`
	CreatedAt time.Time `json:"created_at"`
	SendAt    time.Time `json:"send_at,omitzero"`
}

type pageOfPosting struct {
	ByID
	api.Paging
}

func listMessages(ctx context.Context, actor access.Actor, in *pageOfPosting) (*api.Reply[api.List[listedMessage]], error) {
	found, err := announce.List(ctx, actor, in.ID, in.Page())
	return api.ListOf(found, func(m *announce.Listed) listedMessage {
		return listedMessage{m.ID, m.State, m.Subject, m.Total, m.At(), m.StartsAt}
	}), err
}

func getOutage(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[failures.Outage], error) {
	outage, err := failures.GetOutage(ctx, actor)
	return reply(outage), err
}

type newTemplate struct {
	announce.TemplateEdit
	PostingID string `json:"posting_id,omitempty" doc:"Without it, the template is for all postings."`
}

func addTemplate(ctx context.Context, actor access.Actor, in *api.Creating[newTemplate]) (*api.Reply[*announce.SavedTemplate], error) {
	t, err := announce.AddTemplate(ctx, actor, in.Body.PostingID, in.Body.TemplateEdit, in.Key)
	return reply(t), err
}

func listTemplates(ctx context.Context, actor access.Actor, in *tagsInput) (*api.Reply[api.List[announce.SavedTemplate]], error) {
	all, err := announce.Templates(ctx, actor, in.PostingID)
	items := api.Map(all, func(t *announce.SavedTemplate) announce.SavedTemplate { return *t })
	return reply(api.List[announce.SavedTemplate]{Items: items}), err
}

type editTemplateInput struct {
	ByID
	Body announce.TemplateEdit
}

func editTemplate(ctx context.Context, actor access.Actor, in *editTemplateInput) (*api.Reply[*announce.SavedTemplate], error) {
	t, err := announce.EditTemplate(ctx, actor, in.ID, in.Body)
	return reply(t), err
}

func markNotified(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
	return &none{}, notified.Mark(ctx, actor, in.ID, in.Stage)
}

func unmarkNotified(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
	return &none{}, notified.Unmark(ctx, actor, in.ID, in.Stage)
}

type toldPosition struct {
	Position string `json:"position" doc:"The one that you told them. 409 if they have another by now."`
}

type toldPositionInput struct {
	ByID
	Body toldPosition
}

func markPositionNotified(ctx context.Context, actor access.Actor, in *toldPositionInput) (*none, error) {
	return &none{}, notified.MarkPosition(ctx, actor, in.ID, in.Body.Position)
}

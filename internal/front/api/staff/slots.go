package staff

import (
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/pack"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/posting"
)

// Slot is a time for interviews.
type Slot struct {
	ID           string             `json:"id"`
	Version      int                `json:"version"`
	Stage        string             `json:"stage"`
	StartsAt     time.Time          `json:"starts_at"`
	Minutes      int                `json:"minutes"`
	Capacity     int                `json:"capacity"`
	Location     string             `json:"location"`
	Interviewers []string           `json:"interviewers" nullable:"false"`
	Positions    []string           `json:"positions" nullable:"false" doc:"Without any, it is for every position that its interviewers review."`
	Booked       int                `json:"booked" doc:"How many seats are taken."`
	Unstaffed    bool               `json:"unstaffed,omitempty" doc:"Its last interviewer has left the company."`
	Private      bool               `json:"private,omitempty" doc:"It was made for one applicant."`
	HeldUntil    time.Time          `json:"held_until,omitzero" doc:"Of a proposed time."`
	Sessions     []api.TimedSession `json:"sessions,omitempty" doc:"Of a private one."`
	Applicants   []interview.Guest  `json:"applicants,omitempty" doc:"In a list."`
	Warnings     []warning          `json:"warnings,omitempty" doc:"In the answer to a change."`
}

func showSlot(s *slot.Slot) Slot {
	shown := Slot{
		ID: s.ID, Version: s.Version(), Stage: s.Stage, StartsAt: s.StartsAt, Minutes: s.Minutes, Capacity: s.Capacity, Location: s.Location,
		Interviewers: append([]string{}, s.Interviewers...), Booked: len(s.Holders), Unstaffed: s.Unstaffed,
		Positions: append([]string{}, s.Positions...),
	}
	if s.Private != nil {
		shown.Private, shown.HeldUntil = true, s.Private.HeldUntil
		shown.Sessions = api.Map(s.Parts(), func(t slot.Terms) api.TimedSession {
			return api.TimedSession{StartsAt: t.StartsAt, Minutes: t.Minutes, Location: t.Location, Interviewers: t.Interviewers}
		})
	}
	return shown
}

type Slots struct {
	Items    []Slot    `json:"items" nullable:"false"`
	Warnings []warning `json:"warnings,omitempty" doc:"Of new ones: an interviewer who would be in two places at once, or a place that would have two interviews."`
}

type layoutInput struct {
	ByID
	api.Idempotent
	Body interview.Layout
}

func laySlots(ctx context.Context, actor access.Actor, in *layoutInput) (*api.Reply[Slots], error) {
	slots, err := interview.Lay(ctx, actor, in.ID, in.Body, in.Key)
	if err != nil {
		return nil, err
	}
	clashes, err := interview.Clashes(ctx, actor, slots...)
	return reply(Slots{api.Map(slots, showSlot), warnings("body.slots", clashes...)}), err
}

type slotsInput struct {
	ByID
	Stage string `query:"stage"`
}

func listSlots(ctx context.Context, actor access.Actor, in *slotsInput) (*api.Reply[Slots], error) {
	sessions, err := interview.Agenda(ctx, actor, in.ID)
	if err == nil {
		sessions = slices.DeleteFunc(sessions, func(s *interview.Entry) bool { return in.Stage != "" && s.Stage != in.Stage })
		err = interview.Seat(ctx, actor, sessions)
	}
	return reply(Slots{Items: api.Map(sessions, func(s *interview.Entry) Slot {
		shown := showSlot(s.Slot)
		shown.Applicants = s.Guests
		return shown
	})}), err
}

type BySlot struct {
	ByID
	SlotID string `path:"slot"`
}

type slotEdit interview.Edit

type editSlotInput struct {
	BySlot
	Body slotEdit
}

func editSlot(ctx context.Context, actor access.Actor, in *editSlotInput) (*api.Reply[Slot], error) {
	s, err := interview.Change(ctx, actor, in.ID, in.SlotID, interview.Edit(in.Body))
	if err != nil {
		return nil, err
	}
	clashes, err := interview.Clashes(ctx, actor, s)
	shown := showSlot(s)
	shown.Warnings = warnings("body.interviewers", clashes...)
	return reply(shown), err
}

func cancelSlot(ctx context.Context, actor access.Actor, in *BySlot) (*none, error) {
	return &none{}, interview.Cancel(ctx, actor, in.ID, in.SlotID, 0, -1)
}

// Interview is where an applicant stands with the interview of one stage.
type Interview struct {
	Stage     string               `json:"stage"`
	Standing  application.Standing `json:"standing" enum:"invited,booked,no_show"`
	ReplyBy   time.Time            `json:"reply_by,omitzero"`
	Booking   *api.Appointment     `json:"booking,omitempty"`
	Proposed  []string             `json:"proposed,omitempty" doc:"The ids of the slots that are held for them."`
	ArrivedAt time.Time            `json:"arrived_at,omitzero" doc:"When they checked in."`
}

func showInterviews(all application.Interviews) []Interview {
	shown := []Interview{}
	for _, stage := range all.Stages() {
		if i := all[stage]; i.Standing() != "" {
			var booking *api.Appointment
			if i.Booked {
				booking = new(api.AppointmentOf(i.Appointment))
			}
			shown = append(shown, Interview{stage, i.Standing(), i.ReplyBy, booking, strings.Fields(i.Proposed), i.ArrivedAt})
		}
	}
	return shown
}

type bookInput struct {
	ByID
	Body interview.Pick
}

func book(ctx context.Context, actor access.Actor, in *bookInput) (*none, error) {
	return &none{}, interview.Book(ctx, actor, in.ID, in.Body, nil)
}

type unbookInput struct {
	ByStage
	Proposed bool `query:"proposed" doc:"Only take back the times that were proposed, without a mail. Any booking stands."`
}

func unbook(ctx context.Context, actor access.Actor, in *unbookInput) (*none, error) {
	if in.Proposed {
		return &none{}, interview.TakeBack(ctx, actor, in.ID, in.Stage, nil)
	}
	return &none{}, interview.Unbook(ctx, actor, in.ID, in.Stage, "")
}

func markNoShow(noShow bool) func(context.Context, access.Actor, *ByStage) (*none, error) {
	return func(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
		return &none{}, interview.MarkNoShow(ctx, actor, in.ID, in.Stage, "", noShow)
	}
}

func checkIn(arrived bool) func(context.Context, access.Actor, *ByStage) (*none, error) {
	return func(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
		return &none{}, interview.CheckIn(ctx, actor, in.ID, in.Stage, "", arrived)
	}
}

// Pack is what an interviewer may take into an interview. Whoever asks, it has only what a reviewer may see.
type Pack struct {
	Name        string            `json:"name"`
	Code        string            `json:"code"`
	Position    string            `json:"position,omitempty"`
	Answers     api.Answers       `json:"answers"`
	StaffFields api.Answers       `json:"staff_fields"`
	Reviews     []Review          `json:"reviews" nullable:"false" doc:"Of earlier stages."`
	Scorecard   posting.Scorecard `json:"scorecard"`
}

func getPack(ctx context.Context, actor access.Actor, in *ByStage) (*api.Reply[Pack], error) {
	p, err := pack.Of(ctx, actor, in.ID, in.Stage)
	if err != nil {
		return nil, err
	}
	answers, fields := api.AnswersOf(p.Answers, p.Posting), api.StaffFieldsOf(p.StaffFields, p.Posting)
	return reply(Pack{p.Name, p.Number, p.Position, answers, fields, api.Map(p.Earlier, showReview), p.Card}), nil
}

func markInterviewNotified(ctx context.Context, actor access.Actor, in *ByStage) (*none, error) {
	return &none{}, notified.MarkInterview(ctx, actor, in.ID, in.Stage, 0)
}

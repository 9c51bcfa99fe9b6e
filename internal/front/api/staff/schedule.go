package staff

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/period"
)

type interviewPlan schedule.Plan

type scheduleInput struct {
	ByID
	api.Idempotent
	Body interviewPlan
}

func scheduleInterview(ctx context.Context, actor access.Actor, in *scheduleInput) (*api.Reply[Slots], error) {
	r, err := schedule.Interview(ctx, actor, in.ID, schedule.Plan(in.Body), in.Key)
	return reply(Slots{api.Map(r.Slots, showSlot), warnings("body.sessions", r.Warnings...)}), err
}

// BusyTimes is what a member's calendar says.
type BusyTimes struct {
	Items  []period.Period `json:"items" nullable:"false" doc:"One for each occurrence, so they can overlap."`
	Known  bool            `json:"known" doc:"If false, they are not known to be free."`
	Code   string          `json:"code,omitempty"`
	Reason string          `json:"reason,omitempty" doc:"Why it is not known."`
}

func replyBusy(b schedule.Busy, err error) (*api.Reply[BusyTimes], error) {
	periods := api.Map(b.Events, func(e period.Event) period.Period { return e.Period })
	return reply(BusyTimes{slices.Compact(periods), b.Known(), b.Why.Code, b.Why.String()}), err
}

type calendarAddress struct {
	URL string `json:"url" minLength:"1" doc:"The calendar's secret iCalendar address. It is never shown again."`
}

type calendarInput struct {
	ByID
	Body calendarAddress
}

func setCalendar(ctx context.Context, actor access.Actor, in *calendarInput) (*api.Reply[BusyTimes], error) {
	return replyBusy(schedule.SetCalendar(ctx, actor, in.ID, in.Body.URL))
}

func removeCalendar(ctx context.Context, actor access.Actor, in *ByID) (*none, error) {
	_, err := schedule.SetCalendar(ctx, actor, in.ID, "")
	return &none{}, err
}

// Between is up to 62 days.
type Between struct {
	From string `query:"from" doc:"A date or an RFC 3339 time. By default now."`
	To   string `query:"to" doc:"The same, up to 62 days later. By default a week later."`
}

type busyInput struct {
	ByID
	Between
}

func getBusy(ctx context.Context, actor access.Actor, in *busyInput) (*api.Reply[BusyTimes], error) {
	return replyBusy(schedule.BusyOf(ctx, actor, in.ID, in.From, in.To))
}

type freeTimesInput struct {
	Between
	Interviewers []string `query:"interviewers,explode" doc:"Members' ids."`
	Minutes      int      `query:"minutes" minimum:"1" maximum:"720" default:"60"`
	ApplicantID  string   `query:"applicant_id" doc:"Also leave out the times of this applicant's interviews."`
}

type freeTime struct {
	StartsAt time.Time `json:"starts_at"`
}

// FreeTimes is the half hours, within working hours, at which nobody is known to be taken.
type FreeTimes struct {
	Items   []freeTime `json:"items" nullable:"false"`
	Unknown []string   `json:"unknown" nullable:"false" doc:"The members whose calendar could not be read, or who have none. They may be busy at any of the times."`
}

func getFreeTimes(ctx context.Context, actor access.Actor, in *freeTimesInput) (*api.Reply[FreeTimes], error) {
	sessions := []slot.Session{{Minutes: in.Minutes, Interviewers: in.Interviewers}}
	av, err := schedule.Look(ctx, actor, schedule.Query{Sessions: sessions, From: in.From, To: in.To, ApplicantID: in.ApplicantID})
	if err != nil {
		return nil, err
	}
	times := api.Map(av.Free(sessions), func(at time.Time) freeTime { return freeTime{at.UTC()} })
	return reply(FreeTimes{times, append([]string{}, av.Unknown()...)}), nil
}

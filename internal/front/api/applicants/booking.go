package applicants

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/interview"
)

// OwnInterview is an applicant's invitation, their booking, or both.
type OwnInterview struct {
	ReplyBy  time.Time         `json:"reply_by,omitzero"`
	Open     bool              `json:"open" doc:"They may pick, change or cancel."`
	TimeZone string            `json:"time_zone" doc:"The company's."`
	Others   []api.Appointment `json:"others,omitempty" doc:"Earlier bookings that are still to come. Only the company can change them."`
	api.Appointment
}

func showInterview(app *portal.Application) *OwnInterview {
	if app.Interview == nil {
		return nil
	}
	i := app.Interview
	booking := api.AppointmentOf(*cmp.Or(i.Booking, &application.Appointment{}))
	return &OwnInterview{i.ReplyBy, i.Open, app.Company.TimeZone, api.Map(i.Others, api.AppointmentOf), booking}
}

// OwnSlot is an interview slot with a free seat.
type OwnSlot struct {
	ID       string             `json:"id"`
	StartsAt time.Time          `json:"starts_at"`
	Minutes  int                `json:"minutes"`
	Location string             `json:"location"`
	Room     int                `json:"room" doc:"How many seats are free."`
	Sessions []api.TimedSession `json:"sessions,omitempty" doc:"If it has several."`
}

func listOffers(ctx context.Context, in *ByID) (*api.Reply[api.List[OwnSlot]], error) {
	app, err := portal.Get(ctx, api.Actor(ctx), in.link(ctx))
	if err != nil {
		return nil, err
	}
	offers, err := portal.Offers(ctx, api.Actor(ctx), app)
	return &api.Reply[api.List[OwnSlot]]{Body: api.List[OwnSlot]{Items: api.Map(offers, func(o portal.Offer) OwnSlot {
		return OwnSlot{o.SlotID, o.StartsAt, o.Minutes, o.Location, o.Room, api.AppointmentOf(o.Appointment).Sessions}
	})}}, err
}

type bookInput struct {
	ByID
	Body interview.Pick
}

func book(ctx context.Context, in *bookInput) (*api.Reply[*OwnInterview], error) {
	app, err := portal.Book(ctx, api.Actor(ctx), in.link(ctx), in.Body, nil)
	if err != nil {
		return nil, err
	}
	return &api.Reply[*OwnInterview]{Body: showInterview(app)}, nil
}

func unbook(ctx context.Context, in *ByID) (*struct{}, error) {
	return &struct{}{}, portal.Unbook(ctx, api.Actor(ctx), in.link(ctx), "")
}

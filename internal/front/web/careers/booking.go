package careers

import (
	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/platform/phrase"
)

// offerDay is the free slots of one day, in the company's time zone.
type offerDay struct {
	Name   string
	Offers []portal.Offer
}

type offersPage struct {
	portalPage
	Days []offerDay
}

// offers shows the free slots, also after a booking has failed.
func (h pages) offers(v *web.Visit, a portalPage) error {
	if !v.Posted() && (a.Interview == nil || !a.Interview.Open) {
		return v.Leave(a.Path)
	}
	offers, err := portal.Offers(v.Context(), h.public, a.Application)
	if err != nil {
		return err
	}
	page := offersPage{portalPage: a}
	for _, offer := range offers {
		if a.Interview.Booking != nil && a.Interview.Booking.SlotID == offer.SlotID {
			continue
		}
		if name := v.Day(offer.StartsAt); len(page.Days) == 0 || page.Days[len(page.Days)-1].Name != name {
			page.Days = append(page.Days, offerDay{Name: name})
		}
		day := &page.Days[len(page.Days)-1]
		day.Offers = append(day.Offers, offer)
	}
	return v.Show("offers", v.Say(phrase.New("Choose a time for your interview")), page)
}

func (h pages) book(v *web.Visit, a portalPage) (err error) {
	done := "booked"
	if v.Form.Has("cancel") {
		done, err = "cancelled", portal.Unbook(v.Context(), h.public, a.Link, v.Form.Get("cancel"))
	} else {
		_, err = portal.Book(v.Context(), h.public, a.Link, v.Pick(), new(v.Form.Get("seen")))
	}
	if err != nil {
		v.Refuse(err)
		return h.offers(v, a)
	}
	return v.Leave(a.Path + "?interview=" + done)
}

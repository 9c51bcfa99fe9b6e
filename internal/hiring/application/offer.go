package application

import (
	"slices"
	"time"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// OfferState says how far an offer has come.
type OfferState string

const (
	AwaitingApproval OfferState = "awaiting_approval"
	Approved         OfferState = "approved"
	OfferSent        OfferState = "sent"
	Accepted         OfferState = "accepted"
	Declined         OfferState = "declined"
	Expired          OfferState = "expired" // never stored: see [Offer.StateAt]
	Revoked          OfferState = "revoked"
)

var OfferStates = []OfferState{AwaitingApproval, Approved, OfferSent, Accepted, Declined, Expired, Revoked}

func (s OfferState) Label() phrase.Phrase {
	return map[OfferState]phrase.Phrase{
		AwaitingApproval: phrase.New("Offer awaits approval"), Approved: phrase.New("Offer ready to send"), OfferSent: phrase.New("Offer sent"),
		Accepted: phrase.New("Offer accepted"), Declined: phrase.New("Offer declined"), Expired: phrase.New("Offer expired"),
		Revoked: phrase.New("Offer revoked"),
	}[s]
}

// Offer is where one offer stands. It is stored on the applicant, so that every change to it takes turns with their moves
// and with each other (G17). The terms of each version are a record of their own, which never changes.
type Offer struct {
	ID       string     `json:"id"`
	Version  int        `json:"version"`
	State    OfferState `json:"state"`              // of that version
	Approver string     `json:"approver,omitempty"` // of that version: a member's id
	// Sent is the version that the applicant has. It stands while a later one is being approved.
	Sent       int       `json:"sent,omitempty"`
	ReplyBy    time.Time `json:"reply_by,omitzero"` // of the version that was sent
	SentAt     time.Time `json:"sent_at,omitzero"`  // of the first that was sent
	AnsweredAt time.Time `json:"answered_at,omitzero"`
	Comment    string    `json:"comment,omitempty"` // that they answered with
}

// StateAt is the state, given that a sent offer expires.
func (o Offer) StateAt(now time.Time) OfferState {
	if o.State == OfferSent && !now.Before(o.ReplyBy) {
		return Expired
	}
	return o.State
}

// Open reports whether the offer may still be sent or answered.
func (o Offer) Open(now time.Time) bool { return o.StateAt(now).Open() }

func (s OfferState) Open() bool { return s == AwaitingApproval || s == Approved || s == OfferSent }

// AsSent returns the offer as the applicant knows it: without a later version that has not left.
func (o Offer) AsSent() Offer {
	if o.Version != o.Sent {
		o.Version, o.Approver = o.Sent, ""
	}
	if o.State == AwaitingApproval || o.State == Approved {
		o.State = OfferSent
	}
	return o
}

// Offers is an applicant's offers, oldest first. Only the last can be open.
type Offers []Offer

// Last returns the latest offer, or a blank one.
func (os Offers) Last() Offer {
	if len(os) == 0 {
		return Offer{}
	}
	return os[len(os)-1]
}

// Sent returns the offers that the applicant knows of, as they know them.
func (os Offers) Sent() (sent Offers) {
	for _, o := range os {
		if o.Sent > 0 {
			sent = append(sent, o.AsSent())
		}
	}
	return sent
}

// With returns a copy with an offer replaced or added.
func (os Offers) With(o Offer) Offers {
	if os.Last().ID == o.ID {
		os = os[:len(os)-1]
	}
	return append(slices.Clone(os), o)
}

// Closed returns the offers with an open one revoked.
func (os Offers) Closed(now time.Time) Offers {
	o := os.Last()
	if !o.Open(now) {
		return os
	}
	o.State = Revoked
	return os.With(o)
}

// Uncommented returns the offers without what the applicant wrote, for a list's row and the talent pool.
func (os Offers) Uncommented() (bare Offers) {
	for _, o := range os {
		o.Comment = ""
		bare = append(bare, o)
	}
	return bare
}

// ended returns the offers of someone who withdraws. That declines an offer that they have, and revokes any other.
func (os Offers) ended(now time.Time) Offers {
	if o := os.Last(); o.Open(now) && o.Sent > 0 && o.AsSent().Open(now) {
		o.State, o.Version, o.AnsweredAt = Declined, o.Sent, now
		return os.With(o)
	}
	return os.Closed(now)
}

// ErrOpenOffer refuses to turn down someone who may still accept.
var ErrOpenOffer = usererr.Conflict("open_offer", "They have an open offer. Revoke it first.")

package offer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Offer is an offer with its latest version, for recruiters and its approver.
type Offer struct {
	*Version
	ID                 string
	Number, Sent       int // of that version, and of the one that the applicant has
	State              application.OfferState
	SentAt, AnsweredAt time.Time
	ApplicantID        string
	Name               string // the applicant's
	Comment            string // that they answered with
	Posting            *posting.Posting
	Attachments        []files.Enclosed
	Standing           *Version // the version that the applicant has, if that is an earlier one
	Latest             bool     // the applicant has no later offer
	Manages            bool     // the reader is a recruiter of the posting
}

// read returns an offer's applicant to a recruiter of their posting, or to the approver.
func read(ctx context.Context, auth access.Authorized, r table.Reader, id string) (*application.Applicant, *posting.Posting, error) {
	if !ident.Valid(ApplicantOf(id)) {
		return nil, nil, ErrNotFound
	}
	a, err := application.Item(auth.CompanyID, ApplicantOf(id)).Get(ctx, r)
	if a.Gone() || a.PoolOnly() {
		return nil, nil, cmp.Or(err, ErrNotFound)
	}
	p, err := posting.Item(a.PostingID).Get(ctx, r)
	if p.Gone() || !slices.ContainsFunc(a.Offers, func(o application.Offer) bool { return o.ID == id && sees(auth.Identity, a, p, o) }) {
		return nil, nil, cmp.Or(err, ErrNotFound)
	}
	return a, p, nil
}

func manages(who access.Identity, p *posting.Posting) bool {
	role := who.RoleIn(p.PostingTeam)
	return role == access.Admin || role == access.Recruiter
}

func sees(who access.Identity, a *application.Applicant, p *posting.Posting, o application.Offer) bool {
	return manages(who, p) || o.Approver != "" && o.Approver == who.MemberID && MayApprove(who, a, p)
}

func show(ctx context.Context, auth access.Authorized, a *application.Applicant, p *posting.Posting, o application.Offer) (*Offer, error) {
	shown := &Offer{
		ID: o.ID, Number: o.Version, Sent: o.Sent, SentAt: o.SentAt, AnsweredAt: o.AnsweredAt,
		State: o.StateAt(auth.DB.Now()), ApplicantID: a.ID, Name: a.Name, Posting: p,
		Latest: o.ID == a.Offers.Last().ID, Manages: manages(auth.Identity, p),
	}
	if shown.Manages {
		shown.Comment = o.Comment
	}
	var err error
	if shown.Version, err = ReadVersion(ctx, auth.DB, auth.CompanyID, o.ID, o.Version); err != nil {
		return nil, err
	}
	if o.Sent > 0 && o.Sent != o.Version {
		if shown.Standing, err = ReadVersion(ctx, auth.DB, auth.CompanyID, o.ID, o.Sent); err != nil {
			return nil, err
		}
	}
	shown.Attachments, err = files.Enclosures(ctx, auth, a, shown.Enclosures)
	return shown, err
}

// Get returns an offer, and logs that as a view of its applicant.
func Get(ctx context.Context, actor access.Actor, id string) (*Offer, error) {
	auth, err := actor.May(access.ApproveOffers, "")
	if err != nil {
		return nil, err
	}
	a, p, err := read(ctx, auth, auth.DB, id)
	if err != nil {
		return nil, err
	}
	if err := auth.LogReading(ctx, access.Viewed, p.ID, a.ID); err != nil {
		return nil, err
	}
	return show(ctx, auth, a, p, a.Offers[slices.IndexFunc(a.Offers, func(o application.Offer) bool { return o.ID == id })])
}

// Of returns an applicant's offers, oldest first. An approver who is no recruiter gets only those that name them.
func Of(ctx context.Context, actor access.Actor, applicantID string) (all []*Offer, err error) {
	auth, err := actor.May(access.ApproveOffers, "")
	if err != nil {
		return nil, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, applicantID)
	if err != nil {
		return nil, err
	}
	for _, o := range a.Offers {
		if sees(auth.Identity, a, p, o) && !a.PoolOnly() {
			shown, err := show(ctx, auth, a, p, o)
			if err != nil {
				return nil, err
			}
			all = append(all, shown)
		}
	}
	if len(all) == 0 {
		return nil, actor.CheckIn(access.Offer, p.ID, p.PostingTeam)
	}
	return all, auth.LogReading(ctx, access.Viewed, p.ID, a.ID)
}

// Awaiting returns the offers that wait for the actor's approval. find is list.OffersToApprove.
func Awaiting(
	ctx context.Context, actor access.Actor, find func(context.Context, access.Actor) ([]string, error),
) (all []*Offer, err error) {
	ids, err := find(ctx, actor)
	for _, id := range ids {
		if o, err := Get(ctx, actor, id); err == nil {
			all = append(all, o)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return all, err
}

package offer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// change commits a change to an offer, which must be its applicant's latest. seen is the version that the actor saw, or 0.
func change(
	ctx context.Context, auth access.Authorized, id string, seen int,
	do func(*table.Tx, *store.Commit, *application.Applicant, *Version) (*application.Applicant, error),
) error {
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := read(ctx, auth, tx, id)
		if err != nil {
			return err
		} else if o := a.Offers.Last(); o.ID != id {
			return errState
		} else if cmp.Or(seen, o.Version) != o.Version {
			return ErrStale
		}
		v, err := ReadVersion(ctx, tx, auth.CompanyID, id, a.Offers.Last().Version)
		if err != nil {
			return err
		}
		return store.Amend(ctx, auth.Env, tx, application.WasOffered, p.ID, a.ID, func(
			commit *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			commit.By, commit.Bulk = auth.Author(), false
			next, err := do(tx, commit, a, v)
			if next != nil {
				auth.Log(tx, access.Edited, p.ID, a.ID)
			}
			return next, err
		})
	})
}

func with(a *application.Applicant, o application.Offer) *application.Applicant {
	next := a.Next()
	next.Offers = a.Offers.With(o)
	return next
}

// Approve approves one version. Only its approver can. A repeat changes nothing.
func Approve(ctx context.Context, actor access.Actor, id string, version int) error {
	auth, err := actor.May(access.ApproveOffers, "")
	if err != nil {
		return err
	} else if version < 1 {
		return usererr.At("version", "required", "This is required.")
	}
	return change(ctx, auth, id, version, func(_ *table.Tx, _ *store.Commit, a *application.Applicant, v *Version) (
		*application.Applicant, error,
	) {
		switch o := a.Offers.Last(); {
		case v.Approver == "":
			return nil, errState
		case v.Approver != auth.MemberID:
			return nil, usererr.Forbidden("approver_only", "Only the offer's approver can approve it.")
		case o.State == application.Approved:
			return nil, nil
		case o.State != application.AwaitingApproval:
			return nil, errState
		default:
			o.State = application.Approved
			return with(a, o), nil
		}
	})
}

// Send puts the approved version on the applicant's page, and enqueues its mail. seen is that version, or 0.
func Send(ctx context.Context, actor access.Actor, id string, seen int) error {
	auth, err := actor.May(access.Offer, "")
	if err != nil {
		return err
	}
	return change(ctx, auth, id, seen, func(tx *table.Tx, commit *store.Commit, a *application.Applicant, v *Version) (
		*application.Applicant, error,
	) {
		if err := mayLeave(a, v, commit.Cause, tx.Now()); err != nil {
			return nil, err
		}
		o := a.Offers.Last()
		o.State, o.Sent, o.ReplyBy, o.SentAt = application.OfferSent, o.Version, v.ReplyBy, cmp.Or(o.SentAt, tx.Now())
		next := with(a, o)
		next.Reason, next.NeedsNoNotice = "", false // of an earlier offer that they declined
		if a.Repositioned(commit.Posting) {
			next = next.ToldPosition(v.Position, commit.Posting)
		}
		return next, nil
	})
}

func mayLeave(a *application.Applicant, v *Version, cause application.Cause, now time.Time) error {
	unready := func(slot application.FileKind) bool { return a.Files[slot].Status != application.Ready }
	switch state := a.Offers.Last().State; {
	case state == application.AwaitingApproval:
		return usererr.Conflict("not_approved", "This version of the offer has not been approved yet.")
	case state != application.Approved:
		return errState
	case v.Approver == "" && cause.Company.OfferApproval:
		return errNeedsApprover
	case a.Email == "":
		return usererr.Conflict("no_address", "The applicant has no email address.")
	case !v.ReplyBy.After(now):
		return usererr.Conflict("reply_passed", "The date to reply by has passed. Revise the offer first.")
	case v.Position != a.PositionIn(cause.Posting):
		return usererr.Conflict("repositioned", "Their position has changed since the offer was written. Revise the offer first.")
	case slices.ContainsFunc(v.Enclosures, unready):
		return usererr.Conflict("attachment_not_ready", "An attachment is still being checked, or was not accepted.")
	}
	return cmp.Or(mayBeOffered(a, cause.Posting), outlasts(v, a, cause.Posting))
}

// Revoke ends an open offer, and mails the applicant nothing. Its approver may too, to turn down one that has never been
// sent. A repeat changes nothing.
func Revoke(ctx context.Context, actor access.Actor, id string, seen int) error {
	auth, err := actor.May(access.ApproveOffers, "")
	if err != nil {
		return err
	}
	return change(ctx, auth, id, seen, func(tx *table.Tx, commit *store.Commit, a *application.Applicant, _ *Version) (
		*application.Applicant, error,
	) {
		o := a.Offers.Last()
		switch {
		case o.State == application.Revoked:
			return nil, nil
		case !o.Open(tx.Now()):
			return nil, errState
		case o.Sent > 0 || o.State != application.AwaitingApproval:
			if err := actor.CheckIn(access.Offer, a.PostingID, commit.Posting.PostingTeam); err != nil {
				return nil, err
			}
		}
		o.State = application.Revoked
		return with(a, o), nil
	})
}

// Answered returns the applicant once they have answered the version that they were sent, or nil if they repeat their
// answer. It sets up the commit. seen is the version that they read, or 0.
func Answered(commit *store.Commit, a *application.Applicant, accept bool, comment string, seen int) (*application.Applicant, error) {
	o, now, answer := a.Offers.Sent().Last(), commit.Event.At, application.Declined
	if accept {
		answer = application.Accepted
	}
	switch state := o.StateAt(now); {
	case o.ID == "":
		return nil, ErrNotFound
	case cmp.Or(seen, o.Version) != o.Version:
		return nil, ErrStale
	case state == answer && cmp.Or(comment, o.Comment) == o.Comment:
		return nil, nil
	case state == application.Accepted, state == application.Declined:
		return nil, usererr.Conflict("offer_answered", "You have answered this offer already. To change your answer, please contact the company.")
	case state != application.OfferSent, o.ID != a.Offers.Last().ID, commit.Posting.HiredStage() == "":
		return nil, usererr.Conflict("offer_closed", "This offer is no longer open. Please contact the company.")
	}
	o.State, o.AnsweredAt, o.Comment = answer, now, comment
	next := with(a, o)
	if next.Comment = comment; !accept {
		reason, _ := commit.Company.Reason(company.DeclinedOffer)
		next.SetReason(reason)
		if p := commit.Posting; p.OutcomeOf(a.Stage) == posting.Hired && p.NotHiredStage() != "" {
			commit.Topic = application.WasMoved
			next = next.Move(p, application.Move{To: p.NotHiredStage(), Event: commit.Event.ID, At: now, Reason: reason})
		}
		return next, nil
	}
	if commit.Posting.OutcomeOf(a.Stage) != posting.Hired {
		commit.Topic = application.WasMoved
		next = next.Move(commit.Posting, application.Move{To: commit.Posting.HiredStage(), Event: commit.Event.ID, At: now})
	}
	next = next.Announced(commit.Posting, now)
	next.Notified = application.Notified{Stage: next.Stage, At: now, By: []string{o.ID}}
	return next, nil
}

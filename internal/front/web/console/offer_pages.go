package console

import (
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

type offerPage struct {
	*offer.Offer
	People   access.Directory
	Approves bool          // it waits for the viewer
	Target   phrase.Phrase // see [offer.TargetWarning]
}

// Revisable reports whether the viewer can make a new version.
func (d offerPage) Revisable() bool {
	return d.Manages && d.Latest && (d.State.Open() || d.State == application.Expired)
}

func onOffer(serve func(visit, *offer.Offer) error) func(visit) error {
	return func(v visit) error {
		o, err := offer.Get(v.ctx, v.actor, v.Path("offer"))
		if err != nil {
			return err
		}
		return serve(v, o)
	}
}

func showOffer(v visit, o *offer.Offer) (err error) {
	d := offerPage{Offer: o, Approves: o.State == application.AwaitingApproval && o.Approver == v.me()}
	if d.People, err = access.Names(v.ctx, v.actor); err != nil {
		return err
	}
	if d.Target, err = o.TargetWarning(v.ctx, v.actor, list.Everyone); err != nil {
		return err
	}
	return v.show("offer", phrase.New("Offer to %s", o.Name), d)
}

type offerStep struct {
	Do      string `form:"do"`
	Version int    `form:"version"`
}

// advanceOffer acts on the version that the page showed.
func advanceOffer(v visit, form offerStep) error {
	steps := map[string]func(context.Context, access.Actor, string, int) error{
		"approve": offer.Approve, "send": offer.Send, "revoke": offer.Revoke,
	}
	err := offer.ErrStale
	if do := steps[form.Do]; do != nil && form.Version > 0 {
		err = do(v.ctx, v.actor, v.Path("offer"), form.Version)
	}
	return v.finish(err, onOffer(showOffer), "/offers/"+v.Path("offer"), saved)
}

func openEnclosure(v visit, o *offer.Offer) error {
	link, err := files.LinkAmong(o.Attachments, v.Path("upload"))
	if err != nil {
		return err
	}
	return v.Leave(link)
}

func listApprovals(v visit) error {
	offers, err := offer.Awaiting(v.ctx, v.actor, list.OffersToApprove)
	if err != nil {
		return err
	}
	return v.show("approvals", phrase.New("Offers for you to approve"), offers)
}

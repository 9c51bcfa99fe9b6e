package overview

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Subscription says that a member gets the report of each week by mail.
type Subscription struct {
	Chain string `json:"chain"` // the event that began it; an earlier subscription's effects end by themselves
}

var SubscriptionType = &table.Type[Subscription]{Name: "report_subscription"}

func subscriptionItem(companyID, memberID string) table.Item[Subscription] {
	return SubscriptionType.At(table.Partition("subscriptions", companyID), memberID)
}

// Week is a member, and the week that they are to be told of.
type Week struct {
	access.ForMember
	Period
}

// Figures is a week's counts for each posting in which anything happened.
type Figures struct {
	Week
	Postings map[string]Counts `json:"postings,omitempty"`
}

var (
	Subscribed = &outbox.Topic[Subscriber]{Name: "report.subscribed"}
	Weekly     = outbox.Kind[Week]{Spec: outbox.Spec{
		Name: "weekly_report", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Count the weekly report"),
	}}
	Mail = outbox.Kind[Figures]{Spec: outbox.Spec{
		Name: "weekly_report_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Weekly report mail"),
	}}
)

// Subscriber is a member who has asked for the weekly mail.
type Subscriber struct {
	Company  *company.Company
	MemberID string
}

// PlanWeekly enqueues the report of the present week, from Monday to Sunday, for nine o'clock on the Monday after.
func PlanWeekly(event outbox.Event, s Subscriber) []*outbox.Row {
	return []*outbox.Row{s.weekly(event, event.At)}
}

func (s Subscriber) weekly(event outbox.Event, now time.Time) *outbox.Row {
	local := now.In(s.Company.Zone())
	due := time.Date(local.Year(), local.Month(), local.Day()+7-(int(local.Weekday())+6)%7, 9, 0, 0, 0, local.Location())
	week := Week{access.ForMember{MemberID: s.MemberID}, Period{s.Company.Date(due.AddDate(0, 0, -7)), s.Company.Date(due.AddDate(0, 0, -1))}}
	return Weekly.New(event, week).At(due)
}

func subscriber(actor access.Actor) (access.Authorized, error) {
	auth, err := actor.May(access.Report, "")
	if err == nil && auth.MemberID == "" {
		err = access.ErrMemberRequired
	}
	return auth, err
}

// IsSubscribed reports whether the actor gets the weekly mail.
func IsSubscribed(ctx context.Context, actor access.Actor) (bool, error) {
	auth, err := subscriber(actor)
	if err != nil {
		return false, err
	}
	s, err := subscriptionItem(auth.CompanyID, auth.MemberID).Get(ctx, auth.DB)
	return s != nil, err
}

// Subscribe turns the actor's weekly mail on or off.
func Subscribe(ctx context.Context, actor access.Actor, on bool) error {
	auth, err := subscriber(actor)
	if err != nil {
		return err
	}
	item := subscriptionItem(auth.CompanyID, auth.MemberID)
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		if s, err := item.Get(ctx, tx); err != nil || on == (s != nil) {
			return err
		}
		if auth.LogChange(tx, "", access.Detail{Change: access.ReportMailSet}); !on {
			item.Delete(tx)
			return nil
		}
		c, err := company.Item(auth.CompanyID).Get(ctx, tx)
		if err != nil {
			return err
		}
		event := Subscribed.Event(c.ID, "", tx.Now())
		item.Put(tx, &Subscription{event.ID})
		Subscribed.Raise(tx, auth.Follows, event, Subscriber{c, auth.MemberID})
		return nil
	})
}

// CountWeek runs [Weekly]: it enqueues the mail, and the next week's count. The subscription of a member who has left, or
// now only reviews, ends.
func CountWeek(ctx context.Context, claim *outbox.Claim, week Week) error {
	item := subscriptionItem(claim.Event.Tenant, week.MemberID)
	if s, err := item.Get(ctx, claim.DB); s == nil || s.Chain != claim.Event.ID {
		return cmp.Or(err, outcome.Skip("unsubscribed", "This person no longer wants the weekly report."))
	}
	member, err := access.MemberItem(claim.Event.Tenant, week.MemberID).Get(ctx, claim.DB)
	if err != nil {
		return err
	} else if member == nil || member.Role == access.Reviewer {
		return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
			item.Delete(tx)
			return nil
		})
	}
	c, err := company.Find(ctx, claim.DB, claim.Event.Tenant)
	if err != nil {
		return err
	}
	r, err := count(ctx, claim.DB, member.Identity(c.ID), week.Period, fromTable(claim.DB))
	if errors.Is(err, tally.ErrErasing) {
		return outcome.Until(claim.DB.Now().Add(10 * time.Minute))
	} else if err != nil {
		return err
	}
	figures := Figures{week, map[string]Counts{}}
	for _, job := range r.Postings {
		if job.Counts != (Counts{}) {
			figures.Postings[job.ID] = job.Counts
		}
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		outbox.Save(tx, Mail.Then(row, figures, tx.Now()), Subscriber{c, member.ID}.weekly(row.Event, tx.Now()))
		return nil
	})
}

// Jobs returns the figures of the postings that a member may still see, newest first.
func (f Figures) Jobs(ctx context.Context, db *table.DB, who access.Identity) (jobs []Job, err error) {
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(f.Postings))) {
		p, err := posting.Item(id).Get(ctx, db)
		if p == nil && err == nil {
			p, err = tally.RemainsItem(id).Get(ctx, db)
		}
		if err != nil {
			return nil, err
		} else if p != nil && !application.ViewerOf(who, p).Reviews() {
			jobs = append(jobs, Job{ID: id, Title: p.Title, Counts: f.Postings[id]})
		}
	}
	return jobs, nil
}

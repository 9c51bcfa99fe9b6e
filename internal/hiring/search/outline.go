package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

// Outline stands for a block of applicants in a few anonymous summaries, so that a reader who looks for things to do can
// leave the block unread. Applicants who differ only in their times share two summaries: one with the earliest of each
// time, and one with the latest. So if any applicant gives something to do, one of the outline does too.
type Outline struct{ groups map[string]*[2]Summary }

const maxGroups = 16

// Add reports false if the block is not worth an outline: someone in it is new, or they differ too much.
func (o *Outline) Add(s *Summary) bool {
	if s.Stage == posting.FirstStage && !s.Out() {
		return false
	}
	first, last, shape := s.anonymous(), s.anonymous(), s.anonymous()
	for _, t := range shape.times() {
		if !t.IsZero() {
			*t = time.Unix(0, 0)
		}
	}
	key, err := json.Marshal(shape)
	if o.groups == nil {
		o.groups = map[string]*[2]Summary{}
	}
	group := o.groups[string(key)]
	if group == nil {
		o.groups[string(key)] = &[2]Summary{first, last}
		return err == nil && len(o.groups) <= maxGroups
	}
	earliest, latest := group[0].times(), group[1].times()
	for i, t := range first.times() {
		if t.Before(*earliest[i]) {
			*earliest[i] = *t
		}
		*latest[i] = posting.Latest(*latest[i], *t)
	}
	return true
}

func (o *Outline) Summaries() (all []Summary) {
	for _, key := range slices.Sorted(maps.Keys(o.groups)) {
		all = append(all, o.groups[key][:]...)
	}
	return all
}

// anonymous keeps only what can give someone something to do. It leaves out a hold, which can only put that off.
func (s *Summary) anonymous() Summary {
	a := Summary{
		Stage: s.Stage, MovedAt: cmp.Or(s.DecidedAt, s.StageChangedAt()), Expecting: s.Expecting, BookedFor: s.BookedFor,
		UnreachedUntil: s.UnreachedUntil, Unanswered: s.Unanswered, RetentionDates: s.RetentionDates,
	}
	if a.DecidedAt, a.HeldUntil = (time.Time{}), (time.Time{}); !s.PoolOnly() {
		a.PooledUntil = time.Time{}
	}
	if s.AwaitsNotice() {
		a.NoticeState = application.NoticeDue
	}
	if s.FollowUpOn != "" {
		a.FollowUpOn = "0"
	}
	if len(s.Owed) > 0 {
		a.Owed = []application.Asked{{}}
	}
	if s.Offer != nil && s.Offer.State == application.AwaitingApproval {
		a.Offer = &application.Offer{State: application.AwaitingApproval}
	}
	if s.Transfer != nil {
		a.Transfer = &application.Transfer{Agreed: s.Transfer.Agreed, KeptUntil: s.Transfer.KeptUntil}
	}
	for stage, reviews := range s.Reviews {
		if slices.ContainsFunc(reviews.Assignments, application.Assignment.Open) {
			a.Reviews = a.Reviews.With(stage, application.StageReviews{}.With(application.Assignment{Member: "someone", Assigned: true}))
		}
	}
	return a
}

func (s *Summary) times() []*time.Time {
	all := []*time.Time{
		&s.MovedAt, &s.BookedFor, &s.UnreachedUntil, &s.Unanswered,
		&s.PooledUntil, &s.WithdrawnAt, &s.PoolOnlySince, &s.SparedUntil, &s.ErasureRequestedAt,
	}
	if s.Transfer != nil {
		all = append(all, &s.Transfer.KeptUntil)
	}
	return all
}

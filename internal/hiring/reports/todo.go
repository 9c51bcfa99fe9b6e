package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/page"
)

// Chore is a sort of thing that needs doing.
type Chore string

// The chores, the most urgent first.
const (
	Expecting   Chore = "expecting"        // turned down with an interview booked, and not notified
	Requests    Chore = "erasure_requests" // by hired applicants, which a legal hold can still stop
	Failed      Chore = "failures"         // dead letters that need a person
	Unreachable Chore = "unreachable"      // could not be notified of a coming interview
	Unstaffed   Chore = "no_interviewer"   // coming slots whose last interviewer has left the company
	Interviews  Chore = "interviews"       // booked for today
	Approvals   Chore = "approvals"        // offers that wait for the actor
	ToSend      Chore = "offers_to_send"
	Declined    Chore = "offers_declined" // and still in process
	Expired     Chore = "offers_expired"  // the same
	Unanswered  Chore = "unanswered"
	Unmatched   Chore = "unmatched_mail"
	Overdue     Chore = "files_overdue"
	FollowUps   Chore = "follow_ups"
	Filled      Chore = "target_reached" // and still taking applications
	Erasures    Chore = "erasures"       // within [privacy.Horizon]
	Deadline    Chore = "deadline"       // within a week
	Unnotified  Chore = "untold"         // of their stage, and no notice is scheduled
	Withdrew    Chore = "withdrew"       // within the last week
	OwnReviews  Chore = "own_reviews"    // that the actor has still to give
	TeamReviews Chore = "team_reviews"   // that others have still to give
	New         Chore = "new"            // still in the first stage
	Stuck       Chore = "stuck"          // see [search.Summary.Stuck]
	Undecided   Chore = "undecided"      // long after the posting closed
)

var chores = []Chore{
	Expecting, Requests, Failed, Unreachable, Unstaffed, Interviews, Unanswered, Unmatched, Approvals, ToSend, Declined, Expired, FollowUps,
	Overdue, Filled, Erasures,
	Deadline, Unnotified, Withdrew, OwnReviews, TeamReviews, New, Stuck, Undecided,
}

// Task is one chore, in one posting.
type Task struct {
	Kind      Chore     `json:"kind" doc:"expecting, erasure_requests, failures, unreachable, no_interviewer, interviews, unanswered, unmatched_mail, approvals, offers_to_send, offers_declined, offers_expired, follow_ups, files_overdue, target_reached, erasures, deadline, untold, withdrew, own_reviews, team_reviews, new, stuck or undecided. More may come."`
	PostingID string    `json:"posting_id,omitempty" doc:"Approvals, unmatched mail and failures are counted for all together: the mail up to 10, the failures up to 100."`
	Title     string    `json:"title,omitempty"`
	Count     int       `json:"count" doc:"Of applicants, slots, reviews or failures. With a deadline, how many have applied, and with a target, how many are hired."`
	At        time.Time `json:"at,omitzero" doc:"The deadline, or the first of the interviews or erasures."`
}

const (
	maxFailures = 100
	soon        = 7 * 24 * time.Hour
)

// gathering is the tasks so far.
type gathering struct {
	who      access.Identity
	now      time.Time
	today    string // on the company's clock
	postings map[string]*posting.Posting
	tasks    map[[2]string]*Task
	settled  map[string]bool   // the postings that have applicants, none of whom had to be read
	awaiting []*search.Summary // their notice
}

func (t *gathering) add(kind Chore, postingID string, count int, at time.Time) {
	key := [2]string{string(kind), postingID}
	if t.tasks[key] == nil {
		t.tasks[key] = &Task{Kind: kind, PostingID: postingID, Title: cmp.Or(t.postings[postingID], &posting.Posting{}).Title, At: at}
	}
	t.tasks[key].Count += count
	if at.Before(t.tasks[key].At) {
		t.tasks[key].At = at
	}
}

// manages reports whether the actor is more than a reviewer of a posting. It is false for a posting too new to be listed.
func (t *gathering) manages(postingID string) bool {
	p := t.postings[postingID]
	return p != nil && t.who.RoleIn(p.PostingTeam) != access.Reviewer
}

// Todo returns what needs doing in the actor's postings, the most urgent first. Where they only review, that is their reviews
// and, for its owner, the new applicants.
func Todo(ctx context.Context, actor access.Actor) ([]Task, error) {
	postings, err := posting.All(ctx, actor)
	if err != nil {
		return nil, err
	}
	return TodoIn(ctx, actor, postings)
}

// TodoIn is [Todo] for a caller that has read [posting.All].
func TodoIn(ctx context.Context, actor access.Actor, postings []*posting.Posting) ([]Task, error) {
	c, err := company.Get(ctx, actor)
	if err != nil {
		return nil, err
	}
	t := &gathering{
		who: actor.Who(), now: actor.Now(), today: c.Date(actor.Now()),
		postings: map[string]*posting.Posting{}, tasks: map[[2]string]*Task{}, settled: map[string]bool{},
	}
	for _, p := range postings {
		t.postings[p.ID] = p
		if t.manages(p.ID) && p.Accepts(t.now) && !p.ClosesAt.IsZero() && p.ClosesAt.Sub(t.now) <= soon {
			t.add(Deadline, p.ID, 0, p.ClosesAt)
		}
	}
	for _, gather := range []func(context.Context, access.Actor) error{t.applicants, t.unnotified, t.interviews, t.approvals, t.unmatched,
		t.failures} {
		if err := gather(ctx, actor); err != nil {
			return nil, err
		}
	}
	all := []Task{}
	for _, task := range t.tasks {
		if task.Kind != Filled || task.Count >= t.postings[task.PostingID].Wanted() {
			all = append(all, *task)
		}
	}
	slices.SortFunc(all, func(a, b Task) int {
		return cmp.Or(slices.Index(chores, a.Kind)-slices.Index(chores, b.Kind), a.At.Compare(b.At), cmp.Compare(b.PostingID, a.PostingID))
	})
	return all, nil
}

func (t *gathering) applicants(ctx context.Context, actor access.Actor) error {
	everyone, err := list.Unskipped(ctx, actor, t.skips)
	for _, s := range everyone.Summaries {
		if p := t.postings[s.PostingID]; p != nil {
			delete(t.settled, p.ID)
			t.applicant(p, s)
		}
	}
	return err
}

// skips reports whether nobody in a block can add a task, so that finished postings cost nothing as they pile up.
// What a new chore looks at must be in [search.Outline].
func (t *gathering) skips(postingID string, outline []search.Summary) bool {
	p := t.postings[postingID]
	if p == nil || len(outline) == 0 || p.Accepts(t.now) {
		return p == nil
	}
	trial := *t
	trial.who, trial.tasks, trial.awaiting = access.Identity{CompanyID: t.who.CompanyID, Role: access.Admin}, map[[2]string]*Task{}, nil
	for _, s := range outline {
		trial.applicant(p, &s)
		mayComeToday := t.now.Sub(posting.Latest(s.BookedFor, s.MovedAt)) < 24*time.Hour // an interview that has begun outlasts a move
		if len(trial.tasks)+len(trial.awaiting) > 0 || s.Undecided(p) || mayComeToday {
			return false
		}
	}
	t.settled[postingID] = true
	return true
}

func (t *gathering) applicant(p *posting.Posting, s *search.Summary) {
	t.reviews(p, s)
	if !t.manages(p.ID) {
		if t.who.Owns(p.PostingTeam) && s.Stage == posting.FirstStage && !s.Out() {
			t.add(New, p.ID, 1, time.Time{})
		}
		return
	}
	t.progress(p, s)
	if t.tasks[[2]string{string(Deadline), p.ID}] != nil {
		t.add(Deadline, p.ID, 1, p.ClosesAt)
	}
	t.needsAttention(p, s)
	if s.AwaitsNotice() {
		t.awaiting = append(t.awaiting, s)
	}
	if schedule := s.ErasureSchedule(p); schedule.TakesBy(t.now.Add(privacy.Horizon)) {
		t.add(Erasures, p.ID, 1, schedule.Next())
	}
	if overdue := privacy.Overdue(p, t.now); overdue && s.Undecided(p) {
		t.add(Undecided, p.ID, 1, time.Time{})
	} else if !overdue && s.Stage == posting.FirstStage && !s.Out() {
		t.add(New, p.ID, 1, time.Time{})
	}
}

// needsAttention adds what someone should look at, or take up with the applicant.
func (t *gathering) needsAttention(p *posting.Posting, s *search.Summary) {
	if s.Unreachable(t.now) {
		t.add(Unreachable, p.ID, 1, time.Time{})
	}
	if !s.Unanswered.IsZero() {
		t.add(Unanswered, p.ID, 1, s.Unanswered)
	}
	if slices.ContainsFunc(s.Owed, func(ask application.Asked) bool { return ask.By.Before(t.now) }) && s.Outcome(p) != posting.NotHired {
		t.add(Overdue, p.ID, 1, time.Time{})
	}
	if s.ExpectsInterview(p) {
		t.add(Expecting, p.ID, 1, time.Time{})
	}
	if !s.ErasureRequestedAt.IsZero() && t.now.Before(s.SparedUntil) && s.HeldUntil.Before(s.SparedUntil) {
		t.add(Requests, p.ID, 1, s.SparedUntil)
	}
	if t.now.Sub(s.WithdrawnAt) < soon {
		t.add(Withdrew, p.ID, 1, time.Time{})
	}
}

var offerChores = map[application.OfferState]Chore{application.Approved: ToSend, application.Declined: Declined,
	application.Expired: Expired}

// OfferState is the state of the offers that a chore is about, or "".
func (c Chore) OfferState() application.OfferState {
	for state, chore := range offerChores {
		if chore == c {
			return state
		}
	}
	return ""
}

// progress adds what keeps an application from going on.
func (t *gathering) progress(p *posting.Posting, s *search.Summary) {
	if chore := offerChores[s.OfferState(t.now)]; chore != "" && s.Undecided(p) {
		t.add(chore, p.ID, 1, time.Time{})
	}
	if s.FollowUpDue(t.today) {
		t.add(FollowUps, p.ID, 1, time.Time{})
	}
	if s.Outcome(p) == posting.Hired && p.Wanted() > 0 && p.Accepts(t.now) {
		t.add(Filled, p.ID, 1, time.Time{})
	}
	if s.Stuck(p, t.now, t.today) && !privacy.Overdue(p, t.now) {
		t.add(Stuck, p.ID, 1, time.Time{})
	}
}

func (t *gathering) unmatched(ctx context.Context, actor access.Actor) error {
	if t.who.Role == access.Reviewer {
		return nil
	}
	count, err := conversation.CountUnmatched(ctx, actor)
	if count > 0 {
		t.add(Unmatched, "", count, time.Time{})
	}
	return err
}

func (t *gathering) approvals(ctx context.Context, actor access.Actor) error {
	offers, err := offer.Awaiting(ctx, actor, list.OffersToApprove)
	if len(offers) > 0 {
		t.add(Approvals, "", len(offers), time.Time{})
	}
	return err
}

func (t *gathering) reviews(p *posting.Posting, s *search.Summary) {
	if len(s.Reviews) == 0 {
		return
	}
	if _, waits := s.Reviews.Due(p, s.Stage, t.who.MemberID, application.Assignment.Open); waits {
		t.add(OwnReviews, p.ID, 1, time.Time{})
	}
	for stage, stageReviews := range s.Reviews {
		if _, known := p.Stage(stage); !known || !t.manages(p.ID) || p.Passed(s.Stage, stage) {
			continue
		}
		for _, assignment := range stageReviews.Assignments {
			if assignment.Open() && assignment.Member != t.who.MemberID {
				t.add(TeamReviews, p.ID, 1, time.Time{})
			}
		}
	}
}

func (t *gathering) unnotified(ctx context.Context, actor access.Actor) error {
	schedule, err := announce.ScheduleOf(ctx, actor, t.awaiting...)
	for _, s := range t.awaiting {
		if schedule.Notice(s) == nil {
			t.add(Unnotified, s.PostingID, 1, time.Time{})
		}
	}
	return err
}

func (t *gathering) interviews(ctx context.Context, actor access.Actor) error {
	c, err := company.Get(ctx, actor)
	if err != nil {
		return err
	}
	postings := slices.DeleteFunc(slices.Collect(maps.Values(t.postings)), func(p *posting.Posting) bool { return t.settled[p.ID] })
	sessions, err := interview.AgendaOf(ctx, actor, postings)
	zone := c.Zone()
	for _, s := range sessions {
		if s.Unstaffed && t.now.Before(s.StartsAt) && t.manages(s.PostingID) {
			t.add(Unstaffed, s.PostingID, 1, s.StartsAt)
		}
		isToday := s.StartsAt.In(zone).Format(time.DateOnly) == t.now.In(zone).Format(time.DateOnly)
		if isToday && len(s.Holders) > 0 && (t.manages(s.PostingID) || slices.Contains(s.Interviewers, t.who.MemberID)) {
			t.add(Interviews, s.PostingID, len(s.Holders), s.StartsAt)
		}
	}
	return err
}

func (t *gathering) failures(ctx context.Context, actor access.Actor) error {
	if mayHandle := actor.Check(access.HandleFailures, "") == nil; !mayHandle {
		return nil
	}
	letters, err := failures.List(ctx, actor, "", false, page.Request{Limit: maxFailures})
	if stuck := slices.DeleteFunc(letters.Items, func(row *outbox.Row) bool { return !row.NeedsPerson() }); len(stuck) > 0 {
		t.add(Failed, "", len(stuck), time.Time{})
	}
	return err
}

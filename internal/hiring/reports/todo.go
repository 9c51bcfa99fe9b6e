package reports

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages/announce"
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
	Erasures    Chore = "erasures"         // within [privacy.Horizon]
	Deadline    Chore = "deadline"         // within a week
	Unnotified  Chore = "untold"           // of their stage, and no notice is scheduled
	Withdrew    Chore = "withdrew"         // within the last week
	OwnReviews  Chore = "own_reviews"      // that the actor has still to give
	TeamReviews Chore = "team_reviews"     // that others have still to give
	New         Chore = "new"              // still in the first stage
	Undecided   Chore = "undecided"        // long after the posting closed
)

var chores = []Chore{
	Expecting, Requests, Failed, Unreachable, Unstaffed, Interviews, Erasures,
	Deadline, Unnotified, Withdrew, OwnReviews, TeamReviews, New, Undecided,
}

// Task is one chore, in one posting.
type Task struct {
	Kind      Chore     `json:"kind" doc:"expecting, erasure_requests, failures, unreachable, no_interviewer, interviews, erasures, deadline, untold, withdrew, own_reviews, team_reviews, new or undecided. More may come."`
	PostingID string    `json:"posting_id,omitempty" doc:"Failures are counted for all together, up to 100."`
	Title     string    `json:"title,omitempty"`
	Count     int       `json:"count" doc:"Of applicants, slots, reviews or failures. With a deadline, how many have applied."`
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
	postings map[string]*posting.Posting
	tasks    map[[2]string]*Task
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

// Todo returns what needs doing in the actor's postings, the most urgent first. Where they only review, that is their reviews.
func Todo(ctx context.Context, actor access.Actor) ([]Task, error) {
	postings, err := posting.All(ctx, actor)
	if err != nil {
		return nil, err
	}
	t := &gathering{actor.Who(), actor.Now(), map[string]*posting.Posting{}, map[[2]string]*Task{}}
	for _, p := range postings {
		t.postings[p.ID] = p
		if t.manages(p.ID) && p.Accepts(t.now) && !p.ClosesAt.IsZero() && p.ClosesAt.Sub(t.now) <= soon {
			t.add(Deadline, p.ID, 0, p.ClosesAt)
		}
	}
	for _, gather := range []func(context.Context, access.Actor) error{t.applicants, t.unnotified, t.interviews, t.failures} {
		if err := gather(ctx, actor); err != nil {
			return nil, err
		}
	}
	all := []Task{}
	for _, task := range t.tasks {
		all = append(all, *task)
	}
	slices.SortFunc(all, func(a, b Task) int {
		return cmp.Or(slices.Index(chores, a.Kind)-slices.Index(chores, b.Kind), a.At.Compare(b.At), cmp.Compare(b.PostingID, a.PostingID))
	})
	return all, nil
}

func (t *gathering) applicants(ctx context.Context, actor access.Actor) error {
	everyone, err := list.Everyone(ctx, actor, search.Filter{})
	for _, s := range everyone.Summaries {
		p := t.postings[s.PostingID]
		if p == nil {
			continue
		}
		t.reviews(p, s)
		if !t.manages(p.ID) {
			continue
		}
		if t.tasks[[2]string{string(Deadline), p.ID}] != nil {
			t.add(Deadline, p.ID, 1, p.ClosesAt)
		}
		t.needsAttention(p, s)
		if schedule := s.ErasureSchedule(p); schedule.TakesBy(t.now.Add(privacy.Horizon)) {
			t.add(Erasures, p.ID, 1, schedule.Next())
		}
		if overdue := privacy.Overdue(p, t.now); overdue && s.Undecided(p) {
			t.add(Undecided, p.ID, 1, time.Time{})
		} else if !overdue && s.Stage == posting.FirstStage && !s.Out() {
			t.add(New, p.ID, 1, time.Time{})
		}
	}
	return err
}

// needsAttention adds what someone should look at, or take up with the applicant.
func (t *gathering) needsAttention(p *posting.Posting, s *search.Summary) {
	if s.Unreachable(t.now) {
		t.add(Unreachable, p.ID, 1, time.Time{})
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
	unnotified, err := list.Everyone(ctx, actor, search.Filter{Told: "false"})
	if err != nil {
		return err
	}
	schedule, err := announce.ScheduleOf(ctx, actor, unnotified.Summaries...)
	for _, s := range unnotified.Summaries {
		if t.manages(s.PostingID) && schedule.Notice(s) == nil {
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
	sessions, err := interview.Agenda(ctx, actor, "")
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

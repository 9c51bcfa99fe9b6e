package schedule

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/period"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxCardBytes bounds the scorecards of one interview, which each proposed time has a copy of.
const maxCardBytes = 30_000

// Plan is one applicant's interview: at a time, or at one of a few that they pick from.
type Plan struct {
	Stage         string         `json:"stage" doc:"An applicant who is in another is moved there, without a notice."`
	Sessions      []slot.Session `json:"sessions" doc:"Up to 6, back to back."`
	StartsAt      time.Time      `json:"starts_at,omitzero" doc:"Give this, or propose."`
	Propose       []time.Time    `json:"propose,omitempty" doc:"Up to 5 times, which are held until reply_by."`
	ReplyBy       string         `json:"reply_by,omitempty" doc:"With propose: an RFC 3339 time, or a date for the end of that day."`
	MindCalendars bool           `json:"only_if_free,omitempty" doc:"Refuse a time at which a calendar shows an interviewer busy. Otherwise that is a warning."`
	Expect        *string        `json:"revision,omitempty" doc:"The applicant's interview_revision, to get 409 if their stage or their interviews have changed."`
}

// Revision changes with an applicant's stage, and with any booking or proposal.
func Revision(a *application.Applicant) string {
	parts := []string{a.Stage}
	for _, stage := range a.Interviews.Stages() {
		parts = append(parts, stage, a.Interviews[stage].BookedSlot(), a.Interviews[stage].Proposed)
	}
	return ident.Hash(parts...)[:12]
}

func (p Plan) times() []time.Time {
	times := slices.Clone(p.Propose)
	if !p.StartsAt.IsZero() {
		times = append(times, p.StartsAt)
	}
	for i := range times {
		times[i] = times[i].UTC().Truncate(time.Second)
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.Compact(times)
}

func (p Plan) check() error {
	switch times := p.times(); {
	case p.StartsAt.IsZero() == (len(p.Propose) == 0):
		return usererr.At("starts_at", "one_time", "Choose a time to book, or some times to propose.")
	case len(times) > MaxProposals:
		return usererr.At("propose", "too_many", "Give at most %s.", MaxProposals)
	case times[len(times)-1].After(times[0].AddDate(0, 0, maxDays)):
		return usererr.At("propose", "out_of_range", "Choose times within %s days of each other.", maxDays)
	}
	return checkSize(p.Sessions)
}

// Lock is written by each transaction that takes some of a member's time, so that no two can take the same.
type Lock struct {
	At time.Time `json:"at"`
}

func (l *Lock) Expiry() time.Time { return l.At.Add(time.Hour) }

var LockType = &table.Type[Lock]{Name: "interviewer_lock"}

func lockItem(companyID, memberID string) table.Item[Lock] {
	return LockType.At(table.Partition("interviewer", companyID, memberID), "lock")
}

// Result is the slots that were booked or proposed.
type Result struct {
	Slots    []*slot.Slot
	Warnings []phrase.Phrase
}

// Interview books or proposes an interview, in place of any that the applicant has in that stage. A booking stands until
// they pick a proposed time. key is the Idempotency-Key, or empty.
func Interview(ctx context.Context, actor access.Actor, id string, plan Plan, key string) (r Result, err error) {
	auth, err := actor.May(access.Schedule, "")
	if err != nil {
		return r, err
	}
	a, _, err := application.Read(ctx, auth, auth.DB, id)
	if err = cmp.Or(err, plan.check()); err != nil {
		return r, err
	}
	s := &scheduling{auth: auth, plan: plan, av: &Availability{}}
	if s.av.company, err = company.Find(ctx, auth.DB, auth.CompanyID); err != nil {
		return r, err
	}
	times := plan.times()
	within := period.Period{From: times[0], To: times[len(times)-1].Add(interview.MaxMinutes * time.Minute)}
	if s.av.Calendars, err = readCalendars(ctx, auth, interviewersOf(plan.Sessions), within, s.av.company.Zone()); err != nil {
		return r, err
	}
	batch, err := auth.Once("interview.scheduled#"+id, key, plan).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		s.tx, s.batch, s.warnings = tx, ident.New(tx.Now()), nil
		if err := s.admitInterviewers(ctx, id); err != nil {
			return "", err
		}
		return s.batch, store.Change(ctx, auth, tx, application.WasScheduled, id, func(
			_ *table.Tx, commit *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			return s.arrange(ctx, commit, a)
		})
	})
	if err != nil {
		return r, err
	}
	r.Slots, err = slot.Named(a.PostingID, batch).Collect(ctx, auth.DB)
	r.Warnings = s.warnings
	return r, err
}

// scheduling is one run of the transaction.
type scheduling struct {
	auth     access.Authorized
	plan     Plan
	av       *Availability
	tx       *table.Tx
	batch    string
	names    access.Directory
	warnings []phrase.Phrase
}

// admitInterviewers makes each interviewer who is not on the posting a reviewer of the applicant's position.
func (s *scheduling) admitInterviewers(ctx context.Context, id string) error {
	a, p, err := application.Read(ctx, s.auth, s.tx, id)
	if err != nil {
		return err
	}
	members, err := table.GetAll(ctx, s.tx, table.Each(s.auth.CompanyID, interviewersOf(s.plan.Sessions), access.MemberItem))
	if err != nil || slices.Contains(members, nil) {
		return cmp.Or(err, access.ErrNoMember)
	}
	s.names = access.NamesOf(members)
	for _, m := range members {
		if m.Identity(s.auth.CompanyID).RoleIn(p.PostingTeam) != "" || p.Restricted {
			continue
		}
		if p, err = p.WithReviewer(m.ID, a.PositionIn(p), s.tx.Now()); err != nil {
			return err
		}
		posting.Item(p.ID).Put(s.tx, p)
		s.auth.LogRights(s.tx, p.ID, access.Detail{Change: access.TeamChanged, Of: m.ID, Role: access.Reviewer})
		s.warn(phrase.Coded("reviewer_added", "%s is now a reviewer of this posting, and sees its applicants.", s.names[m.ID]))
	}
	return nil
}

func (s *scheduling) warn(p phrase.Phrase) { s.warnings = append(s.warnings, p) }

func (s *scheduling) arrange(ctx context.Context, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
	p, stage, now := commit.Posting, s.plan.Stage, s.tx.Now()
	if err := s.admits(a, p); err != nil {
		return nil, err
	}
	sessions, err := s.sessions(ctx, p, a)
	if err != nil {
		return nil, err
	}
	replyBy, err := s.replyBy(commit.Company, a)
	if err != nil {
		return nil, err
	}
	slots, err := s.take(ctx, a, sessions, replyBy)
	if err != nil {
		return nil, err
	}
	next := a
	if a.Stage != stage {
		commit.Topic = application.WasMoved
		next = a.Next().Move(p, application.Move{To: stage, Event: commit.Event.ID, At: now})
	}
	posting.LockStage(s.tx, p.ID, stage)
	if replyBy.IsZero() {
		i := a.Interviews[stage].Closed()
		i.Since = now
		return next.WithInterview(stage, i.At(slots[0].Appointment())), nil
	}
	next = next.Invited(p, stage, commit.Event.ID, replyBy, now)
	i := next.Interviews[stage]
	for _, one := range slots {
		i.Proposed = strings.TrimSpace(i.Proposed + " " + one.ID)
	}
	return next.WithInterview(stage, i), nil
}

func (s *scheduling) admits(a *application.Applicant, p *posting.Posting) error {
	switch stage, known := p.Stage(s.plan.Stage); {
	case !known:
		return usererr.At("stage", "unknown_stage", "The posting has no such stage.")
	case stage.Means() != posting.InProcess:
		return usererr.At("stage", "final_stage", "Choose a stage that is not a final decision.")
	case normal.Given(s.plan.Expect, Revision(a)) != Revision(a):
		return interview.ErrRebooked
	case p.OutcomeOf(a.Stage) != posting.InProcess:
		return usererr.Conflict("decided", "They are in %s. Move them back to another stage first.", p.StageName(a.Stage))
	case a.Interviews[stage.ID].Begun(s.tx.Now()) && !a.Interviews[stage.ID].NoShow:
		return usererr.Conflict("interview_over", "They have had this stage's interview. Schedule the next one in another stage.")
	}
	return a.InRound()
}

// sessions returns them as they are stored.
func (s *scheduling) sessions(ctx context.Context, p *posting.Posting, a *application.Applicant) (all []slot.Session, _ error) {
	var problems usererr.Fields
	cards := map[string]*posting.Scorecard{}
	for i, given := range s.plan.Sessions {
		at := fmt.Sprintf("sessions[%d]", i)
		// The time is checked apart.
		terms := slot.Terms{StartsAt: s.tx.Now().Add(time.Hour), Minutes: given.Minutes, Location: given.Location,
			Interviewers: given.Interviewers}
		terms, err := interview.CheckTerms(ctx, s.auth, s.tx, p, terms, slot.Terms{})
		if err := problems.Note(at, err); err != nil {
			return nil, err
		} else if len(problems) == 0 && !terms.Takes(p, a.PositionIn(p)) {
			problems.Add(at+".interviewers", "other_position", "One of them reviews only other positions than %s.", phrase.Excerpt(a.PositionIn(p)))
		}
		session := slot.Session{Minutes: terms.Minutes, Interviewers: terms.Interviewers, Location: terms.Location}
		if given.Scorecard != nil {
			card, err := given.Scorecard.Normal(p)
			if problems.Check(at+".scorecard", err); len(card.Bonuses) > 0 {
				problems.Add(at+".scorecard", "no_bonus", "A bonus belongs on the stage's scorecard.")
			}
			session.Scorecard = &card
		}
		for _, id := range session.Interviewers {
			if cards[id] != nil && session.Scorecard != nil {
				problems.Add(at+".scorecard", "two_scorecards", "%s gives one review in a stage, so only one of their sessions can have a scorecard.",
					s.names[id])
			}
			cards[id] = cmp.Or(cards[id], session.Scorecard)
		}
		all = append(all, session)
	}
	if page.Size(all) > maxCardBytes {
		problems.Add("sessions", "too_large", "The sessions' scorecards are too long. Shorten their guidance.")
	}
	return all, problems.Err()
}

// replyBy is zero for a booking.
func (s *scheduling) replyBy(c *company.Company, a *application.Applicant) (at time.Time, err error) {
	var problems usererr.Fields
	times, location := s.plan.times(), "starts_at"
	if len(s.plan.Propose) > 0 {
		location = "propose"
		switch at, err = c.Moment(s.plan.ReplyBy, true); {
		case a.Email == "":
			return at, usererr.Conflict("no_address", "The applicant has no email address.")
		case s.plan.ReplyBy == "":
			err = usererr.Invalid("required", "This is required.")
		case err == nil && !at.After(s.tx.Now()):
			err = usererr.Invalid("not_in_future", "Choose a time that is still to come.")
		}
		problems.Check("reply_by", err)
	}
	if !times[0].After(s.tx.Now()) || times[0].After(s.tx.Now().AddDate(1, 0, 0)) {
		problems.Add(location, "not_in_future", "Choose a time that is still to come, within a year.")
	}
	return at, problems.Err()
}

// take writes a private slot for each time. The locks are read before the slots, so whoever takes a time meanwhile makes
// this transaction run again.
func (s *scheduling) take(ctx context.Context, a *application.Applicant, sessions []slot.Session, replyBy time.Time) (slots []*slot.Slot,
	err error) {
	interviewers := interviewersOf(sessions)
	locks := table.Each(s.auth.CompanyID, interviewers, lockItem)
	if _, err := table.GetAll(ctx, s.tx, locks); err != nil {
		return nil, err
	}
	for _, lock := range locks {
		lock.Put(s.tx, &Lock{s.tx.Now()})
	}
	if err := s.av.readSlots(ctx, s.auth, s.tx, a, s.plan.Stage); err != nil {
		return nil, err
	}
	for _, id := range s.av.Unknown() {
		s.warn(phrase.Coded("calendar_unknown", "It is not known whether %s is free, since their calendar was not read.", s.names[id]))
	}
	for i, at := range s.plan.times() {
		clashes, when := s.av.At(at, sessions), at.In(s.av.company.Zone()).Format("2006-01-02 15:04")
		if clashes.Applicant {
			return nil, slot.ErrOverlap
		} else if len(clashes.Booked) > 0 {
			return nil, usererr.Conflict("interviewer_taken", "%s has another interview, slot or proposed time at %s.", s.names[clashes.Booked[0]],
				when)
		}
		for _, id := range clashes.Busy {
			if s.plan.MindCalendars {
				return nil, usererr.At("only_if_free", "interviewer_busy", "The calendar of %s shows them busy at %s.", s.names[id], when)
			}
			s.warn(phrase.Coded("interviewer_busy", "The calendar of %s shows them busy at %s.", s.names[id], when))
		}
		checked := slices.DeleteFunc(slices.Clone(interviewers),
			func(id string) bool { return !s.av.Calendars[id].Known() || slices.Contains(clashes.Busy, id) })
		one := &slot.Slot{
			ID: fmt.Sprintf("%s%02d", s.batch, i), PostingID: a.PostingID, Stage: s.plan.Stage,
			Terms:   slot.Terms{StartsAt: at, Minutes: minutesOf(sessions), Capacity: 1, Location: sessions[0].Location, Interviewers: interviewers},
			Private: &slot.Private{Sessions: sessions, HeldUntil: replyBy, Checked: checked},
		}
		slot.Item(a.PostingID, one.ID).Put(s.tx, one)
		slots = append(slots, one)
	}
	return slots, nil
}

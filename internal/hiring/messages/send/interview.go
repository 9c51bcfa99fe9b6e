package send

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"jiwon/internal/formats/calendar"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Calendars writes the mails about interviews.
type Calendars struct {
	Links
	From string // the sender's address, which a calendar must name as its organiser
}

var errOvertaken = outcome.Skip("interview_changed", "The interview changed before this left, or it was no longer needed.")

// ofInterview returns an effect's subject and their interview, if its news still holds.
func ofInterview(ctx context.Context, claim *outbox.Claim, news interview.News) (application.Subject, application.Interview, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return s, application.Interview{}, err
	}
	i := s.Applicant.Interviews[news.Stage]
	linked := !news.Occasion.Rebooks()
	if !news.Holds(i, claim.DB.Now()) || linked && s.Posting.OutcomeOf(s.Applicant.Stage) == posting.NotHired {
		err = errOvertaken
	}
	return s, i, err
}

func headline(o interview.Occasion) phrase.Phrase {
	return map[interview.Occasion]phrase.Phrase{
		interview.Booked:    phrase.New("Your interview is booked"),
		interview.Moved:     phrase.New("Your interview has changed"),
		interview.Cancelled: phrase.New("Your interview is cancelled"),
		interview.Tomorrow:  phrase.New("Your interview is coming up"),
		interview.Proposed:  phrase.New("Please choose a time for your interview"),
		interview.Unpicked:  phrase.New("Please choose a time for your interview"),
	}[o]
}

func whenAndWhere(s application.Subject, a application.Appointment, language string) string {
	lines := phrase.New("When: %s, for %s minutes", s.Company.When(a.StartsAt, language), a.Minutes).In(language)
	for _, session := range a.Sessions() {
		clock := func(t time.Time) string { return t.In(s.Company.Zone()).Format("15:04") }
		lines += strings.TrimSuffix("\n- "+clock(session.StartsAt)+"–"+clock(session.EndsAt())+" "+session.Location, " ")
	}
	if a.Location != "" && a.Agenda == "" {
		lines += "\n" + phrase.New("Where: %s", a.Location).In(language)
	}
	return lines
}

func (c Calendars) invitation(a application.Appointment, uid string, sequence int, to string, now time.Time) *calendar.Invitation {
	return &calendar.Invitation{
		UID: uid + "@jiwon", Sequence: sequence, Start: a.StartsAt, End: a.EndsAt(), Written: now,
		Location: a.Location, Organizer: c.From, Attendee: to,
	}
}

// Applicant writes an applicant's mail. A mail with a calendar part has no secret link, because Exchange copies its
// text into the calendar entry, which others may read. It points to the page that mails them their link instead.
func (c Calendars) Applicant(ctx context.Context, claim *outbox.Claim, news interview.News) (Letter, error) {
	s, i, err := ofInterview(ctx, claim, news)
	linked := !news.Occasion.Rebooks()
	if err == nil && s.Applicant.Email != "" && linked {
		s.Applicant, err = application.WithToken(ctx, claim.DB, s.Applicant)
	}
	if err != nil || s.Applicant.Email == "" {
		return Letter{}, cmp.Or(err, messages.NoAddress())
	}
	language, b := s.Language(), s.Blanks()
	facts, next := whenAndWhere(s, i.Appointment, language), phrase.New("Your application's page:")
	if replyBy := s.Company.When(i.ReplyBy, language); i.Open(claim.DB.Now()) && i.Booked {
		next = phrase.New("You can change or cancel it here until %s.", replyBy)
	} else if i.Open(claim.DB.Now()) {
		next = phrase.New("You can choose a time here until %s.", replyBy)
	}
	switch news.Occasion {
	case interview.Unpicked:
		facts = phrase.New("You have not chosen one yet.").In(language)
	case interview.Proposed:
		next = phrase.New("You can choose a time here until %s.", s.Company.When(i.ReplyBy, language))
		if facts, err = proposals(ctx, claim.DB, s, i); err != nil {
			return Letter{}, err
		}
	}
	lostLink := c.BaseURL + application.LostLinkPage(s.Company.ID)
	link := phrase.New("%s\nEnter your email address there, and we will mail you your own link.", lostLink).In(language)
	if linked {
		link = c.of(s.Applicant)
	}
	head := headline(news.Occasion).In(language)
	letter := letterTo(s, s.Applicant.Email, phrase.New("[%s] %s: %s", b.Company, head, b.Posting),
		phrase.New("Hello %s,\n\n%s: %s\n\n%s\n\n%s\n%s\n\n%s", b.Name, head, b.Posting, facts, next.In(language), link, b.Company))
	if !linked {
		letter.Calendar = c.invitation(i.Appointment, application.CalendarEntry(s.Applicant.ID, news.Stage), i.Sequence,
			letter.To, claim.DB.Now())
		letter.Calendar.Summary, letter.Calendar.Description = phrase.New("Interview at %s: %s", b.Company, b.Posting).In(language), facts
		letter.Calendar.Cancelled = !i.Booked
	}
	return letter, nil
}

func proposals(ctx context.Context, db *table.DB, s application.Subject, i application.Interview) (string, error) {
	slots, err := table.GetAll(ctx, db, table.Each(s.Posting.ID, strings.Fields(i.Proposed), slot.Item))
	lines := phrase.New("We are holding these times for you:").In(s.Language())
	for _, one := range slots {
		if one != nil && one.Free(db.Now()) {
			lines += "\n- " + phrase.New("%s, for %s minutes", s.Company.When(one.StartsAt, s.Language()), one.Minutes).In(s.Language())
		}
	}
	return lines, err
}

// Cancellation returns the handler that mails a cancellation to someone who is no longer on record, and then erases their address.
func (c Calendars) Cancellation(sender Post) func(context.Context, *outbox.Claim, interview.OfCancellation) error {
	return func(ctx context.Context, claim *outbox.Claim, of interview.OfCancellation) error {
		return mailAnd(sender, c.cancellation, func(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
			return interview.Forget(ctx, tx, row, of)
		})(ctx, claim, of)
	}
}

func (c Calendars) cancellation(ctx context.Context, claim *outbox.Claim, of interview.OfCancellation) (Letter, error) {
	off, err := application.CancellationItem(claim.Event.Tenant, of.ID).Get(ctx, claim.DB)
	if off == nil {
		return Letter{}, cmp.Or(err, outcome.Skip("address_erased", "The address was erased before the mail could leave."))
	}
	sender, err := company.Item(claim.Event.Tenant).Get(ctx, claim.DB)
	if sender == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	head := headline(interview.Cancelled).In(off.Language)
	event := c.invitation(off.Appointment, off.Entry, off.Sequence, off.Email, claim.DB.Now())
	event.Cancelled, event.Summary = true, phrase.New("Interview at %s: %s", sender.Name, off.Title).In(off.Language)
	event.Description = whenAndWhere(application.Subject{Company: sender}, off.Appointment, off.Language)
	return Letter{
		Company: sender, To: off.Email, Subject: phrase.New("[%s] %s: %s", sender.Name, head, off.Title).In(off.Language),
		Body: head + ": " + off.Title + "\n\n" + event.Description + "\n\n" + sender.Name, Calendar: event,
	}, nil
}

// Interviewer writes an interviewer's mail, naming the slot's applicants as that member may see them (G12).
// An empty slot is removed from their calendar.
func (c Calendars) Interviewer(ctx context.Context, claim *outbox.Claim, to interview.ToInterviewer) (Letter, error) {
	s, member, err := ofMember(ctx, claim, to.MemberID)
	offPosting := member != nil && errors.Is(err, errNotOnPosting) // they are told only that it is cancelled
	if err != nil && !offPosting {
		return Letter{}, err
	}
	found, err := slot.Item(s.Posting.ID, to.Slot).Get(ctx, claim.DB)
	if found == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	dropped, language, session := to.Dropped != "", s.Company.Language, &interview.Entry{Slot: found, Posting: s.Posting}
	if dropped == slices.Contains(found.Interviewers, member.ID) || !dropped && !found.Current(to.Sequence) {
		return Letter{}, errOvertaken
	}
	own := found.PartOf(member.ID)
	event := c.invitation(own, found.ID, found.Sequence, member.Email, claim.DB.Now())
	event.Cancelled = dropped || offPosting || found.Cancelled || len(found.Holders) == 0
	event.Description = whenAndWhere(s, own, language)
	when := s.Company.When(own.StartsAt, language)
	subject := phrase.New("[%s] Interview cancelled: %s", s.Posting.Title, when)
	event.Summary = phrase.New("Interview: %s", s.Posting.Title).In(language)
	if !event.Cancelled {
		err = interview.SeatFor(ctx, claim.DB, member.Identity(s.Company.ID), session)
		var names []string
		for _, guest := range session.Guests {
			names = append(names, application.Details{Name: guest.Name}.MailedName(language))
		}
		if others := len(found.Holders) - len(names); others > 0 {
			names = append(names, phrase.New("of another position: %s", others).In(language))
		}
		day := url.Values{"day": {found.StartsAt.In(s.Company.Zone()).Format(time.DateOnly)}, "interviewer": {member.ID}}
		subject = phrase.New("[%s] Interview: %s", s.Posting.Title, when)
		link := c.BaseURL + "/console/interviews?" + day.Encode()
		event.Description += "\n" + phrase.New("Who: %s\n\nYour day, with the scorecards:\n%s", strings.Join(names, ", "), link).In(language)
	}
	return Letter{
		Company: s.Company, To: member.Email, Subject: subject.In(language), Body: event.Summary + "\n\n" + event.Description, Calendar: event,
	}, err
}

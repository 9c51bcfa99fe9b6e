package send

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Notices writes what staff have to say to applicants.
type Notices struct {
	*hiring.Env
	Links
}

// Recorded is [Mail] for a letter from staff, which is then recorded in its applicant's history.
func Recorded[A any](o Notices, sender Post, write Writer[A]) func(context.Context, *outbox.Claim, A) error {
	return mailAnd(sender, write, func(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
		return notified.Sent(ctx, o.Env, tx, row)
	})
}

// ofMove returns the subject of a move's notice, unless a later move has replaced that move.
func ofMove(ctx context.Context, claim *outbox.Claim) (application.Subject, error) {
	s, err := application.SubjectOf(ctx, claim)
	switch {
	case err != nil:
	case s.Applicant.MovedBy != claim.Event.ID:
		err = outcome.Skip("moved_again", "The applicant was moved again before the notice left.")
	case s.Applicant.Withdrawn():
		err = outcome.Skip("withdrawn", "They have withdrawn.")
	case s.Applicant.ExtraCopy() && s.Posting.OutcomeOf(s.Applicant.Stage) == posting.NotHired:
		err = messages.Skip(messages.NotOwedReason)
	}
	return s, err
}

// Notice writes the notice of a move.
func (o Notices) Notice(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := ofMove(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	templates, err := posting.Wordings(ctx, claim.DB, s.Posting)
	stage, _ := s.Posting.Stage(s.Applicant.Stage)
	template := stage.Notice(templates, s.Language())
	if err = cmp.Or(err, messages.Fits(template, s.Blanks())); err != nil {
		return Letter{}, err
	}
	return o.write(ctx, claim, s, &announce.Entry{Terms: announce.Terms{Tells: true}}, template, s.StaffBlanks())
}

// ofMessage returns a message and its subject, unless it has been cancelled or the applicant has left the stage.
func ofMessage(ctx context.Context, claim *outbox.Claim, in messages.InStage) (application.Subject, *announce.Entry, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return s, nil, err
	}
	entry, err := announce.EntryItem(s.Posting.ID, claim.Event.ID).Get(ctx, claim.DB)
	switch stage, _ := s.Posting.Stage(s.Applicant.Stage); {
	case entry == nil:
		err = cmp.Or(err, hiring.Deleted())
	case !entry.CancelledAt.IsZero():
		err = messages.Skip(announce.CancelledReason)
	case stage.ID != in.Stage:
		err = outcome.Skip("moved_meanwhile", "Someone moved them to %s meanwhile.", stage.Name)
	case entry.Opening != "" && !s.Applicant.Pooled(claim.DB.Now()):
		err = messages.Skip(announce.NotPooledReason)
	case s.Applicant.Withdrawn() && entry.Opening == "":
		err = outcome.Skip("withdrawn", "They have withdrawn.")
	case entry.Invites != "" && !claim.DB.Now().Before(entry.ReplyBy):
		err = outcome.Skip("reply_passed", "The date to reply by passed before the invitation left.")
	}
	return s, entry, err
}

// Message writes one applicant's mail of a message.
func (o Notices) Message(ctx context.Context, claim *outbox.Claim, in messages.InStage) (Letter, error) {
	s, entry, err := ofMessage(ctx, claim, in)
	if err != nil {
		return Letter{}, err
	}
	template, blanks, err := entry.Letter(ctx, claim.DB, entry.ID, in.Stage, s)
	if err != nil {
		return Letter{}, err
	}
	return o.write(ctx, claim, s, entry, template, blanks)
}

// begin commits what must hold before a message is sent on any channel.
func begin(ctx context.Context, tx *table.Tx, row *outbox.Row, a *application.Applicant, entry *announce.Entry) error {
	switch {
	case entry.Tells:
		if err := checkDuplicates(ctx, tx, row, a); err != nil {
			return err
		}
		return notified.TakeTurn(ctx, tx, row, a, entry.Again)
	case entry.Invites != "":
		return notified.TakeInvitationTurn(ctx, tx, row, a, entry.Invites)
	}
	return nil
}

// checkDuplicates skips the notice of a superseded application, or whose duplicate has another result.
func checkDuplicates(ctx context.Context, tx *table.Tx, row *outbox.Row, a *application.Applicant) error {
	if a.Duplicate == application.Superseded {
		return messages.Skip(duplicates.SupersededReason)
	}
	others, err := duplicates.ConflictsOf(ctx, tx, a)
	if err != nil || len(others) == 0 {
		return err
	}
	// The move that enqueued this notice may be about to bring the duplicate to the same stage.
	if running, err := move.IsRunning(ctx, tx, row.Event); running || err != nil {
		return cmp.Or(err, outcome.Until(tx.Now().Add(30*time.Second)))
	}
	return messages.Skip(duplicates.ConflictReason)
}

// write stores the letter as the history will show it, and returns it with the real link filled in.
func (o Notices) write(
	ctx context.Context, claim *outbox.Claim, s application.Subject, entry *announce.Entry, t company.Template, b company.Blanks,
) (_ Letter, err error) {
	seen := s.Applicant
	if seen.Email != "" && t.Links() {
		if s.Applicant, err = application.WithToken(ctx, claim.DB, seen); err != nil {
			return Letter{}, err
		}
	}
	if s.Applicant.Email == "" {
		return Letter{}, messages.NoAddress()
	}
	filled := t.Fill(b)
	kept := &history.Letter{Subject: filled.Subject, Body: filled.Body, By: entry.By, Invites: entry.Invites, ReplyBy: entry.ReplyBy}
	if entry.Tells {
		kept.Tells = seen.Stage
	}
	if t.NamesPosition() && entry.Opening == "" && seen.Repositioned(s.Posting) {
		kept.Position, kept.Replaces = seen.PositionIn(s.Posting), seen.KnownPosition(s.Posting)
	}
	kept.Attachments, kept.Asks = entry.Attachments, entry.Asks
	letter := o.fill(s, t, b)
	if !entry.Tells { // a result comes from the company
		letter.Signer = entry.By.Member
	}
	if entry.Only != "" && !entry.Tells && entry.Invites == "" && !seen.Conversation.LatestAt.After(ident.Time(entry.ID)) {
		kept.Answers = seen.Conversation.Latest
	}
	if err := o.enclose(ctx, claim, kept, &letter); err != nil {
		return Letter{}, err
	}
	return letter, claim.DB.Update(ctx, func(tx *table.Tx) error {
		history.LetterItem(s.Company.ID, claim.ID).Overwrite(tx, kept)
		return begin(ctx, tx, claim.Row, seen, entry)
	})
}

// TestCopy writes a member the mail that one applicant of a preview would get, without their link.
func TestCopy(ctx context.Context, claim *outbox.Claim, c announce.Copy) (Letter, error) {
	s, member, err := ofMember(ctx, claim, c.MemberID)
	if err != nil {
		return Letter{}, err
	} else if member.Identity(s.Company.ID).RoleIn(s.Posting.PostingTeam) == access.Reviewer {
		return Letter{}, errNotOnPosting
	}
	m, err := announce.Messages.Item(s.Company.ID, c.Message).Get(ctx, claim.DB)
	if m == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	text, err := m.For(ctx, claim.DB, c.Stage, c.Applicant)
	return Letter{
		Company: s.Company, To: member.Email, Subject: phrase.New("[Test] %s", text.Subject).In(s.Company.Language), Body: text.Body,
	}, err
}

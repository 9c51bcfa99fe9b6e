package offer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Draft is a new offer, or a change to one. A nil field is left as it is.
type Draft struct {
	Version     int // that the editor saw; 0 skips the check
	Terms       TermsPatch
	ReplyBy     *string           // a date, or a time
	Approver    *string           // a member's id, or empty for none
	Template    string            // the id of a saved template
	Letter      *company.Template // in place of Template
	Attachments *[]string         // uploads' ids
}

// TermsPatch is a change to terms.
type TermsPatch struct {
	Salary                   *float64
	Currency, StartsOn, Text *string
}

func (t JobTerms) with(patch TermsPatch) JobTerms {
	return JobTerms{
		normal.Given(patch.Salary, t.Salary), normal.Given(patch.Currency, t.Currency),
		normal.Given(patch.StartsOn, t.StartsOn), normal.Given(patch.Text, t.Text),
	}
}

// UsualLetter is the letter of an offer that is given none.
func UsualLetter(language string) company.Template {
	return company.Template{
		Subject: phrase.New("[{{company}}] Our offer for {{position}}").In(language),
		Body:    phrase.New("Hello {{name}},\n\nWe are pleased to offer you the job of {{position}}, on the terms below. We hope that you will join us.\n\n{{company}}").In(language),
	}
}

// Create makes an offer, and returns its id. key is the Idempotency-Key, or empty.
func Create(ctx context.Context, actor access.Actor, applicantID string, d Draft, key string) (string, error) {
	auth, err := actor.May(access.Offer, "")
	if err != nil {
		return "", err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	return auth.Once("offer.created#"+applicantID, key, d).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		id := applicantID + "-" + ident.Short()
		return id, store.Change(ctx, auth, tx, application.WasOffered, applicantID, func(
			tx *table.Tx, commit *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			switch last := a.Offers.Last(); {
			case last.Open(tx.Now()):
				return nil, usererr.Conflict("open_offer", "They have an open offer already. Revise or revoke that one.")
			case last.State == application.Accepted && commit.Posting.OutcomeOf(a.Stage) == posting.Hired:
				return nil, usererr.Conflict("offer_accepted", "They have accepted an offer already.")
			case len(a.Offers) == maxOffers:
				return nil, usererr.Conflict("too_many_offers", "An applicant may have at most %s offers.", maxOffers)
			}
			return drafting{tx, taker, commit, d}.save(ctx, a, application.Offer{ID: id}, &Version{})
		})
	})
}

// Revise makes a new version, which voids any approval. A version that was sent stands until the new one is sent.
func Revise(ctx context.Context, actor access.Actor, id string, d Draft) error {
	auth, err := actor.May(access.Offer, "")
	if err != nil {
		return err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	return change(ctx, auth, id, d.Version, func(tx *table.Tx, commit *store.Commit, a *application.Applicant, was *Version) (
		*application.Applicant, error,
	) {
		if o := a.Offers.Last(); !o.Open(tx.Now()) && o.StateAt(tx.Now()) != application.Expired {
			return nil, errState
		}
		return drafting{tx, taker, commit, d}.save(ctx, a, a.Offers.Last(), was)
	})
}

// drafting is one run of the transaction that saves a version.
type drafting struct {
	tx     *table.Tx
	taker  *files.Taker
	commit *store.Commit
	Draft
}

func (d drafting) save(ctx context.Context, a *application.Applicant, o application.Offer, was *Version) (*application.Applicant, error) {
	if err := mayBeOffered(a, d.commit.Posting); err != nil {
		return nil, err
	}
	next, v := a.Next(), *was
	v.Authors, v.At, v.Position = append(slices.Clone(was.Authors), d.commit.By), d.tx.Now(), a.PositionIn(d.commit.Posting)
	var problems usererr.Fields
	var err error
	v.Terms, err = was.Terms.with(d.Terms).normal()
	problems.Check("terms", err)
	problems.Check("reply_by", cmp.Or(d.setReplyBy(&v), outlasts(&v, a, d.commit.Posting)))
	err = errors.Join(problems.Note("approver", d.setApprover(ctx, a, &v)), problems.Note("attachments", d.enclose(ctx, next, &v)))
	if err == nil && len(problems) == 0 {
		err = d.setLetter(ctx, a, &v, was, &problems)
	}
	switch err = cmp.Or(err, problems.Err()); {
	case err != nil, v.says(was):
		return nil, err
	case o.Version == maxVersions:
		return nil, usererr.Conflict("too_many_versions", "An offer may have at most %s versions. Revoke it, and make a new one.", maxVersions)
	}
	o.Version, o.Approver, o.State = o.Version+1, v.Approver, application.AwaitingApproval
	if v.Approver == "" {
		o.State = application.Approved
	}
	next.Offers = a.Offers.With(o)
	Item(d.commit.Company.ID, o.ID, o.Version).Put(d.tx, &v)
	return next, nil
}

func mayBeOffered(a *application.Applicant, p *posting.Posting) error {
	if p.OutcomeOf(a.Stage) == posting.NotHired {
		return usererr.Conflict("not_hired", "They were turned down. Move them back to another stage first.")
	} else if p.HiredStage() == "" {
		return usererr.Conflict("no_hired_stage", "The posting has no stage that means hired, so an offer could not be accepted.")
	}
	return a.InRound()
}

func (d drafting) setReplyBy(v *Version) (err error) {
	if d.ReplyBy != nil && *d.ReplyBy != "" {
		v.ReplyBy, err = d.commit.Company.Moment(*d.ReplyBy, true)
	}
	switch now := d.tx.Now(); {
	case err != nil:
		return err
	case v.ReplyBy.IsZero(), d.ReplyBy != nil && *d.ReplyBy == "":
		return usererr.Invalid("required", "This is required.")
	case !v.ReplyBy.After(now), v.ReplyBy.After(now.AddDate(1, 0, 0)):
		return usererr.Invalid("out_of_range", "Choose a time in the coming year.")
	}
	return nil
}

// outlasts refuses an offer that would be open for longer than retention keeps its applicant.
func outlasts(v *Version, a *application.Applicant, p *posting.Posting) error {
	if search.Summarize(a.Contacted(), p).ErasureSchedule(p).TakesBy(v.ReplyBy) {
		return usererr.Conflict("erased_first", "Retention erases this applicant before that date. Choose an earlier one, or ask an admin for a hold.")
	}
	return nil
}

var errNeedsApprover = usererr.Conflict("approver_required", "This company's offers need an approver.")

// setApprover refuses anyone who wrote a version, and anyone from whom the posting hides the applicant, since the letter
// names them.
func (d drafting) setApprover(ctx context.Context, a *application.Applicant, v *Version) error {
	c, p := d.commit.Company, d.commit.Posting
	if v.Approver = normal.Given(d.Approver, v.Approver); v.Approver == "" {
		if c.OfferApproval {
			return errNeedsApprover
		}
		return nil
	}
	member, err := access.MemberItem(c.ID, v.Approver).Get(ctx, d.tx)
	switch {
	case member == nil:
		return cmp.Or(err, access.ErrNoMember)
	case slices.ContainsFunc(v.Authors, func(by access.Author) bool { return by.Member == member.ID }):
		return usererr.Invalid("own_offer", "Whoever writes or revises an offer cannot approve it. Choose someone else.")
	case !MayApprove(member.Identity(c.ID), a, p):
		return usererr.Invalid("hidden_from_approver", "This posting hides the applicant from %s. Choose someone else.", member.Called())
	}
	return nil
}

// MayApprove reports whether a member may be shown an applicant's offer. They need not be on the posting's team, unless
// it is restricted.
func MayApprove(who access.Identity, a *application.Applicant, p *posting.Posting) bool {
	if who.RoleIn(p.PostingTeam) == "" {
		return !p.Restricted
	}
	return !a.HiddenFrom(who, p) && a.VisibleTo(who, p)
}

func (d drafting) enclose(ctx context.Context, a *application.Applicant, v *Version) error {
	if d.Attachments == nil {
		return nil
	} else if len(*d.Attachments) > MaxAttachments {
		return usererr.Invalid("too_many", "Give at most %s.", MaxAttachments)
	}
	attacher := store.Attacher{Taker: d.taker, Tx: d.tx, Posting: d.commit.Posting, By: application.Staff, At: d.tx.Now()}
	v.Enclosures = nil
	for _, upload := range *d.Attachments {
		slot, err := attacher.Enclose(ctx, a, upload)
		if err != nil {
			return err
		} else if !slices.Contains(v.Enclosures, slot) {
			v.Enclosures = append(v.Enclosures, slot)
		}
	}
	count := 0
	for slot := range a.Files {
		if slot.Kind() == application.Enclosure {
			count++
		}
	}
	if count > maxEnclosures {
		return usererr.Invalid("too_many", "One applicant's offers may have at most %s attachments in all.", maxEnclosures)
	}
	return nil
}

// setLetter fills in the letter now, so that the approver reads what will leave. An unchanged wording is filled in again,
// since it may quote the date to reply by.
func (d drafting) setLetter(ctx context.Context, a *application.Applicant, v, was *Version, problems *usererr.Fields) (err error) {
	s := application.Subject{Company: d.commit.Company, Posting: d.commit.Posting, Applicant: a}
	switch v.Wording = cmp.Or(was.Wording, UsualLetter(s.Language())); {
	case d.Template != "" && d.Letter != nil:
		problems.Add("letter", "one_wording", "Give a text or a template, but not both.")
	case d.Letter != nil:
		v.Wording, err = d.Letter.Normal()
		problems.Check("letter", cmp.Or(err, v.Wording.CheckGaps()))
	case d.Template != "":
		saved, err := announce.ReadTemplate(ctx, d.tx, a.PostingID, d.Template)
		if saved == nil {
			return problems.Note("template", err)
		}
		text := saved.Translations.In(s.Language())
		v.Wording = company.Template{Subject: text.Subject, Body: text.Body}
	}
	blanks := s.StaffBlanks()
	blanks.ReplyBy = s.Company.When(v.ReplyBy, s.Language())
	if messages.Fits(v.Wording, blanks) != nil {
		problems.Add("letter.body", "no_value", "The letter quotes an interview or a staff field that this applicant does not have.")
	}
	v.Letter = v.Wording.Fill(blanks)
	return nil
}

package announce

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// furthest is how far ahead a message may be scheduled, or a reply asked for.
const furthest = 366 * 24 * time.Hour

// Draft is a message's own words, and its time.
type Draft struct {
	Subject      string       `json:"subject,omitempty"`
	Body         string       `json:"body,omitempty" doc:"Plain text. Placeholders: {{name}}, {{posting}}, {{company}}, {{stage}}, {{link}}, {{interview_time}}, {{interview_place}}, {{reply_by}}, {{number}}, {{position}}, {{field.<id>}}."`
	Translations Translations `json:"translations,omitzero" doc:"For those who applied in that language, in place of subject and body."`
	Template     string       `json:"template,omitempty" doc:"A saved template's id, in place of a text."`
	AsTyped      bool         `json:"as_typed,omitempty" doc:"Words that look like a placeholder, such as [name], are meant as they are."`
	SendAt       string       `json:"send_at,omitempty" doc:"An RFC 3339 time, or one such as 2027-03-05T17:00 in the company's time zone. It may also come with preview."`
}

type Request struct {
	bulk.Request
	Draft
	Enclosing
	ReplyBy string `json:"reply_by,omitempty" doc:"With asks: a time as for send_at, or a date, which means its end."`
	Notice  bool   `json:"notice,omitempty" doc:"In place of a text: the notice of each one's present stage."`
	Tells   bool   `json:"tells,omitempty" doc:"The text counts as the notice of their stage. All must be in one."`
	Again   bool   `json:"again,omitempty" doc:"Send a notice also to those who have been told."`
	Opening string `json:"opening,omitempty" doc:"The id of an open posting. The message invites those in the talent pool to apply there, skips the others, and ends with its address. {{posting}} is its title. The text may be left out."`
	Careers string `json:"-"` // the address of the company's careers page
}

// Invitation asks for a message that lets each applicant pick a slot.
type Invitation struct {
	bulk.Request
	Draft
	Enclosing
	Stage   string   `json:"stage" required:"false" doc:"Whoever is in another is skipped. Required, unless preview is given."`
	ReplyBy string   `json:"reply_by" required:"false" doc:"A time as for send_at, or a date, which means its end. Required, unless preview is given."`
	Slots   []string `json:"slots,omitempty" doc:"The ids of the slots on offer. By default all of the stage's, also later ones. Each applicant gets those of their position."`
}

// Send decides who gets which text, and returns the message's id. key is the Idempotency-Key, or empty.
func Send(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	terms := Terms{Tells: r.Notice || r.Tells, Again: r.Again, Opening: r.Opening}
	o := order{find: find, who: r.Request, draft: r.Draft, notice: r.Notice, careers: r.Careers, terms: terms}
	o.enclosing, o.replyBy = r.Enclosing, r.ReplyBy
	return start(ctx, actor, o, key, r)
}

// Invite is [Send] for an invitation, which has standard words.
func Invite(ctx context.Context, actor access.Actor, find bulk.Finder, r Invitation, key string) (string, error) {
	o := order{find: find, who: r.Request, draft: r.Draft, invites: true, replyBy: r.ReplyBy, terms: Terms{Invites: r.Stage}}
	o.slots, o.enclosing = slices.Compact(slices.Sorted(slices.Values(r.Slots))), r.Enclosing
	return start(ctx, actor, o, key, r)
}

type order struct {
	access.Authorized
	actor            access.Actor
	find             bulk.Finder
	who              bulk.Request
	draft            Draft
	notice, invites  bool
	replyBy, careers string
	terms            Terms
	slots            []string
	enclosing        Enclosing
	taker            *files.Taker
}

func start(ctx context.Context, actor access.Actor, o order, key string, body any) (id string, err error) {
	if o.Authorized, err = actor.May(access.Message, o.who.PostingID); err != nil {
		return "", err
	}
	o.actor, o.taker = actor, &files.Taker{Bucket: o.Bucket, FileType: o.FileType}
	if o.who.Seen == nil {
		o.who.Seen = map[string]string{} // so that anyone who changes stage is skipped, even if named by id
	}
	var survey func(*Message, []*search.Summary)
	if o.terms.Tells || o.who.DryRun {
		survey = func(m *Message, all []*search.Summary) { m.everyone, m.conflicts = all, duplicates.Conflicts(all) }
	}
	id, err = Messages.Start(ctx, actor, bulk.Order[Message]{
		Request: o.who, Find: o.find, Survey: survey, Key: key, Body: body, Confirmation: o.draft.SendAt,
		Prepare: func(tx *table.Tx, p *posting.Posting, shown *Message) (*Message, error) {
			settings, err := company.ReadSettings(ctx, tx, o.CompanyID)
			if err != nil {
				return nil, err
			} else if shown != nil {
				return o.confirm(ctx, tx, settings.Company, shown)
			}
			if settings.Templates, err = posting.Wordings(ctx, tx, p); err != nil {
				return nil, err
			}
			return o.prepare(ctx, tx, p, settings)
		},
		Repeated: func(begun *Message) error { return o.stands(ctx, begun) },
		Keep:     func(tx *table.Tx, m *Message, chosen *bulk.Selection) error { return o.keep(ctx, tx, m, chosen) },
	})
	if o.who.Preview != "" && errors.Is(err, once.ErrKeyReused) {
		err = usererr.Conflict("confirmed_before", "This preview has been confirmed already, for another time, and that stands. To change it, cancel the message and write it again.")
	}
	return id, err
}

// stands refuses the repeat of a confirmation whose message has been cancelled, since nothing would be sent.
func (o order) stands(ctx context.Context, m *Message) error {
	cancelled, err := Messages.Cancelled(ctx, o.DB, m)
	if cancelled {
		return usererr.Conflict("cancelled", "This preview was confirmed, and its message was then cancelled. To send it, write it again.")
	}
	return err
}

func (o order) prepare(ctx context.Context, tx *table.Tx, p *posting.Posting, settings company.Settings) (*Message, error) {
	var problems usererr.Fields
	m := &Message{
		Terms: o.terms, Template: o.draft.Template, Slots: o.slots,
		Needs: map[string]need{}, words: map[string]*Words{}, gaps: map[string]error{}, now: tx.Now(),
	}
	own, err := o.ownWords(ctx, tx, p, &problems)
	if err != nil {
		return nil, err
	}
	for id := range strings.FieldsSeq(own.need().Fields) {
		if _, known := p.StaffField(id); !known {
			problems.Add("body", "unknown_field", "%s is no staff field of this posting.", company.FieldPlaceholder(id))
		}
	}
	title := p.Title
	if m.Opening != "" {
		if title, own, err = o.inviteToApply(ctx, tx, own, &problems); err != nil {
			return nil, err
		}
	}
	for _, stage := range p.Pipeline() {
		wording := func(language string) company.Template { return own.In(language).template() }
		if o.notice {
			wording = func(language string) company.Template { return stage.Notice(settings.Templates, language) }
			own = inBoth(wording)
		}
		if !o.draft.AsTyped {
			m.gaps[stage.ID] = cmp.Or(wording(phrase.Korean).CheckGaps(), wording(phrase.English).CheckGaps())
		}
		m.words[stage.ID] = &Words{
			Translations: own, Posting: title, Company: settings.Company.Name, Stage: stage.Name, StageNames: p.NamesOf(stage),
		}
		if own.need() != (need{}) {
			m.Needs[stage.ID] = own.need()
		}
	}
	if o.invites {
		if stage, known := p.Stage(m.Invites); !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		} else if stage.Means() == posting.NotHired {
			problems.Add("stage", "final_stage", "Whoever is in %s is not hired. Move them to the stage of the interview first.", stage.Name)
		}
		m.ReplyBy, err = settings.Company.Moment(o.replyBy, true)
		if o.replyBy == "" {
			err = usererr.Invalid("required", "This is required.")
		}
		problems.Check("reply_by", err)
		if err := o.checkSlots(ctx, p.ID, &problems); err != nil {
			return nil, err
		}
	}
	if err := o.enclose(ctx, tx, settings.Company, p.ID, m, &problems); err != nil {
		return nil, err
	}
	m.schedule(settings.Company, o.draft.SendAt, tx.Now(), &problems)
	m.others, err = o.readSchedule(ctx, tx, p.ID, m)
	return m, cmp.Or(err, problems.Err())
}

// ownWords returns the request's own text, its saved template or, for an invitation with neither, the standard text.
func (o order) ownWords(ctx context.Context, tx *table.Tx, p *posting.Posting, problems *usererr.Fields) (own Translations, err error) {
	usual := Text{o.draft.Subject, o.draft.Body}.normal("", problems)
	own = o.draft.Translations.normal(problems)
	own = Translations{cmp.Or(own.Korean, usual), cmp.Or(own.English, usual)}
	switch typed := (o.draft != Draft{AsTyped: o.draft.AsTyped, Template: o.draft.Template, SendAt: o.draft.SendAt}); {
	case o.notice && (typed || o.draft.Template != ""), typed && o.draft.Template != "":
		problems.Add("body", "one_wording", "Give a text, a template or the notice, but only one of them.")
	case o.draft.Template != "":
		saved, err := ReadTemplate(ctx, tx, p.ID, o.draft.Template)
		if saved == nil {
			return own, problems.Note("template", err)
		}
		own = saved.Translations
	case !typed && o.invites:
		own = inBoth(invitation)
	case !typed && o.terms.Opening != "":
		own = inBoth(invitationToApply)
	case !typed && !o.notice:
		problems.Add("subject", "required", "This is required.")
		problems.Add("body", "required", "This is required.")
	}
	if !o.invites {
		return own, nil
	} else if own.need().Booking {
		problems.Add("body", "unknown_placeholder", "An invitation cannot say when and where the interview is, since none is booked yet.")
	}
	return Translations{own.Korean.linked(), own.English.linked()}, nil
}

// schedule sets the time, if one is given, and checks it against the clock and the date to reply by.
func (m *Message) schedule(c *company.Company, sendAt string, now time.Time, problems *usererr.Fields) {
	if sendAt != "" {
		var err error
		m.StartsAt, err = c.Moment(sendAt, false)
		problems.Check("send_at", err)
	}
	for field, at := range map[string]time.Time{"send_at": m.StartsAt, "reply_by": m.ReplyBy} {
		if !at.IsZero() && (at.Before(now) || at.Sub(now) > furthest) {
			problems.Add(field, "not_in_future", "Choose a time that is still to come, within a year.")
		}
	}
	if m.ReplyBy.After(now) && !m.ReplyBy.After(m.StartsAt) {
		problems.Add("reply_by", "reply_too_early", "The date to reply by must be after the invitation is sent.")
	}
}

// confirm uses the text stored with a preview, even if its templates have changed since.
func (o order) confirm(ctx context.Context, tx *table.Tx, c *company.Company, shown *Message) (*Message, error) {
	m := &Message{Terms: shown.Terms, Template: shown.Template, Needs: shown.Needs, Slots: shown.Slots, words: map[string]*Words{}}
	m.StartsAt, m.Enclosing = shown.StartsAt, shown.Enclosing
	chosen, err := table.Or(bulk.Item(o.CompanyID, shown.ID).Get(ctx, tx))
	if err != nil {
		return nil, err
	}
	for _, run := range chosen.Seen {
		if m.words[run.Stage], err = shown.wordsItem(shown.PostingID, shown.ID, run.Stage).Get(ctx, tx); err != nil {
			return nil, err
		}
	}
	if o.differs(c, m) {
		return nil, bulk.ErrDiffers
	}
	var problems usererr.Fields
	m.schedule(c, o.draft.SendAt, tx.Now(), &problems)
	others, err := o.readSchedule(ctx, tx, shown.PostingID, m)
	scheduledSince := func(who recipient) bool { return others[who] != nil && others[who].MessageID > shown.ID }
	if slices.ContainsFunc(recipients(m, &chosen), scheduledSince) {
		return nil, errScheduledSince
	}
	return m, cmp.Or(err, problems.Err())
}

// differs reports whether a confirmation says anything that its preview did not.
func (o order) differs(c *company.Company, m *Message) bool {
	var problems usererr.Fields
	usual := Text{o.draft.Subject, o.draft.Body}.normal("", &problems)
	own := o.draft.Translations.normal(&problems)
	for _, w := range m.words {
		for _, given := range []Text{usual, own.Korean, own.English} {
			if w != nil && given != (Text{}) && !slices.ContainsFunc([]Text{w.Korean, w.English}, func(t Text) bool { return m.says(t, given) }) {
				return true
			}
		}
	}
	replyBy, err := c.Moment(o.replyBy, true)
	return len(problems) > 0 || o.replyBy != "" && (err != nil || !replyBy.Equal(m.ReplyBy)) || o.invites != (m.Invites != "") ||
		cmp.Or(o.draft.Template, m.Template) != m.Template || cmp.Or(o.terms.Invites, m.Invites) != m.Invites ||
		len(o.enclosing.Attachments) > 0 && !slices.Equal(o.enclosing.Attachments, m.Attachments) ||
		len(o.enclosing.Asks) > 0 && len(o.enclosing.Asks) != len(m.Asks) ||
		len(o.slots) > 0 && !slices.Equal(o.slots, m.Slots) ||
		cmp.Or(o.terms.Opening, m.Opening) != m.Opening || o.terms.Tells && !m.Tells || o.terms.Again && !m.Again
}

// keep stores the words of each stage that anyone is in.
func (o order) keep(ctx context.Context, tx *table.Tx, m *Message, chosen *bulk.Selection) error {
	if o.terms.Tells && !o.notice && o.who.Preview == "" && len(chosen.Seen) > 1 {
		return usererr.At("tells", "several_stages", "One text can be the notice of only one stage. Select those of one.")
	}
	if len(chosen.IDs) == 1 {
		m.Only = chosen.IDs[0]
		item := application.Item(o.CompanyID, m.Only)
		a, err := item.Get(ctx, tx)
		item.RequireUnchanged(tx)
		if err != nil {
			return err
		} else if a.Gone() {
			m.words = nil
		}
	}
	for _, run := range chosen.Seen {
		if err := m.gaps[run.Stage]; err != nil {
			return err
		}
		if w := m.words[run.Stage]; w != nil {
			m.FirstStage = cmp.Or(m.FirstStage, run.Stage)
			w.ExpiresAt = (time.Time{})
			if m.DryRun {
				w.ExpiresAt = m.Expiry()
			}
			m.wordsItem(m.PostingID, m.ID, run.Stage).Put(tx, w)
		}
	}
	if !m.DryRun {
		EntryItem(m.PostingID, m.ID).Put(tx, &Entry{ID: m.ID, Terms: m.Terms, Enclosing: m.Enclosing, By: m.Author, AtOnce: m.StartsAt.IsZero()})
		if err := o.claimAttachments(ctx, tx, m); err != nil {
			return err
		}
	}
	if !m.DryRun && len(m.Slots) > 0 {
		slot.OfferedItem(m.PostingID, m.ID).Put(tx, &slot.Offered{IDs: m.Slots})
	}
	p, err := posting.Read(ctx, o.Authorized, tx, m.PostingID)
	if err != nil {
		return err
	} else if m.DryRun {
		m.doubt(p, chosen)
	}
	if m.Invites == "" {
		return nil
	}
	return o.countSeats(ctx, p, m, chosen.IDs)
}

package send

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// AlimTalkSender sends AlimTalk. No message has an applicant's link, since a mistyped number would get it.
type AlimTalkSender struct {
	Notices
	Client                                             *alimtalk.Client // nil if the stack no longer has AlimTalk
	ReceiptTemplate, NoticeTemplate, InterviewTemplate string
}

type alimTalkMessage struct {
	application.Subject
	template  string
	variables map[string]string // beside name, posting and company
	begin     func() error      // runs once it is known that the message can go; may be nil
}

type arrival func(context.Context, *table.Tx, *outbox.Row) error

// patience is how long to keep asking for a message's result. After that, a message that the carrier has counts as sent,
// and stays "accepted". A message that SOLAPI is not known to have passed on becomes a dead letter.
const patience = 72 * time.Hour

// deliver sends a message, unless an earlier attempt has, and finishes the effect once it has arrived.
// onArrival records what the applicant now knows.
func (t AlimTalkSender) deliver(ctx context.Context, claim *outbox.Claim, write func() (alimTalkMessage, error), onArrival arrival) error {
	if t.Client == nil {
		return errAlimTalkOff
	}
	ticket, now := claim.Ticket, claim.DB.Now()
	if ticket.ID == "" {
		id, err := t.send(ctx, claim, write)
		ticket = (outbox.Ticket{ID: id, At: now})
		if err != nil {
			return err
		}
	}
	progress, err := t.Client.Result(ctx, ticket.ID)
	if errors.Is(err, alimtalk.ErrNoResult) {
		telemetry.Log(ctx).Warn("an AlimTalk result will be asked for again", "error", err)
		err = nil
	}
	arrived, waited := progress == alimtalk.Arrived, now.Sub(ticket.At)
	if errors.Is(err, alimtalk.ErrQuota) {
		err = t.refusedForQuota(ctx, ticket.At)
	} else if err == nil && progress == alimtalk.Taken && waited >= patience {
		err = outcome.Permanent("provider_stalled", "SOLAPI took the message, and has not said in three days that it has passed it on.")
	}
	if err != nil {
		return cmp.Or(claim.Keep(outbox.Ticket{}), err) // so that the next try sends it anew
	}
	if !arrived && waited < patience && ticket.ID != "" {
		return cmp.Or(claim.Keep(ticket), outcome.Until(now.Add(min(waited, patience-waited))))
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		row.Ticket, row.Delivery = (outbox.Ticket{}), outbox.Accepted
		if arrived {
			row.Delivery = outbox.Delivered
		}
		if !arrived || onArrival == nil {
			return nil
		}
		return onArrival(context.WithoutCancel(ctx), tx, row)
	})
}

var errAlimTalkOff = outcome.Skip("alimtalk_off", "AlimTalk is not set up.")

func (t AlimTalkSender) send(ctx context.Context, claim *outbox.Claim, write func() (alimTalkMessage, error)) (id string, err error) {
	m, err := write()
	switch {
	case err != nil:
	case m.template == "":
		err = errAlimTalkOff
	case !normal.KoreanMobile(m.Applicant.Phone):
		err = outcome.Skip("no_korean_mobile", "The applicant has no Korean mobile number.")
	default:
		err = t.awaitQuota(ctx)
	}
	if err == nil && m.begin != nil {
		err = m.begin()
	}
	if err != nil {
		return "", outbox.Unsent(err)
	}
	variables := map[string]string{"name": m.Applicant.MailedName(phrase.Korean), "posting": m.Posting.Title, "company": m.Company.Name}
	maps.Copy(variables, m.variables)
	if id, err = t.Client.Send(ctx, claim.ID, m.Applicant.Phone, m.template, variables); err == nil {
		t.countSent(ctx)
	}
	return id, err
}

func (t AlimTalkSender) Receipt(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	return t.deliver(ctx, claim, func() (alimTalkMessage, error) {
		s, err := application.SubjectOf(ctx, claim)
		spend := func() error { return receipts.spend(ctx, claim, claim.Kind, s.Applicant.Phone) }
		return alimTalkMessage{Subject: s, template: t.ReceiptTemplate, begin: spend}, err
	}, nil)
}

// Notice sends the notice of a move.
func (t AlimTalkSender) Notice(ctx context.Context, claim *outbox.Claim, in messages.InStage) error {
	return t.deliver(ctx, claim, func() (alimTalkMessage, error) {
		s, err := ofMove(ctx, claim)
		if err != nil {
			return alimTalkMessage{}, err
		}
		return t.announcement(ctx, claim, s, &announce.Entry{Terms: announce.Terms{Tells: true}}, s.In(phrase.Korean).Blanks()), nil
	}, func(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
		return notified.Reached(ctx, t.Env, tx, row, in.Stage)
	})
}

// Message sends a message that is a notice, or an invitation.
func (t AlimTalkSender) Message(ctx context.Context, claim *outbox.Claim, in messages.InStage) error {
	return t.deliver(ctx, claim, func() (alimTalkMessage, error) {
		s, entry, err := ofMessage(ctx, claim, in)
		if err != nil {
			return alimTalkMessage{}, err
		}
		_, blanks, err := entry.Letter(ctx, claim.DB, entry.ID, in.Stage, s.In(phrase.Korean))
		return t.announcement(ctx, claim, s, entry, blanks), err
	}, func(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
		entry, err := table.Or(announce.EntryItem(claim.Event.Scope, claim.Event.ID).Get(ctx, tx))
		if !entry.Tells {
			return err
		}
		return notified.Reached(ctx, t.Env, tx, row, in.Stage)
	})
}

func (t AlimTalkSender) announcement(
	ctx context.Context, claim *outbox.Claim, s application.Subject, entry *announce.Entry, b company.Blanks,
) alimTalkMessage {
	m := alimTalkMessage{s, t.NoticeTemplate, map[string]string{"stage": b.Stage, "posting": b.Posting, "company": b.Company}, func() error {
		return claim.DB.Update(ctx, func(tx *table.Tx) error { return begin(ctx, tx, claim.Row, s.Applicant, entry) })
	}}
	if entry.Invites != "" {
		m.template, m.variables = t.InterviewTemplate, interviewVariables(s, interview.Unpicked, application.Interview{ReplyBy: entry.ReplyBy})
	}
	return m
}

// Interview sends news of an interview.
func (t AlimTalkSender) Interview(ctx context.Context, claim *outbox.Claim, news interview.News) error {
	return t.deliver(ctx, claim, func() (alimTalkMessage, error) {
		s, i, err := ofInterview(ctx, claim, news)
		if err != nil {
			return alimTalkMessage{}, err
		}
		return alimTalkMessage{Subject: s, template: t.InterviewTemplate, variables: interviewVariables(s, news.Occasion, i)}, nil
	}, func(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
		return interview.AlimTalkArrived(ctx, t.Env, tx, row, news)
	})
}

func interviewVariables(s application.Subject, o interview.Occasion, i application.Interview) map[string]string {
	variables := map[string]string{
		"news": headline(o).In(phrase.Korean), "time": s.Company.When(i.StartsAt, phrase.Korean), "place": cmp.Or(i.Location, "-"),
	}
	if o == interview.Unpicked || o == interview.Proposed {
		chooseBy := phrase.New("Choose by %s, with the link in our mail", s.Company.When(i.ReplyBy, phrase.Korean))
		variables["time"], variables["place"] = chooseBy.In(phrase.Korean), "-"
	}
	return variables
}

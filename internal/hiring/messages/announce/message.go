// Package announce sends a message to a selection of applicants: any text, the notice of each applicant's stage,
// or an invitation to an interview. The text and the recipients are fixed at the request. Just before it is sent,
// each mail checks that its message is not cancelled and that its applicant has not moved (G13).
package announce

import (
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Terms is what a message does apart from delivering its text.
type Terms struct {
	Tells   bool      `json:"tells,omitempty"`   // it is the notice of each one's stage
	Again   bool      `json:"again,omitempty"`   // also to those who have been told
	Invites string    `json:"invites,omitempty"` // the stage to whose interviews it invites
	ReplyBy time.Time `json:"reply_by,omitzero"`
	Only    string    `json:"only,omitempty"`    // the applicant, if it is to one alone
	Opening string    `json:"opening,omitempty"` // the posting to which it invites people in the talent pool
}

// Message is the stored job that sends one message.
type Message struct {
	bulk.Work
	Terms
	Enclosing
	Filenames  []string        `json:"filenames,omitempty"`        // of a dry run's attachments
	Needs      map[string]need `json:"needs,omitempty"`            // by stage
	FirstStage string          `json:"first_stage,omitempty"`      // the stage whose subject a list shows
	Template   string          `json:"template,omitempty"`         // that its words came from
	Seats      *Seats          `json:"seats,omitempty"`            // of an invitation
	Slots      []string        `json:"slots,omitempty"`            // those on offer, if not all of the stage's
	Untold     int             `json:"untold_positions,omitempty"` // in a dry run: how many have a new position that it does not tell them of
	Telling    int             `json:"told_positions,omitempty"`   // and how many it does tell
	SeatsIn    string          `json:"seats_in,omitempty"`         // the name of another stage that had free seats

	words     map[string]*Words // by stage, until they are stored
	gaps      map[string]error  // by stage: what [company.Template.CheckGaps] says of its words
	now       time.Time
	others    Schedule          // at the request
	everyone  []*search.Summary // the posting's applicants, at the request
	conflicts []string          // ids of duplicates whose results differ, at the request
}

// need is what an applicant must have for a text's placeholders to be filled.
type need struct {
	Booking    bool   `json:"booking,omitempty"`
	Invitation bool   `json:"invitation,omitempty"`
	Fields     string `json:"fields,omitempty"` // the ids of staff fields, separated by spaces
}

func (n need) lacksField(s *search.Summary) bool {
	return slices.ContainsFunc(strings.Fields(n.Fields), func(id string) bool { return s.StaffFields.Get(id) == "" })
}

// Seats is how many seats were free when an invitation was requested, and for how many people.
type Seats struct {
	Free    int      `json:"free"`
	People  int      `json:"people" doc:"Those invited now, and those invited before who have not picked."`
	ShortIn []string `json:"short_in,omitempty" doc:"The positions that have more such people than free seats."`
}

// Short reports whether some people would find no seat. s may be nil.
func (s *Seats) Short() bool { return s != nil && (s.Free < s.People || len(s.ShortIn) > 0) }

// SeatsWarning warns that an invitation has too few seats.
func (m *Message) SeatsWarning() phrase.Phrase {
	s := m.Seats
	if s.Free == 0 && m.SeatsIn != "" {
		return phrase.Coded("too_few_seats", "This stage has no free slots, so their link would show no times. Move them to %s first, or lay out slots here.", m.SeatsIn)
	}
	if len(s.ShortIn) > 0 {
		return phrase.Coded("too_few_seats", "These positions have fewer free seats than people who need one: %s. Lay out more slots for them.",
			strings.Join(s.ShortIn, ", "))
	}
	return phrase.Coded("too_few_seats", "Free seats: %s. People who need one: %s. Lay out more slots, or some will find none.",
		s.Free, s.People)
}

// PositionWarnings says what a preview's text does about those whom staff have moved to another position.
func (m *Message) PositionWarnings() (all []phrase.Phrase) {
	if m.Telling > 0 {
		all = append(all, phrase.Coded("tells_position", "Moved to another position, and learning of it from this text: %s.", m.Telling))
	}
	if m.Untold > 0 {
		all = append(all, phrase.Coded("position_untold", "Moved to another position, which this text does not say: %s. To tell them, put {{position}} in it.", m.Untold))
	}
	return all
}

// Entry lists a message under its posting. It is small and outlives the [Message], so every mail can check
// it for a cancellation, however late the mail is replayed.
type Entry struct {
	ID string `json:"id"`
	Terms
	Enclosing
	By          access.Author `json:"by,omitzero"`
	AtOnce      bool          `json:"at_once,omitempty"` // it never waited for a time
	CancelledAt time.Time     `json:"cancelled_at,omitzero"`
}

var EntryType = &table.Type[Entry]{Name: "message_entry"}

func EntryItem(postingID, id string) table.Item[Entry] {
	return EntryType.At(posting.Partition(postingID), "message#"+id)
}

func entries(postingID string) table.Range[Entry] {
	return table.In(EntryType, posting.Partition(postingID)).Prefixed("message#").Reversed()
}

// The effects that a message enqueues for each applicant.
var (
	Mail = outbox.Kind[messages.InStage]{Spec: outbox.Spec{
		Name: "message_mail", Queue: hiring.BulkMailQueue, Awaited: true, Label: phrase.New("Message"),
	}}
	AlimTalk = outbox.Kind[messages.InStage]{Spec: outbox.Spec{
		Name: "message_alimtalk", Queue: hiring.BulkAlimTalkQueue, Awaited: true, Label: phrase.New("Message by AlimTalk"),
	}}
)

var Messages = bulk.Chain[Message, *Message]{
	Action: bulk.Action[Message, *Message]{
		Needs: access.Message, LoggedAction: access.Messaged,
		Type:      &table.Type[Message]{Name: "message"},
		Requested: &outbox.Topic[outbox.None]{Name: "message.requested"},
		NotFound:  usererr.NotFound("message_not_found", "There is no such message."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "message", Queue: hiring.RecordsQueue, Awaited: true, Essential: true, Label: phrase.New("Write to applicants"),
	}},
	Happens: application.WasNotified,
	Change: func(m *Message, commit *store.Commit, a *application.Applicant, _ bulk.Share) (*application.Applicant, bulk.Why) {
		m.now = commit.Event.At
		return nil, m.Refuses(search.Summarize(a, commit.Posting))
	},
	Enqueues: (*Message).effectsFor,
	Cancelled: func(ctx context.Context, r table.Reader, m *Message) (bool, error) {
		entry, err := table.Or(EntryItem(m.PostingID, m.ID).Get(ctx, r))
		return !entry.CancelledAt.IsZero(), err
	},
}

func (m *Message) effectsFor(env *hiring.Env, event outbox.Event, a *application.Applicant) []*outbox.Row {
	mail := Mail.New(event, messages.InStage{Stage: a.Stage}, a.ID)
	mail.ID = messages.NoticeID(a.ID, m.ID)
	if !m.sendsAlimTalkTo(env, a.Email, a.Phone) {
		return []*outbox.Row{mail}
	}
	alimTalk := AlimTalk.New(event, messages.InStage{Stage: a.Stage}, a.ID)
	alimTalk.ID = messages.AlimTalkID(a.ID, m.ID)
	return []*outbox.Row{mail, alimTalk}
}

// sendsAlimTalkTo reports whether the message also goes to someone by AlimTalk. An invitation needs an email too, for its link.
func (m *Message) sendsAlimTalkTo(env *hiring.Env, email, phone string) bool {
	return (m.Tells && env.AlimTalk.Notices || m.Invites != "" && env.AlimTalk.Interviews && email != "") && normal.KoreanMobile(phone)
}

const (
	alreadyNotified bulk.Why = "!already_told"
	nothingToTell   bulk.Why = "!nothing_to_tell"
	notOwed         bulk.Why = "!not_owed"
	alreadyBooked   bulk.Why = "!already_booked"
	noInterview     bulk.Why = "!no_interview"
	noValue         bulk.Why = "!no_value"
	scheduled       bulk.Why = "!scheduled"
	notPooled       bulk.Why = "!not_in_pool"
	conflict        bulk.Why = "!conflict"
	superseded      bulk.Why = "!superseded"
)

// NotPooledReason is why an invitation to apply is not sent.
var NotPooledReason = phrase.Coded("not_in_pool", "They are not in the talent pool.")

// Leaves implements [bulk.Task].
func (m *Message) Leaves(stage string) bool { return m.Invites != "" && stage != m.Invites }

// Refuses implements [bulk.Task].
func (m *Message) Refuses(s *search.Summary) bulk.Why {
	switch booked, needs := s.Interview == application.Booked || s.Interview == application.NoShow, m.Needs[s.Stage]; {
	case m.Opening != "" && !s.Pooled(m.now):
		return notPooled
	case s.Withdrawn() && m.Opening == "", s.Out() && (m.Tells || m.Invites != ""):
		return bulk.Out(s.RetentionDates)
	case m.Tells && m.refusesNotice(s) != "":
		return m.refusesNotice(s)
	case m.Invites != "" && s.Interview == application.Booked:
		return alreadyBooked
	case m.Tells && m.others.Notice(s) != nil, m.Invites != "" && m.others.Invitation(s) != nil:
		return scheduled
	case m.Invites == "" && (needs.Booking && !booked || needs.Invitation && s.Interview == ""):
		return noInterview
	case needs.lacksField(s):
		return noValue
	}
	return ""
}

func (m *Message) refusesNotice(s *search.Summary) bulk.Why {
	switch {
	case s.NoNotice && !m.Again:
		return notOwed
	case s.Stage == posting.FirstStage && s.MovedAt.IsZero() && s.NoticeState != application.NoticeDue:
		return nothingToTell
	case !m.Again && s.NoticeState == application.NoticeGiven:
		return alreadyNotified
	case s.Verdict == application.Superseded:
		return superseded
	case slices.Contains(m.conflicts, s.ID):
		return conflict
	}
	return ""
}

// Explain implements [bulk.Task].
func (m *Message) Explain(why bulk.Why, p *posting.Posting) (phrase.Phrase, bool) {
	if reason, own := map[bulk.Why]phrase.Phrase{
		alreadyNotified: messages.AlreadyNotifiedReason, notPooled: NotPooledReason, noInterview: messages.NoInterviewReason,
		conflict: duplicates.ConflictReason, superseded: duplicates.SupersededReason, noValue: messages.NoValueReason,
		notOwed:       messages.NotOwedReason,
		nothingToTell: phrase.Coded("nothing_to_tell", "They are still in the first stage, so there is nothing to tell."),
		scheduled:     phrase.Coded("scheduled", "Theirs is scheduled already. To send it sooner, cancel that message first."),
		alreadyBooked: phrase.Coded("already_booked", "They have an interview already."),
	}[why]; own {
		return reason, true
	}
	stage, _ := p.Stage(m.Invites)
	return phrase.Coded("other_stage", "They are not in %s. Move them there first.", stage.Name), why != bulk.Deleted && m.Leaves(string(why))
}

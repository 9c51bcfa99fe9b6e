// Package search keeps an applicant's meta: a summary, and a pending change that says that the summary
// is not indexed yet. Meta is written in the same transaction as its applicant.
//
// Package indexer moves pending changes into a snapshot in the bucket, package snapshot reads the two together,
// and package list filters and sorts the result. Duplicate marks and a posting's counts follow as effects.
package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
)

// Summary is what a list shows of an applicant, and filters on.
type Summary struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	Name      string    `json:"name"`
	Email     string    `json:"email,omitempty"`
	Phone     string    `json:"phone,omitempty"`
	Stage     string    `json:"stage"`
	AppliedAt time.Time `json:"applied_at"`
	Thumbnail string    `json:"thumbnail,omitempty"`
	Choices   []string  `json:"choices,omitempty"` // see [Choice]
	Shared    []string  `json:"shared,omitempty"`  // match keys that another applicant has too
	application.Codes
	MovedAt          time.Time                  `json:"moved_at,omitzero"`
	Tags             []string                   `json:"tags,omitempty"`
	StaffFields      application.Values         `json:"staff_fields,omitempty"`
	Figures          application.Values         `json:"figures,omitempty"`  // see [application.Answers.Figures]
	Position         string                     `json:"position,omitempty"` // only if staff have set it; see [Scoring.Position]
	NotifiedPosition string                     `json:"told_position,omitempty"`
	Texts            Texts                      `json:"texts,omitzero"`
	Unread           bool                       `json:"unread,omitempty"`   // the résumé's text is still to come
	Textless         bool                       `json:"textless,omitempty"` // the résumé has none
	Reviews          application.ReviewsByStage `json:"panels,omitempty"`
	Channel          string                     `json:"channel,omitempty"`
	Language         string                     `json:"language,omitempty"`
	NoticeState      application.NoticeState    `json:"heard,omitempty"`
	Interview        application.Standing       `json:"interview,omitempty"`      // of the present stage
	UnreachedUntil   time.Time                  `json:"unreached_until,omitzero"` // see [application.Applicant.UnreachedUntil]
	TimeInStage      application.TimeInStage    `json:"trail,omitempty"`
	NotifiedOf       string                     `json:"told_of,omitempty"`   // the last stage notified, if not the present one
	BookedFor        time.Time                  `json:"booked_for,omitzero"` // the start of their interview in the present stage
	Expecting        bool                       `json:"expecting,omitempty"` // see [application.Applicant.Expecting]
	Verdict          application.Verdict        `json:"verdict,omitempty"`   // what staff decided about this duplicate
	ImportedAt       time.Time                  `json:"imported_at,omitzero"`
	Reason           string                     `json:"reason,omitempty"`
	NoNotice         bool                       `json:"no_notice,omitempty"` // see [application.Applicant.OwedNoNotice]
	FollowUpOn       string                     `json:"follow_up_on,omitempty"`
	InterviewedAt    time.Time                  `json:"interviewed_at,omitzero"` // see [application.Applicant.FirstInterview]
	OfferedAt        time.Time                  `json:"offered_at,omitzero"`     // when they were first sent an offer
	Offer            *application.Offer         `json:"offer,omitempty"`         // the latest
	Unanswered       time.Time                  `json:"unanswered,omitzero"`     // since when a reply of theirs waits
	Owed             []application.Asked        `json:"owed,omitempty"`
	Answer           *Answer                    `json:"answer,omitempty"` // to the last that they were sent
	Transfer         *application.Transfer      `json:"transfer,omitempty"`
	Copied           bool                       `json:"copied,omitempty"`
	NotSame          []string                   `json:"not_same,omitempty"`
	PrivateNotes     []int                      `json:"private_notes,omitempty"`
	application.RetentionDates
}

// Answer is how and when an applicant answered an offer.
type Answer struct {
	State application.OfferState `json:"state"`
	At    time.Time              `json:"at"`
}

// Texts is the revision of each source of an applicant's searchable text. It is zero for a source without text.
type Texts struct {
	Answers   string `json:"answers,omitempty"`
	Notes     int    `json:"notes,omitempty"` // how many were added
	NoteEdits int    `json:"note_edits,omitempty"`
	Resume    string `json:"resume,omitempty"`
	Version   int    `json:"version,omitempty"` // the [IndexVersion] that they need
}

// IndexVersion is the version of the rules that cut text into tokens. To index all text again, raise it and
// rewrite every summary in a migration.
const IndexVersion = 2

// Summarize derives all of a summary but its duplicate marks.
func Summarize(a *application.Applicant, p *posting.Posting) *Summary {
	s := &Summary{ID: a.ID, PostingID: a.PostingID, Name: a.Name, Email: a.Email, Phone: a.Phone, Stage: a.Stage, AppliedAt: a.AppliedAt}
	s.MovedAt, s.Tags, s.Reviews, s.Channel = a.StageSince, a.Tags, a.Reviews, a.Channel
	s.Language, s.NoticeState, s.Interview = a.Language, a.NoticeState(), a.Interviews[a.Stage].Standing()
	s.TimeInStage, s.RetentionDates, s.UnreachedUntil = a.TimeInStage, a.RetentionDates(), a.UnreachedUntil()
	s.ImportedAt, s.StaffFields, s.Figures = a.ImportedAt, a.StaffFields, a.Answers.Figures()
	s.Codes, s.Expecting, s.Verdict, s.PrivateNotes = a.Codes, a.Expecting(), a.Duplicate, a.PrivateNotes
	s.Position, s.NotifiedPosition = a.Position, a.NotifiedPosition
	if last := cmp.Or(a.Notified.Stage, a.Notified.Elsewhere); last != a.Stage {
		s.NotifiedOf = last
	}
	if i := a.Interviews[a.Stage]; i.Booked {
		s.BookedFor = i.StartsAt
	}
	s.followFiles(a)
	s.followProgress(a)
	for _, q := range p.Questions {
		if q.HasOptions() {
			for _, option := range a.Answers[q.ID] {
				s.Choices = append(s.Choices, Choice(q.ID, option))
			}
		}
	}
	return s
}

func (s *Summary) followProgress(a *application.Applicant) {
	s.Reason, s.FollowUpOn, s.NotSame, s.Copied = a.Reason, a.FollowUpOn, a.NotSame, a.Copied
	s.InterviewedAt, s.NoNotice, s.Unanswered = a.FirstInterview(), a.OwedNoNotice(), a.Conversation.Unanswered
	for _, o := range a.Offers.Uncommented() {
		s.Offer, s.OfferedAt = &o, cmp.Or(s.OfferedAt, o.SentAt)
		if o.Sent > 0 {
			s.Answer = &Answer{o.State, o.AnsweredAt}
		}
	}
	if s.Answer != nil && s.Answer.At.IsZero() {
		s.Answer = nil
	}
	if len(a.Transfer.From) > 0 {
		s.Transfer = new(a.Transfer)
	}
}

// OfferState is that of their latest offer, or "".
func (s *Summary) OfferState(now time.Time) application.OfferState {
	if s.Offer == nil {
		return ""
	}
	return s.Offer.StateAt(now)
}

// HasOpenOffer reports whether an offer may still be sent to them, or answered.
func (s *Summary) HasOpenOffer(now time.Time) bool { return s.Offer != nil && s.Offer.Open(now) }

func (s *Summary) followFiles(a *application.Applicant) {
	resume := a.Files[application.Resume]
	s.Owed = a.Owed()
	for i := range s.Owed {
		s.Owed[i].UploadID = ""
	}
	s.Thumbnail, s.Texts, s.Unread, s.Textless = a.Files[application.Photo].Thumbnail, TextsOf(a), resume.Unread(), resume.Textless()
}

func TextsOf(a *application.Applicant) Texts {
	texts := Texts{Notes: a.Notes, NoteEdits: a.NoteEdits}
	var answers []string
	for _, id := range slices.Sorted(maps.Keys(a.Answers)) {
		answers = append(answers, id, strings.Join(a.Answers[id], "\n"))
	}
	if len(answers) > 0 {
		texts.Answers = shortHash(answers...)
	}
	if object := a.Files[application.Resume].Text.Object; object != "" {
		texts.Resume = shortHash(object)
	}
	if texts != (Texts{}) {
		texts.Version = IndexVersion
	}
	return texts
}

// Choice stands for one picked option.
func Choice(questionID, option string) string { return shortHash(questionID, option) }

// shortHash has few enough bytes to keep a summary small.
func shortHash(parts ...string) string { return ident.Hash(parts...)[:10] }

// Duplicate reports whether another applicant of the posting matches this one.
func (s *Summary) Duplicate() bool { return len(s.Shared) > 0 }

// Notified reports whether the notice of the present stage has gone out. It is nil if that is not known.
func (s *Summary) Notified() *bool {
	if s.Stage != posting.FirstStage && s.NoticeState == "" {
		return nil
	}
	return new(s.NoticeState != application.NoticeDue)
}

// AwaitsNotice reports whether the applicant is still to be told of their stage.
func (s *Summary) AwaitsNotice() bool {
	return s.NoticeState == application.NoticeDue && !s.Out() && s.Verdict != application.Superseded
}

// Unreachable reports whether the applicant has a coming interview, booked or cancelled, of which no message could tell them.
func (s *Summary) Unreachable(now time.Time) bool { return now.Before(s.UnreachedUntil) }

// StageChangedAt is when the applicant came into its present stage.
func (s *Summary) StageChangedAt() time.Time { return cmp.Or(s.MovedAt, s.AppliedAt) }

// Unannounced reports whether it is a copy that the applicant does not know of.
func (s *Summary) Unannounced() bool { return s.Transfer != nil && s.Transfer.Unannounced }

package api

import (
	"strconv"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
)

// Entry is a letter from staff, or a reply.
type Entry struct {
	ID          string                 `json:"id"`
	Direction   conversation.Direction `json:"direction" enum:"in,out"`
	At          time.Time              `json:"at"`
	From        string                 `json:"from" doc:"Of a mail, the address that it claims. Of a letter, who wrote it. Empty for a reply from the applicant's page."`
	Subject     string                 `json:"subject"`
	Text        string                 `json:"text"`
	Quoted      string                 `json:"quoted"`
	Automatic   bool                   `json:"automatic" doc:"A program sent it, so it waits for no answer."`
	Stranger    bool                   `json:"other_sender,omitempty" doc:"It did not come from the applicant's address."`
	Unverified  bool                   `json:"unverified,omitempty" doc:"It failed DMARC, so its sender may be forged."`
	Attachments []files.Enclosed       `json:"attachments" nullable:"false"`
	Original    string                 `json:"original_url,omitempty" doc:"The whole mail, for 5 minutes."`
	Problems    []string               `json:"problems,omitempty" doc:"What was refused or cut."`
}

func EntryOf(e *conversation.Entry) Entry {
	shown := Entry{
		ID: e.ID, Direction: e.Direction, At: e.At, From: e.From, Subject: e.Subject, Text: e.Text, Quoted: e.Quoted, Automatic: e.Automatic,
		Stranger: e.Stranger, Unverified: e.Unverified, Attachments: append([]files.Enclosed{}, e.Files...),
		Problems: Map(e.Problems, phrase.Phrase.String),
	}
	for _, whole := range e.Whole {
		shown.Original = whole.URL
	}
	return shown
}

// Continued asks for the rest of a list that is too large for one reply.
type Continued struct {
	Cursor int `query:"cursor" minimum:"0" doc:"The next_cursor of the page before."`
}

// EntriesFrom returns as many entries as fit one reply.
func EntriesFrom(all []Entry, from Continued) List[Entry] {
	list := List[Entry]{Items: append([]Entry{}, all[min(from.Cursor, len(all)):]...)}
	for i, bytes := 0, 0; i < len(list.Items); i++ {
		if bytes += page.Size(list.Items[i]); bytes > page.MaxBytes/2 && i > 0 {
			return List[Entry]{list.Items[:i], strconv.Itoa(from.Cursor + i)}
		}
	}
	return list
}

// Asked is a file that an applicant was asked for.
type Asked struct {
	application.Ask
	By       time.Time              `json:"reply_by"`
	Filename string                 `json:"filename,omitempty" doc:"That they handed in."`
	Status   application.FileStatus `json:"status,omitempty" enum:"processing,ready,rejected"`
}

func AskedOf(ask application.Asked, f application.File) Asked {
	return Asked{ask.Ask, ask.By, f.Filename, f.Status}
}

// Appointment is the time and place of an interview.
type Appointment struct {
	SlotID   string         `json:"slot_id,omitempty"`
	StartsAt time.Time      `json:"starts_at,omitzero"`
	Minutes  int            `json:"minutes,omitempty"`
	Location string         `json:"location,omitempty"`
	Sessions []TimedSession `json:"sessions,omitempty" doc:"If it has several."`
}

// TimedSession is one part of an interview.
type TimedSession struct {
	StartsAt     time.Time `json:"starts_at"`
	Minutes      int       `json:"minutes"`
	Location     string    `json:"location"`
	Interviewers []string  `json:"interviewers,omitempty" doc:"In a slot, for staff."`
}

func AppointmentOf(a application.Appointment) Appointment {
	return Appointment{a.SlotID, a.StartsAt, a.Minutes, a.Location, Map(a.Sessions(), func(s application.Appointment) TimedSession {
		return TimedSession{StartsAt: s.StartsAt, Minutes: s.Minutes, Location: s.Location}
	})}
}

// Package mailbox keeps on disk the messages that the local stack has sent, and the delivery reports not yet handled.
package mailbox

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/mail"
	"time"

	"go.etcd.io/bbolt"

	"jiwon/internal/local/disk"
)

// Message is a message that left the stack.
type Message struct {
	Channel   string    `json:"channel"` // "mail" or "alimtalk"
	From      string    `json:"from"`
	To        string    `json:"to"`
	ReplyTo   string    `json:"reply_to,omitempty"`
	InReplyTo string    `json:"in_reply_to,omitempty"`
	Subject   string    `json:"subject"`
	Body      string    `json:"body"`
	HTML      string    `json:"html,omitempty"`
	SentAt    time.Time `json:"sent_at"`

	Attachments []Attachment `json:"attachments"`
}

// Attachment is a part of a mail beside its text.
type Attachment struct {
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	Text        string `json:"text"`
}

// Mail returns a mail as its reader sees it. from is encoded as in a header.
func Mail(from, to, subject, body string, at time.Time) (Message, error) {
	sender, err := mail.ParseAddress(from)
	if err != nil {
		return Message{}, fmt.Errorf("read a mail's sender: %w", err)
	}
	return Message{Channel: "mail", From: sender.Name + " <" + sender.Address + ">", To: to, Subject: subject, Body: body, SentAt: at}, nil
}

type Mailbox struct{ db *disk.DB }

var (
	messagesBucket = []byte("messages") // by their order of arrival
	reportsBucket  = []byte("reports")  // each report is a key
)

// Open opens the mailbox in a file, or creates it.
func Open(path string, durability disk.Durability) (*Mailbox, error) {
	db, err := disk.Open(path, durability, messagesBucket, reportsBucket)
	if err != nil {
		return nil, err
	}
	return &Mailbox{db}, nil
}

func (m *Mailbox) Close() error { return m.db.Close() }

// Add stores messages and, in the same commit, reports that stay until [Mailbox.Reported].
func (m *Mailbox) Add(messages []Message, reports ...string) error {
	return m.db.Update(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket(messagesBucket)
		for _, message := range messages {
			data, err := json.Marshal(message)
			if err != nil {
				return err
			}
			n, err := bucket.NextSequence()
			if err != nil {
				return err
			}
			if err := bucket.Put(binary.BigEndian.AppendUint64(nil, n), data); err != nil {
				return err
			}
		}
		for _, report := range reports {
			if err := tx.Bucket(reportsBucket).Put([]byte(report), nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// Messages returns every message, oldest first.
func (m *Mailbox) Messages() ([]Message, error) {
	messages := []Message{}
	err := m.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(messagesBucket).ForEach(func(_, data []byte) error {
			messages = append(messages, Message{})
			m := &messages[len(messages)-1]
			err := json.Unmarshal(data, m)
			m.Attachments = append([]Attachment{}, m.Attachments...)
			return err
		})
	})
	return messages, err
}

// Unreported returns the reports that have not been handled.
func (m *Mailbox) Unreported() (reports []string, err error) {
	err = m.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(reportsBucket).ForEach(func(report, _ []byte) error {
			reports = append(reports, string(report))
			return nil
		})
	})
	return reports, err
}

// Reported forgets reports that have been handled.
func (m *Mailbox) Reported(reports []string) error {
	return m.db.Update(func(tx *bbolt.Tx) error {
		for _, report := range reports {
			if err := tx.Bucket(reportsBucket).Delete([]byte(report)); err != nil {
				return err
			}
		}
		return nil
	})
}

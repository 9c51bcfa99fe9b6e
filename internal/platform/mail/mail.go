// Package mail hands mail to SES or to an SMTP server.
//
// A sender makes one attempt, and its error is an [outcome.Result] that says whether the
// mail may have left. A provider's own text quotes addresses, so only its code is kept.
package mail

import (
	"bytes"
	"context"
	"net/mail"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/time/rate"

	"jiwon/internal/platform/outcome"
)

// Message is one mail to one recipient.
type Message struct {
	CompanyID, EffectID string // come back in the provider's delivery events
	FromName, ReplyTo   string
	To, Subject, Body   string
	HTML                string    // says the same as Body; may be empty
	Calendar            *Calendar // may be nil
	Attachments         []Attachment
	References          []string // the ids of the mails that it answers, oldest first and without brackets
}

type Attachment struct {
	Filename, ContentType string
	Data                  []byte
}

// simple reports whether SES can compose the message itself.
func (m Message) simple() bool { return m.Calendar == nil && len(m.Attachments)+len(m.References) == 0 }

// Calendar is an invitation. It is sent as an alternative to the text, since Gmail updates no event from an attachment.
type Calendar struct{ Method, Text string }

// mime is the message as SMTP carries it.
func (m Message) mime(from string) (*gomail.Msg, error) {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	err := message.To(m.To)
	if err == nil && m.ReplyTo != "" {
		err = message.ReplyTo(m.ReplyTo)
	}
	if err != nil {
		return nil, outcome.Permanent("bad_email", "The address cannot be used in a mail.")
	}
	message.FromMailAddress(m.from(from))
	message.Subject(oneLine(m.Subject))
	message.SetMessageIDWithValue(m.EffectID + from[strings.LastIndex(from, "@"):])
	message.SetBodyString(gomail.TypeTextPlain, m.Body)
	if len(m.References) > 0 {
		message.SetGenHeaderPreformatted(gomail.HeaderInReplyTo, "<"+m.References[len(m.References)-1]+">")
		message.SetGenHeaderPreformatted(gomail.HeaderReferences, "<"+strings.Join(m.References, ">\r\n <")+">")
	}
	if m.HTML != "" {
		message.AddAlternativeString(gomail.TypeTextHTML, m.HTML)
	}
	for _, a := range m.Attachments {
		message.AttachReadSeeker(a.Filename, bytes.NewReader(a.Data), gomail.WithFileContentType(gomail.ContentType(a.ContentType)))
	}
	if m.Calendar != nil {
		contentType := gomail.ContentType("text/calendar; method=" + m.Calendar.Method)
		message.AddAlternativeString(contentType, m.Calendar.Text, gomail.WithPartEncoding(gomail.EncodingB64))
	}
	return message, nil
}

type Sender interface {
	Send(context.Context, Message) error
}

// oneLine removes line breaks, which would end a header.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// from shortens the name until the whole, once encoded, is no longer than SES allows.
func (m Message) from(address string) *mail.Address {
	const maxEncoded = 320
	for name := []rune(oneLine(m.FromName)); ; name = name[:len(name)-1] {
		if from := (&mail.Address{Name: string(name), Address: address}); len(name) == 0 || len(from.String()) <= maxEncoded {
			return from
		}
	}
}

const longestPause = 8 * time.Second

type paced struct {
	Sender
	limiter *rate.Limiter
}

// Paced limits a sender to so many mails a second. 0 is no limit.
func Paced(sender Sender, perSecond float64) Sender {
	if perSecond == 0 {
		return sender
	}
	return paced{sender, rate.NewLimiter(rate.Limit(perSecond), 1)}
}

func (p paced) Send(ctx context.Context, m Message) error {
	// A mail that would leave just before the deadline risks an unknown outcome.
	waitCtx, cancel := context.WithTimeout(ctx, longestPause)
	defer cancel()
	if p.limiter.Wait(waitCtx) != nil {
		return outcome.Throttled()
	}
	return p.Sender.Send(ctx, m)
}

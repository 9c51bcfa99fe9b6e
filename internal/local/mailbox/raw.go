package mailbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"
)

// Raw parses a MIME mail.
func Raw(data []byte, to string, at time.Time) (Message, error) {
	raw, err := mail.CreateReader(bytes.NewReader(data))
	if err != nil {
		return Message{}, fmt.Errorf("read a mail: %w", err)
	}
	subject, subjectErr := raw.Header.Subject()
	m, fromErr := Mail(raw.Header.Get("From"), to, subject, "", at)
	m.ReplyTo, m.InReplyTo = strings.Trim(raw.Header.Get("Reply-To"), "<>"), raw.Header.Get("In-Reply-To")
	for err = errors.Join(subjectErr, fromErr); err == nil; {
		var part *mail.Part
		if part, err = raw.NextPart(); err == io.EOF { //nolint:errorlint // A wrapped one means that the mail is cut short.
			return m, nil
		} else if err == nil {
			err = m.add(part)
		}
	}
	return m, fmt.Errorf("read a mail's part: %w", err)
}

func (m *Message) add(part *mail.Part) error {
	text, err := io.ReadAll(part.Body)
	kind := part.Header.Get("Content-Type")
	switch header, attached := part.Header.(*mail.AttachmentHeader); {
	case attached:
		name, nameErr := header.Filename()
		m.Attachments, err = append(m.Attachments, Attachment{name, kind, string(text)}), errors.Join(err, nameErr)
	case strings.HasPrefix(kind, "text/plain"):
		m.Body = strings.ReplaceAll(string(text), "\r\n", "\n")
	case strings.HasPrefix(kind, "text/html"):
		m.HTML = string(text)
	default:
		m.Attachments = append(m.Attachments, Attachment{"invite.ics", kind, string(text)})
	}
	return err
}

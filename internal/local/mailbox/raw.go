package mailbox

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"time"
)

// Raw parses a MIME mail that has a text and a calendar.
func Raw(data []byte, to string, at time.Time) (Message, error) {
	raw, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return Message{}, fmt.Errorf("read a mail: %w", err)
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(raw.Header.Get("Subject"))
	m, fromErr := Mail(raw.Header.Get("From"), to, subject, "", at)
	_, parameters, typeErr := mime.ParseMediaType(raw.Header.Get("Content-Type"))
	if err := errors.Join(subjectErr, fromErr, typeErr); err != nil {
		return m, err
	}
	for parts := multipart.NewReader(raw.Body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped one means that the mail is cut short.
			return m, nil
		} else if err != nil {
			return m, fmt.Errorf("find a mail's part: %w", err)
		}
		var content io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		text, err := io.ReadAll(content)
		if err != nil {
			return m, fmt.Errorf("read a mail's part: %w", err)
		}
		if kind := part.Header.Get("Content-Type"); strings.HasPrefix(kind, "text/plain") {
			m.Body = strings.ReplaceAll(string(text), "\r\n", "\n")
		} else {
			m.Attachments = append(m.Attachments, Attachment{"invite.ics", kind, string(text)})
		}
	}
}

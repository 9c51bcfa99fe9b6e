package local

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"slices"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/ident"
)

// maxReceived is the largest mail that SES puts in a bucket.
const maxReceived = 40 << 20

var errNotOurs = errors.New("no recipient is at the stack's reply domain")

// Receive stands in for SES's receipt rule: it puts a raw mail in the bucket, and queues the notification. The verdicts
// are FAIL if the mail's header has X-SES-Spam-Verdict: FAIL, X-SES-Virus-Verdict: FAIL or Authentication-Results with dmarc=fail.
func (s *Stack) Receive(ctx context.Context, raw []byte, to ...string) error {
	domain := s.Parameters["ReplyDomain"]
	to = slices.DeleteFunc(slices.Clone(to), func(address string) bool { return !strings.HasSuffix(strings.ToLower(address), "@"+domain) })
	if domain == "" || len(to) == 0 {
		return errNotOurs
	}
	key := conversation.InboundFolder + strings.ToLower(ident.Secret())
	header, _ := textproto.NewReader(bufio.NewReader(bytes.NewReader(raw))).ReadMIMEHeader() // as far as it can be read
	verdict := func(name, failure string) map[string]string {
		return map[string]string{"status": map[bool]string{true: "FAIL",
			false: "PASS"}[strings.Contains(strings.ToLower(header.Get(name)), failure)]}
	}
	notification, err := json.Marshal(map[string]any{
		"notificationType": "Received", "mail": map[string]any{"timestamp": s.Now().UTC()},
		"receipt": map[string]any{
			"recipients": to, "action": map[string]string{"type": "S3", "bucketName": s.Bucket, "objectKey": key},
			"spamVerdict": verdict("X-SES-Spam-Verdict", "fail"), "virusVerdict": verdict("X-SES-Virus-Verdict", "fail"),
			"dmarcVerdict": verdict("Authentication-Results", "dmarc=fail"),
		},
	})
	if err = cmp.Or(err, s.Files.Put(ctx, key, "application/octet-stream", bytes.NewReader(raw))); err != nil {
		return err
	}
	if err := s.stores.Mailbox.Add(nil, string(notification)); err != nil {
		return err
	}
	s.report(string(notification))
	return nil
}

func (s *Stack) serveReceive(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxReceived))
	if err != nil {
		refuse(w, r, http.StatusRequestEntityTooLarge, "SES takes a mail of at most 40 MB.")
	} else if s.received(w, r, raw, r.URL.Query()["to"]...) {
		w.WriteHeader(http.StatusAccepted)
	}
}

func (s *Stack) received(w http.ResponseWriter, r *http.Request, raw []byte, to ...string) bool {
	err := s.Receive(r.Context(), raw, to...)
	if errors.Is(err, errNotOurs) {
		refuse(w, r, http.StatusUnprocessableEntity, err.Error())
	} else if err != nil {
		refuse(w, r, http.StatusInternalServerError, err.Error())
	}
	return err == nil
}

// ReplyTo writes an answer to a mail as a mail program would, with the mail quoted below it.
func ReplyTo(m Sent, text string) ([]byte, error) {
	reply := gomail.NewMsg()
	if err := errors.Join(reply.From(m.To), reply.To(m.ReplyTo)); err != nil {
		return nil, err
	}
	reply.Subject("Re: " + strings.TrimPrefix(m.Subject, "Re: "))
	reply.SetMessageIDWithValue(ident.Short() + "@example.com")
	quoted := "> " + strings.ReplaceAll(m.Body, "\n", "\n> ")
	reply.SetBodyString(gomail.TypeTextPlain, fmt.Sprintf("%s\n\nOn %s, %s wrote:\n%s\n", text, m.SentAt.Format(time.DateOnly), m.From,
		quoted))
	var raw bytes.Buffer
	_, err := reply.WriteTo(&raw)
	return raw.Bytes(), err
}

// serveReply is the inbox page's Reply button.
func (s *Stack) serveReply(w http.ResponseWriter, r *http.Request) {
	m := Sent{From: r.FormValue("from"), To: r.FormValue("to"), ReplyTo: r.FormValue("reply_to"), Subject: r.FormValue("subject"),
		SentAt: s.Now()}
	m.Body = strings.ReplaceAll(r.FormValue("body"), "\r\n", "\n")
	if raw, err := ReplyTo(m, r.FormValue("text")); err != nil {
		refuse(w, r, http.StatusUnprocessableEntity, err.Error())
	} else if s.received(w, r, raw, m.ReplyTo) {
		http.Redirect(w, r, "inbox#replied", http.StatusSeeOther)
	}
}

package mail_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	netmail "net/mail"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/mail"
	"jiwon/internal/platform/outcome"
)

type inbox struct {
	refuse   error
	received chan []byte
}

func (*inbox) Reset()                                 {}
func (*inbox) Logout() error                          { return nil }
func (*inbox) Mail(string, *smtp.MailOptions) error   { return nil }
func (i *inbox) Rcpt(string, *smtp.RcptOptions) error { return i.refuse }
func (*inbox) AuthMechanisms() []string               { return []string{sasl.Plain} }

func (*inbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if user != "user" || password != "password" {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (i *inbox) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	i.received <- data
	return err
}

// serve starts a server with that security, and returns a sender that trusts it.
func serve(t *testing.T, security string, refuse error) (*mail.SMTP, chan []byte) {
	borrowed := httptest.NewTLSServer(nil) // only for its certificate
	borrowed.Close()
	box := &inbox{refuse, make(chan []byte, 1)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	switch config := (&tls.Config{Certificates: borrowed.TLS.Certificates}); security {
	case "tls":
		listener = tls.NewListener(listener, config)
	case "starttls":
		server.TLSConfig = config
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return &mail.SMTP{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Security: security, From: "jiwon@example.com", Username: "user",
		Password: func(context.Context) (string, error) { return "password", nil },
		TLS:      &tls.Config{RootCAs: borrowed.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs, ServerName: "127.0.0.1"},
	}, box.received
}

var letter = mail.Message{
	EffectID: "e",
	FromName: "채용\r\nBcc: a@example.com",
	To:       "to@example.com",
	Subject:  "제목\r\nBcc: b@example.com",
	Body:     "본문",
}

func outcomeOf(t *testing.T, err error) outcome.Outcome {
	result, ok := errors.AsType[*outcome.Result](err)
	if !ok || strings.Contains(err.Error(), "to@example.com") {
		t.Fatalf("the error is %v", err)
	}
	return result.Outcome
}

func TestSMTPSendsOverTLSAndNoLineBreakAddsAHeader(t *testing.T) {
	for _, security := range []string{"starttls", "tls"} {
		sender, received := serve(t, security, nil)
		if err := sender.Send(t.Context(), letter); err != nil {
			t.Fatal(security, err)
		}
		parsed, err := netmail.ReadMessage(bytes.NewReader(<-received))
		if err != nil {
			t.Fatal(err)
		}
		subject, err := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
		from, fromErr := parsed.Header.AddressList("From")
		if err != nil || fromErr != nil || subject != "제목 Bcc: b@example.com" || parsed.Header.Get("Bcc") != "" ||
			from[0].Name != "채용 Bcc: a@example.com" {
			t.Errorf("%s: the headers are %v (%v, %v)", security, parsed.Header, err, fromErr)
		}
	}
}

func TestSMTPSendsNothingToAServerWithoutTLS(t *testing.T) {
	sender, received := serve(t, "none", nil)
	sender.Security, sender.Username = "starttls", ""
	if got := outcomeOf(t, sender.Send(t.Context(), letter)); got != outcome.Failed || len(received) > 0 {
		t.Errorf("the outcome is %s", got)
	}
}

func TestSMTPRepliesDecideTheOutcome(t *testing.T) {
	for code, want := range map[int]outcome.Outcome{550: outcome.Refused, 451: outcome.Failed, 454: outcome.TooEarly} {
		sender, _ := serve(t, "starttls", &smtp.SMTPError{Code: code, Message: "no to@example.com"})
		if got := outcomeOf(t, sender.Send(t.Context(), letter)); got != want {
			t.Errorf("%d gives %s, want %s", code, got, want)
		}
	}
}

func TestStackSendsItsReceiptsBySMTPWhenSetTo(t *testing.T) {
	sender, received := serve(t, "none", nil)
	s := stacktest.New(t, func(o *local.Options) {
		o.Parameters = map[string]string{"SmtpHost": sender.Host, "SmtpPort": strconv.Itoa(sender.Port), "SmtpSecurity": "none"}
	})
	s.Apply(s.NewPosting(), 0)
	if row := s.Row(messages.Receipt.Name); row.Delivery != outbox.Accepted || !bytes.Contains(<-received, []byte(stacktest.Email(0))) {
		t.Errorf("the receipt is %+v", row)
	}
}

func TestSESIsCalledOnceAndItsAnswerDecidesTheOutcome(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		want   outcome.Outcome
	}{
		{400, "MessageRejected", outcome.Refused}, {400, "LimitExceededException", outcome.TooEarly},
		{429, "TooManyRequestsException", outcome.TooEarly},
		{400, "SendingPausedException", outcome.Failed}, {500, "InternalFailure", outcome.Unknown}, {0, "", outcome.Unknown},
	} {
		var calls atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1); c.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("X-Amzn-Errortype", c.code)
			http.Error(w, `{"message":"no to@example.com"}`, c.status)
		}))
		got := outcomeOf(t, mail.NewSES(local.Config(server.URL), "jiwon@example.com", "set").Send(t.Context(), letter))
		if server.Close(); got != c.want || calls.Load() != 1 {
			t.Errorf("%d %s gives %s after %d calls", c.status, c.code, got, calls.Load())
		}
	}
}

package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"time"

	gomail "github.com/wneessen/go-mail"

	"jiwon/internal/platform/outcome"
)

const smtpTimeout = 10 * time.Second

type SMTP struct {
	Host, Username, From string
	Port                 int
	Security             string // "starttls", "tls" or, for a test server, "none"
	Password             func(context.Context) (string, error)
	TLS                  *tls.Config // nil trusts the system's roots
}

func (s *SMTP) Send(ctx context.Context, m Message) error {
	message, err := m.mime(s.From)
	if err != nil {
		return err
	}
	client, err := s.client(ctx)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return outcome.Temporary("provider_unreachable", "The mail server could not be reached, offered no trusted TLS, or refused the password.")
	}
	defer client.Close() //nolint:errcheck // The mail's outcome is settled before the goodbye.
	if err := client.Send(message); err != nil && !message.IsDelivered() {
		return smtpResult(err)
	}
	return nil
}

func (s *SMTP) client(ctx context.Context) (*gomail.Client, error) {
	options := []gomail.Option{gomail.WithTimeout(smtpTimeout), gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithPort(s.Port)}
	switch s.Security {
	case "tls":
		options = append(options, gomail.WithSSL())
	case "none":
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.TLS != nil {
		options = append(options, gomail.WithTLSConfig(s.TLS))
	}
	if s.Username != "" {
		password, err := s.Password(ctx)
		if err != nil {
			return nil, err
		}
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover),
			gomail.WithUsername(s.Username), gomail.WithPassword(password))
	}
	return gomail.NewClient(s.Host, options...)
}

func smtpResult(err error) error {
	refused, ok := errors.AsType[*gomail.SendError](err)
	switch {
	case !ok || refused.ErrorCode() == 0:
		return outcome.Uncertain("provider_silent", "The mail provider did not answer.")
	case refused.ErrorCode() == 454 || refused.EnhancedStatusCode() == "4.7.28" || refused.EnhancedStatusCode() == "4.4.5":
		return outcome.Throttled()
	case refused.IsTemp():
		return outcome.Citing(refused.ErrorCode(), outcome.Temporary("provider_unavailable", "The mail provider is not available just now."))
	}
	return outcome.Citing(refused.ErrorCode(), outcome.Permanent("provider_refused", "The mail provider refused the message."))
}

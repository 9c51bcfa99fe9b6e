package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"jiwon/internal/platform/outcome"
)

// SES sends through SES v2.
type SES struct {
	client           *sesv2.Client
	from             string
	configurationSet string
}

// NewSES returns a sender from a verified address.
func NewSES(config aws.Config, from, configurationSet string) *SES {
	// SendEmail has no idempotency token, so a retry by the SDK could repeat a mail unseen.
	return &SES{sesv2.NewFromConfig(config, func(o *sesv2.Options) { o.Retryer = aws.NopRetryer{} }), from, configurationSet}
}

func (s *SES) Send(ctx context.Context, m Message) error {
	utf8 := func(text string) *types.Content { return &types.Content{Data: &text, Charset: aws.String("UTF-8")} }
	simple := &types.Message{Subject: utf8(oneLine(m.Subject)), Body: &types.Body{Text: utf8(m.Body)}}
	if m.HTML != "" {
		simple.Body.Html = utf8(m.HTML)
	}
	in := &sesv2.SendEmailInput{
		FromEmailAddress:     aws.String(m.from(s.from).String()),
		Destination:          &types.Destination{ToAddresses: []string{m.To}},
		Content:              &types.EmailContent{Simple: simple},
		ConfigurationSetName: &s.configurationSet,
		EmailTags: []types.MessageTag{
			{Name: aws.String("company"), Value: &m.CompanyID},
			{Name: aws.String("effect"), Value: &m.EffectID},
		},
	}
	if !m.simple() {
		message, err := m.mime(s.from)
		if err != nil {
			return err
		}
		var raw bytes.Buffer
		if _, err := message.WriteTo(&raw); err != nil {
			return fmt.Errorf("write a mail: %w", err)
		}
		in.Content = &types.EmailContent{Raw: &types.RawMessage{Data: raw.Bytes()}}
	} else if m.ReplyTo != "" {
		in.ReplyToAddresses = []string{m.ReplyTo}
	}
	_, err := s.client.SendEmail(ctx, in)
	return sesResult(err)
}

func sesResult(err error) error {
	if err == nil {
		return nil
	}
	refused, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		return outcome.Uncertain("provider_silent", "The mail provider did not answer.")
	}
	response, _ := errors.AsType[*smithyhttp.ResponseError](err)
	mayHaveSent := response != nil &&
		response.HTTPStatusCode() >= http.StatusInternalServerError && response.HTTPStatusCode() != http.StatusServiceUnavailable
	return outcome.Citing(refused.ErrorCode(), resultOfCode(refused.ErrorCode(), mayHaveSent))
}

func resultOfCode(code string, mayHaveSent bool) error {
	switch code {
	case "TooManyRequestsException", "LimitExceededException", "Throttling", "ThrottlingException":
		return outcome.Throttled()
	case "MessageRejected":
		return outcome.Permanent("provider_refused", "The mail provider refused the message. The sender may not be verified, or the account may be in the SES sandbox.")
	case "MailFromDomainNotVerifiedException":
		return outcome.Permanent("sender_unverified", "The mail provider refused the message, since the sender's domain is not verified.")
	case "AccountSuspendedException":
		return outcome.Permanent("account_suspended", "The mail provider has suspended the account.")
	case "BadRequestException", "NotFoundException":
		return outcome.Permanent("provider_refused", "The mail provider refused the message.")
	case "SendingPausedException":
		return outcome.Temporary("sending_paused", "The mail provider has paused the account's mail.")
	}
	if mayHaveSent {
		return outcome.Uncertain("provider_fault", "The mail provider had a fault, and may or may not have sent the message.")
	}
	return outcome.Temporary("provider_unavailable", "The mail provider is not available just now.")
}

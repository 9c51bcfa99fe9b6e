package local

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/local/mailbox"
	"jiwon/internal/platform/ident"
)

const sendEmailPath = "/v2/email/outbound-emails"

// serveSendEmail stands in for SES.
func (s *Stack) serveSendEmail(w http.ResponseWriter, r *http.Request) {
	var in sesv2.SendEmailInput
	if json.NewDecoder(r.Body).Decode(&in) != nil || !isKnownMail(&in) {
		w.Header().Set("X-Amzn-Errortype", notImplemented)
		http.Error(w, `{"message": "The local stack knows only a text mail with a sender, a subject and one recipient"}`, http.StatusNotImplemented)
	} else if err := s.acceptMail(&in); err != nil {
		s.complain("accept a mail", err)
		w.WriteHeader(http.StatusInternalServerError)
	} else {
		s.writeJSON(w, map[string]string{"MessageId": ident.Short()})
	}
}

func isKnownMail(in *sesv2.SendEmailInput) bool {
	if in.FromEmailAddress == nil || in.Destination == nil || len(in.Destination.ToAddresses) != 1 || in.Content == nil {
		return false
	}
	simple := in.Content.Simple
	return in.Content.Raw != nil || simple != nil && simple.Subject != nil && simple.Body != nil && simple.Body.Text != nil
}

func readMail(in *sesv2.SendEmailInput) (Sent, error) {
	to, content := in.Destination.ToAddresses[0], in.Content.Simple
	if in.Content.Raw != nil {
		return mailbox.Raw(in.Content.Raw.Data, to, time.Now())
	}
	m, err := mailbox.Mail(*in.FromEmailAddress, to, aws.ToString(content.Subject.Data), aws.ToString(content.Body.Text.Data), time.Now())
	if m.ReplyTo = strings.Join(in.ReplyToAddresses, ", "); content.Body.Html != nil {
		m.HTML = aws.ToString(content.Body.Html.Data)
	}
	return m, err
}

// acceptMail stores the mail together with its delivery event, and then queues the event.
func (s *Stack) acceptMail(in *sesv2.SendEmailInput) error {
	mail, mailErr := readMail(in)
	report, reportErr := deliveryReport(in)
	if err := errors.Join(mailErr, reportErr); err != nil {
		return err
	}
	if err := s.stores.Mailbox.Add([]Sent{mail}, report); err != nil {
		return err
	}
	s.report(report)
	return nil
}

// deliveryReport is the event that SES would send. Its mailbox simulator's addresses work here too.
func deliveryReport(in *sesv2.SendEmailInput) (string, error) {
	eventType := "Delivery"
	switch in.Destination.ToAddresses[0] {
	case "bounce@simulator.amazonses.com":
		eventType = "Bounce"
	case "complaint@simulator.amazonses.com":
		eventType = "Complaint"
	}
	tags := map[string][]string{}
	for _, tag := range in.EmailTags {
		tags[aws.ToString(tag.Name)] = []string{aws.ToString(tag.Value)}
	}
	body, err := json.Marshal(map[string]any{
		"eventType": eventType,
		"mail":      map[string]any{"destination": in.Destination.ToAddresses, "tags": tags},
	})
	return string(body), err
}

func (s *Stack) report(event string) {
	id, _ := s.queueAt(s.MailEvents)
	s.Send(id, event)
}

// reportOutstanding queues again the delivery events that were unhandled at the last stop. They are not in the table, so
// no sweep would find them.
func (s *Stack) reportOutstanding() error {
	events, err := s.stores.Mailbox.Unreported()
	for _, event := range events {
		s.report(event)
	}
	if err != nil {
		return fmt.Errorf("report the delivery of earlier mail: %w", err)
	}
	return nil
}

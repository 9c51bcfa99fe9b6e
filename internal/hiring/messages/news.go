package messages

import (
	"cmp"
	"encoding/json"
	"errors"

	"jiwon/internal/outbox"
)

// News is one event of SES's configuration set. It may come in any order, even before our own
// record that the mail was accepted.
type News struct {
	CompanyID, EffectID string
	Status              outbox.Delivery // empty for an event that says nothing of delivery
	Soft                bool
}

var statuses = map[string]outbox.Delivery{
	"Send": outbox.Accepted, "Delivery": outbox.Delivered, "Bounce": outbox.Bounced, "Reject": outbox.Bounced, "Complaint": outbox.Complained,
}

// ParseNews reads a message of the mail events queue. Its error quotes none of it.
func ParseNews(body string) (News, error) {
	// SES tries a topic with this sentence when the stack is created.
	if body == "Successfully validated SNS topic for Amazon SES event publishing." {
		return News{}, nil
	}
	var event struct {
		Type   string `json:"eventType"`
		Bounce struct {
			Type string `json:"bounceType"`
		} `json:"bounce"`
		Mail struct {
			Tags map[string][]string `json:"tags"`
		} `json:"mail"`
	}
	if json.Unmarshal([]byte(body), &event) != nil || event.Type == "" {
		return News{}, errors.New("the message is no SES event")
	}
	return News{
		cmp.Or(event.Mail.Tags["company"]...), cmp.Or(event.Mail.Tags["effect"]...), statuses[event.Type], event.Bounce.Type == "Transient",
	}, nil
}

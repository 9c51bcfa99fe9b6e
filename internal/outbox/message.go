package outbox

import (
	"encoding/json"
	"errors"

	"jiwon/internal/platform/ident"
)

// Message is all that a queue carries.
type Message struct {
	Tenant   string `json:"company"`
	ID       string `json:"effect"`
	Dispatch int    `json:"round"`
}

// Unowned stands in for the tenant of a message that names none.
const Unowned = "unowned"

// ParseMessage reads a message's body. Its error quotes none of it.
func ParseMessage(body string) (Message, error) {
	var m Message
	if json.Unmarshal([]byte(body), &m) != nil || !ident.Valid(m.Tenant) || !ident.Valid(m.ID) || m.Dispatch < 1 {
		return m, errors.New("the message names no effect")
	}
	return m, nil
}

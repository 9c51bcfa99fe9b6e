package local

import (
	"context"

	"jiwon/internal/local/mailbox"
)

// Sent is a message that left the stack.
type Sent = mailbox.Message

// Inbox returns what was sent, oldest first.
func (s *Stack) Inbox(context.Context) ([]Sent, error) { return s.stores.Mailbox.Messages() }

package history

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Letter is a message as sent to an applicant, with a placeholder for their secret link. It is saved just before
// sending, and a history entry refers to it afterwards.
type Letter struct {
	Subject     string            `json:"subject"`
	Body        string            `json:"body"`
	By          access.Author     `json:"by,omitzero"`
	Tells       string            `json:"tells,omitempty"`    // the stage whose notice it is, if any
	Invites     string            `json:"invites,omitempty"`  // or the stage to whose interviews it invites
	Position    string            `json:"position,omitempty"` // the new position that it tells them of, if any
	Replaces    string            `json:"replaces,omitempty"` // the position that they knew of before
	ReplyBy     time.Time         `json:"reply_by,omitzero"`
	Attachments []string          `json:"attachments,omitempty"` // uploads' ids
	Asks        []application.Ask `json:"asks,omitempty"`
	Answers     string            `json:"answers,omitempty"` // the id of the reply that it answers
}

var LetterType = &table.Type[Letter]{Name: "letter"}

// LetterItem is the letter of an effect.
func LetterItem(companyID, effectID string) table.Item[Letter] {
	return LetterType.At(application.Partition(companyID, outbox.Owner(effectID)), "letter#"+effectID)
}

func attachLetters(ctx context.Context, auth access.Authorized, lines []Line) error {
	ids := make([]string, 0, len(lines))
	for _, line := range lines {
		if line.Type == Messaged {
			ids = append(ids, line.Letter)
		}
	}
	letters, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, LetterItem))
	for i := 0; err == nil && i < len(lines); i++ {
		if lines[i].Type == Messaged {
			lines[i].Text, letters = letters[0], letters[1:]
		}
	}
	return err
}

// Letters returns the lines of the letters that an applicant was sent, oldest first. The caller has checked who may read them.
func Letters(ctx context.Context, auth access.Authorized, a *application.Applicant) ([]Line, error) {
	entries, err := Entries(auth.CompanyID, a.ID).Collect(ctx, auth.DB)
	if err != nil {
		return nil, err
	}
	sent := slices.DeleteFunc(lines(a, entries), func(l Line) bool { return l.Type != Messaged })
	err = attachLetters(ctx, auth, sent)
	return slices.DeleteFunc(sent, func(l Line) bool { return l.Text == nil }), err
}

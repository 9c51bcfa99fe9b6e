package spreadsheet

import (
	"bytes"
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Handout is a small file that a request makes for its caller. The gateway passes only text, so it is served from the bucket.
type Handout struct {
	Filename, ContentType string
	Data                  []byte
}

// HandedOut is raised when a [Handout] is stored. The file's folder takes the event's id.
var HandedOut = &outbox.Topic[outbox.None]{Name: "file.handed_out"}

// PlanHandoutExpiry plans the file's removal for after its link has expired.
func PlanHandoutExpiry(event outbox.Event, none outbox.None) []*outbox.Row {
	return []*outbox.Row{Expiry.New(event, none).At(event.At.Add(time.Hour))}
}

var notInFilenames = strings.NewReplacer("/", " ", `\`, " ", ":", " ")

// Filename is a title as the start of a file's name.
func Filename(title string) string { return notInFilenames.Replace(title) }

// Link stores the file, and returns a short-lived link to it. postingID may be empty.
func (h Handout) Link(ctx context.Context, auth access.Authorized, postingID string) (string, error) {
	event := HandedOut.Event(auth.CompanyID, postingID, auth.DB.Now())
	err := auth.DB.Update(ctx, func(tx *table.Tx) error {
		HandedOut.Raise(tx, auth.Follows, event, outbox.None{})
		return nil
	})
	if err != nil {
		return "", err
	}
	key := OutputsOf(auth.CompanyID, event.ID) + "handout"
	if err := auth.Bucket.Put(ctx, key, h.ContentType, bytes.NewReader(h.Data)); err != nil {
		return "", err
	}
	return auth.Bucket.Download(ctx, key, h.Filename)
}

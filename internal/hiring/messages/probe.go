package messages

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// ProbeMail is the mail that `jiwon doctor` follows through a stack. It belongs to no company.
var ProbeMail = outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "probe_mail", Queue: hiring.MailQueue, Label: phrase.New("Test mail")}}

// Probe holds the test mail's address, since an effect's row may not hold personal data.
type Probe struct {
	To    string    `json:"to"`
	Until time.Time `json:"until"`
}

// Expiry removes the probe if the command that made it was killed.
func (p *Probe) Expiry() time.Time { return p.Until }

var ProbeType = &table.Type[Probe]{Name: "probe"}

func ProbeItem(event outbox.Event) table.Item[Probe] {
	return ProbeType.At(table.Partition("probe", event.Tenant), event.ID)
}

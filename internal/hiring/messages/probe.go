package messages

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// ProbeMail is the mail that `jiwon doctor` follows through a stack. It is no company's.
var ProbeMail = outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "probe_mail", Queue: hiring.MailQueue, Label: phrase.New("Test mail")}}

// Probe is where it goes, which an effect's row may not hold.
type Probe struct {
	To    string    `json:"to"`
	Until time.Time `json:"until"`
}

// Expiry ends the probe of a command that was killed.
func (p *Probe) Expiry() time.Time { return p.Until }

// ProbeType is the type of a probe.
var ProbeType = &table.Type[Probe]{Name: "probe"}

// ProbeItem is that of an event.
func ProbeItem(event outbox.Event) table.Item[Probe] {
	return ProbeType.At(table.Partition("probe", event.Tenant), event.ID)
}

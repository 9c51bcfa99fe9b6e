package send

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/outbox"
)

// Probe writes the operator's test mail.
func Probe(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	probe, err := messages.ProbeItem(claim.Event).Get(ctx, claim.DB)
	if probe == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	return Letter{
		Company: &company.Company{ID: claim.Event.Tenant, Name: "Jiwon"}, To: probe.To,
		Subject: "Jiwon can send mail", Body: "jiwon doctor sent this the way that a receipt goes: through the table, its stream, a queue and the function Notify.",
	}, nil
}

package doctor

import (
	"context"

	"jiwon/internal/hiring/messages"
)

// roundSize is how many applicants one announcement should reach within a day.
const roundSize = 1000

// alimTalkQuota reads the quota that the Notify function stored, since only Notify has the credentials for SOLAPI.
func (d Doctor) alimTalkQuota(ctx context.Context) (Finding, error) {
	const fix = "Ask SOLAPI to raise the account's daily quota. Messages past it wait for the next day."
	if d.Parameters["AlimTalkChannel"] == "" {
		return found(Skipped, "AlimTalk is not set up."), nil
	}
	switch q, err := messages.ReadQuota(ctx, d.DB); {
	case err != nil:
		return Finding{}, err
	case q.Spent():
		return found(Failed, "Today's AlimTalk messages are used up, after %d.", q.Used).fixedBy(fix), nil
	case q.Daily == 0:
		return found(Unknown, "SOLAPI has not said its daily quota yet. A new account's can be %d.", messages.SmallestQuota).
			fixedBy("Apply once with a Korean mobile number, and run this again."), nil
	case q.Daily < roundSize:
		return found(Failed, "SOLAPI takes only %d messages a day, so a round's results would take days.", q.Daily).fixedBy(fix), nil
	default:
		return found(Passed, "SOLAPI takes %d messages a day, and %d are left today.", q.Daily, q.Left()), nil
	}
}

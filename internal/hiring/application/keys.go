package application

import (
	"cmp"
	"context"
	"errors"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

var Type = &table.Type[Applicant]{Name: "applicant"}

// Partition returns an applicant's partition. Everything in it is erased with the applicant.
func Partition(companyID, id string) string { return outbox.PartitionOf(companyID, id) }

// Item is an applicant, or its tombstone.
func Item(companyID, id string) table.Item[Applicant] {
	return Type.At(Partition(companyID, id), "applicant")
}

// ErrNotFound refuses an applicant who does not exist, is deleted, or is not the actor's to know of.
var ErrNotFound = usererr.NotFound("applicant_not_found", "There is no such applicant.")

// ErrStale refuses an edit made from a version that someone else has since changed.
var ErrStale = usererr.Conflict("stale", "Someone else has changed this applicant. Look at them as they are now, and try again.")

// ErrFileReplaced refuses to replace a file that its sender has not seen.
var ErrFileReplaced = usererr.Conflict("stale", "Someone has added a newer file since you opened this, so nothing was replaced. Look at it, and save again to replace it.")

// ErrMovedTo refuses a change that expected the applicant in another stage. stage is the name of their present stage.
func ErrMovedTo(stage string) error {
	return usererr.Conflict("stale", "Someone else has changed this applicant's stage to %s since you opened this, so nothing was saved.", stage)
}

// Read returns an applicant and their posting, if auth's action is allowed on them. Erasing a posting hides its
// applicants at once.
func Read(ctx context.Context, auth access.Authorized, r table.Reader, id string) (*Applicant, *posting.Posting, error) {
	a, err := Item(auth.CompanyID, id).Get(ctx, r)
	if a.Gone() {
		return nil, nil, cmp.Or(err, ErrNotFound)
	}
	p, err := posting.Read(ctx, auth, r, a.PostingID)
	if errors.Is(err, posting.ErrNotFound) || err == nil && !a.VisibleTo(auth.Identity, p) {
		return nil, nil, ErrNotFound
	}
	return a, p, err
}

// ReadLogged is [Read] for showing an applicant: it returns what the actor may see.
func ReadLogged(ctx context.Context, auth access.Authorized, logged access.LoggedAction, id string) (*Applicant, *posting.Posting, error) {
	a, p, err := Read(ctx, auth, auth.DB, id)
	if err != nil {
		return nil, nil, err
	}
	return a.SeenBy(auth.Identity, p), p, auth.LogReading(ctx, logged, p.ID, id)
}

// Only returns the id in a list of exactly one, or else "".
func Only(ids []string) string {
	if len(ids) != 1 {
		return ""
	}
	return ids[0]
}

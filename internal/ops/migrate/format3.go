package migrate

import (
	"context"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/slot"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
)

// toFormat3 stores what format 2 left implicit, so that nobody sees less, and nobody is erased later, than before.
func toFormat3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	switch r.Type {
	case applicant.Type.Name:
		return applicantTo3(ctx, tx, applicant.Type.At(r.Partition, r.Sort))
	case posting.Type.Name:
		return postingTo3(ctx, tx, posting.Item(r.Sort))
	case once.Type.Name:
		return requestTo3(ctx, tx, once.Type.At(r.Partition, r.Sort))
	}
	return false, nil
}

// numberOf is the number that an applicant was given: the end of their id.
func numberOf(id string) string { return id[max(0, len(id)-applicant.CodeLength):] }

// applicantTo3 gives an applicant their codes, and their interviewers an assignment. To withdraw was to ask for erasure.
func applicantTo3(ctx context.Context, tx *table.Tx, item table.Item[applicant.Applicant]) (bool, error) {
	a, err := item.Get(ctx, tx)
	if a.Gone() {
		return false, err
	} else if a.Number != "" {
		return false, indexAgain(ctx, tx, a)
	}
	a.Number, a.BlindCode, a.ErasureRequestedAt = numberOf(a.ID), applicant.NewCode(), a.WithdrawnAt
	if err := slot.AssignInterviewers(ctx, tx, a, a.Stage); err != nil {
		return false, err
	}
	item.Put(tx, a)
	_, err = catalog.Restore(ctx, tx, a.PostingID, a.ID)
	return true, err
}

// indexAgain is for someone who applied during the deploy, whose words the earlier release may have indexed in its way.
func indexAgain(ctx context.Context, tx *table.Tx, a *applicant.Applicant) error {
	f, err := Read(ctx, tx)
	if err == nil && f.Number < 3 {
		_, err = catalog.Restore(ctx, tx, a.PostingID, a.ID)
	}
	return err
}

// postingTo3 keeps showing a blind posting's reviewers each answer that was not marked as identifying.
func postingTo3(ctx context.Context, tx *table.Tx, item table.Item[posting.Posting]) (changed bool, err error) {
	p, err := item.Get(ctx, tx)
	if p.Gone() || !p.Blind {
		return false, err
	}
	if f, err := Read(ctx, tx); err != nil || f.Number >= 3 { // a question that is unmarked by now was left so on purpose
		return false, err
	}
	for _, questions := range [][]posting.Question{p.Questions, p.Removed} {
		for i, q := range questions {
			if q.Identifying == nil && q.Identifies() {
				questions[i].Identifying, changed = new(false), true
			}
		}
	}
	if changed {
		item.Put(tx, p)
	}
	return changed, nil
}

// requestTo3 lets the repeat of an application answer with the number that it did.
func requestTo3(ctx context.Context, tx *table.Tx, item table.Item[once.Record]) (bool, error) {
	r, err := item.Get(ctx, tx)
	if r == nil || r.Committed != 1 || r.Seed == "" || r.Number != "" {
		return false, err
	}
	r.Number = numberOf(r.IDs[0])
	item.Put(tx, r)
	return true, nil
}

package transfer

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Request struct {
	bulk.Request
	Terms
}

// Start selects the applicants, enqueues the transfer, and returns its id. key is the Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	auth, err := actor.May(access.Register, "")
	if err != nil {
		return "", err
	}
	return Transfers.Start(ctx, actor, bulk.Order[Transfer]{Request: r.Request, Find: find, Key: key, Body: r,
		Prepare: func(tx *table.Tx, from *posting.Posting, shown *Transfer) (*Transfer, error) {
			t := &Transfer{Terms: r.Terms, there: map[string]bool{}, from: from, now: tx.Now()}
			if t.Stage = cmp.Or(t.Stage, posting.FirstStage); shown != nil && r.Terms != (Terms{}) && t.Terms != shown.Terms {
				return nil, bulk.ErrDiffers
			} else if shown != nil {
				t.Terms = shown.Terms
			}
			to, err := target(ctx, auth, tx, t.ToPosting)
			if err == nil {
				err = t.check(from, to, tx.Now())
			}
			if err != nil {
				return nil, err
			}
			if !r.DryRun {
				auth.Log(tx, access.Added, to.ID, "")
			}
			there, err := find(ctx, actor, search.Filter{PostingID: to.ID})
			for _, s := range there.Summaries {
				for key := range duplicates.KeysOf(to.ID, s.Name, s.Email, s.Phone) {
					t.there[key] = true
				}
			}
			return t, err
		},
	})
}

func target(ctx context.Context, auth access.Authorized, r table.Reader, id string) (*posting.Posting, error) {
	if id == "" {
		return nil, usererr.At("to_posting", "required", "This is required.")
	} else if hiring.CompanyOf(id) != auth.CompanyID {
		return nil, posting.ErrNotFound
	}
	return posting.Read(ctx, auth, r, id)
}

func (t Terms) check(from, to *posting.Posting, now time.Time) error {
	var problems usererr.Fields
	if to.ID == from.ID {
		problems.Add("to_posting", "same_posting", "Choose another posting than their own.")
	}
	problems.Check("to_posting", to.AdmitStaff(now, true))
	if stage, known := to.Stage(t.Stage); !known {
		problems.Add("stage", "unknown_stage", "The posting has no such stage.")
	} else if stage.Means() != posting.InProcess {
		problems.Add("stage", "final_stage", "Choose a stage that is not a final decision.")
	}
	if !t.Keep && from.NotHiredStage() == "" {
		problems.Add("keep", "no_final_stage", "This posting has no stage that means not hired, so its applications can only be copied.")
	}
	return problems.Err()
}

// Report is a transfer as it stands.
type Report struct {
	*bulk.Report
	Terms
	To       *posting.Posting // nil if the actor cannot see it
	Unplaced []Unplaced
	Reveals  bool // people who cannot see the first posting, or who review it blind, may see the copies
}

// Get returns a transfer's progress, whom it left alone, and what has no place in the other posting.
func Get(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	auth, err := actor.May(access.Move, "")
	if err != nil {
		return nil, err
	}
	t, work, err := Transfers.Report(ctx, auth, id)
	if err != nil {
		return nil, err
	}
	r := &Report{Report: work, Terms: t.Terms, Unplaced: []Unplaced{}}
	to, err := target(ctx, auth, auth.DB, t.ToPosting)
	if usererr.As(err) != nil || work.Posting.Gone() {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	r.To, r.Reveals = to, work.Posting.Restricted || work.Posting.Blind && !to.Blind
	r.Unplaced = append(r.Unplaced, unplaced(work.Posting, to, t.Dropped)...)
	return r, nil
}

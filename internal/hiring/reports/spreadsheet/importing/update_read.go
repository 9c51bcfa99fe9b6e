package importing

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

const (
	shownUpdates = 200
	listedSkips  = 1000
)

var changedSince = phrase.Coded("changed_since", "It has been changed since the export or the preview, so it is left as it is.")

// updateProgress begins an update's record. A dry run notes its time on the upload, so that the real run can leave alone
// what has changed since.
func updateProgress(auth access.Authorized, tx *table.Tx, r Request, upload *files.Upload) (progress spreadsheet.UpdateProgress) {
	if !r.Updates() {
		return progress
	}
	if r.DryRun {
		upload.PreviewedAt = tx.Now()
		files.UploadItem(auth.CompanyID, upload.ID).Put(tx, upload)
		return progress
	}
	return spreadsheet.UpdateProgress{By: auth.Author(), PreviewedAt: upload.PreviewedAt}
}

func (r *reading) addUpdate(ctx context.Context, update *spreadsheet.Update) error {
	if r.updates = append(r.updates, update); len(r.updates) < partRows {
		return nil
	}
	return r.checkUpdates(ctx)
}

// checkUpdates takes out of the waiting rows what must not be applied, and makes a part of the rest.
func (r *reading) checkUpdates(ctx context.Context) error {
	updates, stale := r.updates, make([][]spreadsheet.CellChange, len(r.updates))
	r.updates = nil
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, update := range updates {
		group.Go(func() (err error) {
			stale[i], err = r.dropStale(groupCtx, update)
			return err
		})
	}
	if err := group.Wait(); err != nil || len(updates) == 0 {
		return err
	}
	var moves, edits []spreadsheet.Row // apart, since one transaction raises one kind of event
	for i, update := range updates {
		for _, change := range stale[i] {
			update.Skipped = append(update.Skipped, spreadsheet.Problem{Row: update.Row, Column: change.Column, Message: changedSince})
		}
		for _, skipped := range update.Skipped {
			if r.record.Skipped++; len(r.skipped) < listedSkips {
				skipped.Column = shortened(skipped.Column)
				r.skipped = append(r.skipped, skipped)
			}
		}
		switch row := (spreadsheet.Row{Number: update.Row, Update: update}); {
		case len(update.Changes) == 0:
			r.record.Unchanged++
		case r.record.DryRun:
			if r.record.Updated++; len(r.shown) < shownUpdates {
				r.shown = append(r.shown, *update)
			}
		case slices.ContainsFunc(update.Changes, isMove):
			moves = append(moves, row)
		default:
			edits = append(edits, row)
		}
	}
	r.rows = slices.Concat(moves, edits)
	return r.flush(ctx)
}

func isMove(c spreadsheet.CellChange) bool { return c.Field == spreadsheet.OfStage }
func isNote(c spreadsheet.CellChange) bool { return c.Field == spreadsheet.OfNote }

// dropStale removes and returns the values that were changed after the export or the preview. It also removes a note
// that the applicant has already.
func (r *reading) dropStale(ctx context.Context, u *spreadsheet.Update) (stale []spreadsheet.CellChange, err error) {
	companyID := r.claim.Event.Tenant
	if i := slices.IndexFunc(u.Changes, isNote); i >= 0 {
		notes, err := application.Notes(companyID, u.ApplicantID).Collect(ctx, r.DB)
		if err != nil {
			return nil, err
		} else if hasNote(notes, u.Changes[i].To) {
			u.Changes = slices.Delete(u.Changes, i, i+1)
		}
	}
	if len(u.Changes) == 0 || u.Revision == 0 && r.record.PreviewedAt.IsZero() {
		return nil, nil
	}
	changed, err := history.ChangedSince(ctx, r.DB, companyID, u.ApplicantID, u.Revision, r.record.PreviewedAt)
	u.Changes = slices.DeleteFunc(u.Changes, func(c spreadsheet.CellChange) bool {
		if changed[c.Field] && !isNote(c) {
			stale = append(stale, c)
			return true
		}
		return false
	})
	return stale, err
}

func hasNote(notes []*application.Note, text string) bool {
	return slices.ContainsFunc(notes, func(n *application.Note) bool { return n != nil && n.Text == text })
}

package importing

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// listedLateSkips is small, since every chunk rewrites the record that holds them.
const listedLateSkips = 200

// applied is what became of one row of an update.
type applied struct {
	change  application.Change // After is nil if nothing changes
	note    string
	skipped []spreadsheet.Problem
}

// update applies as many rows as fit, counts them on the record, and returns them. Its moves are quiet.
func (c *chunker) update(
	ctx context.Context, tx *table.Tx, of store.Commit, record *spreadsheet.Import, rows []spreadsheet.Row,
) ([]spreadsheet.Row, error) {
	topic, moves := application.WasEdited, func(row spreadsheet.Row) bool { return slices.ContainsFunc(row.Update.Changes, isMove) }
	if len(rows) > 0 && moves(rows[0]) {
		topic = application.WasMoved
		rows = slices.DeleteFunc(slices.Clone(rows), func(row spreadsheet.Row) bool { return !moves(row) }) // a part has its moves first
	}
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.Update.ApplicantID)
	}
	commit, applicants, err := store.Load(ctx, tx, topic, of.Event, ids...)
	if err != nil {
		return nil, err
	}
	var changes []application.Change
	results := map[string]applied{}
	for i, row := range rows {
		if results[ids[i]], err = apply(ctx, tx, commit, applicants[i], row.Update); err != nil {
			return nil, err
		} else if change := results[ids[i]].change; change.After != nil {
			changes = append(changes, change)
		}
	}
	commit.Bulk, commit.By = true, record.By
	commit.Also = func(tx *table.Tx, change application.Change) {
		if text := results[change.After.ID].note; text != "" {
			application.NoteItem(of.Event.Tenant, change.After.ID, change.Before.Notes).Put(tx, &application.Note{
				ID: ident.Short(), Author: record.Author, AuthorID: record.AuthorID, Text: text, At: tx.Now(), Private: true,
			})
		}
	}
	n, err := commit.Write(ctx, c.Env, tx, changes...)
	if n < len(changes) {
		rows = rows[:slices.Index(ids, changes[n].After.ID)]
	}
	record.Updated, record.Unchanged = record.Updated+n, record.Unchanged+len(rows)-n
	for _, id := range ids[:len(rows)] {
		skipped := results[id].skipped
		record.Skipped += len(skipped)
		record.LateSkips = append(record.LateSkips, skipped[:min(len(skipped), listedLateSkips-len(record.LateSkips))]...)
	}
	return rows, err
}

// apply makes those of a row's changes whose old value still stands.
func apply(ctx context.Context, tx *table.Tx, commit store.Commit, a *application.Applicant, u *spreadsheet.Update) (applied, error) {
	result := applied{change: application.Change{Before: a}}
	if a.Gone() || a.PoolOnly() {
		result.skipped = []spreadsheet.Problem{{Row: u.Row, Message: phrase.Coded("deleted", "The applicant or the posting was deleted.")}}
		return result, nil
	}
	next := a.Next()
	for _, change := range u.Changes {
		if isNote(change) {
			notes, err := table.GetReadable(ctx, tx, a.NoteItems())
			if err != nil {
				return result, err
			} else if hasNote(notes, change.To) {
				continue
			}
		}
		after, err := changed(commit, next, change)
		if refused := usererr.As(err); refused != nil {
			result.skipped = append(result.skipped, spreadsheet.Problem{Row: u.Row, Column: shortened(change.Column), Message: refused.Reason})
		} else if after != nil {
			next, result.change.After = after, after
			if isNote(change) {
				result.note = change.To
			}
		}
	}
	return result, nil
}

// changed returns a copy with one value changed, or nil if it has that value already. Its error is a user error.
func changed(commit store.Commit, a *application.Applicant, c spreadsheet.CellChange) (next *application.Applicant, err error) {
	id, isField := strings.CutPrefix(c.Field, spreadsheet.OfField)
	now := map[string]string{spreadsheet.OfStage: a.Stage, spreadsheet.OfTags: strings.Join(a.Tags, "\n")}[c.Field]
	if isField {
		now = a.StaffFields.Get(id)
	}
	switch next = new(*a); {
	case now == c.To:
		return nil, nil
	case now != c.From:
		return nil, &usererr.Error{Kind: usererr.KindConflict, Reason: changedSince}
	case isField:
		if next.StaffFields, err = a.WithFields(commit.Posting, application.Answers{id: {c.To}}); err != nil {
			return nil, posting.ErrStale // the field, or its option, has gone since the file was read
		}
	case isMove(c):
		if stage, known := commit.Posting.Stage(c.To); !known {
			return nil, usererr.Conflict("stage_removed", "The stage %s was removed meanwhile.", stage.Name)
		}
		move := application.Move{To: c.To, Event: commit.Event.ID, At: commit.Event.At}
		return a.Move(commit.Posting, move), a.MayMoveTo(commit.Posting, c.To, move.At)
	case !isNote(c):
		next.Tags = strings.FieldsFunc(c.To, func(r rune) bool { return r == '\n' })
	case a.Notes == application.MaxNotes:
		return nil, usererr.Conflict("too_many_notes", "An applicant may have at most %s notes.", application.MaxNotes)
	default:
		next.MarkNote(a.Notes, true)
		next.Notes++
	}
	return next, nil
}

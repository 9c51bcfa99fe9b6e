package importing

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const maxDamaged = 1000

// chunker registers one part, a few rows at a time.
type chunker struct {
	*unpacker
	event            outbox.Event
	part             int
	rows             []spreadsheet.Row
	ready            int          // how many of them have been prepared
	likelyDuplicates map[int]bool // by row: people who were added to the posting since the file was read
}

// prepare looks for duplicates and unpacks files for the next rows, neither of which a transaction can do.
func (c *chunker) prepare(ctx context.Context, record *spreadsheet.Import) error {
	end := min(len(c.rows), record.Offset+application.MaxChunk)
	for c.ready = max(c.ready, record.Offset); c.ready < end && !outbox.NearDeadline(ctx); c.ready++ {
		row := c.rows[c.ready]
		if record.SkipExisting && !row.Repeat && row.Update == nil {
			likelyDuplicates, err := duplicates.Of(ctx, c.DB, &application.Applicant{PostingID: record.PostingID, Details: row.Details})
			c.likelyDuplicates[row.Number] = len(likelyDuplicates) > 0
			if err != nil {
				return err
			} else if len(likelyDuplicates) > 0 {
				continue
			}
		}
		if err := c.row(ctx, row.Number); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunker) step(ctx context.Context, tx *table.Tx) (*spreadsheet.Import, error) {
	item, event := spreadsheet.ImportItem(c.event.Tenant, c.event.ID), c.event
	p, company, err := posting.WithCompany(ctx, tx, event.Scope, item.Key)
	if err != nil {
		return nil, err
	}
	record, err := item.Get(ctx, tx)
	if err != nil || record.State != job.Running || record.Part != c.part {
		return record, err
	}
	rows := c.rows[record.Offset:max(record.Offset, c.ready)]
	if reason, stopped := obstacle(p, rows); stopped {
		record.Fail(reason, tx.Now())
		item.Put(tx, record)
		return record, nil
	}
	event.At = tx.Now()
	write := c.write
	if record.Updates() {
		write = c.update
	}
	cause := application.Cause{Company: company, Posting: p, Notify: record.Notify, Bulk: true}
	commit := store.Commit{Topic: application.WasImported, Event: event, Cause: cause}
	if rows, err = write(ctx, tx, commit, record, rows); err != nil {
		return nil, err
	}
	if record.Offset += len(rows); record.Offset == len(c.rows) {
		record.Part, record.Offset = c.part+1, 0
	}
	if record.Part >= record.Parts {
		record.Finish(tx.Now())
		if !record.Updates() {
			commit.EndBatch(c.Env, tx, record.Registered)
		}
	}
	item.Put(tx, record)
	return record, nil
}

func obstacle(p *posting.Posting, rows []spreadsheet.Row) (phrase.Phrase, bool) {
	if p.Gone() {
		return phrase.Coded("deleted", "The applicant or the posting was deleted."), true
	}
	for _, row := range rows {
		if stage, known := p.Stage(cmp.Or(row.Stage, posting.FirstStage)); !known {
			return phrase.Coded("stage_removed", "The stage %s was removed meanwhile. Correct the file and import it again, leaving out those who are in the posting.", stage.Name), true
		}
	}
	return phrase.Phrase{}, false
}

// write registers or skips as many rows as fit, counts them on the record, and returns them.
func (c *chunker) write(
	ctx context.Context, tx *table.Tx, commit store.Commit, record *spreadsheet.Import, rows []spreadsheet.Row,
) ([]spreadsheet.Row, error) {
	if len(rows) > 0 && c.likelyDuplicates[rows[0].Number] {
		record.Existing++
		return rows[:1], nil
	} else if duplicate := slices.IndexFunc(rows, func(row spreadsheet.Row) bool { return c.likelyDuplicates[row.Number] }); duplicate > 0 {
		rows = rows[:duplicate]
	}
	var changes []application.Change
	notes := map[string][]string{}
	for _, row := range rows {
		a, err := c.applicant(ctx, tx, commit.Posting, row, record.Untold)
		if err != nil {
			return nil, err
		}
		changes, notes[a.ID] = append(changes, application.Change{After: a}), row.Notes
	}
	commit.Also = func(tx *table.Tx, change application.Change) {
		for n, text := range notes[change.After.ID] {
			application.NoteItem(c.event.Tenant, change.After.ID, n).Put(tx, &application.Note{
				ID: ident.Short(), Author: record.Author, AuthorID: record.AuthorID, Text: text, At: tx.Now(), Private: true,
			})
		}
	}
	n, err := commit.Write(ctx, c.Env, tx, changes...)
	for i, change := range changes[:n] {
		record.Registered, record.Attached = record.Registered+1, record.Attached+len(change.After.Files)
		if len(change.After.Files) < len(c.matches[rows[i].Number]) && len(record.Damaged) < maxDamaged {
			record.Damaged = append(record.Damaged, rows[i].Number)
		}
	}
	return rows[:n], err
}

// applicantOf makes a row's applicant, without files. Retention spares them for a week, however old their decision is.
func applicantOf(row spreadsheet.Row, p *posting.Posting, eventID string, unnotified bool, now time.Time) *application.Applicant {
	a := application.New(p.ID, row.Details, application.Imported, cmp.Or(row.AppliedAt, row.DecidedAt, now).UTC())
	a.Tags, a.Channel, a.Notes, a.ImportedAt = row.Tags, row.Channel, len(row.Notes), now.UTC().Truncate(time.Millisecond)
	for n := range row.Notes {
		a.MarkNote(n, true)
	}
	if cmp.Or(row.Stage, a.Stage) != a.Stage {
		a = a.Move(p, application.Move{To: row.Stage, Event: eventID, At: cmp.Or(row.DecidedAt, now)})
		a.TimeInStage = application.Skipped
	}
	if p.OutcomeOf(a.Stage) != posting.InProcess && !unnotified {
		a.Notified.Elsewhere = a.Stage
	}
	if week := now.AddDate(0, 0, posting.NoticeDays); search.Summarize(a, p).ErasureSchedule(p).ErasedBy(week) {
		a.SparedUntil = week
	}
	return a
}

func (c *chunker) applicant(
	ctx context.Context, tx *table.Tx, p *posting.Posting, row spreadsheet.Row, unnotified bool,
) (*application.Applicant, error) {
	a := applicantOf(row, p, c.event.ID, unnotified, tx.Now())
	uploads := c.uploads[row.Number]
	if uploads == nil {
		return a, nil
	}
	for _, q := range p.Questions {
		if q.Type == posting.File && uploads[q.ID] != "" {
			a.Answers = a.Answers.With(q.ID, uploads[q.ID])
		}
	}
	var problems usererr.Fields
	attacher := store.Attacher{Taker: &c.taker, Tx: tx, Posting: p}
	return a, cmp.Or(attacher.Attach(ctx, a, row.Answers, nil, new(uploads[""]), &problems), problems.Err())
}

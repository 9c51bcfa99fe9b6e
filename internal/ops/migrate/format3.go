package migrate

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
)

// toFormat3 takes items of format 1 and of format 2 alike, since format 2 left most of format 1's as they were.
func (m Migration) toFormat3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	switch r.Type {
	case application.Type.Name:
		return m.applicantTo3(ctx, tx, r)
	case search.SummaryType.Name, search.PendingChangeType.Name:
		return metaTo3(ctx, tx, r)
	case posting.Type.Name:
		return postingTo3(ctx, tx, r)
	case duplicates.GroupType.Name:
		return groupTo3(ctx, tx, r)
	case outbox.Type.Name:
		return edit(ctx, tx, outbox.Type, r, func(row *outbox.Row) bool { return effectTo3(row) || !r.Indexes(row) })
	case digest.NewsType.Name:
		return edit(ctx, tx, rawNews, r, func(news *json.RawMessage) bool { return unquote(news, isCounter) })
	case application.NoteType.Name:
		return m.noteTo3(ctx, tx, r)
	case access.LineType.Name:
		return edit(ctx, tx, access.LineType, r, func(line *access.Line) bool { return logLineTo3(r.Tenant(), line) })
	case once.Type.Name:
		return edit(ctx, tx, once.Type, r, requestTo3)
	case spreadsheet.ExportType.Name:
		return exportTo3(ctx, tx, r)
	// What every application reads is written again, which gives it the cached revisions that format 1 lacks.
	case company.Type.Name:
		changed, err := edit(ctx, tx, company.Type, r, func(*company.Company) bool { return !r.Hot() })
		return changed, cmp.Or(err, company.Enroll(ctx, tx, r.Tenant()))
	case company.ConsentType.Name:
		return edit(ctx, tx, company.ConsentType, r, func(*company.Consent) bool { return !r.Hot() })
	case company.TemplatesType.Name:
		return edit(ctx, tx, company.TemplatesType, r, func(*company.Templates) bool { return !r.Hot() })
	// Format 1 searched through an item for each term, and format 2 noted how far it had come in removing those.
	case "pointer", "catalog_upgrade":
		r.Key.Delete(tx)
		return true, nil
	}
	return false, nil
}

// edit writes an item again if change reports that it has changed it. Most items need nothing, and cost no further read.
func edit[T any](ctx context.Context, tx *table.Tx, of *table.Type[T], r *table.Record, change func(*T) bool) (bool, error) {
	if scanned, err := of.Decode(r, tx.Now()); scanned == nil || !change(scanned) {
		return false, err
	}
	item := of.At(r.Partition, r.Sort)
	value, err := item.Get(ctx, tx)
	if value == nil || !change(value) {
		return false, err
	}
	item.Put(tx, value)
	return true, nil
}

// isRepeat reports whether the step has ended before, and now only looks for what an old function wrote afterwards.
func isRepeat(ctx context.Context, tx *table.Tx) (bool, error) {
	f, err := format.Read(ctx, tx)
	return f.Number >= 3, err
}

// postingTo3 writes a posting again, which lists it for the careers page. It keeps showing a blind posting's reviewers each
// answer that was not marked as identifying. It also starts the watch over retention, which format 1 did not have.
func postingTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	item := posting.Item(r.Sort)
	p, err := item.Get(ctx, tx)
	if p == nil {
		return false, err
	}
	repeat, err := isRepeat(ctx, tx)
	if err != nil {
		return false, err
	} else if repeat && r.Hot() { // a question that is unmarked by now was left so on purpose
		return edit(ctx, tx, posting.Type, r, func(p *posting.Posting) bool { return !r.Indexes(p) })
	}
	for _, questions := range [][]posting.Question{p.Questions, p.Removed} {
		for i, q := range questions {
			if p.Blind && q.Identifying == nil && q.Identifies() {
				questions[i].Identifying = new(false)
			}
		}
	}
	item.Put(tx, p)
	if !p.Gone() && p.RuleSince.IsZero() {
		event := outbox.NewEvent("posting.migrated", r.Tenant(), p.ID, tx.Now())
		outbox.Save(tx, privacy.PlanWatch(event, posting.Change{After: p})...)
	}
	return true, nil
}

// groupTo3 lists those who share an email address under it, so that they can ask for a lost link.
func groupTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	scanned, err := duplicates.GroupType.Decode(r, tx.Now())
	if scanned == nil {
		return false, err
	}
	address := scanned.Address
	if address == "" {
		members, err := table.GetReadable(ctx, tx.Outside(), table.Each(r.Tenant(), scanned.Members, application.Item))
		if err != nil {
			return false, err
		}
		for _, a := range members {
			address = cmp.Or(address, duplicates.AddressOf(a, r.Sort))
		}
	}
	return edit(ctx, tx, duplicates.GroupType, r, func(group *duplicates.Group) bool {
		group.Address = cmp.Or(group.Address, address)
		return !r.Indexes(group)
	})
}

// requestTo3 lets a repeated application get the same applicant number as the first time.
func requestTo3(r *once.Record) bool {
	if r.Committed != 1 || r.Seed == "" || r.Number != "" {
		return false
	}
	r.Number = numberOf(r.IDs[0])
	return true
}

// noteTo3 gives a note of format 1 its number for an id, and its author's id. It has only an address, or a key's name.
func (m Migration) noteTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	note, err := application.NoteType.Decode(r, tx.Now())
	if note == nil || note.AuthorID != "" {
		return false, err
	}
	author := access.MemberID(r.Tenant(), note.Author)
	if name, byKey := strings.CutPrefix(note.Author, access.KeyPrefix); byKey {
		keys, err := access.Keys(r.Tenant()).Collect(ctx, m.DB)
		if err != nil {
			return false, err
		}
		if i := slices.IndexFunc(keys, func(key *access.Key) bool { return key.Name == name }); i >= 0 {
			author = keys[i].ID
		}
	}
	return edit(ctx, tx, application.NoteType, r, func(note *application.Note) bool {
		note.ID, note.AuthorID = cmp.Or(note.ID, strconv.Itoa(application.NoteNumber(r.Key))), author
		return true
	})
}

// logLineTo3 adds the member's id, where format 1 kept only their address.
func logLineTo3(companyID string, line *access.Line) bool {
	if line.MemberID != "" || !strings.Contains(line.Actor, "@") || strings.HasPrefix(line.Actor, access.KeyPrefix) {
		return false
	}
	line.MemberID = access.MemberID(companyID, line.Actor)
	return true
}

// exportTo3 counts the rows of a finished export of format 1, which has only a total, and no selection.
func exportTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	export, err := spreadsheet.ExportType.Decode(r, tx.Now())
	if export == nil {
		return false, err
	}
	chosen, err := bulk.Item(r.Tenant(), export.ID).Get(ctx, tx)
	if chosen != nil || err != nil {
		return false, err
	}
	return edit(ctx, tx, spreadsheet.ExportType, r, func(e *spreadsheet.Export) bool {
		uncounted := e.State == job.Done && e.Taken == 0 && e.Total > 0
		e.Taken = cmp.Or(e.Taken, e.Total)
		return uncounted
	})
}

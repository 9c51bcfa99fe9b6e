package erasure

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Progress is how far the check of an erasure has come.
type Progress struct {
	ID    string    `json:"erasure"`
	Clear time.Time `json:"clear,omitzero"` // a time by which each of its people was seen to be gone
}

// Certify closes an erasure's record once nothing is left. It deletes no personal data itself: it waits for the effects that do.
var Certify = outbox.Kind[Progress]{Spec: outbox.Spec{
	Name: "certify", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Confirm that an erasure left nothing"),
}}

// PlanCertify enqueues [Certify] for the next sweep.
func PlanCertify(event outbox.Event, p Progress) []*outbox.Row {
	return []*outbox.Row{Certify.New(event, p).At(event.At)}
}

type Certifier struct{ *hiring.Env }

const (
	pageSize     = 90
	pagesPerPart = 10
	longestWait  = 15 * time.Minute
)

// Run counts the people who are gone. When none is pending, it waits until no file or snapshot object can still name them.
func (c Certifier) Run(ctx context.Context, claim *outbox.Claim, p Progress) error {
	event, now := claim.Event, c.DB.Now()
	later := outcome.Until(now.Add(min(now.Sub(event.At)/4, longestWait)))
	for page := 0; p.Clear.IsZero(); page++ {
		pending, err := table.In(PendingType, job.Partition(event.Tenant, p.ID)).Prefixed(pendingPrefix).Page(ctx, c.DB, "", pageSize)
		switch {
		case err != nil:
			return err
		case len(pending) == 0:
			return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
				outbox.Save(tx, Certify.Then(row, Progress{p.ID, tx.Now()}, tx.Now()).At(tx.Now().Add(snapshot.LateWrites)))
				return nil
			})
		case outbox.NearDeadline(ctx) || page == pagesPerPart:
			return Certify.Continue(claim, p)
		}
		if left, err := c.anyLeft(ctx, event, pending); left || err != nil {
			return cmp.Or(err, later)
		}
		if err := c.count(ctx, event, p.ID, pending); err != nil {
			return err
		}
	}
	if safe := p.Clear.Add(snapshot.LateWrites); now.Before(safe) {
		return outcome.Until(safe)
	}
	if left, err := c.anyCopy(ctx, event); left || err != nil {
		return cmp.Or(err, later)
	}
	if left, err := c.anyUpload(ctx, event); left || err != nil {
		return cmp.Or(err, later)
	}
	if err := snapshot.Collect(ctx, c.Env, event.Tenant); err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		return change(context.WithoutCancel(ctx), tx, event, p.ID, func(r *Record) { r.State, r.EndedAt = job.Done, tx.Now() })
	})
}

// anyLeft reports whether a purge, an indexing run or a duplicate check is still to come for any pending person.
func (c Certifier) anyLeft(ctx context.Context, event outbox.Event, pending []table.Entry[Pending]) (bool, error) {
	var ids, keys []string
	var places []table.Item[duplicates.Member]
	for _, entry := range pending {
		id := strings.TrimPrefix(entry.Position, pendingPrefix)
		ids = append(ids, id)
		for _, key := range cmp.Or(entry.Value, &Pending{}).Groups {
			keys, places = append(keys, key), append(places, duplicates.MemberItem(event.Tenant, key, id))
		}
	}
	tombstones, err := table.GetAll(ctx, c.DB, table.Each(event.Tenant, ids, application.Item))
	if err != nil || slices.ContainsFunc(tombstones, func(a *application.Applicant) bool { return a != nil }) {
		return true, err
	}
	// A duplicate only ever moves from their own item into the group's item, so their own items are read first.
	members, err := table.GetAll(ctx, c.DB, places)
	if err != nil || slices.ContainsFunc(members, func(m *duplicates.Member) bool { return m != nil }) {
		return true, err
	}
	groups, err := table.GetAll(ctx, c.DB, table.Each(event.Tenant, keys, duplicates.GroupItem))
	if err != nil || slices.ContainsFunc(groups, func(g *duplicates.Group) bool {
		return g != nil && slices.ContainsFunc(g.Members, func(id string) bool { return slices.Contains(ids, id) })
	}) {
		return true, err
	}
	return snapshot.HasPending(ctx, c.DB, event.Scope, ids)
}

// count deletes people's pending items, and adds them to the record's totals. Nobody is counted twice.
func (c Certifier) count(ctx context.Context, event outbox.Event, id string, pending []table.Entry[Pending]) error {
	items := make([]table.Item[Pending], len(pending))
	for i, entry := range pending {
		items[i] = PendingType.At(entry.Key.Partition, entry.Key.Sort)
	}
	return c.DB.Update(ctx, func(tx *table.Tx) error {
		found, err := table.GetReadable(ctx, tx, items)
		if err != nil {
			return err
		}
		return change(ctx, tx, event, id, func(r *Record) {
			for i, one := range found {
				items[i].Delete(tx)
				if one != nil || pending[i].Unreadable {
					r.People, r.Files = r.People+1, r.Files+cmp.Or(one, &Pending{}).Files
				}
			}
		})
	})
}

func change(ctx context.Context, tx *table.Tx, event outbox.Event, id string, do func(*Record)) error {
	item := Item(event.Tenant, id)
	record, err := item.Get(ctx, tx)
	record = cmp.Or(record, &Record{ID: id, PostingID: event.Scope, State: job.Running, Reason: Unrecorded, BeganAt: ident.Time(id)})
	do(record)
	item.Put(tx, record)
	return err
}

// anyCopy reports whether an earlier export or import of the posting still has a file, which may name the erased people.
// Such files are deleted within a day.
func (c Certifier) anyCopy(ctx context.Context, event outbox.Event) (bool, error) {
	var ids []string
	for _, folder := range []string{spreadsheet.ExportsFolder, spreadsheet.ImportsFolder} {
		keys, err := c.Bucket.List(ctx, folder+event.Tenant+"/")
		if err != nil {
			return false, err
		}
		for _, key := range keys {
			if id := strings.Split(key, "/")[2]; !ident.Time(id).After(event.At) {
				ids = append(ids, id)
			}
		}
	}
	exports, err := table.GetAll(ctx, c.DB, table.Each(event.Tenant, ids, spreadsheet.ExportItem))
	if err != nil || slices.ContainsFunc(exports, func(e *spreadsheet.Export) bool { return e != nil && e.PostingID == event.Scope }) {
		return true, err
	}
	imports, err := table.GetAll(ctx, c.DB, table.Each(event.Tenant, ids, spreadsheet.ImportItem))
	return slices.ContainsFunc(imports, func(im *spreadsheet.Import) bool { return im != nil && im.PostingID == event.Scope }), err
}

// anyUpload reports whether the upload folder still has an earlier file that may be an erased person's: a file sent to the
// posting that no applicant has, or a file whose record has just gone. Such files are deleted within a day.
func (c Certifier) anyUpload(ctx context.Context, event outbox.Event) (bool, error) {
	var ids []string
	folder := files.Incoming(event.Tenant, "")
	err := c.Bucket.Each(ctx, folder, func(key string, written time.Time) {
		if !written.After(event.At) {
			ids = append(ids, strings.TrimPrefix(key, folder))
		}
	})
	if err != nil {
		return false, err
	}
	uploads, err := table.GetReadable(ctx, c.DB, table.Each(event.Tenant, ids, files.UploadItem))
	return slices.ContainsFunc(uploads, func(u *files.Upload) bool {
		return u == nil ||
			u.PostingID == event.Scope && (u.ClaimedBy == "" || u.Kind == application.Spreadsheet || u.Kind == application.Archive)
	}), err
}

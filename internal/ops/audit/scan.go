package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/company/sso"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/pipeline/tagging"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/indexer"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/views"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
)

// inventory is what the checks need of one scan.
type inventory struct {
	Audit
	now           time.Time
	revisions     map[checksum]checksum // by key
	companies     []string
	postings      map[table.Key]*posting.Posting
	people        map[who]*person
	summaries     map[entry]listing
	marked        map[string]bool                  // the applicants that have a pending change
	oldestPending map[string]*search.PendingChange // by company
	groups        map[string]*duplicates.Group     // by match key
	members       map[table.Key][]string           // see [inventory.further]; by group
	damaged       map[who]bool                     // applicants with a damaged item; true if it is their main record
	uploads       uploads
	slots         map[table.Key]*slot.Slot
	ofPostings    []table.Key // whatever is in a posting's partition
	unowned       []table.Key // items, except effects, in the partition of an applicant whom the scan had not yet met
	objects       objects
	scores        map[who]checksum // see [inventory.addReviews]
	histories     map[who]*past
	counts        map[string]posting.Counts // by posting
	unfinished    []*outbox.Row
	// fingerprints change with any write to a posting's applicants, counters or effects, and to an applicant's reviews or history.
	fingerprints map[checksum]checksum
	found        []Violation
}

func (a Audit) scan(ctx context.Context) (s *inventory, err error) {
	s = &inventory{
		Audit: a, now: a.DB.Now(), revisions: map[checksum]checksum{},
		postings: map[table.Key]*posting.Posting{}, people: map[who]*person{}, summaries: map[entry]listing{},
		marked: map[string]bool{}, oldestPending: map[string]*search.PendingChange{},
		groups: map[string]*duplicates.Group{}, slots: map[table.Key]*slot.Slot{}, scores: map[who]checksum{}, histories: map[who]*past{},
		counts: map[string]posting.Counts{}, fingerprints: map[checksum]checksum{}, members: map[table.Key][]string{}, damaged: map[who]bool{},
		uploads: uploads{unclaimed: map[table.Key]*files.Upload{}, certified: map[string]time.Time{}},
	}
	if s.objects, err = listObjects(ctx, a.Bucket); err != nil {
		return nil, err
	}
	return s, a.DB.Scan(ctx, func(r *table.Record) error {
		if a.Progress != nil {
			a.Progress()
		}
		switch r.Type {
		case outbox.Type.Name, access.LineType.Name, history.EntryType.Name, review.Type.Name: // most items, and a check rests on few of them
		default:
			s.remember(r)
		}
		if err := s.add(r); err != nil {
			s.addUnreadable(r, err)
		}
		return nil
	})
}

func decode[T any](s *inventory, of *table.Type[T], r *table.Record, keep func(*T)) error {
	value, err := of.Decode(r, s.now)
	if value != nil {
		keep(value)
	}
	return err
}

func (s *inventory) remember(r *table.Record) {
	s.revisions[checksumOf(r.Key)] = checksumOf(r.Revision)
}

func (s *inventory) touch(r *table.Record, id string) {
	s.fingerprints[checksumOf(id)] += checksumOf(r.Revision)
}

func (s *inventory) fingerprint(id string) string { return fmt.Sprint(s.fingerprints[checksumOf(id)]) }

// has reports whether the scan met an item, even one that cannot be read.
func (s *inventory) has(key table.Key) bool { return s.revisions[checksumOf(key)] != 0 }

// revision changes with any write to any of some items.
func (s *inventory) revision(keys ...table.Key) (all string) {
	for _, key := range keys {
		all += fmt.Sprint(s.revisions[checksumOf(key)], " ")
	}
	return all
}

func (s *inventory) add(r *table.Record) error {
	switch r.Type {
	case posting.Type.Name:
		return decode(s, posting.Type, r, func(p *posting.Posting) { s.postings[r.Key] = p })
	case application.Type.Name:
		return decode(s, application.Type, r, func(a *application.Applicant) { s.addApplicant(r, a) })
	case search.SummaryType.Name:
		return decode(s, search.SummaryType, r, func(summary *search.Summary) {
			postingID, id := search.Whose(r.Key)
			s.summaries[entry{shared(postingID), alone(id)}] = listing{outlineOf(*summary), checksumOfJSON(summary), summary.Shared}
		})
	case search.PendingChangeType.Name:
		return decode(s, search.PendingChangeType, r, func(pendingChange *search.PendingChange) {
			s.marked[pendingChange.ID] = true
			if s.oldestPending[r.Tenant()] == nil || pendingChange.ChangedAt.Before(s.oldestPending[r.Tenant()].ChangedAt) {
				s.oldestPending[r.Tenant()] = pendingChange
			}
		})
	case company.Type.Name:
		return decode(s, company.Type, r, func(c *company.Company) { s.companies = append(s.companies, c.ID) })
	case snapshot.HeadType.Name:
		if err := snapshot.HeadType.Check(r, s.now); !errors.Is(err, table.ErrDamaged) { // a rebuild repairs that
			return err
		}
		return nil
	case duplicates.GroupType.Name:
		return decode(s, duplicates.GroupType, r, func(group *duplicates.Group) { s.addGroup(r, group) })
	case duplicates.MemberType.Name:
		return decode(s, duplicates.MemberType, r, func(member *duplicates.Member) {
			group := duplicates.GroupItem(r.Tenant(), alone(r.Owner())).Key
			s.members[group] = append(s.members[group], member.ID)
		})
	case files.UploadType.Name:
		return decode(s, files.UploadType, r, func(upload *files.Upload) { s.addUpload(r.Key, upload) })
	case erasure.Type.Name:
		return decode(s, erasure.Type, r, s.addErasure)
	case posting.CounterType.Name:
		return decode(s, posting.CounterType, r, func(share *posting.Counts) {
			if s.counts[r.Sort] == nil {
				s.counts[r.Sort] = posting.Counts{}
			}
			s.counts[r.Sort].Add(*share)
			s.touch(r, r.Sort)
		})
	case outbox.Type.Name:
		return decode(s, outbox.Type, r, func(row *outbox.Row) {
			if !row.Finished() {
				s.unfinished = append(s.unfinished, row)
				s.remember(r)
			}
			if row.Kind == search.Count.Name || row.Kind == duplicates.Check.Name {
				s.touch(r, row.Event.Scope)
			}
		})
	case brand.Type.Name:
		return decode(s, brand.Type, r, func(b *brand.Brand) {
			for _, kind := range brand.Kinds {
				for _, file := range []application.File{b.Picture(kind).Shown, b.Picture(kind).Next} {
					s.addFile(r.Key, file.UploadID, kind, file)
				}
			}
		})
	}
	return s.addOther(r)
}

// addOther takes what is kept with an applicant, and what is only checked to be readable.
func (s *inventory) addOther(r *table.Record) error {
	owner := who{shared(r.Tenant()), alone(r.Owner())}
	if r.Partition == application.Partition(owner.companyID, owner.id) && s.people[owner] == nil {
		s.unowned = append(s.unowned, r.Key)
		s.remember(r)
	} else if r.Partition == posting.Partition(r.Owner()) {
		s.ofPostings = append(s.ofPostings, r.Key)
	}
	switch r.Type {
	case files.SharedType.Name:
		return decode(s, files.SharedType, r, func(file *application.File) { s.addFile(r.Key, r.Owner(), application.Enclosure, *file) })
	case slot.Type.Name:
		return decode(s, slot.Type, r, func(found *slot.Slot) { s.slots[r.Key] = found })
	case review.Type.Name:
		s.touch(r, r.Owner())
		return decode(s, review.Type, r, func(given *review.Review) { s.balance(owner, given.AppliedTo(nil), +1) })
	case history.EntryType.Name:
		s.touch(r, r.Owner())
		return decode(s, history.EntryType, r, func(e *history.Entry) { s.addHistory(owner, alone(r.Sort), e) })
	}
	for _, check := range otherTypes {
		if err := check(r, s.now); err != nil {
			return err
		}
	}
	return nil
}

// otherTypes are the types that no check needs, but that must be readable.
var otherTypes = []func(*table.Record, time.Time) error{
	messages.ProbeType.Check, messages.QuotaType.Check, company.ConsentType.Check, company.TemplatesType.Check, webhook.Type.Check,
	access.MemberType.Check, access.MembershipType.Check, access.KeyType.Check, access.LineType.Check,
	access.LinkType.Check, access.UsedLinkType.Check, access.SessionType.Check,
	application.NoteType.Check, application.FormerAddressType.Check, files.SpentType.Check,
	webhook.LanesType.Check, messages.RecentType.Check, once.Type.Check,
	bulk.Type.Check, move.Moves.Type.Check, move.LatestType.Check, tagging.Taggings.Type.Check, privacy.Deletions.Type.Check,
	access.FormerType.Check, sso.Type.Check, sso.SpentType.Check, posting.StageLockType.Check, indexer.TurnType.Check,
	move.RunningType.Check, review.Assignments.Type.Check,
	announce.Messages.Type.Check, announce.EntryType.Check, announce.WordsType.Check, announce.TemplateType.Check,
	history.LetterType.Check, notified.TurnType.Check,
	digest.NewsType.Check, digest.FlushScheduleType.Check, digest.HookType.Check,
	tally.Type.Check, tally.RemainsType.Check, application.CancellationType.Check, format.Type.Check,
	erasure.PendingType.Check, privacy.WatchedType.Check,
	spreadsheet.ImportType.Check, spreadsheet.ReportType.Check, spreadsheet.ExportType.Check, spreadsheet.MappingsType.Check,
	views.Type.Check, slot.OfferedType.Check, posting.NoticesType.Check, overview.SubscriptionType.Check,
	conversation.ReplyType.Check, conversation.UnmatchedType.Check, conversation.ListingType.Check, company.SoleType.Check,
	slot.DiaryType.Check, schedule.LockType.Check,
	offer.Type.Check, transfer.Transfers.Type.Check, application.CopyType.Check,
}

func (s *inventory) suspect(kind, companyID, subject, detail, evidence string, repair func(context.Context) error) {
	s.found = append(s.found, Violation{
		Kind: kind, CompanyID: companyID, Subject: subject, Detail: detail, evidence: evidence, repair: repair,
	})
}

// update makes a repair of one transaction.
func (s *inventory) update(change func(context.Context, *table.Tx) error) func(context.Context) error {
	db := s.DB
	return func(ctx context.Context) error {
		return db.Update(ctx, func(tx *table.Tx) error { return change(ctx, tx) })
	}
}

// outstanding returns the ids of the postings, applicants, uploads and events that unfinished effects of some
// kinds are about. What those effects will still correct is not a violation.
func (s *inventory) outstanding(kinds ...outbox.KindName) map[string]bool {
	ids := map[string]bool{}
	for _, row := range s.unfinished {
		for _, kind := range kinds {
			if row.Kind == kind {
				upload, _ := files.Expiry.Args(row) // every kind with an upload uses this field; other kinds give an empty id
				for _, id := range append([]string{row.Event.Scope, row.Event.ID, upload.UploadID}, row.Subjects...) {
					ids[id] = true
				}
			}
		}
	}
	return ids
}

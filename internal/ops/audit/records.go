package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// overdueAfter is how long past its time the sweep, which runs each minute, may leave a row.
const overdueAfter = 10 * time.Minute

func (s *inventory) checkEffects() {
	for _, row := range s.unfinished {
		if row.NeedsPerson() || row.Leased(s.now) || s.now.Sub(row.Due) < overdueAfter {
			continue
		}
		item := outbox.Item(row.Event.Tenant, row.ID)
		detail := fmt.Sprintf("a %s effect is %s, and was due at %s", row.Kind, row.State, row.Due.Format(time.RFC3339))
		s.suspect("overdue", row.Event.Tenant, row.ID, detail, s.revision(item.Key), s.update(func(ctx context.Context, tx *table.Tx) error {
			now, err := item.Get(ctx, tx)
			if now != nil && now.Dispatch == row.Dispatch && !now.Finished() && !now.Leased(tx.Now()) {
				now.Replay(tx.Now())
				outbox.Save(tx, now)
			}
			return err
		}))
	}
}

func (s *inventory) checkCounts() {
	missing := map[string]posting.Counts{} // what each posting's counters lack
	for _, p := range s.postings {
		missing[p.ID] = posting.Counts{}
		for stage, n := range s.counts[p.ID] {
			missing[p.ID][stage] = -n
		}
	}
	for _, p := range s.people {
		if !p.gone() && missing[p.postingID] != nil {
			missing[p.postingID].Add(posting.Counts{p.stage: 1})
		}
	}
	counting := s.outstanding(search.Count.Name)
	for id, deltas := range missing {
		if len(deltas) > 0 && !counting[id] && !s.postings[posting.Item(id).Key].Gone() {
			s.suspect("count", hiring.CompanyOf(id), id, fmt.Sprintf("the counts by stage are short by %v", deltas), s.fingerprint(id),
				s.update(func(ctx context.Context, tx *table.Tx) error { return posting.AddCounts(ctx, tx, id, deltas) }))
		}
	}
}

func (s *inventory) checkDuplicates() {
	sharing := map[checksum]int32{} // how many have each match key
	for _, p := range s.people {
		for _, key := range p.matchKeys {
			sharing[checksumOf(key)]++
		}
	}
	marking := s.outstanding(duplicates.Check.Name)
	for w, p := range s.people {
		if !p.gone() && !marking[p.postingID] {
			s.checkMarks(w, p, sharing)
		}
	}
	for key, group := range s.groups {
		for _, id := range slices.Concat(group.Members, s.further(key, group)) {
			w := who{hiring.CompanyOf(group.PostingID), id}
			if p := s.people[w]; marking[id] || p != nil && slices.Contains(p.matchKeys, key) {
				continue
			}
			evidence := s.revision(duplicates.GroupItem(w.companyID, key).Key, w.key())
			s.suspect("duplicates", w.companyID, id, "a group lists an applicant who does not belong in it", evidence,
				s.update(func(ctx context.Context, tx *table.Tx) error {
					return duplicates.Reconcile(ctx, tx, group.PostingID, id, []string{key})
				}))
		}
	}
}

func (s *inventory) checkMarks(w who, p *person, sharing map[checksum]int32) {
	var want []string
	listed, addressed := true, false
	for _, key := range p.matchKeys {
		if sharing[checksumOf(key)] > 1 {
			want = append(want, key)
		}
		group := s.groups[key]
		listed = listed && group != nil && (slices.Contains(group.Members, w.id) || s.has(duplicates.MemberItem(w.companyID, key, w.id).Key))
		addressed = addressed || group != nil && group.Address != ""
	}
	listed = listed && addressed == p.hasEmail
	if marked := slices.Sorted(slices.Values(s.summaries[entry{p.postingID, w.id}].marks)); !listed || !slices.Equal(want, marked) {
		s.suspect("duplicates", w.companyID, w.id, "the applicant's duplicate marks are wrong", s.fingerprint(p.postingID),
			s.update(func(ctx context.Context, tx *table.Tx) error {
				return duplicates.Reconcile(ctx, tx, p.postingID, w.id, marked)
			}))
	}
}

// addGroup also checks the group's index entry, which a function of an earlier release keeps as it was when it changes the members.
func (s *inventory) addGroup(r *table.Record, group *duplicates.Group) {
	group.PostingID, s.groups[alone(r.Sort)] = shared(group.PostingID), group
	if r.Indexes(group) {
		return
	}
	item := duplicates.GroupType.At(r.Partition, r.Sort)
	s.suspect("group", r.Tenant(), r.Sort, "a group of duplicates is listed wrongly under its address", s.revision(r.Key),
		s.update(func(ctx context.Context, tx *table.Tx) error {
			now, err := item.Get(ctx, tx)
			if now != nil {
				item.Put(tx, now)
			}
			return err
		}))
}

// further returns the members of a group that are stored as items of their own, not in the group's list.
func (s *inventory) further(key string, group *duplicates.Group) []string {
	return s.members[duplicates.GroupItem(hiring.CompanyOf(group.PostingID), key).Key]
}

// checkGroupSizes checks each group of duplicates' count of further members against their items.
func (s *inventory) checkGroupSizes() {
	for key, group := range s.groups {
		if item := duplicates.GroupItem(hiring.CompanyOf(group.PostingID), key); group.More > 0 && s.members[item.Key] == nil {
			s.members[item.Key] = []string{}
		}
	}
	for key, further := range s.members {
		group := cmp.Or(s.groups[key.Sort], &duplicates.Group{})
		if group.More != len(further) || slices.ContainsFunc(further, func(id string) bool { return slices.Contains(group.Members, id) }) {
			s.suspect("group", key.Tenant(), key.Sort, "a group of duplicates miscounts its members", s.revision(key),
				s.update(func(ctx context.Context, tx *table.Tx) error {
					return duplicates.Recount(ctx, tx, key.Tenant(), key.Sort)
				}))
		}
	}
}

package behaviour

import (
	"slices"
	"strings"
	"testing"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/platform/table"
)

func sharingOneEmail(rows int) []byte {
	return []byte("name,email\n" + strings.Repeat("Someone,agency@example.com\n", rows))
}

func TestRowThatSharesAnEmailCostsNoMoreForThoseBeforeIt(t *testing.T) {
	s, p := setup(t)
	const rows = 135
	largestWrite := func() (most int) {
		calls := s.Record()
		runImport(s, p, sharingOneEmail(rows))
		for _, call := range calls() {
			written := 0
			for _, action := range local.Actions(call.Input) {
				if strings.HasPrefix(action.Item.Text("pk"), "group") {
					written += len(action.Item.Text("doc"))
				}
			}
			most = max(most, written)
		}
		return most
	}
	largestWrite()
	if second, third := largestWrite(), largestWrite(); second == 0 || third*100 > second*105 {
		t.Errorf("marking a chunk writes %d bytes in the second import, and %d in the third", second, third)
	}
	equal(t, "marked", len(s.Find("duplicate", "true")), 3*rows)
	s.AuditIsClean()
}

// An earlier release writes neither a group's address nor its index entry.
func TestAuditListsAGroupUnderItsAddressAgain(t *testing.T) {
	s, p := setup(t)
	key, found := duplicates.EmailKey(p, firstEmail), map[string]string{}
	group := (&table.Type[J]{Name: duplicates.GroupType.Name}).At(duplicates.GroupItem(s.ID, key).Partition, key)
	repaired := func(kind string) {
		t.Helper()
		equal(t, "violations", violationKinds(s), []string{kind})
		s.Must(audit.Repair(t.Context(), s.Violations()))
		s.AuditIsClean()
		latest, err := duplicates.Latest(t.Context(), s.DB, s.ID, firstEmail)
		equal(t, "their applications", []any{latest, err}, []any{found, nil})
	}
	id := s.Apply(p, 0)
	found[id] = p
	s.Settle()
	s.Change(func(tx *table.Tx) { group.Overwrite(tx, &J{"posting_id": p, "members": []string{id}}) })
	repaired("duplicates")

	s.Change(func(tx *table.Tx) {
		stored, err := group.Get(t.Context(), tx)
		s.Must(err)
		group.Overwrite(tx, stored) // without its index entry
	})
	repaired("group")
}

func TestMarksStayRightAsACrowdOfDuplicatesIsDeleted(t *testing.T) {
	s, p := setup(t)
	runImport(s, p, sharingOneEmail(duplicates.MaxListed+30))
	listed := stacktest.Values[duplicates.Group](s, s.Items(), duplicates.GroupType.Name)[0].Members
	others := slices.DeleteFunc(idsOf(s.Find()), func(id string) bool { return slices.Contains(listed, id) })

	s.Change(func(tx *table.Tx) {
		duplicates.MemberItem(s.ID, duplicates.EmailKey(p, "agency@example.com"), others[5]).Delete(tx)
	})
	contains(t, strings.Join(violationKinds(s), " "), "duplicates")
	s.Must(audit.Repair(t.Context(), s.Violations()))
	s.AuditIsClean()

	s.Do("POST /v1/deletions", J{"posting_id": p, "ids": slices.Concat(listed, others[2:])}, nil)
	s.AuditIsClean()
	equal(t, "the last two", sorted(idsOf(s.Find("duplicate", "true"))...), sorted(others[:2]...))
	s.Do("DELETE /v1/applicants/"+others[0], nil, nil)
	s.AuditIsClean()
	equal(t, "the last one", len(s.Find("duplicate", "true")), 0)
	s.Pass(job.FileLife) // the import's report goes
	s.Certified()
	equal(t, "the certificates", erasureStates(s), []job.State{job.Done, job.Done})
	equal(t, "members", len(stacktest.Values[duplicates.Member](s, s.Items(), duplicates.MemberType.Name)), 0)
}

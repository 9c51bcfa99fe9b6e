package behaviour

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/fold"
	"jiwon/internal/hiring/catalog/format1"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// asFormat1 changes an applicant as an old function does: with pointers, a summary that has only the
// old fields, and no marker. change gets nil for a new one, and returns nil to delete.
func asFormat1(s *stacktest.Stack, postingID, id string, change func(*applicant.Applicant) *applicant.Applicant) {
	s.T.Helper()
	ctx, item := s.T.Context(), applicant.Item(hiring.CompanyOf(postingID), id)
	s.Must(s.DB.Update(ctx, func(tx *table.Tx) error {
		before, err := item.Get(ctx, tx)
		for _, pointer := range catalog.Pointers(before) {
			pointer.Delete(tx)
		}
		after := change(before)
		if after == nil {
			item.Delete(tx)
			catalog.SummaryItem(postingID, id).Delete(tx)
			return err
		}
		after.ID = id
		item.Put(tx, after)
		for _, pointer := range catalog.Pointers(after) {
			pointer.Overwrite(tx, &format1.Pointer{ID: id, PostingID: postingID})
		}
		summary := catalog.Summarize(after, &posting.Posting{})
		summary.Additions = catalog.Additions{}
		catalog.SummaryItem(postingID, id).Overwrite(tx, summary)
		return err
	}))
}

func TestFormat1IsListedRightBeforeDuringAndAfterItsUpgrade(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	all := restore(s, "testdata/format1.json")
	p := all.Posting
	s.ID = hiring.CompanyOf(p)
	count := func(itemType string) int { return len(stacktest.Values[J](s, s.Items(), itemType)) }
	addOld := func(name string) string {
		id := ident.New(s.Now())
		asFormat1(s, p, id, func(*applicant.Applicant) *applicant.Applicant {
			return applicant.New(p, applicant.Details{Name: name, Email: id + "@example.com", Answers: applicant.Answers{"os": {"Plan 9"}}}, applicant.Applied, s.DB.Now())
		})
		return id
	}
	check := func(when string) {
		t.Helper()
		live := slices.DeleteFunc(stacktest.Values[applicant.Applicant](s, s.Items(), "applicant"), (*applicant.Applicant).Gone)
		changedAt := func(a *applicant.Applicant) time.Time {
			return catalog.Summarize(a, &posting.Posting{}).StageChangedAt()
		}
		slices.SortFunc(live, func(a, b *applicant.Applicant) int {
			return cmp.Or(changedAt(a).Compare(changedAt(b)), strings.Compare(a.ID, b.ID))
		})
		want := api.Map(live, func(a *applicant.Applicant) string { return a.ID + a.Name + a.Stage })
		for _, scope := range []string{"", p} {
			equal(t, when, api.Map(s.Find("sort", "stage_changed_at", "posting_id", scope), func(a staff.Summary) string { return a.ID + a.Name + a.Stage }), want)
		}
	}
	check("before")
	equal(t, "nothing is searchable, and the list says so", *s.Page("text", "note").Unindexed, 2)
	s.Pass(sweptAfter) // the first run of the new release

	// Old and new functions overlap.
	erased := addOld("Xyzzy")
	s.Do("DELETE /v1/applicants/"+erased, nil, nil)
	equal(t, "what a deletion leaves of format 1's pointers", s.Traces("Xyzzy", "xyzzy", "yzzy "), nil)
	renamed, moved, dropped := addOld("Plugh"), s.Apply(p, 5), s.Apply(p, 6, J{"name": "Quux"})
	s.Do("PATCH /v1/applicants/"+renamed, J{"name": "Renamed"}, nil)
	equal(t, "what a correction leaves", s.Traces("plugh"), nil)
	s.Advance(time.Second)
	asFormat1(s, p, renamed, func(a *applicant.Applicant) *applicant.Applicant {
		a.Stage, a.MovedBy = "hired", ident.New(s.Now())
		return a
	})
	asFormat1(s, p, moved, func(a *applicant.Applicant) *applicant.Applicant { a.Stage = "offer"; return a })
	asFormat1(s, p, dropped, func(*applicant.Applicant) *applicant.Applicant { return nil })
	s.Pass(fold.OldFunctions - time.Minute)
	late := addOld("Late")
	check("while old functions may run")
	equal(t, "heads, of which one is the stack's own company's", count("catalog"), 1)

	var writes atomic.Int64
	s.Intercept(by("Catalog", "TransactWriteItems"), func(_ context.Context, _ *local.Call, do func() error) error {
		if writes.Add(1) > 2 {
			return local.ErrDied
		}
		return do()
	})
	s.Pass(2 * time.Minute)
	check("after a run that died halfway")
	s.Mend()
	s.Pass(time.Minute)
	check("once everyone has a marker")
	s.Pass(time.Minute)
	check("after")
	equal(t, "pointers, markers and heads", []int{count("pointer"), count("marker"), count("catalog")}, []int{0, 0, 2})
	equal(t, "the old résumé and note", []any{idsOf(s.Find("text", "x note")), s.Applicant(all.Applicant).Resume.Text}, []any{[]string{all.Applicant}, applicant.TextIndexed})
	equal(t, "the old function's answers", sorted(idsOf(s.Find("text", `"plan 9"`))...), sorted(renamed, late))
	equal(t, "someone whom an old function deleted", s.Traces("Quux"), nil)
	migrated(s, migrate.Migration{Again: true})
	for _, v := range s.Violations() {
		if v.Kind != "count" && v.Kind != "duplicates" { // asFormat1 owes no effects
			t.Errorf("audit: %s %s: %s", v.Kind, v.Subject, v.Detail)
		}
	}
}

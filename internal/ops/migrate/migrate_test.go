package migrate_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/app/register"
	staffapp "jiwon/internal/app/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// asFormat2 takes from the stored data what format 2 lacked.
func asFormat2(s *stacktest.Stack, ids ...string) {
	s.Settle()
	for _, id := range ids {
		s.Change(func(tx *table.Tx) {
			item := application.Item(s.ID, id)
			a, err := item.Get(s.T.Context(), tx)
			s.Must(err)
			a.Codes, a.ErasureRequestedAt = application.Codes{}, time.Time{}
			item.Put(tx, a)
		})
	}
	s.Change(func(tx *table.Tx) { format.Item().Delete(tx) })
}

func migrated(s *stacktest.Stack, m migrate.Migration) migrate.Result {
	m.DB = s.DB
	result, err := m.Run(s.T.Context())
	s.Must(err)
	return result
}

func TestMigrationKeepsWhatWasSeenAndAskedForAndChangesNothingTwice(t *testing.T) {
	s, p := setup(t, J{"blind": true, "questions": []J{{"id": "tool", "label": "Tool", "type": "text"}}})
	kept, leaving := s.ApplyAs(p, 0, J{"answers": J{"tool": "Xyzzy"}}), s.ApplyAs(p, 1)
	rae := s.NewReviewers(p, "Rae")[0]
	s.PlaceHold(leaving.ApplicantID, 2)
	leaving.Do(leaving.Route("DELETE"), nil, nil)
	asFormat2(s, kept.ApplicantID, leaving.ApplicantID)

	equal(
		t,
		"a dry run, and the run",
		[]migrate.Result{migrated(s, migrate.Migration{DryRun: true}), migrated(s, migrate.Migration{})},
		[]migrate.Result{{From: 2, To: 3, Changed: 3}, {From: 2, To: 3, Changed: 3}},
	)
	equal(t, "a second run", migrated(s, migrate.Migration{Again: true}), migrate.Result{From: 3, To: 3})
	number := kept.ApplicantID[20:]
	equal(
		t,
		"their number, and who finds it",
		[]any{kept.Get().Number, len(s.Find("q", number)), len(rae.Find("q", number))},
		[]any{number, 1, 0},
	)
	var seen any
	rae.Do("GET /v1/applicants/"+kept.ApplicantID, nil, &seen)
	equal(t, "the blind reviewer still sees what they saw", strings.Contains(fmt.Sprint(seen), "Xyzzy"), true)
	s.PassDays(3)
	equal(t, "after the hold", idsOf(s.Find()), []string{kept.ApplicantID})
	s.AuditIsClean()
}

func TestMigrationGoesOnWhereItStoppedAndHoldsBackOnlyWhatReadsApplicants(t *testing.T) {
	s, p := setup(t)
	var ids []string
	for n := range 3 {
		ids = append(ids, s.Register(p, 100*n, 100)...)
	}
	asFormat2(s, ids...)
	s.Must(s.Replace("Staff", staffapp.Build))
	equal(t, "staff meanwhile", s.Refused(http.StatusServiceUnavailable, "GET /v1/postings", nil).Code, "migrating")
	s.Apply(p, 999)

	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		for at, _ := format.Read(ctx, s.DB); at == (format.Format{Number: 2}) && ctx.Err() == nil; at, _ = format.Read(ctx, s.DB) {
			time.Sleep(time.Millisecond)
		}
	}()
	_, err := migrate.Migration{DB: s.DB}.Run(ctx)
	equal(t, "the first run was stopped", err != nil, true)
	equal(t, "the second", migrated(s, migrate.Migration{}).To, format.Current)
	for _, a := range s.Find() {
		if a.Code == "" || a.BlindCode == "" {
			t.Fatalf("%s has no codes", a.ID)
		}
	}
	s.AuditIsClean()
}

func TestCareersPageListsAPostingBeforeAndAfterItIsMigrated(t *testing.T) {
	s, p := setup(t)
	asFormat2(s)
	item := (&table.Type[json.RawMessage]{Name: posting.Type.Name, Hot: true}).At(posting.Item(p).Partition, p)
	s.Change(func(tx *table.Tx) {
		stored, err := item.Get(t.Context(), tx)
		s.Must(err)
		item.Replace(tx, stored) // without its keys in the index
	})
	s.Must(s.Replace("Register", register.Build))
	listed := func() int {
		var board struct{ Items []J }
		s.Do("GET /v1/boards/"+s.ID, nil, &board)
		return len(board.Items)
	}
	equal(t, "before", listed(), 1)
	migrated(s, migrate.Migration{})
	equal(t, "after", listed(), 1)
}

func TestDataOfALaterFormatIsRefused(t *testing.T) {
	s, _ := setup(t)
	s.Change(func(tx *table.Tx) { format.Item().Overwrite(tx, &format.Format{Number: format.Current + 1}) })
	_, err := migrate.Migration{DB: s.DB}.Run(t.Context())
	equal(
		t,
		"the migration, and a function's start",
		[]bool{errors.Is(err, format.ErrLater), errors.Is(s.Replace("Staff", staffapp.Build), format.ErrLater)},
		[]bool{true, true},
	)
}

func TestMigrationFindsWhoWasToldInTheirNoticesRow(t *testing.T) {
	s, p := setup(t)
	noticed, quiet := s.ApplyAs(p, 0), s.Apply(p, 1)
	s.Do("PATCH /v1/applicants/"+noticed.ApplicantID, J{"stage": "offer", "notify": true}, nil)
	s.MoveQuietly(p, "offer", quiet)
	for _, id := range []string{noticed.ApplicantID, quiet} {
		s.Change(func(tx *table.Tx) {
			a, err := application.Item(s.ID, id).Get(t.Context(), tx)
			s.Must(err)
			a.Notified = application.Notified{}
			application.Item(s.ID, id).Replace(tx, a)
		})
	}
	asFormat2(s, noticed.ApplicantID, quiet)
	migrated(s, migrate.Migration{})
	equal(
		t,
		"told",
		[]*bool{s.Applicant(noticed.ApplicantID).Told, s.Find("q", stacktest.Email(0))[0].Told, s.Find("q", stacktest.Email(1))[0].Told},
		[]*bool{new(true), new(true), nil},
	)
	equal(t, "the filters", []any{
		idsOf(s.Find("told", "false")), idsOf(s.Find("told", "true")),
	}, []any{[]string{}, []string{noticed.ApplicantID}})
	s.MoveQuietly(p, "rejected", noticed.ApplicantID)
	equal(t, "the page after a quiet move", noticed.Get().Stage, "offer")
	s.AuditIsClean()
}

func TestMigrationAddsToAHistoryOnlyWhatIsKnown(t *testing.T) {
	s, p := setup(t)
	movedAt := s.Now().Add(time.Hour).Truncate(time.Millisecond)
	id := s.Plant(p, 0, 1, func(_ int, a *application.Applicant) {
		a.Stage, a.MovedBy, a.Version = "interview", ident.New(movedAt), 3
	})[0]
	asFormat2(s, id)
	migrated(s, migrate.Migration{})
	known := []string{" applied >[]", " stage >interview[]"}
	equal(t, "history", told(s.History(id)), known)
	s.Advance(2 * time.Hour)
	s.Do("PATCH /v1/applicants/"+id, J{"tags": []string{"Go"}}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "offer"}, nil)
	equal(t, "history", told(s.History(id)), append(known, "key:first tags >Go[]", "key:first stage interview>offer[]"))
	equal(t, "when", s.History(id)[1].At.Equal(movedAt), true)
}

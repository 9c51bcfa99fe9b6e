package behaviour

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// actions is every route that takes a selection, with what it needs and a way to tell whom it took.
var actions = map[string]struct {
	fields J
	took   func(s *stacktest.Stack, id string, ids []string) []string
}{
	"moves": {
		J{"to_stage": "rejected"},
		func(s *stacktest.Stack, _ string, _ []string) []string { return idsOf(s.Find("stage", "rejected")) },
	},
	"taggings": {J{"add": []string{"seen"}}, func(s *stacktest.Stack, _ string, _ []string) []string { return idsOf(s.Find("tag", "seen")) }},
	"deletions": {nil, func(s *stacktest.Stack, _ string, _ []string) (ids []string) {
		var log api.List[access.Line]
		s.Do("GET /v1/access-log?limit=100", nil, &log)
		left := idsOf(s.Find())
		for _, line := range log.Items {
			if line.Action == access.Deleted && line.Actor == "key:first" && !slices.Contains(left, line.ApplicantID) {
				ids = append(ids, line.ApplicantID)
			}
		}
		return ids
	}},
	"exports": {J{"format": "csv"}, func(s *stacktest.Stack, id string, ids []string) (took []string) {
		var export staff.Export
		s.Do("GET /v1/exports/"+id, nil, &export)
		file := string(download(s, export.URL))
		for n, id := range ids {
			if strings.Contains(file, ","+stacktest.Email(n)) {
				took = append(took, id)
			}
		}
		return took
	}},
}

func TestPreviewFixesWhoAndWhoeverChangedStageSinceIsSkipped(t *testing.T) {
	t.Parallel()
	for name, action := range actions {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			ids := s.Register(p, 0, 25)
			s.Do("POST /v1/taggings", J{"posting_id": p, "ids": ids[:22], "add": []string{"weak"}}, nil)
			s.Settle()
			s.Do("PATCH /v1/applicants/"+ids[3], J{"stage": "screening"}, nil)
			var preview, started staff.Started
			s.Do(
				"POST /v1/"+name,
				stacktest.With(J{"posting_id": p, "filter": J{"tag": "weak", "duplicate": false, "q": "example.com"}, "dry_run": true}, action.fields),
				&preview,
			)
			s.Settle()
			if equal(t, "previewed", preview.Total, 22); name != "exports" {
				equal(t, "whom a preview takes", action.took(s, preview.ID, ids), nil)
			}
			equal(
				t,
				"the typed query is not kept",
				strings.Contains(fmt.Sprint(stacktest.Values[J](s, s.Items(), "selection")), "example.com"),
				false,
			)

			s.Do("PATCH /v1/applicants/"+ids[10], J{"stage": "hired"}, nil)
			s.Do("PATCH /v1/applicants/"+ids[11], J{"tags": nil}, nil)              // still taken
			s.Do("PATCH /v1/applicants/"+ids[24], J{"tags": []string{"weak"}}, nil) // not taken
			s.Do("POST /v1/"+name, J{"preview": preview.ID}, &started)
			equal(t, "a second confirmation", s.Create("POST /v1/"+name, J{"preview": preview.ID}), started.ID)
			s.Settle()
			var work staff.Work
			s.Do("GET /v1/"+name+"/"+started.ID, nil, &work)
			equal(
				t,
				"work",
				[]any{started.Total, work.State, work.Total, len(work.Skipped), work.Skipped[0].ApplicantID, work.Skipped[0].Code},
				[]any{22, job.Done, 22, 1, ids[10], "moved_meanwhile"},
			)
			equal(t, "whom it took", sorted(action.took(s, started.ID, ids)...), slices.Concat(ids[:10], ids[11:22]))
			s.Refused(http.StatusNotFound, "POST /v1/"+name, J{"preview": started.ID})
			s.Refused(http.StatusUnprocessableEntity, "POST /v1/"+name, J{"preview": preview.ID, "filter": J{}})
			s.AuditIsClean()
		})
	}
}

func TestSelectionThatCouldBeMisreadIsRefused(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 2)
	for _, fields := range []J{
		{}, {"ids": []string{}}, {"filter": nil}, {"ids": ids, "filter": J{}}, {"ids": []string{}, "filter": J{}}, {"ids": []string{"nobody"}},
		{"filter": J{"stag": "offer"}}, {"filter": J{"stage": nil}}, {"filter": J{"stage": "ofer"}}, {"filter": J{"stage": []string{"offer"}}},
		{"filter": J{"duplicate": "maybe"}}, {"filter": J{"applied_to": "yesterday"}}, {"filter": "everyone"},
		{"filter": J{"tag": " "}}, {"filter": J{"tag": []string{""}}},
	} {
		s.Refused(http.StatusUnprocessableEntity, "POST /v1/deletions", stacktest.With(J{"posting_id": p}, fields))
	}
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/exports", J{"posting_id": p, "ids": []string{}, "format": "csv"})
	s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/taggings",
		J{"posting_id": p, "filter": J{}, "add": []string{"a"}, "remove": []string{"A"}},
	)
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/taggings", J{"posting_id": p, "filter": J{}})
	s.Do("POST /v1/deletions", J{"posting_id": p, "filter": J{"text": "***"}}, nil)
	s.Settle()
	equal(t, "left", len(s.Find()), 2)
}

func TestSelectionHoldsTenThousandAndAnExportOfAPostingAnyNumber(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	s.Break(local.StreamFault)
	s.Plant(p, 0, bulk.MaxSize+1, func(n int, a *application.Applicant) {
		if a.Stage = []string{"applied", "offer"}[n%2]; n > 0 {
			a.Tags = []string{"most"}
		}
	})
	s.Break(local.IndexFault)
	equal(
		t,
		"error",
		s.Refused(http.StatusUnprocessableEntity, "POST /v1/deletions", J{"posting_id": p, "filter": J{}}).Errors[0].Code,
		"too_many",
	)
	var export staff.Export
	for want, fields := range map[int]J{bulk.MaxSize: {"filter": J{"tag": "most"}}, bulk.MaxSize + 1: {}} {
		id := s.Create("POST /v1/exports", stacktest.With(J{"posting_id": p, "format": "csv"}, fields))
		s.Settle()
		s.Do("GET /v1/exports/"+id, nil, &export)
		equal(t, "exported", []int{export.Total, strings.Count(string(download(s, export.URL)), "@example.com")}, []int{want, want})
	}
}

func TestTaggingKeepsOtherTagsAndSkipsWhoeverHasTooMany(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"tags": []string{"old", "kept"}}, nil)
	s.Do("PATCH /v1/applicants/"+ids[1], J{"tags": strings.Split("abcdefghijklmnopqrst", "")}, nil)
	s.Do("PATCH /v1/applicants/"+ids[2], J{"tags": []string{"NEW"}}, nil)
	request := J{"posting_id": p, "filter": J{}, "add": []string{"new"}, "remove": []string{"OLD"}}
	id := s.Keyed("k").Create("POST /v1/taggings", request)
	equal(t, "a repeat", s.Keyed("k").Create("POST /v1/taggings", request), id)
	s.Settle()
	var tagging staff.Tagging
	s.Do("GET /v1/taggings/"+id, nil, &tagging)
	equal(t, "tagging", []any{tagging.Tagged, tagging.Skipped[0].ApplicantID, tagging.Skipped[0].Code}, []any{2, ids[1], "too_many_tags"})
	equal(
		t,
		"tags, and the version of one who had it",
		[]any{s.Applicant(ids[0]).Tags, s.Applicant(ids[2]).Version},
		[]any{[]string{"kept", "new"}, 2},
	)
}

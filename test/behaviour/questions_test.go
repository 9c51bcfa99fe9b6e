package behaviour

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"jiwon/internal/local/stacktest"
)

func exportedCSV(s *stacktest.Stack, postingID string) string {
	s.T.Helper()
	id := s.Create("POST /v1/exports", J{"posting_id": postingID, "format": "csv"})
	s.Settle()
	var export struct{ URL string }
	s.Do("GET /v1/exports/"+id, nil, &export)
	return string(download(s, export.URL))
}

func TestAnswersToARemovedQuestionKeepTheirLabelInExports(t *testing.T) {
	city, tools := J{
		"id":    "city",
		"label": "City",
		"type":  "text",
	}, J{
		"id":      "tools",
		"label":   "Tools",
		"type":    "choices",
		"options": []string{"Go"},
	}
	s, p := setup(t, J{"language": "en", "questions": []J{city, tools, {"id": "draft", "label": "Never answered", "type": "text"}}})
	s.Apply(p, 0)
	id := s.Apply(p, 1, J{"answers": J{"city": "Busan", "tools": []string{"Go"}}})
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{{"id": "pay", "label": "Salary", "type": "text"}}}, nil)
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{}}, nil)

	lines := strings.Split(exportedCSV(s, p), "\r\n")
	contains(t, lines[0], "Date applied,City (removed question),Tools (removed question),Tags,Channel,Application number,")
	contains(t, lines[2], ",Busan,Go")
	var a struct{ Answers J }
	s.Do("GET /v1/applicants/"+id, nil, &a)
	equal(t, "the answers", a.Answers, J{"city": "Busan", "tools": []any{"Go"}})
	refused := s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/applications",
		stacktest.Application(p, 2, J{"answers": J{"city": "Seoul"}}),
	)
	contains(t, refused.Error(), "has been removed")

	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{city}}, nil)
	contains(t, exportedCSV(s, p), "Date applied,City,Tools (removed question),Tags,Channel,Application number,")
}

func TestRemovedQuestionsThatNobodyAnsweredDoNotPileUp(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	var posting struct {
		Removed []J `json:"removed_questions"`
	}
	for n := range 5 {
		s.Do("PATCH /v1/postings/"+p, J{"questions": []J{{"label": fmt.Sprint("Draft ", n), "type": "text"}}}, nil)
	}
	s.Settle()
	s.Do("GET /v1/postings/"+p, nil, &posting)
	equal(t, "removed questions kept", len(posting.Removed), 1)
}

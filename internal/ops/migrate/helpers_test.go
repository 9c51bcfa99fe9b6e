package migrate_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/local/stacktest"
)

type J = stacktest.J

func setup(t *testing.T, posting ...J) (*stacktest.Stack, string) {
	t.Parallel()
	s := stacktest.New(t)
	id := s.NewPosting(posting...)
	s.Settle()
	return s, id
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func idsOf(found []staff.Summary) []string {
	return api.Map(found, func(s staff.Summary) string { return s.ID })
}

func download(s *stacktest.Stack, link string) []byte {
	var body bytes.Buffer
	s.Must(client.Download(s.T.Context(), link, &body))
	return body.Bytes()
}

func told(changes []staff.Change) []string {
	return api.Map(changes, func(c staff.Change) string { return fmt.Sprint(c.By, " ", c.Type, " ", c.From, ">", c.To, c.Fields) })
}

package behaviour

import (
	"context"
	"net/http"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestEveryCreatingPostMakesOneThingForOneKey(t *testing.T) {
	s, p := setup(t)
	a := s.Apply(p, 0)
	for _, c := range []struct {
		path, itemType string
		body, other    J
	}{
		{"/v1/postings", "posting", J{"title": "A"}, J{"title": "B"}},
		{"/v1/applicants/" + a + "/notes", "note", J{"text": "A"}, J{"text": "B"}},
		{"/v1/postings/" + p + "/copy", "posting", J{"title": "A"}, J{"title": "B"}},
		{"/v1/exports", "export", J{"posting_id": p, "format": "csv"}, J{"posting_id": p, "format": "xlsx"}},
		{
			"/v1/messages", "message_entry", J{"posting_id": p, "filter": J{}, "subject": "A", "body": "A"},
			J{"posting_id": p, "filter": J{}, "notice": true},
		},
		{"/v1/templates", "saved_template", J{"name": "A", "translations": J{"ko": J{"subject": "A", "body": "A"}}}, J{"name": "B"}},
		{
			"/v1/postings/" + p + "/slots", "slot", J{"stage": "offer", "slots": []J{{"starts_at": s.Now().Add(time.Hour), "minutes": 5}}},
			J{"stage": "hired"},
		},
		{"/v1/postings/" + p + "/views", "views", J{"name": "A", "query": ""}, J{"name": "B", "query": ""}},
		{"/v1/applicants/" + a + "/offers", "offer", J{"terms": J{"text": "A"}, "reply_by": s.Now().Add(time.Hour)}, J{}},
		{
			"/v1/transfers", "transfer", J{"posting_id": p, "filter": J{}, "to_posting": s.NewPosting(), "keep": true},
			J{"posting_id": p, "filter": J{}},
		},
		{"/v1/applicants/" + a + "/conversation", "letter", J{"body": "A"}, J{"body": "B"}},
		{
			"/v1/applicants/" + a + "/interviews", "slot", stacktest.With(stacktest.Interview(), J{"starts_at": s.NextMonday(10)}),
			stacktest.With(stacktest.Interview(), J{"starts_at": s.NextMonday(12)}),
		},
		{"/v1/members", "member", J{"email": "a@example.com"}, J{"email": "b@example.com"}},
		{"/v1/keys", "key", J{"name": "A"}, J{"name": "B"}},
		{"/v1/webhooks", "webhooks", J{"url": s.URL + "/a"}, J{"url": s.URL + "/b"}},
		{"/v1/uploads", "upload", J{"posting_id": p, "kind": "photo", "filename": "a.jpg", "size": 5}, nil},
	} {
		route, keyed := "POST "+c.path, s.Keyed("one key")
		count := func() int { return len(stacktest.Values[any](s, s.Items(), c.itemType)) }
		before := count()

		s.Intercept(
			stacktest.First(1, func(call *local.Call) bool { return call.Writes(c.itemType) }),
			func(_ context.Context, _ *local.Call, do func() error) error {
				s.Must(do())
				return local.Unavailable // the reply is lost
			},
		)
		keyed.Refused(http.StatusServiceUnavailable, route, c.body)
		var first, second J
		keyed.Do(route, c.body, &first)
		keyed.Do(route, c.body, &second)
		equal(t, route+" answers", []any{second["id"], second["at"]}, []any{first["id"], first["at"]})
		equal(t, route+" made", count()-before, 1)
		if c.other != nil {
			keyed.Refused(http.StatusConflict, route, c.other)
		}
	}
	var webhooks struct{ Items []J }
	s.Do("GET /v1/webhooks", nil, &webhooks)
	equal(t, "webhooks", len(webhooks.Items), 1)
}

func TestRepeatNeverShowsAKeysSecretAgain(t *testing.T) {
	s, _ := setup(t)
	var first, second J
	s.Keyed("k").Do("POST /v1/keys", J{"name": "site"}, &first)
	s.Keyed("k").Do("POST /v1/keys", J{"name": "site"}, &second)
	contains(t, first["api_key"].(string), "jw_")
	equal(t, "the repeat", []any{second["id"], second["api_key"]}, []any{first["id"], ""})
	equal(t, "traces of the secret", s.Traces(first["api_key"].(string)), nil)
}

func TestRepeatOfAddingAMemberUndoesNoLaterChange(t *testing.T) {
	s, _ := setup(t)
	var repeated J
	s.Keyed("k").Do("POST /v1/members", J{"email": "a@example.com"}, nil)
	s.Do("POST /v1/members", J{"email": "a@example.com", "role": "admin"}, nil)
	s.Keyed("k").Do("POST /v1/members", J{"email": "a@example.com"}, &repeated)
	equal(t, "the role", repeated["role"], any("admin"))
}

func TestOneKeyServesAnApplicationAndBothOfItsUploads(t *testing.T) {
	s, p := setup(t)
	keyed := s.Keyed("k")
	photo, resume := keyed.Upload(p, "photo", "a.jpg", []byte("a")), keyed.Upload(p, "resume", "a.txt", []byte("b"))
	id := keyed.Apply(p, 0, J{"photo": photo, "resume": resume})
	s.Settle()
	equal(t, "the upload when all is repeated", keyed.Upload(p, "resume", "a.txt", []byte("b")), resume)
	equal(t, "the applicant", keyed.Apply(p, 0, J{"photo": photo, "resume": resume}), id)
	s.AuditIsClean()
	s.Pass(25 * time.Hour)
	equal(t, "staged files", s.Objects("staging/"), nil)
}

func TestRepeatedFileLeavesAloneTheOneThatHasReplacedIt(t *testing.T) {
	s, p := setup(t)
	id, keyed := s.Apply(p, 0), s.Keyed("one key")
	route, first := "POST /v1/applicants/"+id+"/files", J{"upload": s.Upload(p, application.Resume, "first.pdf", sample.PDF("A"))}
	added := keyed.Create(route, first)
	s.Do(route, J{"upload": s.Upload(p, application.Resume, "second.pdf", sample.PDF("B"))}, nil)
	s.Settle()
	equal(t, "the repeat's answer", keyed.Create(route, first), added)
	s.Settle()
	equal(t, "their résumé", s.Applicant(id).Resume.Filename, "second.pdf")
}

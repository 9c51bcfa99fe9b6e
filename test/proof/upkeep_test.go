package proof

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
)

const gone = http.StatusNotFound // which follows a removal whose answer was lost

func (w *world) create(route string, in any) string {
	var created api.Created
	w.insist(route, in, &created)
	return created.ID
}

// has recovers, and checks how many items of a type hold a text.
func (w *world) has(want int, itemType, text string) {
	w.T.Helper()
	w.recover()
	got := 0
	for _, item := range w.Items() {
		if item.Text("type") == itemType && strings.Contains(item.Text("doc"), text) {
			got++
		}
	}
	if got != want {
		w.T.Errorf("%d items of the type %s hold %q, not %d", got, itemType, text, want)
	}
}

// endpoint takes any call. It is also an OpenID Connect issuer, as far as setting one up goes.
func (w *world) endpoint() string {
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(
			out,
			`{"issuer": "http://%s", "authorization_endpoint": "http://%[1]s/a", "token_endpoint": "http://%[1]s/t", "jwks_uri": "http://%[1]s/k"}`,
			r.Host,
		)
	}))
	w.T.Cleanup(server.Close)
	return server.URL
}

func kind(spec outbox.Spec) string { return `"kind":"` + string(spec.Name) + `"` }

func template(body string) J {
	return J{"name": ident.Short(), "translations": J{"en": J{"subject": "A", "body": body}}}
}

// upkeepFlows are the other writes: settings, and second thoughts.
var upkeepFlows = map[string]flow{
	"edit a posting, remove a stage, and copy it": func(w *world) func() {
		return func() {
			stages := append(
				api.Map(posting.DefaultStages("en"), func(s posting.Stage) J { return J{"id": s.ID, "name": s.Name} }),
				J{"id": "extra", "name": "Extra"},
			)
			w.insist("PATCH /v1/postings/"+w.posting, J{"title": "Edited", "stages": stages}, nil)
			w.insist("DELETE /v1/postings/"+w.posting+"/stages/extra", nil, nil, gone)
			w.insist("POST /v1/postings/"+w.posting+"/copy", J{}, nil)
			w.has(2, "posting", "Edited")
		}
	},
	"fill in a staff field, and save and remove views": func(w *world) func() {
		w.insist("PATCH /v1/postings/"+w.posting, J{"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}}}, nil)
		id, views := w.apply(0, false), "/v1/postings/"+w.posting+"/views"
		old := w.create("POST "+views, J{"name": "Old", "query": ""})
		return func() {
			w.insist("PATCH /v1/applicants/"+id, J{"staff_fields": J{"test": 90}}, nil)
			w.insist("POST "+views, J{"name": "Best", "query": "sort=-field:test"}, nil)
			w.insist("DELETE "+views+"/"+old, nil, nil, gone)
			w.has(1, "summary", "test=90")
			w.has(1, "history", "staff_fields.test")
			w.has(1, "views", "Best")
			w.has(0, "views", "Old")
		}
	},
	"change positions, and announce them by mail and by hand": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false)}
		w.addPositions()
		w.addSlots()
		return func() {
			for _, id := range ids {
				w.insist("PATCH /v1/applicants/"+id, J{"position": "Design"}, nil)
			}
			w.has(2, "summary", `"position":"Design"`)
			w.insist("PUT /v1/applicants/"+ids[0]+"/told-position", J{"position": "Design"}, nil)
			w.insist("POST /v1/invitations", J{
				"posting_id": w.posting, "ids": ids[1:], "stage": "applied", "slots": w.slots[:1], "reply_by": w.Now().AddDate(0, 0, 3),
				"subject": "{{position}}", "body": "{{link}}",
			}, nil)
			w.has(1, "offered_slots", w.slots[0])
			w.has(2, "applicant", `"told_position":"Design"`)
		}
	},
	"change and delete notes": func(w *world) func() {
		notes := "/v1/applicants/" + w.apply(0, false) + "/notes"
		first, second := w.create("POST "+notes, J{"text": "first note"}), w.create("POST "+notes, J{"text": "second"})
		return func() {
			w.insist("PATCH "+notes+"/"+first, J{"text": "changed note"}, nil)
			w.insist("DELETE "+notes+"/"+second, nil, nil, gone)
			w.has(1, "note", "")
			w.has(1, "note", "changed")
		}
	},
	"remind reviewers, and test a message": func(w *world) func() {
		id := w.apply(0, false)
		w.addReviewers()
		w.assign(1)
		me, preview := w.NewMember(
			"Mina",
			access.Recruiter,
		), w.create(
			"POST /v1/messages",
			J{"posting_id": w.posting, "ids": []string{id}, "subject": "A", "body": "A", "dry_run": true},
		)
		return func() {
			w.insist("POST /v1/postings/"+w.posting+"/reminders", J{"stage": "applied"}, nil)
			w.insistAs(me.Company, "POST /v1/messages/"+preview+"/test", nil, nil)
			w.has(1, "effect", kind(messages.Reminder.Spec))
			w.has(1, "effect", kind(announce.TestMail.Spec))
		}
	},
	"lay out slots, invite, and book for someone": func(w *world) func() {
		id := w.apply(0, false)
		return func() {
			var laid struct{ Items []api.Created }
			w.insist(
				"POST /v1/postings/"+w.posting+"/slots",
				J{"stage": "applied", "slots": []J{{"starts_at": w.Now().Add(999 * time.Hour), "minutes": 30}}},
				&laid,
			)
			w.invite(id)
			w.insist("PUT /v1/applicants/"+id+"/booking", J{"slot_id": laid.Items[0].ID}, nil)
			w.has(1, "slot", "")
			w.has(1, "slot", id)
		}
	},
	"cancel interviews from both sides": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false), w.apply(2, false)}
		w.addSlots()
		w.invite(ids[0])
		w.Settle()
		for n, id := range ids {
			w.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": w.slots[n]}, nil)
		}
		return func() {
			w.book(ids[0], -1)
			w.insist("DELETE /v1/applicants/"+ids[1]+"/booking/applied", nil, nil, gone)
			w.insist("DELETE /v1/postings/"+w.posting+"/slots/"+w.slots[2], nil, nil, gone)
			w.has(0, "slot", "holders")
		}
	},
	"tell by phone": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false), w.apply(2, false)}
		w.addSlots()
		w.Do("PUT /v1/applicants/"+ids[2]+"/booking", J{"slot_id": w.Slots(w.posting)[0].ID}, nil)
		for _, id := range ids[:2] {
			w.edit(id, J{"stage": "offer"})
		}
		w.Do("PUT /v1/applicants/"+ids[1]+"/told/offer", nil, nil)
		return func() {
			w.insist("PUT /v1/applicants/"+ids[0]+"/told/offer", nil, nil)
			w.insist("DELETE /v1/applicants/"+ids[1]+"/told/offer", nil, nil)
			w.insist("PUT /v1/applicants/"+ids[2]+"/booking/applied/told", nil, nil)
			w.has(1, "applicant", `"by":["hand"]`)
		}
	},
	"record no-shows and check-ins": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false)}
		w.addSlots()
		for _, id := range ids {
			w.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": w.slots[0]}, nil)
		}
		w.Pass(101 * time.Hour)
		w.Do("PUT /v1/applicants/"+ids[1]+"/no-show/applied", nil, nil)
		return func() {
			w.insist("PUT /v1/applicants/"+ids[0]+"/no-show/applied", nil, nil)
			w.insist("DELETE /v1/applicants/"+ids[1]+"/no-show/applied", nil, nil)
			w.has(1, "summary", string(application.NoShow))
			w.insist("PUT /v1/applicants/"+ids[1]+"/check-in/applied", nil, nil)
			w.has(1, "applicant", "arrived_at")
			w.insist("DELETE /v1/applicants/"+ids[1]+"/check-in/applied", nil, nil)
			w.has(0, "applicant", "arrived_at")
		}
	},
	"end a hold, and leave the pool": func(w *world) func() {
		w.Do("PATCH /v1/company", J{"talent_pool_days": 9}, nil)
		id := w.apply(0, false, J{"talent_pool": true})
		w.hold(id, time.Hour)
		return func() {
			me := w.self(id)
			w.insist("DELETE /v1/applicants/"+id+"/hold", nil, nil)
			w.insistAs(me.Company, me.Route("DELETE")+"/talent-pool", nil, nil)
			w.has(0, "summary", "_until")
		}
	},
	"change settings and templates": func(w *world) func() {
		old := w.create("POST /v1/templates", template("old"))
		return func() {
			w.insist("PATCH /v1/company", J{"consent_text": "Agreed"}, nil)
			w.insist("PUT /v1/templates/"+w.create("POST /v1/templates", template("new")), template("newer"), nil)
			w.insist("DELETE /v1/templates/"+old, nil, nil, gone)
			w.has(1, "consent", "Agreed")
			w.has(1, announce.TemplateType.Name, "")
			w.has(1, announce.TemplateType.Name, "newer")
		}
	},
	"change members and keys": func(w *world) func() {
		leaver, key := w.NewMember("Sam", access.Recruiter).MemberID, w.create("POST /v1/keys", J{"name": "old"})
		return func() {
			id := w.create("POST /v1/members", J{"email": "new@staff.example.com", "role": "recruiter"})
			w.insist("PATCH /v1/members/"+id, J{"name": "Renamed"}, nil)
			w.insist("DELETE /v1/members/"+id+"/sessions", nil, nil)
			w.insist("DELETE /v1/members/"+leaver, nil, nil, gone)
			w.insist("POST /v1/keys", J{"name": "fresh"}, nil, http.StatusConflict) // a secret is shown once
			w.insist("DELETE /v1/keys/"+key, nil, nil, gone)
			w.has(2, access.MemberType.Name, "")
			w.has(2, access.KeyType.Name, "")
			w.has(1, access.KeyType.Name, "fresh")
		}
	},
	"connect a webhook, Slack and single sign-on": func(w *world) func() {
		url := w.endpoint()
		return func() {
			hook := "/v1/webhooks/" + w.create("POST /v1/webhooks", J{"url": url})
			w.insist("PUT "+hook+"/events", J{"events": []string{"applicant.stage_changed"}}, nil)
			w.insist("POST "+hook+"/enable", nil, nil)
			w.insist("PUT /v1/postings/"+w.posting+"/slack", J{"url": url}, nil)
			w.insist("PUT /v1/company/sign-on", J{"issuer": url, "client_id": "a", "client_secret": "b"}, nil)
			w.edit(w.apply(0, false), J{"stage": "offer"})
			w.sweepAfter(2 * time.Minute)
			w.has(1, "effect", kind(digest.Post.Spec))
			w.has(3, "effect", kind(webhook.Call.Spec)) // created, updated, and the change of stage
		}
	},
	"disconnect them": func(w *world) func() {
		url := w.endpoint()
		hook := w.create("POST /v1/webhooks", J{"url": url + "?hook-secret"})
		w.Do("PUT /v1/postings/"+w.posting+"/slack", J{"url": url + "/slack-secret"}, nil)
		w.Do("PUT /v1/company/sign-on", J{"issuer": url, "client_id": "a", "client_secret": "client-secret"}, nil)
		return func() {
			for _, path := range []string{"/v1/webhooks/" + hook, "/v1/postings/" + w.posting + "/slack", "/v1/company/sign-on"} {
				w.insist("DELETE "+path, nil, nil, gone)
			}
			w.recover()
			for _, item := range w.Items() {
				if item.Text("type") != access.LineType.Name && strings.Contains(item.Text("doc"), url) { // the log names the endpoint
					w.T.Errorf("an address is left in a %s", item.Text("type"))
				}
			}
			if left := w.Traces("hook-secret", "slack-secret", "client-secret"); len(left) > 0 {
				w.T.Errorf("secrets are left: %v", left)
			}
		}
	},
	"discard": func(w *world) func() {
		w.Break(local.AlimTalkFault)
		w.apply(0, false)
		w.Settle()
		w.Break()
		letter := w.DeadLetters()[0].ID
		return func() {
			w.insist("POST /v1/dead-letters/"+letter+"/discard", nil, nil, http.StatusConflict)
			w.has(1, "effect", `"state":"discarded"`)
		}
	},
}

// administer is one of those for the chaos run, which has several at once.
func (w *world) administer(d *dice, id string) {
	switch d.roll(7) {
	case 0:
		w.insist("PATCH /v1/postings/"+w.posting, J{"title": ident.Short()}, nil)
	case 1:
		w.insist("PATCH /v1/company", J{"sender_name": ident.Short()}, nil)
	case 2:
		w.insist("DELETE /v1/templates/"+w.create("POST /v1/templates", template("A")), nil, nil, gone)
	case 3:
		w.insist(
			"DELETE /v1/members/"+w.create("POST /v1/members", J{"email": ident.Short() + "@staff.example.com", "role": "recruiter"}),
			nil,
			nil,
			gone,
		)
	case 4:
		w.insist("POST /v1/exports", J{"posting_id": w.posting, "ids": []string{id}, "format": "csv"}, nil, http.StatusUnprocessableEntity)
	case 5:
		w.cancel(id)
	default:
		w.editStale(id)
	}
}

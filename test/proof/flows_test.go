package proof

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// A flow prepares a world, and returns what is then done in it.
type flow = func(*world) func()

// roundFlows are those of a round.
var roundFlows = map[string]flow{
	"apply with files": func(w *world) func() { return func() { w.apply(0, true) } },
	"register a batch": func(w *world) func() { return func() { w.register(0, 11) } },
	"import":           func(w *world) func() { return func() { w.importRows(11) } },
	"import with a ZIP": func(w *world) func() {
		return func() {
			w.insist("POST /v1/imports", J{"posting_id": w.posting, "columns": J{"C": "stage", "D": "note"}, "skip_existing": true,
				"upload": w.upload(application.Spreadsheet, "a.csv", []byte("name,email,at,said\nAda,ada@example.com,offer,A sharp note")),
				"files":  w.upload(application.Archive, "a.zip", sample.Folder(map[string][]byte{"Ada.txt": []byte("words of a resume")}))}, nil)
			w.locked(func() { w.imported++ })
			w.linger()
			w.recover()
			if found := w.Find("text", "words sharp", "stage", "offer"); len(found) != 1 {
				w.T.Errorf("found by their résumé and note: %v", found)
			}
		}
	},
	"update from a file": func(w *world) func() {
		w.insist("PATCH /v1/postings/"+w.posting, J{"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}}}, nil)
		file := "Application number,Test,Stage,Note\n"
		for n, stage := range []string{"offer", ""} {
			file += w.Applicant(w.apply(n, false)).Code + ",90," + stage + ",A sharp note\n"
		}
		return func() {
			upload := w.upload(application.Spreadsheet, "a.csv", []byte(file))
			w.insist("POST /v1/imports", J{"posting_id": w.posting, "mode": "update", "upload": upload}, nil)
			w.linger()
			w.has(2, "summary", "test=90")
			w.has(2, "note", "sharp")
			w.has(1, "history", `"to":["offer"]`)
			w.has(1, "import", `"updated":2`)
		}
	},
	"edit": func(w *world) func() {
		w.apply(0, false)
		id := w.apply(0, false)
		return func() {
			w.edit(id, J{"name": "임꺽정", "email": "new@example.com", "stage": "offer", "notify": true})
		}
	},
	"delete": func(w *world) func() {
		id := w.apply(0, true)
		w.note(id)
		return func() { w.delete(id) }
	},
	"note": func(w *world) func() {
		id := w.apply(0, false)
		return func() { w.note(id) }
	},
	"tag and move all that match": func(w *world) func() {
		w.register(0, 10)
		return func() {
			w.onMatches("POST /v1/taggings", J{}, J{"add": []string{"seen"}})
			w.onMatches("POST /v1/moves", J{"q": stacktest.Email(3)}, J{"to_stage": "offer"})
			w.recover()
			if tagged, moved := len(w.Find("tag", "seen")), len(w.Find("stage", "offer")); tagged < 9 || moved != 1 {
				w.T.Errorf("%d are tagged, and %d moved", tagged, moved) // the one who was moved may be skipped
			}
		}
	},
	"export a selection": func(w *world) func() {
		w.register(0, 2)
		return func() { w.onMatches("POST /v1/exports", J{"stage": "applied"}, J{"format": "csv"}) }
	},
	"delete a selection": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false)}
		w.apply(2, false)
		return func() { w.deleteMany(ids...) }
	},
	"invite, assign and review": func(w *world) func() {
		id := w.apply(0, false)
		w.addReviewers()
		return func() {
			w.insist("POST /v1/postings/"+w.posting+"/reviewers", J{"email": "new@staff.example.com"}, nil)
			w.assign(2)
			w.recover()
			assigned := w.state().live[id].Reviews["applied"].Assigned()
			if len(assigned) != 2 {
				w.T.Fatalf("the applicant has %d reviewers", len(assigned))
			}
			w.review(slices.Index(stacktest.IDs(w.reviewers...), assigned[0]), id, 4)
			w.has(1, "review", "")
		}
	},
	"replace and attach files": func(w *world) func() {
		id := w.apply(0, true)
		return func() {
			w.addFile(id, application.Resume)
			w.insist("DELETE /v1/applicants/"+id+"/files/"+w.addFile(id, application.Attachment), nil, nil, http.StatusNotFound)
		}
	},
	"correct an application": func(w *world) func() {
		id := w.apply(0, true)
		return func() {
			w.correct(id, true, J{"email": "new@example.com"})
			w.recover()
			if mails := w.MailsTo(); len(mails[stacktest.Email(0)]) < 2 || len(mails["new@example.com"]) == 0 ||
				w.state().live[id].Files[application.Resume].Filename != "new.pdf" {
				w.T.Error("an address was not told, or the résumé not replaced")
			}
		}
	},
	"ask for the link, and withdraw": func(w *world) func() {
		id := w.apply(0, true)
		return func() {
			w.insist("POST /v1/application-links", J{"company_id": w.ID, "email": stacktest.Email(0)}, nil)
			if w.withdraw(id); !w.deleted[id] {
				w.T.Error("the applicant is still there")
			}
		}
	},
	"announce, and cancel another": func(w *world) func() {
		id := w.apply(0, false)
		w.edit(id, J{"stage": "rejected"})
		later := w.Announce(w.posting, J{"send_at": w.Now().Add(time.Hour), "again": true}).ID
		return func() {
			w.insist("POST /v1/messages/"+later+"/cancel", nil, nil)
			w.announce()
			w.recover()
			if w.state().live[id].NoticeState() != application.NoticeGiven || w.Message(later).Sent > 0 {
				w.T.Error("the applicant was not told, or the cancelled message left")
			}
		}
	},
	"book, and move the slot": func(w *world) func() {
		id := w.apply(0, false)
		w.addSlots(access.MemberID(w.ID, stacktest.Admin))
		w.invite(id)
		w.Settle()
		return func() {
			w.book(id, 0)
			w.insist("PATCH /v1/postings/"+w.posting+"/slots/"+w.slots[0], J{"location": "Upstairs"}, nil)
			w.recover()
			if mails := w.MailsTo(); !strings.Contains(fmt.Sprint(mails[stacktest.Email(0)]), "LOCATION:Upstairs") ||
				!strings.Contains(fmt.Sprint(mails[stacktest.Admin]), "LOCATION:Upstairs") {
				w.T.Error("a calendar lacks the change")
			}
		}
	},
	"gather a digest": func(w *world) func() {
		w.Do("PATCH /v1/postings/"+w.posting, J{"digest": "hourly"}, nil)
		return func() {
			w.register(0, 2)
			w.sweepAfter(time.Hour)
			w.recover()
			if mails := w.MailsTo()["team@example.com"]; len(mails) == 0 || !strings.Contains(mails[0].Subject, " 2") {
				w.T.Errorf("the digests are %v", mails)
			}
		}
	},
	"erase by retention, but for the pool": func(w *world) func() {
		w.Do("PATCH /v1/company", J{"talent_pool_days": 999}, nil)
		w.Do("PATCH /v1/postings/"+w.posting, J{"decision_retention_days": 1}, nil)
		id, pooled := w.apply(0, false), w.apply(1, false, J{"talent_pool": true})
		w.note(pooled)
		w.edit(id, J{"stage": "rejected"})
		w.edit(pooled, J{"stage": "rejected"})
		return func() {
			w.sweepAfter(8 * stacktest.Day) // a stricter rule leaves a week
			w.recover()
			if w.deleted[id] = true; len(w.Traces(w.personal[pooled][2])) > 0 {
				w.T.Error("the note on someone in the pool is left")
			}
		}
	},
	"hold, and withdraw": func(w *world) func() {
		id := w.apply(0, false)
		return func() {
			w.hold(id, time.Hour)
			w.withdraw(id)
			w.sweepAfter(time.Hour)
		}
	},
	"erase a posting": func(w *world) func() {
		kept := w.posting
		w.posting = w.NewPosting(J{"questions": w.Posting(kept).Questions})
		erased, id := w.posting, w.apply(0, false)
		w.posting = kept
		w.Do("PATCH /v1/postings/"+erased, J{"status": "closed"}, nil)
		return func() {
			w.insist("DELETE /v1/postings/"+erased, nil, nil, http.StatusNotFound)
			w.deleted[id], w.removed[id] = true, true // which is to say: from the report of the world's posting
			w.elsewhere++
			w.sweepAfter(3 * time.Minute)
		}
	},
	"replace the logo": func(w *world) func() {
		set := func() {
			w.insist("PATCH /v1/company/brand", J{"logo": w.upload(application.Logo, "a.jpg", photo)}, nil)
		}
		set()
		return set
	},
	"create a posting": func(w *world) func() { return func() { w.insist("POST /v1/postings", J{"title": "x"}, nil) } },
	"replay": func(w *world) func() {
		w.Break(local.MailFault)
		w.apply(0, false)
		w.Settle()
		w.Break()
		letter := w.DeadLetters()[0].ID
		return func() {
			w.insist("POST /v1/dead-letters/"+letter+"/replay", nil, nil, http.StatusConflict)
			w.insist("POST /v1/dead-letters/replay", nil, nil)
		}
	},
}

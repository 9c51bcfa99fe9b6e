package proof

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

// state is the table at one moment.
type state struct {
	items []local.Item
	live  map[string]*application.Applicant
	rows  []*outbox.Row
}

func (w *world) state() state {
	s := state{items: w.Items(), live: map[string]*application.Applicant{}}
	for _, a := range stacktest.Values[application.Applicant](w.Stack, s.items, "applicant") {
		if a.DeletedAt.IsZero() {
			s.live[a.ID] = a
		}
	}
	s.rows = stacktest.Values[outbox.Row](w.Stack, s.items, "effect")
	return s
}

// check returns what is wrong with a stack at rest.
func (w *world) check() (f findings) {
	w.Settle()
	s := w.state()
	for _, id := range w.waiting {
		if a := s.live[id]; a == nil {
			w.deleted[id] = true
		} else {
			f.unless(a.ErasureRequested(), "G8", "%s asked to be erased, and that is not on record", id)
		}
	}
	for _, check := range []func(*findings, state){
		w.checkMeta, w.checkApplicants, w.checkLists, w.checkEffects, w.checkBooks, w.checkObjects,
		w.checkUploads, w.checkErasure, w.checkErasures,
		w.checkReviews, w.checkHistories, w.checkCorrections, w.checkSeats, w.checkNotified, w.checkEvidence, w.checkReport, w.checkStrangers,
		w.checkOffers, w.checkReplies, w.checkSchedules,
	} {
		check(&f, s)
	}
	for _, v := range w.Violations() {
		f.unless(false, "audit", "%s %s: %s", v.Kind, v.Subject, v.Detail)
	}
	return append(f, w.seen...)
}

// checkMeta holds at any moment, not only at rest.
func (w *world) checkMeta(f *findings, s state) {
	summaries := map[string]bool{}
	for _, summary := range stacktest.Values[search.Summary](w.Stack, s.items, "summary") {
		a := s.live[summary.ID]
		summaries[summary.ID] = a != nil && a.Name == summary.Name && a.Email == summary.Email && a.Stage == summary.Stage
		f.unless(a != nil, "G1", "summary %s has no applicant", summary.ID)
	}
	for _, pendingChange := range stacktest.Values[search.PendingChange](w.Stack, s.items, "marker") {
		a := s.live[pendingChange.ID]
		f.unless(
			pendingChange.Gone == (a == nil) && (a == nil || a.Email == pendingChange.Email && a.Stage == pendingChange.Stage),
			"G1",
			"the pending change of %s is not of its latest change",
			pendingChange.ID,
		)
	}
	for id := range s.live {
		f.unless(summaries[id], "G1", "applicant %s lacks its meta", id)
	}
}

// checkLists compares the list, and what its words find, with the applicants themselves.
func (w *world) checkLists(f *findings, s state) {
	listed := w.Find()
	f.unless(len(listed) == len(s.live), "G10", "the list has %d of %d", len(listed), len(s.live))
	for _, item := range listed {
		a := s.live[item.ID]
		f.unless(
			a != nil && a.Name == item.Name && a.Email == item.Email && a.Stage == item.Stage && slices.Equal(a.Tags, item.Tags),
			"G10",
			"the list is wrong about %s",
			item.ID,
		)
	}
	if slices.ContainsFunc(s.items, func(item local.Item) bool { return item.Text("type") == "marker" }) {
		return // words may lag
	}
	for word, has := range map[string]func(*application.Applicant) bool{
		"answer": func(a *application.Applicant) bool { return len(a.Answers) > 0 },
		"note":   func(a *application.Applicant) bool { return a.Notes > 0 },
		"resume": func(a *application.Applicant) bool { return a.Files[application.Resume].Text.Object != "" },
	} {
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(s.live)), func(id string) bool { return !has(s.live[id]) })
		got := api.Map(w.Find("text", word), func(item staff.Summary) string { return item.ID })
		slices.Sort(got)
		f.unless(slices.Equal(got, want), "G10", "%s finds %v, not %v", word, got, want)
	}
}

func (w *world) checkApplicants(f *findings, s state) {
	listed := map[string]bool{}
	for _, summary := range w.Find() {
		listed[summary.ID] = true
	}
	for id := range w.told {
		f.unless(listed[id] != w.deleted[id], "G1", "applicant %s: listed is %v and deleted is %v", id, listed[id], w.deleted[id])
	}
	imported := 0
	for id, a := range s.live {
		if _, told := w.told[id]; a.Source == application.Imported {
			imported++
		} else {
			f.unless(told, "G6", "nobody was told of applicant %s", id)
		}
	}
	f.unless(imported == w.imported, "G6", "%d rows were imported, not %d", imported, w.imported)
}

func (w *world) checkEffects(f *findings, s state) {
	receipts, stored := map[string]int{}, map[string]bool{}
	for _, row := range s.rows {
		stored[row.ID] = true
		f.unless(row.Finished() || row.State == outbox.Dead && row.Reason.Format != "" || row.State == outbox.Postponed && row.Due.After(w.Now()),
			"G4", "%s effect %s is left %s", row.Kind, row.ID, row.State)
		unknown := len(slices.DeleteFunc(slices.Clone(row.Attempts), func(a outbox.Attempt) bool { return a.Outcome != outcome.Unknown }))
		f.unless(w.sends[row.ID] <= 1+unknown, "G5", "%s was sent %d times, with %d unknown outcomes", row.ID, w.sends[row.ID], unknown)
		if slices.Contains([]outbox.KindName{
			messages.Receipt.Name,
			messages.AlimTalk.Name,
			messages.FollowerMail.Name,
			messages.Notice.Name,
			messages.Assigned.Name,
			messages.Welcome.Name,
			messages.OldAddress.Name,
			messages.NewAddress.Name,
			messages.LostLink.Name,
			interview.Mail.Name,
			interview.InterviewerMail.Name,
			digest.Digest.Name,
			offer.Mail.Name, offer.ApproverMail.Name, messages.MentionMail.Name, overview.Mail.Name, conversation.NewsMail.Name,
		}, row.Kind) && row.State == outbox.Done {
			f.unless(w.sends[row.ID] > 0, "G4", "%s %s is done, but was never sent", row.Kind, row.ID)
		}
		if id := row.Subject(); row.Kind == messages.Receipt.Name {
			receipts[id]++
			f.unless(w.told[id], "G2", "a receipt is enqueued for %s, which was not acknowledged", id)
			f.unless(
				row.State != outbox.Skipped || w.deleted[id] || strings.Contains(row.Reason.Format, "limit"),
				"G4",
				"the receipt of %s was skipped",
				id,
			)
		}
	}
	for id, outstanding := range w.told {
		f.unless(!outstanding || receipts[id] == 1, "G4", "applicant %s has %d receipts", id, receipts[id])
	}
	for id := range w.sends {
		f.unless(stored[id], "G2", "%s was sent, but never committed", id)
	}
}

// checkBooks works out counts and duplicate marks from scratch.
func (w *world) checkBooks(f *findings, s state) {
	counts, sharing := map[string]int{}, map[string]int{}
	keys := func(a *application.Applicant) []string {
		return []string{a.PostingID + a.Email, a.PostingID + strings.ReplaceAll(a.Name, " ", "") + a.Phone}
	}
	for _, a := range s.live {
		counts[a.PostingID+a.Stage]++
		for _, key := range keys(a) {
			sharing[key]++
		}
	}
	for _, stage := range w.Posting(w.posting).Stages {
		count := counts[w.posting+stage.ID]
		f.unless(stage.ApplicantCount == count, "G5", "stage %s counts %d of %d", stage.ID, stage.ApplicantCount, count)
	}
	for _, summary := range stacktest.Values[search.Summary](w.Stack, s.items, "summary") {
		if a := s.live[summary.ID]; a != nil {
			duplicate := slices.ContainsFunc(keys(a), func(key string) bool { return sharing[key] > 1 })
			f.unless(summary.Duplicate() == duplicate, "G5", "applicant %s is marked %v", a.ID, summary.Duplicate())
		}
	}
	for _, p := range stacktest.Values[struct{ Stages []any }](w.Stack, s.items, "posting") {
		f.unless(len(p.Stages) == 6, "G5", "a posting has %d stages", len(p.Stages))
	}
}

func (w *world) checkObjects(f *findings, s state) {
	var recorded []string
	waiting := map[string]bool{} // staged files that an unfinished effect still needs, or will remove
	for _, row := range s.rows {
		upload, err := files.Expiry.Args(row)
		w.Must(err)
		waiting["staging/"+w.ID+"/"+upload.UploadID] = waiting["staging/"+w.ID+"/"+upload.UploadID] || !row.Finished()
	}
	for _, a := range s.live {
		for slot, file := range a.Files {
			recorded = append(recorded, file.Objects()...)
			f.unless(
				file.Status != application.Ready || slot != application.Resume || file.Text.Object != "",
				"G4",
				"the résumé of %s was not read",
				a.ID,
			)
			f.unless(file.Status == application.Ready || waiting["staging/"+w.ID+"/"+file.UploadID], "G4", "a file of %s is %s", a.ID, file.Status)
		}
	}
	for _, b := range stacktest.Values[brand.Brand](w.Stack, s.items, "brand") {
		recorded = append(recorded, b.Logo.Shown.Objects()...)
		f.unless(b.Logo.Next.UploadID == "", "G4", "the logo is left %s", b.Logo.Next.Status)
	}
	for _, shared := range stacktest.Values[application.File](w.Stack, s.items, files.SharedType.Name) {
		recorded = append(recorded, shared.Objects()...)
	}
	for _, u := range stacktest.Values[conversation.Unmatched](w.Stack, s.items, conversation.UnmatchedType.Name) {
		recorded = append(recorded, strings.Fields(u.Object)...)
	}
	objects := w.Objects("")
	for _, key := range objects {
		f.unless(
			slices.Contains(recorded, key) || waiting[key] || strings.HasPrefix(key, snapshot.Folder),
			"G7",
			"object %s belongs to no record",
			key,
		)
	}
	for _, key := range recorded {
		f.unless(slices.Contains(objects, key), "G7", "object %s is missing", key)
	}
}

// checkUploads does not excuse a file because it will expire. It finds one only within a day, so [world.linger] runs it too.
func (w *world) checkUploads(f *findings, s state) {
	importing := slices.ContainsFunc(s.rows, func(r *outbox.Row) bool {
		return strings.HasPrefix(string(r.Kind), "import") && !r.Finished()
	})
	erasures := stacktest.Values[erasure.Record](w.Stack, s.items, erasure.Type.Name)
	for _, upload := range stacktest.Values[files.Upload](w.Stack, s.items, files.UploadType.Name) {
		if upload.ClaimedBy != "" {
			continue
		}
		sent, requested := w.uploads[upload.ID]
		f.unless(requested || importing, "G8", "an import has left the upload %s", upload.Filename)
		certified := slices.ContainsFunc(erasures, func(r *erasure.Record) bool {
			return r.State == job.Done && r.PostingID == upload.PostingID && r.BeganAt.After(sent)
		})
		f.unless(!certified, "G8", "an erasure is done, and the earlier upload %s is left", upload.Filename)
	}
}

func (w *world) checkErasure(f *findings, s state) {
	erased := map[string]bool{}
	for id := range w.deleted {
		for _, text := range w.personal[id] {
			// The index holds "answer-x" as two words.
			erased[text[strings.LastIndex(text, "-")+1:]] = true
		}
	}
	for _, a := range s.live {
		delete(erased, a.Email) // a duplicate may hold it rightly
	}
	left := w.Traces(slices.Collect(maps.Keys(erased))...)
	for _, item := range s.items {
		if i := slices.IndexFunc(left, func(text string) bool { return strings.Contains(item.Text("doc"), text) }); i >= 0 {
			left[i] += " in a " + item.Text("type")
		}
	}
	for _, key := range w.Objects("") {
		if i := slices.IndexFunc(left, func(text string) bool { return bytes.Contains(w.Object(key), []byte(text)) }); i >= 0 {
			left[i] += " in " + key
		}
	}
	f.unless(len(left) == 0, "G8", "deleted applicants left %v", left)
	f.unless(!strings.Contains(w.Logs(), "@example.com") && !strings.Contains(w.Logs(), "answer-"), "G8", "the logs hold personal data")
	for _, item := range s.items {
		doc := item.Text("doc")
		f.unless(
			item.Text("type") != "effect" || !strings.Contains(doc, "@") && !strings.Contains(doc, "answer-"),
			"G8",
			"an effect holds personal data: %s",
			doc,
		)
	}
}

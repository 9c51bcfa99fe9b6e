package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// plantFiles gives an applicant a photo and a résumé, which are four objects.
func plantFiles(s *stacktest.Stack, a *applicant.Applicant) {
	photo := applicant.File{UploadID: ident.New(s.Now()), Status: applicant.Ready}
	resume, folder := photo, files.Published(s.ID, a.ID, string(applicant.Photo), 1)
	photo.Object, photo.Thumbnail = folder+"photo.jpg", folder+"thumbnail.jpg"
	resume.Object, resume.Text.Object = files.Published(s.ID, a.ID, string(applicant.Resume), 1)+"resume.pdf", files.TextOf(s.ID, a.ID, resume.UploadID)
	a.Files = map[applicant.FileKind]applicant.File{applicant.Photo: photo, applicant.Resume: resume}
	for _, key := range append(photo.Objects(), resume.Objects()...) {
		s.Must(s.Files.Put(s.T.Context(), key, "text/plain", strings.NewReader("words")))
	}
}

// The built command audits a sound table of 100,000 applicants. Each has a photo, a résumé, an answer, tags,
// two groups of duplicates, and two reviewers who were assigned and have scored, with the history of that.
func BenchmarkAuditOf100000(b *testing.B) {
	const people = 100_000
	s := stacktest.New(b) // unsynced, for the sake of 400,000 objects
	p := s.NewPosting(levels)
	team := s.NewReviewers(p, "Rae", "Sam")
	assigned, reviews := applicant.Panel{Wanted: len(team)}, []*review.Review{}
	for _, member := range team {
		assigned = assigned.With(applicant.Seat{Member: member.MemberID, Assigned: true})
		reviews = append(reviews, &review.Review{MemberID: member.MemberID, Stage: posting.FirstStage, State: review.Submitted,
			Card: new(posting.Posting).Scorecard(posting.FirstStage), Scores: map[string]int{"overall": 4}})
	}
	var all []*applicant.Applicant
	s.Plant(p, 0, people, func(n int, a *applicant.Applicant) {
		a.Answers, a.Tags, all = applicant.Answers{"level": {"Senior"}}, []string{"all", fmt.Sprint("t", n%7)}, append(all, a)
		a.Panels = reviews[0].Seated(reviews[1].Seated(applicant.Panels{posting.FirstStage: assigned}))
		plantFiles(s, a)
	})
	for some := range slices.Chunk(all, 14) {
		s.Change(func(tx *table.Tx) {
			for _, a := range some {
				for key := range duplicates.Keys(a) {
					duplicates.GroupItem(s.ID, key).Put(tx, &duplicates.Group{PostingID: p, Members: []string{a.ID}})
				}
				unassigned := *a
				unassigned.Panels = nil
				history.Record(tx, access.Author{}, applicant.Change{Before: &unassigned, After: a})
				for _, r := range reviews {
					review.Item(s.ID, a.ID, r.Stage, r.MemberID).Put(tx, r)
					history.Record(tx, access.Author{}, applicant.Change{Before: a, After: a}, history.Step{Type: history.Reviewed, Stage: r.Stage})
				}
			}
		})
	}
	s.Change(func(tx *table.Tx) {
		s.Must(posting.AddCounts(b.Context(), tx, p, posting.Counts{posting.FirstStage: people}))
	})
	folded(s)

	dir := b.TempDir()
	dev, err := json.Marshal(stacktest.J{"aws_endpoint": s.Endpoint})
	s.Must(err)
	s.Must(os.WriteFile(filepath.Join(dir, "dev.json"), dev, 0o600))
	cmd := exec.CommandContext(b.Context(), build(b, "jiwon/cmd/jiwon", ""), "audit", "--data", dir)
	cmd.Env, cmd.Stdout = []string{"AWS_EC2_METADATA_DISABLED=true"}, os.Stdout
	start, peak := time.Now(), 0.0
	s.Must(cmd.Start())
	for now, running := peakOf(cmd.Process.Pid); running; now, running = peakOf(cmd.Process.Pid) {
		peak = now
		time.Sleep(10 * time.Millisecond)
	}
	s.Must(cmd.Wait())
	b.ReportMetric(time.Since(start).Seconds(), "s")
	report(b, "peak-MB", peak, 256)
}

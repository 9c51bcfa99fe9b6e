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

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// plantFiles gives an applicant a photo and a résumé, which are four objects.
func plantFiles(s *stacktest.Stack, a *application.Applicant) {
	photo := application.File{UploadID: ident.New(s.Now()), Status: application.Ready}
	resume, folder := photo, files.Published(s.ID, a.ID, string(application.Photo), 1)
	photo.Object, photo.Thumbnail = folder+"photo.jpg", folder+"thumbnail.jpg"
	resume.Object, resume.Text.Object = files.Published(
		s.ID,
		a.ID,
		string(application.Resume),
		1,
	)+"resume.pdf", files.TextOf(
		s.ID,
		a.ID,
		resume.UploadID,
	)
	a.Files = map[application.FileKind]application.File{application.Photo: photo, application.Resume: resume}
	for _, key := range append(photo.Objects(), resume.Objects()...) {
		s.Must(s.Files.Put(s.T.Context(), key, "text/plain", strings.NewReader("words")))
	}
}

// The built command audits a sound table of 100,000 applicants. Each has a photo, a résumé, an answer, tags,
// two groups of duplicates, and two reviewers who were assigned and have scored, with the history of that.
func BenchmarkLongAuditOf100000(b *testing.B) {
	const people = 100_000
	s := stacktest.New(b) // unsynced, for the sake of 400,000 objects
	p := s.NewPosting(levels)
	team := s.NewReviewers(p, "Rae", "Sam")
	assigned, reviews := application.StageReviews{Wanted: len(team)}, []*review.Review{}
	for _, member := range team {
		assigned = assigned.With(application.Assignment{Member: member.MemberID, Assigned: true})
		reviews = append(reviews, &review.Review{MemberID: member.MemberID, Stage: posting.FirstStage, State: review.Submitted,
			Card: new(posting.Posting).Scorecard(posting.FirstStage, ""), Scores: map[string]int{"overall": 4}})
	}
	var all []*application.Applicant
	s.Plant(p, 0, people, func(n int, a *application.Applicant) {
		a.Answers, a.Tags, all = application.Answers{"level": {"Senior"}}, []string{"all", fmt.Sprint("t", n%7)}, append(all, a)
		a.Reviews = reviews[0].AppliedTo(reviews[1].AppliedTo(application.ReviewsByStage{posting.FirstStage: assigned}))
		plantFiles(s, a)
	})
	for some := range slices.Chunk(all, 14) {
		s.Change(func(tx *table.Tx) {
			for _, a := range some {
				for key := range duplicates.Keys(a) {
					group := &duplicates.Group{PostingID: p, Members: []string{a.ID}, Address: duplicates.AddressOf(a, key)}
					duplicates.GroupItem(s.ID, key).Put(tx, group)
				}
				unassigned := *a
				unassigned.Reviews = nil
				history.Record(tx, access.Author{}, application.Change{Before: &unassigned, After: a})
				for _, r := range reviews {
					review.Item(s.ID, a.ID, r.Stage, r.MemberID).Put(tx, r)
					history.Record(tx, access.Author{}, application.Change{Before: a, After: a}, history.Step{Type: history.Reviewed, Stage: r.Stage})
				}
			}
		})
	}
	s.Change(func(tx *table.Tx) {
		s.Must(posting.AddCounts(b.Context(), tx, p, posting.Counts{posting.FirstStage: people}))
	})
	indexed(s)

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

package desk

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/applicant"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// maxCounted is how many applicants are read to count answers, newest first.
const maxCounted = 5000

// AnswerCounts is how many applicants answered each of a posting's questions.
type AnswerCounts struct {
	By      map[string]int // question id
	Partial bool           // only some applicants were read, so each count is the least that it can be
}

// Any reports whether a question has answers, or may have.
func (c AnswerCounts) Any(questionID string) bool { return c.Partial || c.By[questionID] > 0 }

// AnswerCounts counts the answers to a posting's questions.
func (s Staff) AnswerCounts(ctx context.Context, postingID string) (AnswerCounts, error) {
	counts := AnswerCounts{By: map[string]int{}}
	if p, err := s.posting(ctx, s.DB, postingID); err != nil || len(p.Questions)+len(p.Removed) == 0 {
		return counts, err
	}
	var ids []string
	for summary, err := range store.Summaries(postingID).All(ctx, s.DB) {
		if err != nil {
			return counts, err
		}
		if counts.Partial = len(ids) == maxCounted; counts.Partial {
			break
		}
		ids = append(ids, summary.ID)
	}
	var counting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for batch := range slices.Chunk(ids, 100) {
		group.Go(func() error {
			applicants, err := store.GetAll(ctx, s.DB, store.Each(s.CompanyID, batch, store.Applicant))
			counting.Lock()
			defer counting.Unlock()
			for _, a := range slices.DeleteFunc(applicants, (*applicant.Applicant).Gone) {
				for id := range a.Answers {
					counts.By[id]++
				}
			}
			return err
		})
	}
	return counts, group.Wait()
}

// pruneRemoved forgets questions that were removed earlier and have no answers, when an edit
// removes more. Those stay for now, since an answer to them may be on its way.
func (s Staff) pruneRemoved(ctx context.Context, before, after *posting.Posting) (err error) {
	justRemoved := func(q posting.Question) bool { _, was := before.Question(q.ID); return was }
	if !slices.ContainsFunc(after.Removed, justRemoved) {
		return nil
	}
	var counts AnswerCounts
	if len(before.Removed) > 0 {
		if counts, err = s.AnswerCounts(ctx, before.ID); err != nil {
			return err
		}
	}
	return after.KeepRemoved(func(q posting.Question) bool { return justRemoved(q) || counts.Any(q.ID) })
}

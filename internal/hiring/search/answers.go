package search

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// maxCounted is how many applicants are read to count answers, newest first.
const maxCounted = 5000

// AnswerCounts is how many applicants answered each of a posting's questions.
type AnswerCounts struct {
	By      map[string]int // question id
	Partial bool           // only some applicants were read, so each count is the least that it can be
}

// Any reports whether a question has answers, or may have some among the applicants who were not read.
func (c AnswerCounts) Any(questionID string) bool { return c.Partial || c.By[questionID] > 0 }

func CountAnswers(ctx context.Context, actor access.Actor, postingID string) (AnswerCounts, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return AnswerCounts{}, err
	}
	if p, err := posting.Read(ctx, auth, auth.DB, postingID); err != nil || len(p.Questions) == 0 {
		return AnswerCounts{}, err
	}
	return countAnswers(ctx, auth.DB, postingID)
}

func countAnswers(ctx context.Context, db *table.DB, postingID string) (counts AnswerCounts, err error) {
	counts.By = map[string]int{}
	counts.Partial, err = eachAnswers(ctx, db, postingID, func(answers application.Answers) {
		for id := range answers {
			counts.By[id]++
		}
	})
	return counts, err
}

// Option is one option of a question. A question inside a group is named by its [posting.PartID].
type Option struct{ Question, Text string }

func CountOptions(ctx context.Context, actor access.Actor, postingID string, options []Option) (map[Option]int, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return nil, err
	}
	if _, err := posting.Read(ctx, auth, auth.DB, postingID); err != nil {
		return nil, err
	}
	counts := map[Option]int{}
	_, err = eachAnswers(ctx, auth.DB, postingID, func(answers application.Answers) {
		for _, option := range options {
			if slices.Contains(answers[option.Question], option.Text) {
				counts[option]++
			}
		}
	})
	return counts, err
}

// eachAnswers visits, one at a time, the answers of a posting's newest applicants. It reports whether there are more.
func eachAnswers(ctx context.Context, db *table.DB, postingID string, visit func(application.Answers)) (partial bool, err error) {
	var ids []string
	for summary, err := range Summaries(postingID).All(ctx, db) {
		if err != nil {
			return false, err
		}
		if partial = len(ids) == maxCounted; partial {
			break
		}
		ids = append(ids, summary.ID)
	}
	var visiting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for batch := range slices.Chunk(ids, 100) {
		group.Go(func() error {
			applicants, err := table.GetReadable(ctx, db, table.Each(hiring.CompanyOf(postingID), batch, application.Item))
			visiting.Lock()
			defer visiting.Unlock()
			for _, a := range slices.DeleteFunc(applicants, (*application.Applicant).Gone) {
				visit(a.Answers.WithParts())
			}
			return err
		})
	}
	return partial, group.Wait()
}

// Removal is the version of a posting that removed some questions, with their ids.
type Removal struct {
	Version int    `json:"version"`
	IDs     string `json:"ids"` // separated by spaces
}

// Prune forgets removed questions that nobody answered, so that they do not pile up.
var Prune = outbox.Kind[Removal]{Spec: outbox.Spec{
	Name: "prune_questions", Queue: hiring.RecordsQueue, Label: phrase.New("Tidy a posting's removed questions"),
}}

// PlanPrune enqueues [Prune] when an edit removes questions, and others were removed before.
func PlanPrune(event outbox.Event, c posting.Change) []*outbox.Row {
	var ids []string
	asked := posting.WithParts(c.Before.Questions)
	for _, q := range c.After.Removed {
		if _, was := posting.FindQuestion(asked, q.ID); was {
			ids = append(ids, q.ID)
		}
	}
	if len(ids) == 0 || len(ids) == len(c.After.Removed) {
		return nil
	}
	return Prune.Always(event, Removal{c.After.Version(), strings.Join(ids, " ")})
}

// PruneQuestions runs [Prune]. It keeps the questions that were just removed, since an answer to them may be on its way.
func PruneQuestions(ctx context.Context, claim *outbox.Claim, removal Removal) error {
	counts, err := countAnswers(ctx, claim.DB, claim.Event.Scope)
	if err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		item := posting.Item(claim.Event.Scope)
		p, err := item.Get(ctx, tx)
		if !p.Gone() && p.Version() == removal.Version {
			p.Removed = slices.DeleteFunc(p.Removed, func(q posting.Question) bool {
				return !counts.Any(q.ID) && !slices.Contains(strings.Fields(removal.IDs), q.ID)
			})
			item.Put(tx, p)
		}
		return err
	})
}

package audit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/indexer"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/platform/table"
)

// checkSearch compares what lists would show with the summaries. A search snapshot is read after the scan, so a
// difference is real only if the next scan finds the summary unchanged.
func (s *inventory) checkSearch(ctx context.Context) error {
	idx := indexer.Indexer{Env: &hiring.Env{DB: s.DB, Bucket: s.Bucket}}
	listed, walked := map[checksum]bool{}, map[string]*searchCheck{}
	for _, companyID := range s.companies {
		rebuild := atMostOnce(func(ctx context.Context) error { return idx.Rebuild(ctx, companyID) })
		c := &searchCheck{inventory: s, companyID: companyID, before: len(s.found), rebuild: rebuild}
		view, err := snapshot.Walk(ctx, idx.Env, companyID, c)
		switch head := s.revision(snapshot.HeadItem(companyID).Key); {
		case err != nil:
			return err
		case errors.Is(view.Broken, table.ErrBusy):
			return fmt.Errorf("the search snapshot of %s changes too fast to be checked, so run this at a quieter time: %w", companyID, view.Broken)
		case view.Broken != nil:
			c.Begin()
			c.report(companyID, "the search snapshot cannot be read", head)
		case view.FromMetas:
			c.report(companyID, "a rebuild of the search snapshot has not finished", head)
		default:
			walked[companyID] = c
			c.end(listed)
		}
		if oldest := s.oldestPending[companyID]; oldest != nil && s.now.Sub(oldest.ChangedAt) > snapshot.Stalled {
			detail := "a change has waited to be indexed since " + oldest.ChangedAt.Format(time.RFC3339)
			s.suspect("catalog_lag", companyID, companyID, detail, "", func(ctx context.Context) error { return idx.Index(ctx, companyID) })
		}
	}
	for e := range s.summaries {
		if c := walked[e.who().companyID]; c != nil && !listed[checksumOf(e.id)] {
			c.report(e.id, "the search snapshot lacks the applicant", s.revision(e.key()))
		}
	}
	return ctx.Err()
}

func atMostOnce(do func(context.Context) error) func(context.Context) error {
	var once sync.Once
	return func(ctx context.Context) (err error) {
		once.Do(func() { err = do(ctx) })
		return err
	}
}

// searchCheck is the [snapshot.Visitor] of one company's search snapshot. One rebuild repairs all that it finds.
type searchCheck struct {
	*inventory
	companyID string
	rebuild   func(context.Context) error
	before    int // how many findings there were before this check
	words     map[string]words
	damaged   bool
}

// words compares, for one applicant, the texts that their row says are indexed (said) with those in the index (held).
type words struct {
	listed     bool
	said, held sources
}

type sources struct {
	notes           int
	resume, answers bool
}

func (c *searchCheck) report(subject, detail, evidence string) {
	c.suspect("catalog", c.companyID, subject, detail, evidence, c.rebuild)
}

func (c *searchCheck) Begin() {
	c.found, c.words, c.damaged = c.found[:c.before], map[string]words{}, false
}

func (c *searchCheck) Row(row *snapshot.Row) {
	e, w := entry{row.PostingID, row.ID}, c.words[row.ID]
	switch summary, readable := c.summaries[e]; {
	case !c.has(e.key()):
		c.report(row.ID, "the search snapshot lists someone who has no summary", "")
	case !readable: // already reported
	case w.listed:
		c.report(row.ID, "the search snapshot lists the applicant twice", c.revision(e.key()))
	case checksumOfJSON(&row.Summary) != summary.whole:
		c.report(row.ID, "the search snapshot differs from the summary", c.revision(e.key()))
	case c.hasDamage(e.who()): // the applicant's texts cannot be read
	case row.Indexed != row.Texts && !c.has(search.PendingChangeItem(row.PostingID, row.ID).Key):
		c.report(row.ID, "the text index is behind, and no change is waiting", c.revision(e.key()))
	}
	w.listed, w.said = true, sources{row.Indexed.Notes, row.Indexed.Resume != "", row.Indexed.Answers != ""}
	c.words[row.ID] = w
}

func (c *searchCheck) Segment(ctx context.Context, data []byte) {
	held, err := fulltext.Segment(data).Sources(ctx)
	c.damaged = c.damaged || err != nil
	for _, source := range held {
		w := c.words[source.Owner]
		switch texts.Named(source.Name).Kind {
		case texts.Note:
			w.held.notes++
		case texts.Resume:
			w.held.resume = true
		case texts.Answer:
			w.held.answers = true
		}
		c.words[source.Owner] = w
	}
}

// end compares the segments with what the rows say is there, and notes who was listed.
func (c *searchCheck) end(listed map[checksum]bool) {
	if c.damaged {
		c.report(c.companyID, "a segment of the text index is damaged", "")
	}
	for id, w := range c.words {
		listed[checksumOf(id)] = w.listed
		switch {
		case c.damaged:
		case w.listed && w.said != w.held:
			c.report(id, "the text index does not hold what the search snapshot says", fmt.Sprint(w.said))
		case !w.listed && !c.marked[id]: // a deletion that is not indexed yet
			c.report(id, "the text index holds someone who is not listed", "")
		}
	}
	c.words = nil
}

// checkReading looks for a résumé whose text nobody will read.
func (s *inventory) checkReading() {
	reading := s.outstanding(files.ReadText.Name)
	for w, p := range s.people {
		if p.unread && !reading[w.id] {
			repair := s.update(func(ctx context.Context, tx *table.Tx) error {
				a, err := application.Item(w.companyID, w.id).Get(ctx, tx)
				if !a.Gone() {
					files.EnqueueReading(tx, a)
				}
				return err
			})
			s.suspect("file", w.companyID, w.id, "no effect will read the résumé's text", s.revision(w.key()), repair)
		}
	}
}

package audit

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/catalog/fold"
	"jiwon/internal/hiring/catalog/texts"
	"jiwon/internal/hiring/files"
	"jiwon/internal/platform/table"
)

// checkCatalogs checks what lists would show against the metas. A catalog is read after the scan, so a
// difference is real if the next scan finds the summary unchanged.
func (s *snapshot) checkCatalogs(ctx context.Context) error {
	byCompany := map[string]map[table.Key]*catalog.Summary{}
	for _, companyID := range s.companies {
		byCompany[companyID] = map[table.Key]*catalog.Summary{}
	}
	for key, summary := range s.summaries {
		if summaries := byCompany[key.Tenant()]; summaries != nil {
			summaries[key] = summary
		}
	}
	for companyID, summaries := range byCompany {
		if !s.upgraded(companyID) {
			continue
		}
		folder := fold.Folder{Env: &hiring.Env{DB: s.DB, Bucket: s.Bucket}}
		view, err := blocks.Read(ctx, folder.Env, blocks.Scope{CompanyID: companyID, Text: true})
		if err != nil {
			return err
		}
		c := catalogCheck{s, companyID, atMostOnce(func(ctx context.Context) error { return folder.Rebuild(ctx, companyID) })}
		switch head := s.revisions[blocks.HeadItem(companyID).Key]; {
		case view.Broken != nil:
			c.report(companyID, "the catalog cannot be read", head)
		case view.FromMetas:
			c.report(companyID, "a rebuild of the catalog has not finished", head)
		default:
			c.checkRows(view.Rows, summaries)
			c.checkIndex(ctx, view)
		}
		if oldest := s.oldestMarkers[companyID]; oldest != nil && s.now.Sub(oldest.ChangedAt) > blocks.Stalled {
			detail := "a change has waited to be folded since " + oldest.ChangedAt.Format(time.RFC3339)
			s.suspect("catalog_lag", companyID, companyID, detail, "", func(ctx context.Context) error { return folder.Fold(ctx, companyID) })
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

// catalogCheck checks one company's catalog. One rebuild repairs all that it finds.
type catalogCheck struct {
	*snapshot
	companyID string
	rebuild   func(context.Context) error
}

func (c catalogCheck) report(subject, detail, evidence string) {
	c.suspect("catalog", c.companyID, subject, detail, evidence, c.rebuild)
}

func (c catalogCheck) checkRows(rows []*blocks.Row, summaries map[table.Key]*catalog.Summary) {
	for _, row := range rows {
		key := catalog.SummaryItem(row.PostingID, row.ID).Key
		_, changing := c.revisions[catalog.MarkerItem(row.PostingID, row.ID).Key]
		switch _, stored := c.revisions[key]; {
		case stored && summaries[key] == nil: // reported as unreadable, or as listed twice
			if c.summaries[key] != nil {
				c.report(row.ID, "the catalog lists the applicant twice", c.revisions[key])
			}
		case !stored:
			c.report(row.ID, "the catalog lists someone who has no summary", "")
		case !reflect.DeepEqual(&row.Summary, summaries[key]):
			c.report(row.ID, "the catalog differs from the summary", c.revisions[key])
		case !changing && row.Indexed != row.Texts:
			c.report(row.ID, "the text index is behind, and no change is waiting", c.revisions[key])
		}
		delete(summaries, key)
	}
	for key, summary := range summaries {
		c.report(summary.ID, "the catalog lacks the applicant", c.revisions[key])
	}
}

// checkIndex compares the sources in the segments with what the rows say is there.
func (c catalogCheck) checkIndex(ctx context.Context, view blocks.View) {
	held := map[string][]texts.Kind{}
	for _, segment := range view.Segments {
		sources, err := fulltext.Segment(segment).Sources(ctx)
		if err != nil {
			c.report(c.companyID, "a segment of the text index is damaged", "")
			return
		}
		for _, source := range sources {
			held[source.Owner] = append(held[source.Owner], texts.Named(source.Name).Kind)
		}
	}
	for _, row := range view.Rows {
		kinds := held[row.ID]
		notes := len(slices.DeleteFunc(slices.Clone(kinds), func(kind texts.Kind) bool { return kind != texts.Note }))
		if notes != row.Indexed.Notes || slices.Contains(kinds, texts.Resume) != (row.Indexed.Resume != "") || slices.Contains(kinds, texts.Answer) != (row.Indexed.Answers != "") {
			c.report(row.ID, "the text index does not hold what the catalog says", fmt.Sprint(row.Indexed))
		}
		delete(held, row.ID)
	}
	for id := range held {
		if !c.marked[id] { // a deletion that is not folded yet
			c.report(id, "the text index holds someone who is not listed", "")
		}
	}
}

// checkReading looks for a résumé whose text nobody will read.
func (s *snapshot) checkReading() {
	reading := s.owed(files.ReadText.Name)
	for key, a := range s.applicants {
		if resume := a.Files[applicant.Resume]; resume.Status == applicant.Ready && resume.Unread() && !reading[a.ID] && s.upgraded(key.Tenant()) {
			s.suspect("file", key.Tenant(), a.ID, "no effect will read the résumé's text", s.revisions[key], s.update(func(_ context.Context, tx *table.Tx) error {
				files.OweReading(tx, a)
				return nil
			}))
		}
	}
}

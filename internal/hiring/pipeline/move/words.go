package move

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// ErrWordsChanged refuses to confirm a preview that is no longer true. A dry run of that preview
// takes the same people, and shows the words as they are now.
var ErrWordsChanged = usererr.Conflict("words_changed",
	"The stage's name or its notice has changed since the preview. Check them, and confirm again.")

// notices returns the mail that a move to a stage sends, with {{name}} left in: in the posting's language,
// and for those who applied in the other.
func notices(ctx context.Context, r table.Reader, p *posting.Posting, stage posting.Stage) (usual, other company.Template, err error) {
	c, err := company.Item(hiring.CompanyOf(p.ID)).Get(ctx, r)
	if err != nil {
		return usual, other, err
	}
	templates, err := posting.Wordings(ctx, r, p)
	in := func(language string) company.Template {
		blanks := company.ForAnyone(p.Title, c.Name, p.NameIn(stage, language))
		return stage.Notice(templates, language).Fill(blanks)
	}
	return in(p.Language), in(phrase.Other(p.Language)), err
}

// checkWords records the stage name and the notice that a dry run shows, and refuses its confirmation if they have
// changed.
func (m *Move) checkWords(ctx context.Context, tx *table.Tx, p *posting.Posting, dryRun bool) error {
	if !dryRun && m.ShownStage == "" {
		return nil
	}
	stage, _ := p.Stage(m.ToStage)
	mail, other, err := notices(ctx, tx, p, stage)
	name, words := ident.Hash(stage.Name), ident.Hash(mail.Subject, mail.Body, other.Subject, other.Body)
	if err == nil && !dryRun && (name != m.ShownStage || m.Notify && words != m.ShownNotice) {
		return ErrWordsChanged
	}
	m.ShownStage, m.ShownNotice = name, words
	return err
}

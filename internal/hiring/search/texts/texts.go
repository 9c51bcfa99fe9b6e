// Package texts reads what a text search looks in: an applicant's résumé, answers and notes.
package texts

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

type Kind string

const (
	Resume Kind = "resume"
	Answer Kind = "answer"
	Note   Kind = "note"
)

// Source is one text of an applicant. Of is an answer's question, or a note's number.
type Source struct {
	Kind Kind
	Of   string
}

// Name is how the index names the source.
func (s Source) Name() string { return string(s.Kind) + ":" + s.Of }

// Named is the inverse of [Source.Name].
func Named(name string) Source {
	kind, of, _ := strings.Cut(name, ":")
	return Source{Kind(kind), of}
}

// Current reports whether the source is unchanged since it was indexed. Hits in a changed source are ignored.
func (s Source) Current(indexed, now search.Texts) bool {
	switch s.Kind {
	case Resume:
		return indexed.Resume == now.Resume
	case Answer:
		return indexed.Answers == now.Answers
	}
	return s.Kind == Note && indexed.Notes <= now.Notes && indexed.NoteEdits == now.NoteEdits
}

// ReadBy reports whether a search by a reviewer may look in the source.
func (s Source) ReadBy(reviewer application.Viewer, p *posting.Posting, of *search.Summary) bool {
	switch s.Kind {
	case Resume:
		return reviewer.Sees("Texts.Resume")
	case Answer:
		return application.ReadsAnswer(reviewer, p, s.Of)
	}
	number, err := strconv.Atoi(s.Of)
	return s.Kind == Note && err == nil && reviewer.Sees("Notes") && !slices.Contains(of.PrivateNotes, number)
}

// Sources lists an applicant's sources, in the order in which they are shown.
func Sources(a *application.Applicant) (sources []Source) {
	if a.Files[application.Resume].Text.Object != "" {
		sources = append(sources, Source{Kind: Resume})
	}
	for _, id := range slices.Sorted(maps.Keys(a.Answers)) {
		sources = append(sources, Source{Answer, id})
	}
	for n := range a.Notes {
		sources = append(sources, Source{Note, strconv.Itoa(n)})
	}
	return sources
}

// Read returns the text of each source. A lost or damaged source is logged, and its text is empty.
func Read(ctx context.Context, env *hiring.Env, a *application.Applicant, sources []Source) ([]string, error) {
	var notes []table.Item[application.Note]
	for _, source := range sources {
		if n, err := strconv.Atoi(source.Of); source.Kind == Note && err == nil {
			notes = append(notes, application.NoteItem(hiring.CompanyOf(a.PostingID), a.ID, n))
		}
	}
	written, err := table.GetReadable(ctx, env.DB, notes)
	texts := make([]string, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		switch source := sources[i]; source.Kind {
		case Resume:
			texts[i], err = OfResume(ctx, env.Bucket, a)
		case Answer:
			texts[i] = application.Words(a.Answers[source.Of])
		case Note:
			if note := written[0]; note != nil {
				texts[i] = note.Text
			}
			written = written[1:]
		}
	}
	return texts, err
}

// OfResume returns the text that was read from an applicant's résumé, if any.
func OfResume(ctx context.Context, bucket *blob.Bucket, a *application.Applicant) (string, error) {
	object := a.Files[application.Resume].Text.Object
	if object == "" {
		return "", nil
	}
	text, err := bucket.Get(ctx, object)
	if errors.Is(err, blob.ErrMissing) { // a purge may just have taken it; otherwise the audit names it
		telemetry.Log(ctx).Warn("a résumé's text is missing", "applicant_id", a.ID)
		return "", nil
	}
	return string(text), err
}

package snapshot

import (
	"context"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/names"
	"jiwon/internal/platform/cache"
)

func readRows(ctx context.Context, env *hiring.Env, key string) ([]*Row, error) {
	const memoryPerByte = 3
	return cache.Get(env.Cache, key, func() ([]*Row, int, error) {
		p := packer{shared: map[string]string{}}
		size, err := decode(ctx, env.Bucket, key, p.read)
		return p.rows, memoryPerByte * size, err
	})
}

// packer puts a block's rows in contiguous memory, with one copy of each repeated string. Most of a
// list's time goes to fetching rows from memory.
type packer struct {
	rows   []*Row
	free   []Row
	shared map[string]string
	words  []string
}

func (p *packer) read(d *jsontext.Decoder) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for line := new(Line[search.Summary]); d.PeekKind() != ']'; *line = (Line[search.Summary]{}) {
		if err := jsonv2.UnmarshalDecode(d, line); err != nil {
			return err
		}
		p.add(line)
	}
	return nil
}

func (p *packer) add(line *Line[search.Summary]) {
	if len(p.free) == 0 {
		p.free = make([]Row, 100)
	}
	row := &p.free[0]
	p.free, p.rows = p.free[1:], append(p.rows, row)
	row.Summary, row.Indexing = line.Row, line.Indexing
	row.Person = names.NewPerson(row.Name, row.Email, row.Phone)
	row.PostingID, row.Stage, row.Tags, row.Choices = p.share(row.PostingID), p.share(row.Stage), p.shareAll(row.Tags), p.shareAll(row.Choices)
	row.StaffFields, row.Figures, row.Reviews = p.shareAll(row.StaffFields), p.shareAll(row.Figures), shareReviews(row.Reviews, p.share)
}

func (p *packer) share(text string) string {
	if known, has := p.shared[text]; has {
		return known
	}
	p.shared[text] = text
	return text
}

func (p *packer) shareAll(texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	for _, text := range texts {
		p.words = append(p.words, p.share(text))
	}
	return slices.Clip(p.words[len(p.words)-len(texts):])
}

// shareReviews copies a row's reviews, so that those of neighbouring rows lie together and have their strings in common.
func shareReviews(all application.ReviewsByStage, share func(string) string) (shared application.ReviewsByStage) {
	if len(all) > 0 {
		shared = make(application.ReviewsByStage, len(all))
	}
	for stage, reviews := range all {
		reviews.Assignments = slices.Clone(reviews.Assignments)
		for i, a := range reviews.Assignments {
			reviews.Assignments[i].Member = share(a.Member)
		}
		shared[share(stage)] = reviews
	}
	return shared
}

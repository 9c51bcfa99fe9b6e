package indexer

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/platform/table"
)

// segmentPeople is the most applicants in a segment. A change to any applicant's text rewrites their whole segment.
const segmentPeople = 500

// indexDraft is the next segments of one posting.
type indexDraft struct {
	*draft
	segments []snapshot.Segment
	edits    map[int]*edit // by the segment's number
}

type edit struct {
	remove []string
	add    []fulltext.Entry
}

func newIndexDraft(d *draft, segments []snapshot.Segment) *indexDraft {
	return &indexDraft{d, slices.Clone(segments), map[int]*edit{}}
}

// read indexes the applicants' text as it is now, which may be newer than their pending changes. Each
// line records the revision that was read, so a later pending change does not index it again.
func (x *indexDraft) read(ctx context.Context, lines []*line) error {
	items := make([]table.Item[application.Applicant], len(lines))
	for i, l := range lines {
		items[i] = application.Item(x.companyID, l.ID)
	}
	applicants, err := table.GetReadable(ctx, x.DB, items)
	if err != nil {
		return err
	}
	entries := make([][]fulltext.Entry, len(lines))
	group, ctx := errgroup.WithContext(ctx)
	for i, a := range applicants {
		lines[i].Indexed = (search.Texts{})
		if a.Gone() {
			continue
		}
		lines[i].Indexed = search.TextsOf(a)
		group.Go(func() error {
			sources := texts.Sources(a)
			read, err := texts.Read(ctx, x.Env, a, sources)
			for n, text := range read {
				entries[i] = append(entries[i], fulltext.Entry{Source: fulltext.Source{Owner: a.ID, Name: sources[n].Name()}, Text: text})
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, l := range lines {
		x.set(l, entries[i])
	}
	return nil
}

// set replaces all of an applicant's entries in the text index.
func (x *indexDraft) set(l *line, entries []fulltext.Entry) {
	at := slices.IndexFunc(x.segments, func(s snapshot.Segment) bool { return s.Number == l.Segment })
	l.Segment = 0
	if at >= 0 {
		e := x.editOf(at)
		e.remove = append(e.remove, l.ID)
		x.segments[at].People--
	}
	if len(entries) == 0 {
		return
	}
	if at < 0 {
		at = x.withRoom()
	}
	e := x.editOf(at)
	e.add, l.Segment = append(e.add, entries...), x.segments[at].Number
	x.segments[at].People++
	for _, entry := range entries {
		x.textBytes += len(entry.Text)
	}
}

// withRoom returns the position of the last segment, after adding a new one if the last was full.
func (x *indexDraft) withRoom() int {
	if last := len(x.segments) - 1; last < 0 {
		x.segments = []snapshot.Segment{{Number: 1}}
	} else if x.segments[last].People >= segmentPeople {
		x.segments = append(x.segments, snapshot.Segment{Number: x.segments[last].Number + 1})
	}
	return len(x.segments) - 1
}

func (x *indexDraft) editOf(at int) *edit {
	number := x.segments[at].Number
	if x.edits[number] == nil {
		x.edits[number] = &edit{}
		x.objects++
	}
	return x.edits[number]
}

func (x *indexDraft) write(ctx context.Context) (_ []snapshot.Segment, err error) {
	segments := slices.DeleteFunc(x.segments, func(s snapshot.Segment) bool { return s.People == 0 })
	for i, segment := range segments {
		e := x.edits[segment.Number]
		if e == nil {
			continue
		}
		var data fulltext.Segment
		if segment.Key != "" {
			if data, err = x.Bucket.Get(ctx, segment.Key); err != nil {
				return nil, err
			}
		}
		if data, err = data.Update(ctx, e.remove, e.add); err != nil {
			return nil, err
		}
		segments[i].Key, err = x.put("words.sqlite", func(key string) error {
			return x.Bucket.Put(ctx, key, "application/vnd.sqlite3", bytes.NewReader(data))
		})
		if err != nil {
			return nil, err
		}
	}
	return segments, nil
}

package fulltext

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
)

// Hit is a source that has at least one of a search's terms.
type Hit struct {
	Source
	Has []bool // for each term
}

// Search returns the sources that have any of the terms.
func (s Segment) Search(ctx context.Context, terms []Term) (hits []Hit, err error) {
	err = s.read(ctx, func(conn *sql.Conn) error {
		byTerm := make([][]int64, len(terms))
		for i, term := range terms {
			if byTerm[i], err = idsWith(ctx, conn, term); err != nil {
				return err
			}
		}
		hits, err = hitsOf(ctx, conn, byTerm)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("search a segment of the index: %w", err)
	}
	return hits, nil
}

// idsWith returns the sorted ids of the sources that have a term. They come as one row, since database/sql takes longer
// over a row than FTS5 takes to find it.
func idsWith(ctx context.Context, conn *sql.Conn, term Term) ([]int64, error) {
	const query = `SELECT count(*), json_group_array(rowid) FROM words WHERE words MATCH ?`
	var count int
	var list []byte
	if err := conn.QueryRowContext(ctx, query, term.expression()).Scan(&count, &list); err != nil {
		return nil, err
	}
	ids := make([]int64, 0, count)
	err := json.Unmarshal(list, &ids)
	slices.Sort(ids)
	return ids, err
}

// hitsOf reads each source once, however many terms it has. Common words are in nearly all of them.
func hitsOf(ctx context.Context, conn *sql.Conn, byTerm [][]int64) ([]Hit, error) {
	ids := slices.Concat(byTerm...)
	slices.Sort(ids)
	if ids = slices.Compact(ids); len(ids) == 0 {
		return nil, nil
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, 0, len(ids))
	err = eachSource(ctx, conn, func(id int64, source Source) {
		hit := Hit{source, make([]bool, len(byTerm))}
		for i, with := range byTerm {
			_, hit.Has[i] = slices.BinarySearch(with, id)
		}
		hits = append(hits, hit)
	}, `SELECT value FROM json_each(?)`, string(list))
	return hits, err
}

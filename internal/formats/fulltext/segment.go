package fulltext

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"
)

// Source is one text of one owner.
type Source struct{ Owner, Name string }

// Entry is a source with its text.
type Entry struct {
	Source
	Text string
}

// Segment is a part of the index: the bytes of a SQLite file, or none for an empty one. It holds
// tokens and their places, but no text.
type Segment []byte

// The tokens are made here, so FTS5 need only split them at spaces.
const schema = `
CREATE TABLE sources (id INTEGER PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL);
CREATE VIRTUAL TABLE words USING fts5(tokens, content='', contentless_delete=1, tokenize="ascii tokenchars '+#.'");`

type serializer interface {
	Serialize() ([]byte, error)
	Deserialize([]byte) error
}

// open calls use with a private copy of the segment, in memory.
func (s Segment) open(ctx context.Context, use func(*sql.Conn) error) error {
	return connect(ctx, ":memory:?_pragma=temp_store(memory)", func(conn *sql.Conn) (err error) {
		if len(s) == 0 {
			_, err = conn.ExecContext(ctx, schema)
		} else {
			err = conn.Raw(func(driver any) error { return driver.(serializer).Deserialize(s) })
		}
		if err != nil {
			return err
		}
		return use(conn)
	})
}

// read is [Segment.open] without the copy, which would take longer than a search.
func (s Segment) read(ctx context.Context, use func(*sql.Conn) error) (err error) {
	if len(s) == 0 {
		return s.open(ctx, use)
	}
	name, registered, err := vfs.New(fstest.MapFS{"segment": {Data: s}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, registered.Close()) }()
	return connect(ctx, "file:segment?immutable=1&_pragma=temp_store(memory)&vfs="+name, use)
}

func connect(ctx context.Context, address string, use func(*sql.Conn) error) (err error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	return use(conn)
}

// Update returns a new segment, in which some owners' texts are removed without trace and some entries are then added.
func (s Segment) Update(ctx context.Context, remove []string, add []Entry) (next Segment, err error) {
	err = s.open(ctx, func(conn *sql.Conn) (err error) {
		exec := func(statement string, args ...any) {
			if err == nil {
				_, err = conn.ExecContext(ctx, statement, args...)
			}
		}
		exec(`BEGIN`)
		for _, owner := range remove {
			exec(`DELETE FROM words WHERE rowid IN (SELECT id FROM sources WHERE owner = ?)`, owner)
			exec(`DELETE FROM sources WHERE owner = ?`, owner)
		}
		for _, entry := range add {
			exec(`INSERT INTO sources (owner, name) VALUES (?, ?)`, entry.Owner, entry.Name)
			exec(`INSERT INTO words (rowid, tokens) VALUES (last_insert_rowid(), ?)`, joined(tokensOf(entry.Text)))
		}
		exec(`COMMIT`)
		// A search looks up each spelling in each of FTS5's b-trees, so they are merged into one. A deleted
		// word also stays in them until then, and afterwards in free pages.
		exec(`INSERT INTO words (words) VALUES ('optimize')`)
		if exec(`VACUUM`); err != nil {
			return err
		}
		return conn.Raw(func(driver any) (err error) {
			next, err = driver.(serializer).Serialize()
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("update a segment of the index: %w", err)
	}
	return next, nil
}

func joined(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
		text.WriteByte(' ')
	}
	return text.String()
}

// Sources checks that the segment is sound, and returns all that it holds.
func (s Segment) Sources(ctx context.Context) (all []Source, err error) {
	err = s.open(ctx, func(conn *sql.Conn) error {
		if _, err := conn.ExecContext(ctx, `INSERT INTO words (words) VALUES ('integrity-check')`); err != nil {
			return err
		}
		return eachSource(ctx, conn, func(_ int64, source Source) { all = append(all, source) }, `SELECT rowid FROM words`)
	})
	if err != nil {
		return nil, fmt.Errorf("check a segment of the index: %w", err)
	}
	return all, nil
}

// eachSource calls use for the sources whose ids a query selects.
func eachSource(ctx context.Context, conn *sql.Conn, use func(id int64, source Source), ids string, args ...any) (err error) {
	rows, err := conn.QueryContext(ctx, `SELECT id, owner, name FROM sources WHERE id IN (`+ids+`)`, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	var id int64
	var source Source
	for rows.Next() {
		if err := rows.Scan(&id, &source.Owner, &source.Name); err != nil {
			return err
		}
		use(id, source)
	}
	return rows.Err()
}

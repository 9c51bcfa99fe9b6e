package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"jiwon/internal/platform/usererr"
)

const (
	separators  = ",\t;|"
	maxRowBytes = 1 << 20
)

// textFile is a CSV or TSV file with one guess at its separator.
type textFile struct {
	file      *io.SectionReader
	encoding  textEncoding
	separator rune
}

func readText(file *io.SectionReader, head []byte, opts Options, each func(Row) error) error {
	encoding, err := lookUpEncoding(opts.Encoding)
	if err != nil {
		return err
	}
	if err := encoding.checkHead(head); err != nil {
		return err
	}
	failure := ErrNoHeader
	for _, separator := range separators {
		text := textFile{file, encoding, separator}
		header, err := table(text.rows).header(opts.IsHeader)
		switch {
		case header.Number > 0:
			return text.read(header, each)
		case usererr.As(err) != nil: // may be the wrong separator's doing
			failure = err
		case err != nil:
			return err
		}
	}
	return failure
}

func (t textFile) read(header Row, each func(Row) error) error {
	// Lazy quotes let `5'11"` through, but also let a quote that is never closed
	// swallow the rows below it. A strict pass finds those first. It passes over
	// rows with a bare quote, so a lazy pass then checks every row against the limits.
	for _, lazyQuotes := range []bool{false, true} {
		if err := t.records(lazyQuotes, func(int, []string) error { return nil }); err != nil {
			return err
		}
	}
	return table(t.rows).from(header.Number, func(row Row) error {
		row.Overflow = len(row.Cells) > len(header.Cells) && hasText(row.Cells[len(header.Cells):])
		return each(row)
	})
}

func (t textFile) rows(each func(Row) error) error {
	return t.records(true, func(number int, record []string) error {
		cells := make([]Cell, len(record))
		for i, field := range record {
			text := unguard(strings.TrimSpace(field))
			cells[i] = Cell{Text: text, Stored: text}
		}
		if !hasText(cells) {
			return nil
		}
		return each(Row{Number: number, Cells: cells, Separator: t.separator})
	})
}

// Excel takes a first line such as "sep=;" as a setting, and does not count it.
var separatorLine = regexp.MustCompile(`^sep=.?$`)

func (t textFile) records(lazyQuotes bool, each func(number int, record []string) error) error {
	text := &io.LimitedReader{R: t.encoding.decode(io.NewSectionReader(t.file, 0, t.file.Size()))}
	reader := csv.NewReader(text)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = t.separator, lazyQuotes, t.separator != '\t'
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true

	uncounted := 0 // lines that are not rows: breaks inside cells
	var count tally
	for {
		text.N = maxRowBytes
		record, err := reader.Read()
		malformed, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, csv.ErrQuote):
			return usererr.Invalid("unclosed_quote",
				"Row %s has a quotation mark that is not closed at the end of its cell.", malformed.StartLine-uncounted)
		case text.N <= 0:
			return usererr.TooLarge("row_too_large", "A row is larger than %s MB.", maxRowBytes>>20)
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, csv.ErrBareQuote):
			uncounted += malformed.Line - malformed.StartLine
			continue
		case err != nil:
			return fmt.Errorf("read the file: %w", err)
		}
		line, _ := reader.FieldPos(0)
		number := line - uncounted
		width := 0 // up to the last value
		for i, field := range record {
			if field == "" {
				continue
			}
			if err := t.encoding.check(field); err != nil {
				return err
			}
			uncounted += strings.Count(field, "\n")
			if strings.TrimSpace(field) != "" {
				width = i + 1
			}
		}
		if width > MaxColumns {
			return errTooWide()
		}
		if err := count.add(width); err != nil {
			return err
		}
		record = record[:min(len(record), MaxColumns)]
		if line == 1 && separatorLine.MatchString(record[0]) {
			uncounted++
		} else if err := each(number, record); err != nil {
			return err
		}
	}
}

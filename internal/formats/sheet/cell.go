package sheet

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/formats/sheet/numfmt"
)

// Cell is one value, without surrounding space.
type Cell struct {
	Text        string // as shown or, if its format hides it or is a rare one, written plainly
	Stored      string // before any number format; in a text file, the same as Text
	Link        string // the address that it leads to, if any
	LinkUnknown bool   // it leads somewhere by a formula that would have to be calculated
	FromAbove   bool   // it is merged with the cell above, whose value this is

	isNumber bool // of a workbook, where dates and times are numbers too
	general  bool // that number has no format
	kind     numfmt.Kind
	from1904 bool
}

// Number returns the number that a workbook stores, whatever it shows of that. A date or a time is none.
func (c Cell) Number() (string, bool) {
	stored, err := strconv.ParseFloat(c.Stored, 64)
	if err != nil || !c.isNumber || c.IsMoment() {
		return "", false
	}
	return numfmt.Plain(stored), true
}

// IsMoment reports whether the cell is a workbook's date or time.
func (c Cell) IsMoment() bool { return c.kind != numfmt.Number }

// Date reads a number as spreadsheets count days, if it is shown as a date or has lost its format. The time is a wall
// clock's, given as UTC.
func (c Cell) Date() (time.Time, bool) {
	days, err := strconv.ParseFloat(strings.Replace(c.Stored, ",", ".", 1), 64)
	if plausible := days >= 1 && days < 100_000; err != nil || !plausible {
		return time.Time{}, false
	}
	// Neither 050314 nor ₩50,314 is a count of days.
	bare := c.general || !c.isNumber && c.Stored[0] != '0'
	if !bare && !c.IsMoment() {
		return time.Time{}, false
	}
	date, err := excelize.ExcelDateToTime(days, c.from1904)
	return date.Round(time.Second), err == nil
}

// styles has the number format of each of a workbook's styles.
type styles struct {
	formatIDs []int // by style
	codes     map[int]string
	parsed    map[int]numfmt.Format
	from1904  bool
}

func stylesOf(file *excelize.File) (*styles, error) {
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	s := &styles{codes: map[int]string{}, parsed: map[int]numfmt.Format{}, from1904: properties.Date1904 != nil && *properties.Date1904}
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return s, nil
	}
	s.formatIDs = make([]int, len(file.Styles.CellXfs.Xf))
	for i, style := range file.Styles.CellXfs.Xf {
		if style.NumFmtID != nil {
			s.formatIDs[i] = *style.NumFmtID
		}
	}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			s.codes[format.NumFmtID] = format.FormatCode
		}
	}
	return s, nil
}

func (s *styles) format(style int) numfmt.Format {
	const maxParsed = 2000 // Excel allows some 250
	if style < 0 || style >= len(s.formatIDs) {
		return numfmt.Format{}
	}
	id := s.formatIDs[style]
	format, isParsed := s.parsed[id]
	if !isParsed {
		code, isOwn := s.codes[id]
		if !isOwn {
			code = numfmt.BuiltIn(id)
		}
		format = numfmt.Parse(code)
		if len(s.parsed) < maxParsed {
			s.parsed[id] = format
		}
	}
	return format
}

// cell shows a value as it is stored in a workbook.
func (s *styles) cell(value string, m markup) Cell {
	value = strings.TrimSpace(value)
	c := Cell{Text: value, Stored: value, from1904: s.from1904}
	switch m.valueType {
	case "", "n":
		if number, err := strconv.ParseFloat(value, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			format := s.format(m.style)
			c.Text, c.kind = format.Number(number, s.from1904)
			c.isNumber, c.general = true, format.IsGeneral()
		}
	case "b":
		if is, err := strconv.ParseBool(value); err == nil {
			c.Text = strings.ToUpper(strconv.FormatBool(is))
			c.Stored = c.Text
		}
	case "d":
		c.Text = strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00")
	case "s", "str", "inlineStr":
		c.Text = strings.TrimSpace(s.format(m.style).Text(value))
	}
	return c
}

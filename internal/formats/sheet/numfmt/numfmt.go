// Package numfmt shows a workbook's numbers as their format codes say, such as "#,##0" or "yyyy-mm-dd".
//
// It supports the codes that are usual in lists of people, in Korean and English. For any other, such as a
// fraction or another calendar, it gives the plain value. Excelize's own formatter is not used, since it gets
// conditions, a section for zero, long numbers and Korean years wrong.
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is what a format takes a number for.
type Kind int

const (
	Number Kind = iota
	Date        // with or without a time of day
	Time        // of day, or a duration
)

// Format is a parsed format code. The zero value is "General".
type Format struct {
	numbers []section // for positive, negative and zero, unless they have conditions
	text    section
}

// Number returns the text of a number, and what the format takes it for. A number that its format hides is given plainly.
func (f Format) Number(value float64, from1904 bool) (string, Kind) {
	s, shown := f.choose(value)
	if s.kind != Number {
		moment, isReal := momentOf(value, from1904)
		if !isReal {
			return Plain(value), Number
		}
		return s.showMoment(moment), s.kind
	}
	if text := strings.TrimSpace(s.showNumber(shown)); text != "" && !s.unknown {
		return text, Number
	}
	return Plain(value), Number
}

// Text returns a text with whatever its format puts around it.
func (f Format) Text(text string) string {
	if !f.text.has(textToken) || f.text.unknown || text == "" || strings.Contains(text, "\n") {
		return text
	}
	var out strings.Builder
	for _, t := range f.text.tokens {
		if t.class == textToken {
			out.WriteString(text)
		} else {
			out.WriteString(t.text)
		}
	}
	return out.String()
}

// Plain writes a number in full, to the 15 digits that a spreadsheet keeps.
func Plain(value float64) string { return strconv.FormatFloat(kept(value), 'f', -1, 64) }

func kept(value float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	if err != nil { // it has been rounded past the largest
		return value
	}
	return rounded
}

// IsGeneral reports whether the format leaves a number as it is.
func (f Format) IsGeneral() bool {
	adds := func(t token) bool { return t.class != generalToken && t.text != "" }
	return !slices.ContainsFunc(f.numbers, func(s section) bool {
		return s.unknown || !s.has(generalToken) || slices.ContainsFunc(s.tokens, adds)
	})
}

// choose returns a number's section, and the number without its sign if the section stands for that.
func (f Format) choose(value float64) (section, float64) {
	if slices.ContainsFunc(f.numbers, func(s section) bool { return s.condition != nil }) {
		i := slices.IndexFunc(f.numbers, func(s section) bool { return s.condition == nil || s.condition(value) })
		// Programs disagree on whether such a section shows the minus sign.
		if i < 0 || value < 0 && f.numbers[i].has(digitToken) {
			return section{}, value
		}
		return f.numbers[i], value
	}
	switch {
	case len(f.numbers) == 0:
		return section{}, value
	case value < 0 && len(f.numbers) > 1:
		return f.numbers[1], math.Abs(value)
	case value == 0 && len(f.numbers) > 2:
		return f.numbers[2], 0
	}
	return f.numbers[0], value
}

// BuiltIn returns the code of a format that a workbook names only by its number. Those that follow the computer's
// region are as in Korea.
func BuiltIn(id int) string {
	if code, known := builtIn[id]; known {
		return code
	}
	if 27 <= id && id <= 36 || 50 <= id && id <= 58 {
		return builtIn[14]
	}
	return "General"
}

var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
	14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "yyyy-mm-dd hh:mm",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
	31: `yyyy"년" mm"월" dd"일"`, 32: `h"시" mm"분"`, 33: `h"시" mm"분" ss"초"`,
	37: "#,##0;-#,##0", 38: "#,##0;-#,##0", 39: "#,##0.00;-#,##0.00", 40: "#,##0.00;-#,##0.00", 41: "#,##0", 43: "#,##0.00",
}

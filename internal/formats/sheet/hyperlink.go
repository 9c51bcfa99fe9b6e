package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// linkFormula works out the address of a HYPERLINK formula from the cells of its row. A workbook saves only the text
// that such a formula shows.
type linkFormula func(row Row) (address string, known bool)

// linkTerm is a text or a cell, and what follows it. Its groups are the text, the column, the row and that sign.
var linkTerm = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|\$?([A-Z]{1,2})([0-9]+))\s*([&,)])`)

const (
	linkFunction = "HYPERLINK("
	maxLinkBytes = 8192 // as long as a formula may be
)

// parseLinkFormula returns nil for a formula that makes no link. It follows an address that is joined from texts and
// from cells of the same row, and calculates nothing else.
func parseLinkFormula(formula string, row int) linkFormula {
	if !strings.Contains(formula, linkFunction) {
		return nil
	}
	rest, isWhole := strings.CutPrefix(formula, linkFunction)
	if isWhole && strings.HasPrefix(rest, `"#`) { // a place in the workbook
		return nil
	}
	var terms [][]string
	for len(terms) == 0 || terms[len(terms)-1][4] == "&" {
		term := linkTerm.FindStringSubmatch(rest)
		if !isWhole || len(formula) > maxLinkBytes || term == nil || term[2] != "" && term[3] != strconv.Itoa(row) {
			return func(Row) (string, bool) { return "", false }
		}
		terms, rest = append(terms, term), rest[len(term[0]):]
	}
	return func(row Row) (address string, known bool) {
		for _, term := range terms {
			address += strings.ReplaceAll(term[1], `""`, `"`) + row.Cell(ColumnNumber(term[2])).Stored
			if len(address) > maxLinkBytes {
				return "", false
			}
		}
		return address, true
	}
}

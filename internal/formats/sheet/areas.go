package sheet

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/platform/usererr"
)

// maxAreas is five for each row of the largest import.
const maxAreas = 500_000

func errTooManyAreas() error {
	return usererr.TooLarge("too_many_links", "The workbook has more than %s links and merged cells. Split it.", "500,000")
}

// area is some cells that link to one address, or that are merged across rows. A sheet lists them after its rows.
type area struct {
	top, bottom, left, right int    // from 1
	relationID, fragment     string // of a link
}

// areaOf returns the area that an element describes, if it does.
func areaOf(element xml.StartElement) (a area, is bool) {
	if element.Name.Local != "hyperlink" && element.Name.Local != "mergeCell" {
		return a, false
	}
	first, last, isRange := strings.Cut(attribute(element, "ref"), ":")
	if !isRange {
		last = first
	}
	var firstErr, lastErr error
	a.left, a.top, firstErr = excelize.CellNameToCoordinates(first)
	a.right, a.bottom, lastErr = excelize.CellNameToCoordinates(last)
	a.relationID, a.fragment = attribute(element, "id"), attribute(element, "location")
	// A link without a relation leads to a place in the workbook.
	matters := a.relationID != "" || element.Name.Local == "mergeCell" && a.bottom > a.top
	return a, matters && firstErr == nil && lastErr == nil && a.left <= MaxColumns
}

// overlay gives the cells of a sheet what its areas say of them, row by row.
type overlay struct {
	coming    []area            // by their top
	addresses map[string]string // by relation
	columns   []cover
}

// cover is the latest link and the latest merged cell in a column, each with the last row that it reaches.
type cover struct {
	link                     string
	merged                   Cell
	linkedUntil, mergedUntil int
}

func newOverlay(areas []area, relations []relation) *overlay {
	o := &overlay{coming: areas, addresses: map[string]string{}}
	slices.SortStableFunc(areas, func(a, b area) int { return a.top - b.top })
	for _, r := range relations {
		o.addresses[r.ID] = r.Target
	}
	return o
}

// apply takes every row that is not empty, in order.
func (o *overlay) apply(row *Row) {
	begun := 0
	for ; begun < len(o.coming) && o.coming[begun].top <= row.Number; begun++ {
		o.begin(o.coming[begun])
	}
	for column, c := range o.columns {
		switch {
		case c.mergedUntil >= row.Number && c.merged.Text != "":
			row.Cells = append(row.Cells, make([]Cell, max(0, column+1-len(row.Cells)))...)
			row.Cells[column] = c.merged
		case c.linkedUntil >= row.Number && row.Cell(column).Text != "":
			row.Cells[column].Link, row.Cells[column].LinkUnknown = c.link, false
		}
	}
	for _, a := range o.coming[:begun] {
		if c := &o.columns[a.left-1]; a.relationID == "" && a.top == row.Number {
			c.merged, c.mergedUntil = row.Cell(a.left-1), a.bottom
			c.merged.FromAbove = true
		}
	}
	o.coming = o.coming[begun:]
}

func (o *overlay) begin(a area) {
	right := min(max(a.left, a.right), MaxColumns)
	o.columns = append(o.columns, make([]cover, max(0, right-len(o.columns)))...)
	address := o.addresses[a.relationID]
	if a.relationID == "" || address == "" || address[0] == '#' {
		return
	}
	if a.fragment != "" {
		address += "#" + a.fragment
	}
	for column := a.left - 1; column < right; column++ {
		o.columns[column].link, o.columns[column].linkedUntil = address, a.bottom
	}
}

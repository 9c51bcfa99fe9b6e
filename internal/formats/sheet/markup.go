package sheet

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// markup is what a sheet says of a cell beside its value. Excelize's cursor does not give it.
type markup struct {
	valueType string // such as "s" or "b"; a number has "n" or none
	style     int
	link      linkFormula
}

// markupReader goes through a sheet's rows in step with excelize's cursor.
type markupReader struct {
	decoder *xml.Decoder
	row     int // whose start was read last
	ended   bool
	shared  map[string]linkFormula // by the number under which other cells repeat them
	cells   []markup
}

// read returns the markup of a row by column, until the next call. Rows are asked for in order.
func (r *markupReader) read(row int) ([]markup, error) {
	r.cells = r.cells[:0]
	for column := 0; r.row <= row && !r.ended; {
		token, err := r.decoder.Token()
		r.ended = errors.Is(err, io.EOF)
		if err != nil && !r.ended {
			return nil, err
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			r.row++
			if number := numberIn(element, "r"); number > 0 {
				r.row = number
			}
		case "c":
			column++
			if named, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
				column = named
			}
			if column <= MaxColumns {
				r.cells = append(r.cells, make([]markup, max(0, column-len(r.cells)))...)
				r.cells[column-1] = markup{valueType: attribute(element, "t"), style: numberIn(element, "s")}
			}
		case "f":
			link, err := r.formula(element)
			if err != nil {
				return nil, err
			}
			if column > 0 && column <= len(r.cells) {
				r.cells[column-1].link = link
			}
		case "extLst": // it follows the rows, and has formulas that are in no cell
			if err := r.decoder.Skip(); err != nil {
				return nil, err
			}
		}
	}
	return r.cells, nil
}

// numberIn is 0 for an attribute that is missing or no number.
func numberIn(element xml.StartElement, name string) int {
	number, _ := strconv.Atoi(attribute(element, name))
	return number
}

func (r *markupReader) formula(element xml.StartElement) (linkFormula, error) {
	var text string
	if err := r.decoder.DecodeElement(&text, &element); err != nil {
		return nil, err
	}
	number := attribute(element, "si")
	if text == "" {
		return r.shared[number], nil
	}
	link := parseLinkFormula(strings.TrimPrefix(text, "="), r.row)
	if link != nil && number != "" {
		if len(r.shared) == maxAreas {
			return nil, errTooManyAreas()
		}
		r.shared[number] = link
	}
	return link, nil
}

package document

import (
	"cmp"
	"encoding/xml"
	"strings"
)

var odtRoles = map[string]role{
	"p": isTextParagraph, "h": isTextParagraph, "table-row": isRow, "table-cell": isCell,
	"tab": isTab, "line-break": isBreak, "s": isSpace,
	"frame": isShape, "custom-shape": isShape, "g": isShape, "note": isShape,
	"tracked-changes":    isLeftOut, // holds what was deleted
	"annotation":         isLeftOut,
	"covered-table-cell": isLeftOut,
	"note-citation":      isLeftOut,
	"ruby-text":          isLeftOut,
	"script":             isLeftOut,
	"binary-data":        isLeftOut,
}

func odtMarkup(tag xml.StartElement) role {
	if tag.Name.Space == "svg" { // the description of a picture
		return isLeftOut
	}
	return odtRoles[tag.Name.Local]
}

func readODT(a archive, out *body) error {
	if a.encrypted() {
		return errPassword
	}
	// The only paragraphs among the styles are those of headers and footers.
	stylesWithout := func(prefix string) error {
		if !a.has("styles.xml") {
			return nil
		}
		return a.readParts([]string{"styles.xml"}, func(tag xml.StartElement) role {
			if strings.HasPrefix(tag.Name.Local, prefix) {
				return isLeftOut
			}
			return odtMarkup(tag)
		}, out)
	}
	return cmp.Or(stylesWithout("footer"), a.readParts([]string{"content.xml"}, odtMarkup, out), stylesWithout("header"))
}

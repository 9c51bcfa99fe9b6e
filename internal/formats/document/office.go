package document

import (
	"cmp"
	"encoding/xml"
	"path"
	"slices"
	"strings"
)

// Word and PowerPoint use the same names in different namespaces.
var officeRoles = map[string]role{
	"p": isParagraph, "t": isText, "tr": isRow, "tc": isCell,
	"tab": isTab, "ptab": isTab, "br": isBreak, "cr": isBreak, "noBreakHyphen": isHyphen,
	"AlternateContent": isChoice,
	"del":              isLeftOut,
	"moveFrom":         isLeftOut,
	"pPr":              isLeftOut, // its tabs are tab stops
	"lstStyle":         isLeftOut, // the same
	"rt":               isLeftOut, // a reading aid above a word
}

func officeMarkup(tag xml.StartElement) role {
	if tag.Name.Local == "fld" && attribute(tag, "type") == "slidenum" {
		return isLeftOut
	}
	return officeRoles[tag.Name.Local]
}

func readDOCX(a archive, out *body) error {
	main := "word/document.xml"
	if !a.has(main) {
		main = "word/document2.xml"
	}
	links, err := a.linksOf(main)
	parts := slices.Concat(links.to("header"), []string{main}, links.to("diagramData", "footnotes", "endnotes", "footer"))
	return cmp.Or(a.readParts(parts, officeMarkup, out), err)
}

func readPPTX(a archive, out *body) error {
	const main = "ppt/presentation.xml"
	links, err := a.linksOf(main)
	if err != nil {
		return err
	}
	// The names of the slides' parts need not follow their order.
	var slides []string
	err = a.elements(main, "sldId", func(slide xml.StartElement) error {
		for _, attr := range slide.Attr {
			if attr.Name.Local == "id" && attr.Name.Space != "" && len(slides) <= maxPages {
				slides = append(slides, links[attr.Value].part)
			}
		}
		return nil
	})
	return cmp.Or(readEach(slides, func(slide string) error {
		links, err := a.linksOf(slide)
		parts := append([]string{slide}, links.to("diagramData", "notesSlide")...)
		return cmp.Or(a.readParts(parts, officeMarkup, out), err)
	}), err)
}

// links are the relationships of one part to others, by their ids.
type links map[string]link

type link struct{ kind, part string }

func (a archive) linksOf(part string) (links, error) {
	folder, name := path.Split(part)
	list, found := folder+"_rels/"+name+".rels", links{}
	if !a.has(list) {
		return found, nil
	}
	return found, a.elements(list, "Relationship", func(tag xml.StartElement) error {
		target := strings.ToLower(attribute(tag, "Target"))
		if !path.IsAbs(target) {
			target = path.Join("/", folder, target)
		}
		switch {
		case len(found) == maxLinks:
			return errTooLarge
		case attribute(tag, "TargetMode") != "External":
			found[attribute(tag, "Id")] = link{path.Base(attribute(tag, "Type")), target[1:]}
		}
		return nil
	})
}

// to returns the parts of each kind in turn, in numeric order.
func (l links) to(kinds ...string) []string {
	var all []string
	for _, kind := range kinds {
		var parts []string
		for _, link := range l {
			if link.kind == kind {
				parts = append(parts, link.part)
			}
		}
		slices.SortFunc(parts, byNumber)
		all = append(all, slices.Compact(parts)...)
	}
	return all
}

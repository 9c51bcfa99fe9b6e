package document

import (
	"encoding/xml"
	"slices"
)

var hwpxRoles = map[string]role{
	"p": isParagraph, "t": isText, "mainText": isText, "tr": isRow, "tc": isCell,
	"tab": isTab, "lineBreak": isBreak, "nbSpace": isSpace, "fwSpace": isSpace, "hyphen": isHyphen,
	"switch": isChoice, "deleteBegin": isDeletionStart, "deleteEnd": isDeletionEnd,
	"fieldBegin":    isLeftOut, // holds a field's code, or a memo
	"hiddenComment": isLeftOut,
}

func readHWPX(a archive, out *body) error {
	sections := a.numbered("contents/section")
	switch {
	case a.encrypted():
		return errPassword
	case len(sections) == 0:
		return errDamaged
	}
	parts := slices.Concat(sections, a.numbered("contents/masterpage"))
	return a.readParts(parts, func(tag xml.StartElement) role { return hwpxRoles[tag.Name.Local] }, out)
}

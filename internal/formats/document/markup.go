package document

import (
	"encoding/xml"
	"strings"
)

// role is what an XML element means for the text.
type role int

const (
	isWrapper       role = iota // nothing of its own
	isParagraph                 // whose text is in elements that are isText
	isTextParagraph             // whose own characters are text
	isText
	isShape // within a paragraph, but its own characters are not text
	isRow
	isCell
	isTab
	isBreak
	isSpace
	isHyphen
	isChoice        // its children are versions of one thing
	isDeletionStart // a tracked deletion that lasts until isDeletionEnd
	isDeletionEnd
	isLeftOut // with everything in it
)

// markup gives the role of each element of a format.
type markup func(xml.StartElement) role

var characterOf = map[role]string{isTab: "\t", isBreak: "\n", isSpace: " ", isHyphen: "-"}

// element is an XML element that is still open.
type element struct {
	role    role
	text    bool // its characters are text
	depth   int  // of the body, before it began
	written int  // of the body, before it began
}

// walk follows the XML of one part.
type walk struct {
	markup  markup
	out     *body
	open    []element
	deleted bool
}

// readParts writes the text of each part.
func (a archive) readParts(names []string, m markup, out *body) error {
	return readEach(names, func(name string) error {
		defer out.endPart()
		w := walk{markup: m, out: out, open: []element{{}}}
		return a.tokens(name, w.step)
	})
}

func (w *walk) step(token xml.Token) error {
	current := w.open[len(w.open)-1]
	switch token := token.(type) {
	case xml.StartElement:
		w.start(current, token)
	case xml.EndElement:
		w.out.closeTo(current.depth)
		w.open = w.open[:len(w.open)-1]
	case xml.CharData:
		if current.text {
			w.write(strings.ReplaceAll(string(token), "\n", " "))
		}
	}
	return w.out.err()
}

func (w *walk) start(parent element, tag xml.StartElement) {
	e := element{role: w.markup(tag), text: parent.text, depth: w.out.depth(), written: w.out.written}
	// Of the versions of one thing, only the first that has text is read.
	if parent.role == isLeftOut || parent.role == isChoice && w.out.written > parent.written {
		e.role = isLeftOut
	}
	switch e.role {
	case isParagraph, isTextParagraph:
		w.out.begin(paragraph)
		e.text = e.role == isTextParagraph
	case isRow:
		w.out.begin(row)
	case isCell:
		w.out.begin(cell)
	case isText, isShape, isLeftOut:
		e.text = e.role == isText
	case isDeletionStart, isDeletionEnd:
		w.deleted = e.role == isDeletionStart
	case isTab, isBreak, isSpace, isHyphen:
		w.write(characterOf[e.role])
	}
	w.open = append(w.open, e)
}

func (w *walk) write(text string) {
	if !w.deleted {
		w.out.write(text)
	}
}

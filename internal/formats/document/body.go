package document

import (
	"bytes"
	"strings"
)

type blockKind int

const (
	whole blockKind = iota
	paragraph
	row
	cell
)

// block is a piece of a document that is still open. What is anchored in a line, such
// as a text box or a footnote, goes below it, so that it splits no word.
type block struct {
	kind  blockKind
	line  []byte
	below []byte // whole lines
}

// body lays out the text that a reader finds.
type body struct {
	open    []block // from the whole document inwards
	size    int     // of the text, and a byte for each separator
	written int     // how often text was written
}

func newBody() *body { return &body{open: []block{{kind: whole}}} }

func (b *body) innermost() *block { return &b.open[len(b.open)-1] }

// err returns errTooLarge once the body is full.
func (b *body) err() error {
	if b.size > maxTextBytes {
		return errTooLarge
	}
	return nil
}

// write adds text to the open paragraph. Text outside a paragraph becomes a paragraph.
func (b *body) write(text string) {
	if text == "" {
		return
	}
	if b.innermost().kind != paragraph {
		defer b.closeTo(b.begin(paragraph))
	}
	b.size += len(text)
	b.written++
	b.innermost().line = append(b.innermost().line, text...)
}

// begin opens a block, and returns the depth to which [body.closeTo] closes it.
func (b *body) begin(kind blockKind) (depth int) {
	b.size++
	b.open = append(b.open, block{kind: kind})
	return len(b.open) - 1
}

func (b *body) depth() int { return len(b.open) }

// closeTo closes blocks until only so many are open.
func (b *body) closeTo(depth int) {
	for len(b.open) > depth {
		closed := *b.innermost()
		*b.innermost() = block{}
		b.open = b.open[:len(b.open)-1]
		b.innermost().take(closed)
	}
}

var breaksToSpaces = strings.NewReplacer("\n", " ", "\t", " ")

func (b *block) take(inner block) {
	blank := len(bytes.TrimSpace(inner.line)) == 0
	switch {
	case b.kind == row && inner.kind == cell:
		b.line = append(append(b.line, bytes.TrimSpace(inner.line)...), '\t')
	case b.kind == cell && inner.kind == paragraph && len(b.below) == 0:
		if !blank {
			b.line = append(append(b.line, breaksToSpaces.Replace(string(inner.line))...), ' ')
		}
	case !blank:
		b.below = append(append(b.below, inner.line...), '\n')
	case b.kind == whole && inner.kind == paragraph && len(inner.below) == 0:
		b.below = append(b.below, '\n')
	}
	b.below = append(b.below, inner.below...)
}

// endPart closes a page, a slide or the like, and leaves a blank line after it.
func (b *body) endPart() {
	b.closeTo(1)
	b.open[0].below = append(b.open[0].below, '\n')
}

// text returns all that was written.
func (b *body) text() Text {
	b.closeTo(1)
	all := tidy(string(b.open[0].below))
	return Text{Body: strings.TrimRight(cut(all), " \t\n"), Partial: len(all) > maxTextBytes}
}

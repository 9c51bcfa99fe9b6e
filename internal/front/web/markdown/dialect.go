package markdown

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Where CommonMark would misread what people type, the parsers of this file differ from it.

// indented lets a paragraph begin with spaces, as pasted text does. Markdown would make code of it.
type indented struct{ parser.BlockParser }

func (indented) CanAcceptIndentedLine() bool { return true }

// list does not start a list item at a date, a year or a part of a phone number, such as "2027. 3. 1."
type list struct{ parser.BlockParser }

var figure = regexp.MustCompile(`^\s*(\d{3,}[.)]|0\d*\)|\d+\. ?\d\d?(\.(\s|$|\D)|\s*[~(]|\s*$))`)

func (l list) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); figure.Match(line) {
		return nil, parser.NoChildren
	}
	return l.BlockParser.Open(parent, reader, pc)
}

func (l list) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.PeekLine()
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	if item, is := node.LastChild().(*ast.ListItem); is && indent < item.Offset && figure.Match(line) {
		return parser.Close
	}
	return l.BlockParser.Continue(node, reader, pc)
}

// emphasis keeps the asterisks of a multiplication or a masked name. It also lets a Korean word touch emphasis that
// begins or ends in punctuation, as in **백엔드(Go)**를.
type emphasis struct{ parser.InlineParser }

func (e emphasis) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := e.InlineParser.Parse(parent, block, pc)
	run, is := node.(*parser.Delimiter)
	if !is || run.Char != '*' {
		return node
	}
	after := ' '
	if line, _ := block.PeekLine(); len(line) > 0 {
		after = util.ToRune(line, 0)
	}
	run.CanOpen = run.CanOpen || unspaced(before) && (unicode.In(after, unicode.Ps, unicode.Pi) || strings.ContainsRune(`"'<`, after))
	run.CanClose = run.CanClose || unspaced(after) && util.IsPunctRune(before)
	switch inWord := unicode.IsLetter(before) || unicode.IsDigit(before) || strings.ContainsRune(")%", before); {
	case run.Length > 3, unicode.IsDigit(before) && unicode.IsDigit(after):
		run.CanOpen, run.CanClose = false, false
	case run.Length == 1 && inWord:
		run.CanOpen, run.CanClose = false, run.CanClose && !unicode.IsDigit(after)
	}
	return run
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// Package markdown shows a company's text to applicants. Nothing that was typed goes missing, and
// nothing runs: HTML is never parsed, and a link that is not plainly safe stays text.
package markdown

import (
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// dialect has no link references, which would swallow a line such as "[Requirements]: Go".
var dialect = sync.OnceValue(func() goldmark.Markdown {
	ranked := func(parsers ...any) (all []util.PrioritizedValue) {
		for i, p := range parsers {
			all = append(all, util.Prioritized(p, 100*(i+1)))
		}
		return all
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(ranked(
				parser.NewThematicBreakParser(), list{parser.NewListParser()}, parser.NewListItemParser(),
				parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), indented{parser.NewParagraphParser()},
			)...),
			parser.WithInlineParsers(ranked(
				parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), emphasis{parser.NewEmphasisParser()},
			)...),
		)),
		goldmark.WithExtensions(extension.Linkify, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
})

// HTML renders text to go below a page's h1.
func HTML(source string) (template.HTML, error) {
	var out strings.Builder
	err := dialect().Renderer().Render(&out, []byte(source), parse([]byte(source)))
	return template.HTML(out.String()), err
}

// Plain returns the words of a text on one line.
func Plain(source string) string {
	var words strings.Builder
	bytes := []byte(source)
	for _, node := range nodes(parse(bytes)) {
		if t, ok := node.(*ast.Text); ok {
			words.Write(util.UnescapePunctuations(t.Value(bytes)))
			if t.SoftLineBreak() || t.HardLineBreak() {
				words.WriteByte(' ')
			}
		} else if link, ok := node.(*ast.AutoLink); ok {
			words.Write(link.Label(bytes))
		} else if node.Type() == ast.TypeBlock {
			words.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(words.String()), " ")
}

func nodes(root ast.Node) (all []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which returns no error
		if entering {
			all = append(all, node)
		}
		return ast.WalkContinue, nil
	})
	return all
}

func parse(source []byte) ast.Node {
	root := dialect().Parser().Parse(text.NewReader(source))
	var above []int // the levels, as typed, of the headings that the next may be under
	for _, node := range nodes(root) {
		switch n := node.(type) {
		case *ast.Heading:
			above = append(slices.DeleteFunc(above, func(level int) bool { return level >= n.Level }), n.Level)
			n.Level = min(len(above)+1, 6)
		case *ast.Link:
			if !safe(n.Destination) {
				spellOut(n, "[", "]("+string(n.Destination)+")")
			}
		case *ast.Image: // a page loads nothing from another site, so it becomes a link
			if !safe(n.Destination) {
				spellOut(n, "![", "]("+string(n.Destination)+")")
				break
			}
			link := ast.NewLink()
			link.Destination = n.Destination
			if !n.HasChildren() {
				link.AppendChild(link, literal(string(n.Destination)))
			}
			for n.HasChildren() {
				link.AppendChild(link, n.FirstChild())
			}
			n.Parent().ReplaceChild(n.Parent(), n, link)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !safe(n.URL(source)) {
				spellOut(n, "<"+string(n.Label(source)), ">")
			}
		}
	}
	return root
}

func safe(address []byte) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:", "tel:"}, func(scheme string) bool {
		return strings.HasPrefix(strings.ToLower(string(address)), scheme)
	})
}

// spellOut replaces a node with its children, between two literal texts.
func spellOut(n ast.Node, before, after string) {
	parent := n.Parent()
	parent.InsertBefore(parent, n, literal(before))
	for n.HasChildren() {
		parent.InsertBefore(parent, n, n.FirstChild())
	}
	parent.ReplaceChild(parent, n, literal(after))
}

// literal is text that is escaped, and otherwise shown as it is.
func literal(value string) ast.Node {
	s := ast.NewString([]byte(value))
	s.SetRaw(true)
	return s
}

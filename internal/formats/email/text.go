package email

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// textOfHTML returns the words of an HTML body, with a quotation's lines marked by > and each link's address after it.
func textOfHTML(source string) string {
	var w textWriter
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		w.take(tokens.Token())
	}
	w.endLine(false)
	return w.text.String()
}

type textWriter struct {
	text, line     strings.Builder
	quoted         int // how deep in quotations
	hidden, spaced bool
	link           string
}

func (w *textWriter) take(t html.Token) {
	opens := t.Type != html.EndTagToken
	switch t.DataAtom {
	case atom.Script, atom.Style, atom.Title:
		w.hidden = t.Type == html.StartTagToken
	case atom.Br:
		w.endLine(true)
	case atom.Blockquote:
		if w.endLine(false); opens {
			w.quoted++
		} else {
			w.quoted = max(0, w.quoted-1)
		}
	case atom.Pre:
		w.spaced = opens
		w.endLine(false)
	case atom.P, atom.Div, atom.Tr, atom.Li, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4:
		w.endLine(false)
	case atom.Td, atom.Th:
		w.line.WriteString(" ")
	case atom.A:
		w.takeLink(t)
	}
	if t.Type != html.TextToken || w.hidden {
		return
	}
	for i, piece := range strings.Split(t.Data, "\n") {
		if i > 0 && w.spaced {
			w.endLine(true)
		} else if i > 0 {
			w.line.WriteString(" ")
		}
		w.line.WriteString(piece)
	}
}

func (w *textWriter) takeLink(t html.Token) {
	if strings.HasPrefix(w.link, "http") && !strings.HasSuffix(strings.TrimSpace(w.line.String()), strings.TrimSuffix(w.link, "/")) {
		w.line.WriteString(" <" + w.link + ">")
	}
	w.link = ""
	for _, a := range t.Attr {
		if a.Key == "href" {
			w.link = a.Val
		}
	}
}

// endLine writes a line without words only if it is forced, or holds a non-breaking space, as editors write blank lines.
func (w *textWriter) endLine(forced bool) {
	words := strings.Join(strings.Fields(w.line.String()), " ")
	if forced || words != "" || strings.Contains(w.line.String(), "\u00a0") {
		w.text.WriteString(strings.Repeat("> ", min(w.quoted, maxDepth)) + words + "\n")
	}
	w.line.Reset()
}

// unflow joins the lines that a sender broke by RFC 3676. Quoted lines stay as they are.
func unflow(text string, dropsSpace bool) string {
	var joined strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(line, " ")
		if soft, is := strings.CutSuffix(line, " \n"); is && soft != "--" && !strings.HasPrefix(soft, ">") {
			if line = soft; !dropsSpace {
				line += " "
			}
		}
		joined.WriteString(line)
	}
	return joined.String()
}

package email

import (
	"regexp"
	"strings"
)

var (
	// header begins a quotation that runs to the end, as Outlook and Naver write it.
	header = regexp.MustCompile(`(?im)^(-{2,} ?(Original Message|원본 메시지|원본 메일) ?-{2,}|` +
		`(_{10,}\s*\n)?\*?(From|보낸 ?사람) ?:.*\n(.*\n){0,3}?\*?(Sent|Date|보낸 ?날짜|날짜) ?:)`)
	// marked is a run of lines that begin with >, after any line that says who wrote them. Gmail breaks a long one in two.
	marked = regexp.MustCompile(`(?m)^((On |\d{4}[년.] ).*(\n[^>\n].*)?\s?(wrote|작성): *\n+)?(>.*(\n+|\z))+`)
)

// splitQuote separates what the sender wrote from what they quote. Answers between the lines of a quotation make sense
// only with it, so then nothing is separated.
func splitQuote(body string) (text, quoted string) {
	runs := marked.FindAllStringIndex(body, 2)
	switch at := header.FindStringIndex(body); {
	case at != nil && (runs == nil || at[0] < runs[0][0]):
		text, quoted = body[:at[0]], body[at[0]:]
	case len(runs) == 1:
		text, quoted = body[:runs[0][0]]+body[runs[0][1]:], body[runs[0][0]:runs[0][1]]
	default:
		text = body
	}
	return strings.TrimSpace(text), strings.TrimSpace(quoted)
}

// Package redact hides a secret in a mail, however a mail program has wrapped or encoded it.
package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// Redactor hides one kind of secret.
type Redactor struct{ secret *regexp.Regexp }

// New finds secrets that begin with a prefix, and end with _ and at least eight hexadecimal digits.
func New(prefix string) Redactor {
	const wrap = `(?:=?\r?\n[> ]*|<wbr/?>)?`
	var pattern string
	for _, r := range strings.TrimSuffix(prefix, "_") {
		pattern += regexp.QuoteMeta(string(r)) + wrap
	}
	underscore := `(?:_|[=%]5[Ff])` + wrap
	pattern += underscore + `(?:[a-z0-9]` + wrap + `){1,20}` + underscore
	return Redactor{regexp.MustCompile(pattern + `((?:[0-9a-f]` + wrap + `){7,31}[0-9a-f])`)}
}

var digit = regexp.MustCompile(`<wbr/?>|[0-9a-f]`)

// Bytes returns data with an x for each digit of a secret. The length stays the same.
func (r Redactor) Bytes(data []byte) []byte {
	found := r.secret.FindAllSubmatchIndex(data, -1)
	if found != nil {
		data = slices.Clone(data)
	}
	for _, at := range found {
		copy(data[at[2]:], digit.ReplaceAllFunc(data[at[2]:at[3]], func(d []byte) []byte { return bytes.Repeat([]byte("x"), len(d)) }))
	}
	return data
}

// Text is [Redactor.Bytes] for text.
func (r Redactor) Text(text string) string { return string(r.Bytes([]byte(text))) }

// Raw is [Redactor.Bytes] for a whole message, which need not be well formed. It looks into each run of lines of base64 too.
func (r Redactor) Raw(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	start := 0
	for line := range bytes.Lines(raw) {
		if isBase64(line) {
			out = append(out, line...)
			continue
		}
		r.inBase64(out[start:])
		out = append(out, line...)
		start = len(out)
	}
	r.inBase64(out[start:])
	return r.Bytes(out)
}

func isBase64(line []byte) bool {
	line = bytes.TrimRight(line, "=\r\n")
	return len(line) > 0 && !bytes.ContainsFunc(line, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '+' && r != '/'
	})
}

// inBase64 redacts lines of base64 in place, as far as they decode.
func (r Redactor) inBase64(lines []byte) {
	decoded, _ := base64.StdEncoding.AppendDecode(nil, lines) // a damaged mail gives what comes before the damage
	if len(decoded) == 0 {
		return
	}
	redacted := r.Raw(decoded) // it may be a forwarded mail
	if bytes.Equal(decoded, redacted) {
		return
	}
	encoded := base64.StdEncoding.AppendEncode(nil, redacted)
	for i := 0; i < len(lines) && len(encoded) > 0; i++ {
		if lines[i] != '\r' && lines[i] != '\n' {
			lines[i], encoded = encoded[0], encoded[1:]
		}
	}
}

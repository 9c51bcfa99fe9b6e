package document

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/usererr"
)

func TestMain(m *testing.M) {
	if dir, err := os.UserCacheDir(); err == nil {
		CacheIn(filepath.Join(dir, "jiwon", "wazero"))
	}
	m.Run()
}

// outcome is the text of a document, or the code of its user error.
type outcome struct {
	body    string
	partial bool
	code    string
}

type example struct {
	file []byte
	want outcome
}

// untimed lets no slow machine decide a test, and makes a bomb small.
var untimed = limits{time: 100 * maxTime, unpackedBytes: 2 * maxTokenBytes}

func (l limits) outcome(t *testing.T, file []byte, contentType string) outcome {
	t.Helper()
	text, err := l.read(t.Context(), bytes.NewReader(file), int64(len(file)), contentType)
	if refused := usererr.As(err); refused != nil {
		return outcome{code: refused.Reason.Code}
	}
	if err != nil {
		t.Error(err)
	}
	checkForm(t, text.Body)
	return outcome{body: text.Body, partial: text.Partial}
}

func check(t *testing.T, contentType string, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			if got := untimed.outcome(t, e.file, contentType); got != e.want {
				t.Errorf("got  %.300q, partial %t, code %q\nwant %.300q, partial %t, code %q",
					got.body, got.partial, got.code, e.want.body, e.want.partial, e.want.code)
			}
		})
	}
}

// checkForm holds a body to what [Text] promises.
func checkForm(t *testing.T, body string) {
	t.Helper()
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !utf8.ValidString(body) || norm.NFC.String(body) != body || strings.ContainsFunc(body, control) ||
		strings.Contains(body, "\n\n\n") || len(body) > maxTextBytes {
		t.Errorf("a body of %d bytes is out of form: %.300q", len(body), body)
	}
}

// deflated is sample.Zip with compression.
func deflated(namesAndContents ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		part, _ := archive.Create(namesAndContents[i])
		_, _ = io.WriteString(part, namesAndContents[i+1])
	}
	_ = archive.Close()
	return out.Bytes()
}

// in wraps content in elements, given from the outermost and separated by spaces.
func in(names string, content ...string) string {
	outer, inner, more := strings.Cut(names, " ")
	if more {
		content = []string{in(inner, content...)}
	}
	return "<" + outer + ">" + strings.Join(content, "") + "</" + outer + ">"
}

package redact

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const digits = "0123456789abcdef0123456789abcdef"

func TestSecretIsHiddenWhereverALineBreaks(t *testing.T) {
	const secret = "jwa_acme12_" + digits
	for _, wrap := range []string{"\r\n", "=\r\n", "\n> > ", "<wbr>"} {
		for at := 1; at < len(secret); at++ {
			got := New("jwa_").Text("See /" + secret[:at] + wrap + secret[at:] + " now")
			if !regexp.MustCompile(`^See /jwa_acme12_x{32,37} now$`).MatchString(strings.Replace(got, wrap, "", 1)) {
				t.Errorf("got %q", got)
			}
		}
	}
}

func TestRawMailKeepsAllButTheSecretInEachEncoding(t *testing.T) {
	for padding := range 80 {
		text := strings.Repeat("a", padding) + " 링크 jwa_acme12_" + digits + " 끝"
		want := strings.Replace(text, digits, strings.Repeat("x", 32), 1)
		var printable bytes.Buffer
		w := quotedprintable.NewWriter(&printable)
		if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		lines := bytes.Join(slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(text)), 76)), []byte("\r\n"))
		for _, decoded := range []io.Reader{
			quotedprintable.NewReader(bytes.NewReader(New("jwa_").Raw(printable.Bytes()))),
			base64.NewDecoder(base64.StdEncoding, bytes.NewReader(New("jwa_").Raw(lines))),
		} {
			if got, err := io.ReadAll(decoded); string(got) != want || err != nil {
				t.Errorf("got %q and %v", got, err)
			}
		}
	}
}

func TestSecretIsHiddenInAForwardedMail(t *testing.T) {
	forwarded := func(digits string) []byte {
		inner := "Subject: a\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte("jwa_acme12_"+digits)) + "\r\n"
		return []byte("Subject: b\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(inner)) + "\r\n")
	}
	if got, want := New("jwa_").Raw(forwarded(digits)), forwarded(strings.Repeat("x", 32)); !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

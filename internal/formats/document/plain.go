package document

import (
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readPlain reads what Notepad saves. A byte order mark names the encoding. Without
// one a file is UTF-8 or else CP949, and is refused if its bytes fit neither.
func readPlain(_ context.Context, file *source, out *body) error {
	text, err := decode(file, transform.Nop)
	if !utf8.ValidString(cut(text)) {
		text, err = decode(file, korean.EUCKR.NewDecoder())
		if kept := cut(text); strings.ContainsRune(kept, utf8.RuneError) {
			return errEncoding
		}
	}
	out.write(cut(text))
	if len(text) > maxTextBytes {
		return errTooLarge
	}
	return err
}

// decode returns the file's text, up to a little past the limit.
func decode(file *source, withoutMark transform.Transformer) (string, error) {
	decoded := transform.NewReader(io.NewSectionReader(file, 0, file.size), unicode.BOMOverride(withoutMark))
	text, err := io.ReadAll(io.LimitReader(decoded, maxTextBytes+1))
	return string(text), err
}

package sheet

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jiwon/internal/platform/usererr"
)

const byteOrderMark = "\ufeff"

// The codes of the user errors that another encoding would solve.
const (
	NotUTF8       = "not_utf8"
	IsUTF8        = "is_utf8"
	NULBytes      = "nul_bytes"
	WrongEncoding = "wrong_encoding"
)

// The names that Windows and Python use where the web's index has another.
var aliases = map[string]string{
	"": "utf-8", "utf-8-sig": "utf-8", "utf16": "utf-16", "latin-1": "latin1",
	"cp949": "windows-949", "ms949": "windows-949", "euckr": "euc-kr", "cp932": "shift_jis", "cp936": "gbk",
}

// CheckEncoding refuses an unknown name. An empty one is UTF-8, and a byte order
// mark overrides any.
func CheckEncoding(name string) error {
	_, err := lookUpEncoding(name)
	return err
}

// OfNames is the encoding for file names in a ZIP that are not UTF-8: the named encoding if it can hold them, or else CP949.
func OfNames(name string) encoding.Encoding {
	if named, err := lookUpEncoding(name); err == nil && named.legacy != nil && !strings.Contains(named.name, "16") {
		return named.legacy
	}
	return korean.EUCKR
}

type textEncoding struct {
	name   string
	legacy encoding.Encoding // nil for UTF-8
}

func lookUpEncoding(name string) (textEncoding, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	label, ok := aliases[name]
	if !ok {
		label = name
	}
	found, err := htmlindex.Get(label)
	switch {
	case err != nil || found == encoding.Replacement:
		return textEncoding{}, usererr.Invalid("unknown_encoding", "This encoding is not known. Use a name such as utf-8, cp949 or windows-1252.")
	case found == unicode.UTF8:
		return textEncoding{}, nil
	}
	return textEncoding{name, found}, nil
}

// decode returns the file as text whose lines end in "\n".
func (e textEncoding) decode(file io.Reader) io.Reader {
	var decoder transform.Transformer = transform.Nop
	if e.legacy != nil {
		decoder = e.legacy.NewDecoder()
	}
	return transform.NewReader(file, transform.Chain(unicode.BOMOverride(decoder), &lineEnds{}))
}

// check refuses decoded text whose bytes did not fit the encoding.
func (e textEncoding) check(text string) error {
	fits := utf8.ValidString(text) && !strings.ContainsRune(text, 0)
	switch {
	case !fits && utf8.ValidString(text):
		return usererr.Invalid(NULBytes, "The file holds NUL bytes, which text does not. If it is UTF-16, set the encoding option to utf-16; otherwise save it as .xlsx.")
	case e.legacy == nil && !fits:
		return usererr.Invalid(NotUTF8, "The file is not UTF-8. Name its encoding with the encoding option (cp949 for Korean Excel), or save it as .xlsx.")
	case e.legacy != nil && (!fits || strings.ContainsRune(text, utf8.RuneError)):
		return usererr.Invalid(WrongEncoding, "The file is not in %s. Correct the encoding option, or save it as .xlsx.", e.name)
	}
	return nil
}

// checkHead refuses UTF-8 that is named as something else. Most encodings would
// take its bytes without complaint, and garble every name.
func (e textEncoding) checkHead(head []byte) error {
	if len(head) == headBytes {
		head = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	beyondASCII := utf8.RuneCount(head) < len(head)
	if e.legacy != nil && beyondASCII && utf8.Valid(head) && !bytes.HasPrefix(head, []byte(byteOrderMark)) {
		return usererr.Invalid(IsUTF8, "The file is UTF-8, not %s. Leave out the encoding option.", e.name)
	}
	return nil
}

// lineEnds turns "\r\n" and the lone "\r" of Excel for Mac into "\n".
type lineEnds struct{ afterReturn bool }

func (l *lineEnds) Reset() { l.afterReturn = false }

func (l *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for i, b := range src {
		if written == len(dst) {
			return written, i, transform.ErrShortDst
		}
		switch {
		case b == '\r':
			dst[written] = '\n'
			written++
		case b != '\n' || !l.afterReturn:
			dst[written] = b
			written++
		}
		l.afterReturn = b == '\r'
	}
	return written, len(src), nil
}

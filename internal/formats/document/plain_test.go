package document

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
)

func TestPlainTextIsReadAsPeopleSaveIt(t *testing.T) {
	saved := func(e encoding.Encoding, text string) []byte {
		file, err := e.NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	const text = "홍길동\r\n  똠방각하\t3년\r\n" // 똠 is in CP949 and not in EUC-KR
	want, english := outcome{body: "홍길동\n  똠방각하\t3년"}, strings.Repeat("English\n", 2000)
	check(t, typeText, map[string]example{
		"UTF-8":               {[]byte(text), want},
		"UTF-8 with a mark":   {saved(unicode.UTF8BOM, text), want},
		"UTF-16":              {saved(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text), want},
		"UTF-16, big-endian":  {saved(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text), want},
		"CP949":               {saved(korean.EUCKR, text), want},
		"CP949 after English": {saved(korean.EUCKR, english+text), outcome{body: english + want.body}},
		"controls":            {[]byte("a\x00b\x1b\rc\fd"), outcome{body: "ab\nc\nd"}},
		"another encoding":    {[]byte("R\xe9sum\xe9 of mine"), outcome{code: Unsupported}},
	})
}

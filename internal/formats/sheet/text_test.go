package sheet_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"jiwon/internal/formats/sample"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/usererr"
)

const plain = "name,note\n똠순,\"a\nb\"\nJo,c\n"

func encoded(t *testing.T, as encoding.Encoding) string {
	t.Helper()
	out, err := as.NewEncoder().String(plain)
	check(t, err)
	return out
}

func TestEveryWayOfSavingTextReadsTheSame(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ text, encoding string }{
		"plain":               {plain, ""},
		"semicolons":          {strings.ReplaceAll(plain, ",", ";"), ""},
		"tabs":                {strings.ReplaceAll(plain, ",", "\t"), ""},
		"bars":                {strings.ReplaceAll(plain, ",", "|"), ""},
		"spaces":              {strings.ReplaceAll(plain, ",", " , "), ""},
		"separator line":      {"sep=;\n" + strings.ReplaceAll(plain, ",", ";"), ""},
		"CRLF":                {strings.ReplaceAll(plain, "\n", "\r\n"), ""},
		"CR":                  {strings.ReplaceAll(plain, "\n", "\r"), ""},
		"no last line end":    {strings.TrimSpace(plain), ""},
		"BOM":                 {"\ufeff" + plain, ""},
		"BOM over the option": {"\ufeff" + plain, "cp949"},
		"UTF-16LE":            {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
		"UTF-16BE":            {encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), ""},
		"UTF-16 without BOM":  {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "utf-16"},
		"CP949":               {encoded(t, korean.EUCKR), " CP949 "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantRows(t, []byte(c.text), c.encoding, "1|name|note", "2|똠순|a\nb", "3|Jo|c")
		})
	}
}

func TestRowsAreNumberedAsASpreadsheetShowsThem(t *testing.T) {
	t.Parallel()
	text := "\"Two-line\ntitle\"\n\nname,note\n,\nJo,\"a\n\nb\"\n\nAl,5'11\"\nBo,c\n"
	wantRows(t, []byte(text), "", "3|name|note", "5|Jo|a\n\nb", "7|Al|5'11\"", "8|Bo|c")
}

func TestPortalsQuotedConstantIsItsText(t *testing.T) {
	t.Parallel()
	wantRows(t, []byte("name,phone\nJo,=\"01000001001\"\n"), "", "1|name|phone", "2|Jo|01000001001")
}

func TestUserErrorForTextNamesItsCause(t *testing.T) {
	t.Parallel()
	cp949 := encoded(t, korean.EUCKR)
	for name, c := range map[string]struct{ text, encoding, want string }{
		"empty":                {"", "", "empty"},
		"CP949 unnamed":        {cp949, "", "encoding option (cp949"},
		"CP949 far down":       {"name,note\n" + strings.Repeat("Jo,"+strings.Repeat("a", 1000)+"\n", 100) + cp949, "", "not UTF-8"},
		"UTF-8 named as CP949": {plain, "cp949", "is UTF-8, not cp949"},
		"Latin named as CP949": {"name,note\nRen\xe9,a\n", "cp949", "not in cp949"},
		"NUL":                  {"name,note\nJo,a\x00\n", "", "NUL bytes"},
		"unknown encoding":     {plain, "klingon", "not known"},
		"unclosed quote":       {plain + "Al,\"open\nBo,c\n", "", "Row 4 has a quotation mark"},
		"endless row":          {"name,note\nJo," + strings.Repeat("a", 2<<20), "", "larger than 1 MB"},
		"web page":             {"<html><table><tr><td>name</td></tr></table></html>", "", ".html file"},
		"PDF":                  {string(sample.PDF("name")), "", ".pdf file"},
		"old workbook":         {string(sample.Compound("Workbook")), "", ".xls"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantUserError(t, []byte(c.text), c.encoding, c.want)
		})
	}
}

func TestTextWithoutAHeaderIsToldApart(t *testing.T) {
	t.Parallel()
	if _, err := read([]byte("a,b\nc,d\n"), ""); !errors.Is(err, sheet.ErrNoHeader) {
		t.Errorf("got %v", err)
	}
}

func TestEncodingIsCheckedByName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"", "UTF-8", "utf-8-sig", "cp949", "euc-kr", "utf-16", "windows-1252", "cp932"} {
		if err := sheet.CheckEncoding(name); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
	for _, name := range []string{"korean-excel", "iso-2022-kr"} {
		if err := sheet.CheckEncoding(name); !usererr.Is(err, usererr.KindInvalid) {
			t.Errorf("%q: got %v, want a user error", name, err)
		}
	}
}

package document

import (
	"bytes"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
)

func TestOversizedXMLKeepsTheTextBeforeIt(t *testing.T) {
	for name, xml := range map[string]string{
		"bomb":  strings.Repeat("<!--"+strings.Repeat(" ", 1<<20)+"-->", 9),
		"token": `<w:p a="` + strings.Repeat("x", maxTokenBytes+8192) + `"/>`,
		"depth": strings.Repeat("<w:p>", maxDepth),
	} {
		check(t, typeDOCX, map[string]example{
			name + " after text": {word(wordParagraph("before"), xml, wordParagraph("after")), outcome{body: "before", partial: true}},
			name + " first":      {word(xml, wordParagraph("after")), outcome{code: TooLarge}},
		})
	}
}

func TestPartsShareOneLimitOnUnpackedBytes(t *testing.T) {
	part := in("p t", "x") + strings.Repeat(" ", 3<<20) + "<end/>"
	var sections []string
	for _, number := range "01234" {
		sections = append(sections, "Contents/section"+string(number)+".xml", part)
	}
	check(t, typeHWPX, map[string]example{"sections": {deflated(sections...), outcome{body: "x\n\nx\n\nx", partial: true}}})
}

func TestBrokenArchiveIsRefusedOrReadInPart(t *testing.T) {
	part := func(xml string) []byte { return sample.Zip("word/document.xml", xml) }
	encrypted := part(wordParagraph("secret"))
	encrypted[bytes.LastIndex(encrypted, []byte("PK\x01\x02"))+8] |= 1
	var crowd []string
	for range maxZipDirectoryBytes/60_000 + 1 {
		crowd = append(crowd, strings.Repeat("n", 60_000), "")
	}
	check(t, typeDOCX, map[string]example{
		"no main part":     {sample.Zip("other.xml", "<a/>"), outcome{code: Damaged}},
		"a stray end":      {part("</w:p>"), outcome{code: Damaged}},
		"cut off":          {part("<w:p><w:t>half"), outcome{body: "half", partial: true}},
		"its own entities": {part(`<!DOCTYPE d [<!ENTITY e "x">]>` + wordParagraph("&e;")), outcome{code: Damaged}},
		"another encoding": {part(`<?xml version="1.0" encoding="euc-kr"?>` + wordParagraph("\xb0\xa1")), outcome{body: "가"}},
		"encrypted":        {encrypted, outcome{code: Locked}},
		"a huge directory": {sample.Zip(crowd...), outcome{code: TooLarge}},
	})
}

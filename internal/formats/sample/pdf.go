package sample

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"fmt"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// PDF returns a one-page PDF that shows the text, line by line. It embeds no font:
// Hangul needs a Korean font on the reader's machine.
func PDF(text string) []byte { return pdfOf(pdfObjects(pageOf(text)), "") }

// EncryptedPDF is [PDF] for Latin text, with 40-bit RC4. Without a password it opens for anyone, as one
// that only forbids printing does.
func EncryptedPDF(text, password string) []byte {
	const padding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
		"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"
	const permissions, id, fourthObject = "\xc0\xff\xff\xff", "sample", "\x04\x00\x00\x00\x00"
	digest := func(data string, length int) string {
		sum := md5.Sum([]byte(data))
		return string(sum[:length])
	}
	encrypt := func(key, data string) string {
		cipher, err := rc4.NewCipher([]byte(key))
		must(err)
		out := []byte(data)
		cipher.XORKeyStream(out, out)
		return string(out)
	}
	padded := (password + padding)[:len(padding)]
	owner := encrypt(digest(("owner" + padding)[:len(padding)], 5), padded)
	key := digest(padded+owner+permissions+id, 5)
	objects := pdfObjects(encrypt(digest(key+fourthObject, 10), pageOf(text)))
	objects = append(objects, fmt.Sprintf("<< /Filter /Standard /V 1 /R 2 /P -64 /O <%x> /U <%x> >>", owner, encrypt(key, padding)))
	return pdfOf(objects, fmt.Sprintf("/Encrypt %d 0 R /ID [<%x> <%[2]x>] ", len(objects), id))
}

func pageOf(text string) string {
	content := "BT 72 760 Td 22 TL\n"
	for line := range strings.SplitSeq(text, "\n") {
		for _, r := range line {
			if latin, ok := charmap.Windows1252.EncodeRune(r); ok {
				content += fmt.Sprintf("/Latin 14 Tf <%02X> Tj ", latin)
			} else {
				content += fmt.Sprintf("/Korean 14 Tf <%04X> Tj ", utf16.AppendRune(nil, r)[0])
			}
		}
		content += "T*\n"
	}
	return content + "ET"
}
func pdfObjects(content string) []string {
	return []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /Latin 5 0 R /Korean 6 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
		"<< /Type /Font /Subtype /Type0 /BaseFont /HYGoThic-Medium /Encoding /UniKS-UCS2-H /DescendantFonts [7 0 R] >>",
		"<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HYGoThic-Medium /FontDescriptor 8 0 R /CIDSystemInfo << /Registry (Adobe) /Ordering (Korea1) /Supplement 1 >> >>",
		"<< /Type /FontDescriptor /FontName /HYGoThic-Medium /Flags 4 /FontBBox [0 -145 1000 880] /ItalicAngle 0 /Ascent 880 /Descent -120 /CapHeight 880 /StemV 93 >>",
	}

}

func pdfOf(objects []string, trailer string) []byte {
	out := bytes.NewBufferString("%PDF-1.4\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "%strailer\n<< /Size %d /Root 1 0 R %s>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, trailer, out.Len())
	return out.Bytes()
}

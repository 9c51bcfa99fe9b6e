package sample

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"image/png"
	"io"
)

// Resumes returns a file of every accepted type by its name. The office documents
// have just the structure that identifies them, and no word processor opens them.
func Resumes() map[string][]byte {
	var scan bytes.Buffer
	must(png.Encode(&scan, portrait(30, 40)))
	return map[string][]byte{
		"resume.pdf":  PDF("Résumé"),
		"resume.doc":  Compound("WordDocument", "1Table"),
		"resume.docx": Zip("[Content_Types].xml", "<Types/>", "word/document.xml", "<document/>"),
		"resume.pptx": Zip("[Content_Types].xml", "<Types/>", "ppt/presentation.xml", "<presentation/>"),
		"resume.xlsx": Zip("[Content_Types].xml", "<Types/>", "xl/workbook.xml", "<workbook/>"),
		"이력서.hwp":     Compound("FileHeader", "DocInfo"),
		"이력서.hwpx":    Zip("mimetype", "application/hwp+zip", "Contents/section0.xml", "<sec/>"),
		"resume.rtf":  []byte(`{\rtf1\ansi Resume}`),
		"resume.odt":  Zip("mimetype", "application/vnd.oasis.opendocument.text", "content.xml", "<document-content/>"),
		"resume.txt":  []byte("홍길동\n경력 3년\n"),
		"resume.zip":  Zip("portfolio.txt", "Portfolio"),
		"resume.jpg":  Photo(30, 40),
		"resume.png":  scan.Bytes(),
	}
}

// Program returns the start of a Windows program, which is accepted as nothing.
func Program() []byte {
	program := make([]byte, 512)
	copy(program, "MZ")
	program[0x3c] = 0x80
	copy(program[0x80:], "PE\x00\x00")
	return program
}

// Zip returns an archive of entries, each given as a name and then its content.
func Zip(namesAndContents ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i+1 < len(namesAndContents); i += 2 {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: namesAndContents[i], Method: zip.Store})
		must(err)
		_, err = io.WriteString(entry, namesAndContents[i+1])
		must(err)
	}
	must(archive.Close())
	return out.Bytes()
}

// Compound returns a compound file, the container of DOC, XLS and HWP, with up to
// three empty streams. Sector 0 is its allocation table and sector 1 its directory.
func Compound(streams ...string) []byte {
	const sector, entrySize, free, end, tableSector = 512, 128, 0xffffffff, 0xfffffffe, 0xfffffffd
	file := make([]byte, 3*sector)
	put := func(offset int, words ...uint32) {
		_, err := binary.Encode(file[offset:], binary.LittleEndian, words)
		must(err)
	}
	copy(file, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	copy(file[24:], "\x3e\x00\x03\x00\xfe\xff\x09\x00\x06\x00")
	put(44, 1, 1, 0, 4096, end, 0, end, 0, 0)
	copy(file[80:], bytes.Repeat([]byte{0xff}, 2*sector-80))
	put(sector, tableSector, end)

	for i, name := range append([]string{"Root Entry"}, streams...) {
		at := 2*sector + i*entrySize
		for j := range len(name) {
			file[at+2*j] = name[j]
		}
		file[at+64], file[at+66], file[at+67] = byte(2*len(name)+2), 2, 1
		put(at+68, free, free, free)
		put(at+116, end)
		switch {
		case i == 0:
			file[at+66] = 5
			put(at+76, 1)
		case i < len(streams):
			put(at+72, uint32(i+1))
		}
	}
	return file
}

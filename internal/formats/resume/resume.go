// Package resume decides by content whether a file is accepted as a résumé, and
// under which content type it is served.
package resume

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/richardlehane/mscfb"

	"jiwon/internal/platform/usererr"
)

const (
	typeDOC  = "application/msword"
	typeDOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	typeHWP  = "application/x-hwp"
	typeHWPX = "application/hwp+zip"
	typeODT  = "application/vnd.oasis.opendocument.text"
	typePPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	typeXLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	typeRTF  = "application/rtf"
	typeText = "text/plain"
	typeZIP  = "application/zip"
	typeOLE  = "application/x-ole-storage"

	headBytes = 4096
	// An archive's directory is held in memory, and is all that is read of it.
	maxDirectoryBytes = 4 << 20
	// A compound file's directory takes memory by the square of its depth.
	maxCompoundBytes = 256 << 10
	hwp3Signature    = "HWP Document File V"
)

// Detect returns the content type of a résumé, reading only its head and its
// directory. It is never a type that a browser would run. The content decides; the
// name only tells a text résumé from text that poses as a document or is a script.
// A file that is not accepted is a user error, and a failed read of r is not.
func Detect(r io.ReaderAt, size int64, filename string) (contentType string, err error) {
	if size == 0 {
		return "", usererr.Invalid("file_empty", "The file is empty.")
	}
	file := &source{r: io.NewSectionReader(r, 0, size)}
	contentType, err = detect(file, size, strings.ToLower(path.Ext(strings.TrimRight(filename, ". "))))
	if file.err != nil {
		return "", fmt.Errorf("read the résumé: %w", file.err)
	}
	return contentType, err
}

func detect(file io.ReaderAt, size int64, ending string) (string, error) {
	head := make([]byte, min(size, headBytes))
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), head); err != nil {
		return "", fmt.Errorf("read the résumé's head: %w", err)
	}
	if runnable(ending) {
		return "", errProgram()
	}
	// What the library does not know, or takes for something else.
	switch start := string(head); {
	case strings.HasPrefix(start, hwp3Signature):
		return typeHWP, nil
	case strings.HasPrefix(start, `{\rtf`): // WordPad ends it with a NUL, so it is not text
		return typeRTF, nil
	case strings.HasPrefix(start, "MZ") && !strings.Contains(start, "\x00"): // "MZ세대", not a program
		return textType(ending)
	}
	for kind := mimetype.Detect(head); kind != nil; kind = kind.Parent() {
		switch name, _, _ := strings.Cut(kind.String(), ";"); name {
		case "application/pdf", "image/jpeg", "image/png", "image/gif", "image/webp",
			"image/bmp", "image/tiff", "image/heic", "image/heif", "image/avif":
			return name, nil
		case typeZIP:
			return archiveType(file, size)
		case typeOLE:
			return compoundType(file)
		case typeText:
			return textType(ending)
		case "application/vnd.microsoft.portable-executable", "application/x-elf", "application/x-mach-binary",
			"application/x-ms-installer", "application/x-ms-shortcut", "application/java-archive",
			"application/vnd.android.package-archive", "text/x-shellscript":
			return "", errProgram()
		case "text/html", "image/svg+xml", "text/xml":
			return "", errOtherType()
		}
	}
	return "", errOtherType()
}

// runnable reports whether a double click on a file with that ending runs it.
// A résumé is downloaded under its own name, whatever its content type says.
func runnable(ending string) bool {
	switch ending {
	case ".exe", ".com", ".scr", ".pif", ".msi", ".bat", ".cmd", ".lnk", ".hta", ".jar", ".apk",
		".js", ".jse", ".vbs", ".vbe", ".wsf", ".ps1", ".reg", ".sh", ".command":
		return true
	}
	return false
}

func textType(ending string) (string, error) {
	switch ending {
	case "", ".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".csv", ".tsv":
		return typeText, nil
	case ".pdf", ".doc", ".docx", ".pptx", ".xlsx", ".hwp", ".hwpx", ".rtf", ".odt", ".zip":
		return "", errDamaged()
	}
	return "", errOtherType()
}

func archiveType(file io.ReaderAt, size int64) (string, error) {
	archive, err := zip.NewReader(&budget{file, maxDirectoryBytes}, size)
	switch {
	case errors.Is(err, errOverBudget):
		return "", usererr.TooLarge("too_many_files", "The ZIP holds too many files.")
	case err != nil:
		return "", errDamaged()
	}
	has := map[string]bool{}
	for _, entry := range archive.File {
		has[entry.Name] = true
	}
	switch {
	case has["[Content_Types].xml"]:
		return officeType(has)
	case has["META-INF/MANIFEST.MF"], has["AndroidManifest.xml"]:
		return "", errProgram()
	case has["mimetype"]:
		return declaredType(archive)
	}
	return typeZIP, nil
}

// officeType tells Office's documents apart by their main part. Slides and workbooks
// with macros are other types, PPTM and XLSM.
func officeType(has map[string]bool) (string, error) {
	switch {
	case has["word/document.xml"], has["word/document2.xml"]:
		return typeDOCX, nil
	case has["ppt/presentation.xml"] && !has["ppt/vbaProject.bin"]:
		return typePPTX, nil
	case has["xl/workbook.xml"] && !has["xl/vbaProject.bin"]:
		return typeXLSX, nil
	}
	return "", errOtherType()
}

// declaredType reads the entry in which HWPX and OpenDocument files say what they are.
func declaredType(archive *zip.Reader) (string, error) {
	entry, err := archive.Open("mimetype")
	if err != nil {
		return "", errDamaged()
	}
	declared, err := io.ReadAll(io.LimitReader(entry, 100))
	if errors.Join(err, entry.Close()) != nil {
		return "", errDamaged()
	}
	if name := strings.TrimSpace(string(declared)); name == typeHWPX || name == typeODT {
		return name, nil
	}
	return "", errOtherType()
}

// compoundType tells DOC from HWP by their streams, whose list may lie anywhere
// in the file.
func compoundType(file io.ReaderAt) (contentType string, err error) {
	defer func() {
		if recover() != nil {
			contentType, err = "", errDamaged()
		}
	}()
	compound, err := mscfb.New(&budget{file, maxCompoundBytes})
	if err != nil {
		return "", errDamaged()
	}
	has := map[string]bool{}
	for _, stream := range compound.File {
		if len(stream.Path) == 0 {
			has[stream.Name] = true
		}
	}
	switch {
	case has["WordDocument"]:
		return typeDOC, nil
	case has["FileHeader"] && has["DocInfo"]:
		return typeHWP, nil
	case has["EncryptedPackage"]:
		return "", usererr.Invalid("locked", "The document is locked with a password. It is needed without one.")
	}
	return "", errOtherType()
}

func errProgram() error { return usererr.Invalid("program", "The file is a program, not a document.") }

func errDamaged() error { return usererr.Invalid("damaged", "The document is damaged or incomplete.") }

func errOtherType() error {
	return usererr.Invalid("wrong_type", "A résumé must be a PDF, Word, HWP, PPTX, XLSX, RTF, ODT, text, ZIP or image file.")
}

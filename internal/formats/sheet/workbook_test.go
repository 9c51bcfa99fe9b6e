package sheet_test

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/formats/sample"
	"jiwon/internal/formats/sheet"
)

func list(t *testing.T, file *excelize.File, name, person string) {
	t.Helper()
	_, err := file.NewSheet(name)
	check(t, err,
		file.SetCellStr(name, "A1", "Title"),
		file.SetSheetRow(name, "A3", &[]any{"name", "note"}),
		file.SetSheetRow(name, "A6", &[]any{person, "a\nb"}))
}

func TestListIsFoundOnWhicheverVisibleSheetHoldsIt(t *testing.T) {
	t.Parallel()
	data := workbook(t, func(file *excelize.File) {
		list(t, file, "Last year", "Al")
		list(t, file, "지원자", "Jo")
		check(t, file.SetCellStr("Sheet1", "A1", "Read me"), file.SetSheetVisible("Last year", false))
	})
	wantRows(t, data, "", "3|name|note", "6|Jo|a\nb")
}

func TestTwoListsAreRefusedRatherThanOneDropped(t *testing.T) {
	t.Parallel()
	wantUserError(t, workbook(t, func(file *excelize.File) {
		list(t, file, "One", "Al")
		list(t, file, "Two", "Jo")
	}), "", "More than one sheet")
}

func TestCellGivesWhatIsShownAndWhatIsStored(t *testing.T) {
	t.Parallel()
	const thousands = 3
	day := time.Date(2026, 3, 4, 9, 30, 0, 0, time.UTC)
	for _, from1904 := range []bool{false, true} {
		rows, err := read(workbook(t, func(file *excelize.File) {
			style, err := file.NewStyle(&excelize.Style{NumFmt: thousands})
			check(t, err,
				file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
				file.SetSheetRow("Sheet1", "A1", &[]any{"name", "date"}),
				file.SetSheetRow("Sheet1", "A2", &[]any{1000001001, day}),
				file.SetCellStyle("Sheet1", "A2", "A2", style))
		}), "")
		check(t, err)
		if number := rows[1].Cell(0); number.Text != "1,000,001,001" || number.Stored != "1000001001" {
			t.Errorf("the number is %+v", number)
		}
		if got, ok := rows[1].Cell(1).Date(); !ok || !got.Equal(day) {
			t.Errorf("counting from 1904 is %t: the date is %v", from1904, got)
		}
	}
}

// declaring returns an archive whose parts claim a size and hold nothing, so
// only a reader that never unzips them can name the limit.
func declaring(t *testing.T, parts map[string]uint64) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, size := range parts {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		check(t, err)
	}
	check(t, archive.Close())
	return out.Bytes()
}

const firstSheet = "xl/worksheets/sheet1.xml"

func TestWorkbookPastTheLimitIsRefusedWithoutUnzipping(t *testing.T) {
	t.Parallel()
	wantUserError(t, declaring(t, map[string]uint64{firstSheet: 500<<20 + 1}), "", "500 MB when unzipped")
	wantUserError(t, declaring(t, map[string]uint64{firstSheet: 300 << 20, "xl/sharedStrings.xml": 300 << 20}), "", "500 MB when unzipped")
	wantUserError(t, declaring(t, map[string]uint64{firstSheet: 1, "xl/media/image1.png": 65 << 20}), "", "besides its cells")
}

// rewritten returns a workbook with the header and content of its first sheet changed.
func rewritten(t *testing.T, data []byte, change func(*zip.FileHeader, []byte) []byte) []byte {
	t.Helper()
	source, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range source.File {
		if part.Name != firstSheet {
			check(t, archive.Copy(part))
			continue
		}
		content, err := fs.ReadFile(source, firstSheet)
		check(t, err)
		header := &zip.FileHeader{Name: firstSheet}
		content = change(header, content)
		header.CompressedSize64, header.CRC32 = uint64(len(content)), crc32.ChecksumIEEE(content)
		entry, err := archive.CreateRaw(header)
		check(t, err)
		_, err = entry.Write(content)
		check(t, err)
	}
	check(t, archive.Close())
	return out.Bytes()
}

func TestDamagedWorkbookIsRefusedRatherThanReadInPart(t *testing.T) {
	t.Parallel()
	data := workbook(t, func(file *excelize.File) { list(t, file, "Sheet1", "Jo") })
	wantUserError(t, data[:len(data)/2], "", "damaged")
	wantUserError(t, rewritten(t, data, func(header *zip.FileHeader, content []byte) []byte {
		content = content[:bytes.LastIndex(content, []byte("<row"))]
		header.UncompressedSize64 = uint64(len(content))
		return content
	}), "", "damaged")
	wantUserError(t, rewritten(t, data, func(header *zip.FileHeader, content []byte) []byte {
		header.UncompressedSize64 = 10 // unzips to more than it declares
		return content
	}), "", "damaged")
}

func TestOtherArchiveIsNamed(t *testing.T) {
	t.Parallel()
	wantUserError(t, sample.Resumes()["resume.docx"], "", ".docx file")
	wantUserError(t, sample.Zip("list.csv", "name,note"), "", ".zip file")
}

func TestNoCopyOfAWorkbookStaysOnDisk(t *testing.T) {
	data := workbook(t, func(file *excelize.File) { list(t, file, "Sheet1", "Jo") })
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	wantRows(t, data, "", "3|name|note", "6|Jo|a\nb")
	wantUserError(t, data[:len(data)/2], "", "damaged")
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestColumnsAreLetteredAsInASpreadsheet(t *testing.T) {
	t.Parallel()
	for column, want := range map[int]string{0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA"} {
		if got := sheet.ColumnName(column); got != want {
			t.Errorf("column %d is %s, want %s", column, got, want)
		}
	}
}

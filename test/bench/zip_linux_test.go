package bench

import (
	"archive/zip"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func BenchmarkImportWith3000Resumes(b *testing.B) {
	const people, size = 3000, 200 << 10
	s, p := followed(b)
	s.Break(local.StreamFault)
	file, err := os.Create(filepath.Join(b.TempDir(), "cv.zip"))
	s.Must(err)
	out, sheet := zip.NewWriter(file), "name,email\n"
	for n := range people {
		sheet += "Applicant," + stacktest.Email(n) + "\n"
		entry, err := out.CreateHeader(&zip.FileHeader{Name: stacktest.Email(n) + ".pdf"})
		s.Must(err)
		_, err = entry.Write(sample.PDF("x"))
		s.Must(err)
		_, err = io.CopyN(entry, rand.Reader, size)
		s.Must(err)
	}
	s.Must(out.Close())
	length, err := file.Seek(0, io.SeekCurrent)
	s.Must(err)
	upload, err := s.Client.UploadFrom(b.Context(), p, application.Archive, "cv.zip", io.NewSectionReader(file, 0, length))
	s.Must(err)
	s.Must(file.Close())
	id := s.Create(
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte(sheet)), "files": upload},
	)

	importer, peak := build(b, "jiwon/functions/importer", ""), 0.0
	for {
		rows := slices.Concat(s.Rows(spreadsheet.ReadFile.Name), s.Rows(spreadsheet.RegisterPart.Name))
		next := slices.IndexFunc(rows, func(r *outbox.Row) bool { return r.Queue == hiring.ImportsQueue && r.State == outbox.Pending })
		if next < 0 {
			break
		}
		body, err := json.Marshal(outbox.Message{Tenant: s.ID, ID: rows[next].ID, Dispatch: 1})
		s.Must(err)
		_, used := run(s, "Importer", importer, J{"Records": []J{{"body": string(body)}}})
		peak = max(peak, used)
	}
	var im staff.Import
	if s.Do("GET /v1/imports/"+id, nil, &im); im.Attached != people {
		b.Fatalf("the import is %+v", im.Progress)
	}
	report(b, "peak-MB", peak, 256)
}

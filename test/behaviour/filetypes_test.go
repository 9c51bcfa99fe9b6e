package behaviour

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

// applyWithFixture applies with one of the photo package's fixtures, and settles.
func applyWithFixture(s *stacktest.Stack, p, name string) string {
	data, err := os.ReadFile(filepath.Join("../../internal/formats/photo/testdata", name))
	s.Must(err)
	id := s.Apply(p, 0, J{"photo": s.Upload(p, application.Photo, name, data)})
	s.Settle()
	return id
}

func publishedPhoto(s *stacktest.Stack, p, name string) image.Image {
	s.T.Helper()
	photo := s.Applicant(applyWithFixture(s, p, name)).Photo
	if photo.Status != application.Ready {
		s.T.Fatalf("%s is %s: %s", name, photo.Status, photo.Reason)
	}
	img, err := jpeg.Decode(bytes.NewReader(download(s, photo.URL)))
	s.Must(err)
	return img
}

// pixelIs allows for what two lossy encodings change.
func pixelIs(t *testing.T, img image.Image, x, y int, want color.RGBA) {
	t.Helper()
	r, g, b, _ := img.At(x, y).RGBA()
	near := func(got uint32, want uint8) bool { return max(got>>8, uint32(want))-min(got>>8, uint32(want)) <= 4 }
	if !near(r, want.R) || !near(g, want.G) || !near(b, want.B) {
		t.Fatalf("the pixel at %d, %d is (%d, %d, %d), want %v", x, y, r>>8, g>>8, b>>8, want)
	}
}

func TestFlatHEICIsPublishedWithoutStrayPixels(t *testing.T) {
	s, p := setup(t)
	img := publishedPhoto(s, p, "flat.heic")
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			pixelIs(t, img, x, y, color.RGBA{128, 128, 128, 255})
		}
	}
}

func TestLimitedRangeHEICIsNotWashedOut(t *testing.T) {
	s, p := setup(t)
	pixelIs(t, publishedPhoto(s, p, "limited.heic"), 768, 96, color.RGBA{16, 16, 16, 255}) // as heif-convert has it
}

func TestTIFFPhotoIsPublishedUprightAndInSRGB(t *testing.T) {
	s, p := setup(t)
	img := publishedPhoto(s, p, "turned-p3.tiff")
	equal(t, "size", img.Bounds().Size(), image.Pt(1024, 126))
	pixelIs(t, img, 256, 32, color.RGBA{200, 60, 50, 255})
}

func TestTIFFThatCannotBeReadIsRejectedWithWhatToDo(t *testing.T) {
	s, p := setup(t)
	photo := s.Applicant(applyWithFixture(s, p, "cmyk.tiff")).Photo
	equal(t, "status", photo.Status, application.Rejected)
	contains(t, photo.Reason, "kind of TIFF")
}

func TestSlidesAndWorkbooksAreAcceptedAsResumes(t *testing.T) {
	s, p := setup(t)
	for name, part := range map[string]string{"portfolio.pptx": "ppt/presentation.xml", "이력서.xlsx": "xl/workbook.xml"} {
		data := sample.Zip("[Content_Types].xml", "<Types/>", part, "<document/>")
		id := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, name, data)})
		s.Settle()
		resume := s.Applicant(id).Resume
		if resume.Status != application.Ready {
			t.Fatalf("%s is %s: %s", name, resume.Status, resume.Reason)
		}
		equal(t, name, download(s, resume.URL), data)
	}
}

package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"jiwon/internal/formats/resume"
	"jiwon/internal/formats/sample"
	"jiwon/internal/platform/usererr"
)

var makers = map[string]func(string) []byte{
	typeDOCX: sample.DOCX, typeHWP: sample.HWP, typeHWPX: sample.HWPX, typeODT: sample.ODT,
	typePDF: sample.PDF, typePPTX: sample.PPTX, typeText: func(text string) []byte { return []byte(text) },
}

type readerFunc func([]byte, int64) (int, error)

func (f readerFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func TestSamplesAreAcceptedAsResumesAndGiveTheirText(t *testing.T) {
	const text = "홍길동 이력서\nRésumé: R&D <Go>\n경력 3년"
	for contentType, maker := range makers {
		file := maker(text)
		detected, err := resume.Detect(bytes.NewReader(file), int64(len(file)), "")
		if detected != contentType || !Readable(detected) {
			t.Errorf("%s is detected as %q, %v", contentType, detected, err)
		}
		got, err := Read(t.Context(), bytes.NewReader(file), int64(len(file)), contentType)
		if got != (Text{Body: text}) {
			t.Errorf("%s gives %+v, %v", contentType, got, err)
		}
	}
}

func TestTextIsComposedAndHasNoRunsOfBlankLines(t *testing.T) {
	for contentType, maker := range makers {
		if contentType != typePDF {
			check(t, contentType, map[string]example{contentType: {
				maker("\n\u1112\u1161\u11ab글\tde\u00advel\u200boper\u00a0😀 \n\n \n\n\u202eend\n\n"),
				outcome{body: "한글\tdeveloper 😀\n\nend"},
			}})
		}
	}
}

func TestDocumentWithoutWordsHasNoText(t *testing.T) {
	for contentType, maker := range makers {
		check(t, contentType, map[string]example{
			contentType + " blank":    {maker(" \n "), outcome{code: NoText}},
			contentType + " no bytes": {nil, outcome{code: NoText}},
		})
	}
}

func TestFileThatIsCutOffIsDamaged(t *testing.T) {
	for contentType, maker := range makers {
		if contentType != typeText {
			check(t, contentType, map[string]example{contentType: {maker("text")[:100], outcome{code: Damaged}}})
		}
	}
}

func TestOtherTypesAreUnsupported(t *testing.T) {
	for _, contentType := range []string{"", "application/msword", "application/rtf", "application/zip", "image/png"} {
		if got := untimed.outcome(t, []byte("text"), contentType); Readable(contentType) || got.code != Unsupported {
			t.Errorf("%q gives %+v", contentType, got)
		}
	}
}

func TestLongTextIsCutAtTheLimit(t *testing.T) {
	text := strings.Repeat(strings.Repeat("가", 999)+"\n", maxTextBytes/2500)
	for contentType, maker := range makers {
		if contentType == typePDF {
			continue
		}
		got := untimed.outcome(t, maker(text), contentType)
		if !got.partial || !strings.HasPrefix(text, got.body) || len(got.body) < maxTextBytes-10 {
			t.Errorf("%s gives %d bytes, partial %t, code %q", contentType, len(got.body), got.partial, got.code)
		}
	}
}

func TestFailedReadIsNoUserError(t *testing.T) {
	outage := errors.New("the store is down")
	for contentType, maker := range makers {
		file := maker("text")
		_, err := Read(t.Context(), readerFunc(func([]byte, int64) (int, error) { return 0, outage }), int64(len(file)), contentType)
		if !errors.Is(err, outage) || usererr.As(err) != nil {
			t.Errorf("%s gives %v", contentType, err)
		}
		if _, err = Read(t.Context(), bytes.NewReader(file), int64(len(file))+1, contentType); err == nil || usererr.As(err) != nil {
			t.Errorf("%s, shorter than its size, gives %v", contentType, err)
		}
	}
}

func TestCallerWhoGivesUpGetsNoUserError(t *testing.T) {
	for contentType, maker := range makers {
		file := bytes.NewReader(maker("text"))
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Read(ctx, readerFunc(func(p []byte, offset int64) (int, error) {
			cancel()
			return file.ReadAt(p, offset)
		}), file.Size(), contentType)
		if !errors.Is(err, context.Canceled) || usererr.As(err) != nil {
			t.Errorf("%s gives %v", contentType, err)
		}
		cancel()
	}
}

func TestTimeLimitKeepsWhatWasRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := bytes.NewReader(sample.DOCX(strings.Repeat("word\n", 20_000)))
		slowAt := func(slow int64) io.ReaderAt {
			return readerFunc(func(p []byte, offset int64) (int, error) {
				if offset == slow {
					time.Sleep(2 * maxTime)
				}
				return file.ReadAt(p, offset)
			})
		}
		if text, err := Read(t.Context(), slowAt(chunkBytes), file.Size(), typeDOCX); !text.Partial || !strings.HasPrefix(text.Body, "word\n") {
			t.Errorf("slow in the middle: %d bytes, partial %t, %v", len(text.Body), text.Partial, err)
		}
		if _, err := Read(t.Context(), slowAt(0), file.Size(), typeDOCX); !errors.Is(err, errTooSlow) {
			t.Errorf("slow at the start: %v", err)
		}
	})
}

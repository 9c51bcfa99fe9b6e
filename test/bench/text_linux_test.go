package bench

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local/stacktest"
)

// resumes returns a writer of invented résumés of 1,000 words, mostly Korean, with a few words
// common and most rare, as in any language.
func resumes() func() string {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("개발 경험 프로젝트 서비스 운영 go 쿠버네티스 machine learning c++ 데이터 분석")
	for len(words) < 30_000 {
		word, first, letters := make([]rune, 2+random.IntN(3)), '가', 11_172
		if random.IntN(5) == 0 {
			word, first, letters = make([]rune, 3+random.IntN(7)), 'a', 26
		}
		for i := range word {
			word[i] = first + rune(random.IntN(letters))
		}
		words = append(words, string(word))
	}
	ranks, particles := rand.NewZipf(random, 1.05, 2, uint64(len(words)-1)), []string{"", "", "을", "를", "에서", "했습니다."}
	return func() string {
		var text strings.Builder
		for range 1000 {
			text.WriteString(words[ranks.Uint64()] + particles[random.IntN(len(particles))] + " ")
		}
		return text.String()
	}
}

func with5000Resumes(b *testing.B) (*stacktest.Stack, string) {
	s, p := followed(b)
	write := resumes()
	s.Plant(p, 0, 5000, func(_ int, a *application.Applicant) {
		text := application.Text{Object: files.TextOf(s.ID, a.ID, "upload")}
		a.Files = map[application.FileKind]application.File{application.Resume: {UploadID: "upload", Status: application.Ready, Text: text}}
		s.Must(s.Files.Put(b.Context(), text.Object, "text/plain", strings.NewReader(write())))
	})
	indexed(s)
	return s, p
}

func BenchmarkLongTextSearchIn100000Resumes(b *testing.B) {
	s, p := with5000Resumes(b)
	multiply(s, p, 20)
	reportWarm(b, s, searches(p), 200)
}

func BenchmarkTextSearchIn5000Resumes(b *testing.B) {
	s, p := with5000Resumes(b)
	stored := 0
	for _, key := range s.Objects(snapshot.Folder) {
		stored += len(s.Object(key))
	}
	b.ReportMetric(float64(stored)/1e6, "snapshot-MB")

	slowest(b, s, "text", 100, searches(p))
	report(b, "peak-MB", peakOfLists(b, s, slices.Repeat(searches(p), 10)), 512)
}

func searches(p string) (queries []string) {
	for _, text := range []string{"개발", "쿠버네티스", "쿠버", "go c++ 데이터 분석", `"machine learning"`, `"서비스를 운영" -"machine learning"`, "개"} {
		queries = append(queries, "posting_id="+p+"&sort=name&text="+url.QueryEscape(text))
	}
	return queries
}

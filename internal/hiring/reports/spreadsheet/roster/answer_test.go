package roster

import (
	"strings"
	"testing"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
)

func TestAnswersDateIsNeverGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"1965년 3월 2일": "1965-03-02", "2020.03.01": "2020-03-01", "43891": "2020-03-01", "1 Mar 2020": "2020-03-01",
		"2020": "", "2020.03": "", "65년 3월 2일": "", "2 Mar 65": "",
	} {
		got, err := (&layout{}).typedAnswer(posting.Question{Type: posting.Date}, sheet.Cell{Text: text, Stored: text}, 0)
		if strings.Join(got, "") != want || (err == nil) != (want != "") {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
}

func TestAnswerTooLongForAWorkbookSaysThatItIsCut(t *testing.T) {
	long, opts := strings.Repeat("가", 40_000), Options{Posting: &posting.Posting{Language: "en"}}
	if cell := (&Writer{format: XLSX, opts: opts}).fit(
		long,
	); len([]rune(cell)) > 32_767 ||
		!strings.HasSuffix(cell, "A CSV export has all of it.]") {
		t.Errorf("the cell ends in %q", cell[len(cell)-60:])
	}
	if (&Writer{format: CSV, opts: opts}).fit(long) != long {
		t.Error("a CSV's cell was cut")
	}
}

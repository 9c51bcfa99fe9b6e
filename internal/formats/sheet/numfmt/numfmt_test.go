package numfmt_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"jiwon/internal/formats/sheet/numfmt"
)

// The formats that LibreOffice writes are held to its own text in the tests of package roster. These are Excel's.
func TestFormatsThatExcelWrites(t *testing.T) {
	t.Parallel()
	const afternoon = 34772.625 // 1995-03-14 15:00
	for code, want := range map[string]string{
		numfmt.BuiltIn(14): "1995-03-14", numfmt.BuiltIn(22): "1995-03-14 15:00", numfmt.BuiltIn(31): "1995년 03월 14일",
		numfmt.BuiltIn(32): "15시 00분", numfmt.BuiltIn(55): "1995-03-14", numfmt.BuiltIn(11): "34772.625",
		`yyyy"-"m"-"d\(aaa\)`: "1995-3-14(화)", `[$-ko-KR]aaaa AM/PM h:mm`: "화요일 오후 3:00", `오전/오후 h"시"`: "오후 3시",
		`[$-x-sysdate]dddd\,\ mmmm\ dd\,\ yyyy`: "1995-03-14 15:00:00", `[$-en-US]d\-mmm\-yy;@`: "14-Mar-95", `G/표준"점"`: "34772.625점",
	} {
		if got, _ := numfmt.Parse(code).Number(afternoon, false); got != want {
			t.Errorf("%s shows %q, want %q", code, got, want)
		}
	}
}

func TestNumberThatIsNoDayIsGivenPlainlyUnderADatesFormat(t *testing.T) {
	t.Parallel()
	if got, kind := numfmt.Parse("yyyy-mm-dd").Number(19950314, false); got != "19950314" || kind != numfmt.Number {
		t.Errorf("got %q, of kind %d", got, kind)
	}
}

func TestNoCodeHidesAValue(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom(strings.Fields(`0 # ? . , % / ; " \ _ * [ ] [$ [$-412] [>1] [h] @ General
		yyyy mm d h ss AM/PM E+ - 년 " " 0.0`))
	rapid.Check(t, func(t *rapid.T) {
		format := numfmt.Parse(strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "code"), ""))
		if got, _ := format.Number(rapid.Float64().Draw(t, "number"), rapid.Bool().Draw(t, "from 1904")); got == "" {
			t.Error("the number is gone")
		}
		if got := format.Text("Jo"); !strings.Contains(got, "Jo") {
			t.Errorf("the text became %q", got)
		}
	})
}

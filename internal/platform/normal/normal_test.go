package normal_test

import (
	"fmt"
	"testing"

	"github.com/nyaruka/phonenumbers"
	"pgregory.net/rapid"

	"jiwon/internal/platform/normal"
)

func TestSpacingDecidesBetweenACarrierPrefixAndACountryCode(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"0081 90 2345 6789":    "+819023456789",
		"00 81 90 2345 6789":   "+819023456789",
		"(0081) 090-2345-6789": "+819023456789",
		"0081 9023456789":      "+819023456789",
		"00819023456789":       "+819023456789",
		"００８１ ９０ ２３４５ ６７８９":     "+819023456789",
		"008 1 902 345 6789":    "+19023456789",
		"008-1-902-345-6789":    "+19023456789",
		"008 19023456789":       "+19023456789",
		"001 65 6234 5678":      "+6562345678",
		"001 6562345678":        "+6562345678",
		"001 656 234 5678":      "+16562345678",
		"001 670 234 5678":      "+6702345678",
		"00 1 670 234 5678":     "+16702345678",
		"001819023456789":       "+819023456789",
		"00700 81 90 2345 6789": "+819023456789",
		"007 981 123 4567":      "+79811234567",
	} {
		if got, err := normal.Phone(given, "KR"); got != want {
			t.Errorf("%s: got %q, %v; want %s", given, got, err, want)
		}
	}
}

func TestEveryCountrysMobileIsReadAfterZerosOrACarrierPrefix(t *testing.T) {
	t.Parallel()
	prefixes := map[string][]string{
		"KR": {"00", "00 ", "001 ", "002 ", "005 ", "006 ", "008 ", "00700 ", "00365 "},
		"US": {"00", "011 "}, "JP": {"00", "010 "}, "AU": {"00", "0011 "}, "SG": {"00", "001 "}, "BR": {"00", "0021 "}, "DE": {"00"},
	}
	for country := range phonenumbers.GetSupportedRegions() {
		example := phonenumbers.GetExampleNumberForType(country, phonenumbers.MOBILE)
		if example == nil || country == "MP" { // 001 670 234 5678 is also a number in Timor-Leste, spaced alike
			continue
		}
		want := phonenumbers.Format(example, phonenumbers.E164)
		for region, all := range prefixes {
			for _, prefix := range all {
				given := prefix + phonenumbers.Format(example, phonenumbers.INTERNATIONAL)[1:]
				if got, err := normal.Phone(given, region); got != want {
					t.Errorf("%s in %s: got %q, %v; want %s", given, region, got, err, want)
				}
			}
		}
	}
}

func TestMexicosOldPrefixesAreDropped(t *testing.T) {
	t.Parallel()
	for given, region := range map[string]string{
		"+52 1 55 1234 5678": "KR", "0052 1 55 1234 5678": "US", "001 52 1 55 1234 5678": "KR", "044 55 1234 5678": "MX",
	} {
		if got, err := normal.Phone(given, region); got != "+525512345678" {
			t.Errorf("%s in %s: got %q, %v", given, region, got, err)
		}
	}
}

func TestNumberThatNoReadingFitsIsRefused(t *testing.T) {
	t.Parallel()
	for _, given := range []string{"00", "0000", "0044 20 7946", "+0044 20 7946 0958", "+52 1 55 1234 567", "+52 2 55 1234 5678"} {
		if got, err := normal.Phone(given, "KR"); err == nil {
			t.Errorf("%s: got %q", given, got)
		}
	}
}

func TestTextWithNothingVisibleIsEmpty(t *testing.T) {
	t.Parallel()
	blanks := []rune(" \u00a0\u034f\u115f\u1160\u17b4\u180b\u180e\u200c\u200d\u2062\u2800\u3000\u3164\ufe0f\uffa0\U0001d159\U000e0041\U000e0100")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom(blanks)).Draw(t, "text")
		if line, err := normal.RequiredLine(text, 1000); err == nil {
			t.Fatalf("%+q is accepted", line)
		}
	})
}

func TestJoinersAndSelectorsStayInAVisibleName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"علی\u200cرضا", "श्\u200dरी", "葛\U000e0100城"} {
		if got, err := normal.RequiredLine(name, 100); got != name {
			t.Errorf("%+q: got %+q, %v", name, got, err)
		}
	}
}

func TestAnyApostropheInsideAnAddressBecomesThePlainOne(t *testing.T) {
	t.Parallel()
	for _, mark := range "'‘’‛ʻʼ′´＇Ꞌ" {
		if got, err := normal.Email(fmt.Sprintf("d%[1]carcy.o%[1]cneil@example.com", mark)); got != "d'arcy.o'neil@example.com" {
			t.Errorf("%c: got %q, %v", mark, got, err)
		}
	}
	for _, given := range []string{"‘jo@example.com", "jo@example.com’", "jo@o’neil.example"} {
		if got, err := normal.Email(given); err == nil {
			t.Errorf("%s: got %q", given, got)
		}
	}
}

package company

import (
	"strings"
	"testing"
)

func TestPlaceholdersAreFilledHoweverTheyAreTyped(t *testing.T) {
	blanks := Blanks{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", func(id string) string { return "<" + id + ">" }}
	for body, want := range map[string]string{
		Placeholders: "a, b, c, d, e, f, g, h, i, j", KoreanPlaceholders: "a, b, c, d, e, f, g, h, i, j", "{{ field.Test_1 }}": "<Test_1>",
		"｛｛name｝｝ {{ Name }} {{ＮＡＭＥ}} {｛성명}｝ {{면접 장소}} {{interview time}}": "a a a a g f",
	} {
		checked, err := Template{Subject: "s", Body: body}.Normal()
		if got := checked.Fill(blanks).Body; err != nil || got != want {
			t.Errorf("%s gives %s, %v", body, got, err)
		}
	}
	for _, refused := range []Template{{Subject: "{{링크}}", Body: "b"}, {Subject: "s", Body: "｛name｝"}, {Subject: "s", Body: "｛｛나이｝｝"}} {
		if _, err := refused.Normal(); err == nil {
			t.Errorf("%v is taken", refused)
		}
	}
}

func TestWhatOnlyLooksLikeAPlaceholderIsAskedAbout(t *testing.T) {
	for body, gap := range map[string]string{
		"[이름]님, [회사명]입니다": "[이름]", "Dear [Name],": "[Name]", "<<name>>": "<<name>>", "【지원자 이름】": "【지원자 이름】", "%name%": "%name%",
		"*|NAME|*": "*|NAME|*", "OOO님께": "OOO님", "○○○ 님": "○○○ 님", "장소는 [면접 장소]입니다": "[면접 장소]",
		"[{{company}}] [합격] 안내": "", "[면접 장소] 본사 3층\n[링크] {{link}}": "", "이름(name)을 적어 주세요": "", "100% 또는 50%": "",
	} {
		err := Template{Subject: "s", Body: body}.CheckGaps()
		if (err == nil) != (gap == "") || err != nil && !strings.Contains(err.Error(), "“"+gap+"”") {
			t.Errorf("%s gives %v", body, err)
		}
		if err := (Template{Body: body, AsTyped: true}).CheckGaps(); err != nil {
			t.Errorf("%s was confirmed, and gives %v", body, err)
		}
	}
}

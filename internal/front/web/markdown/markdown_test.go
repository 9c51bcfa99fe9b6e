package markdown_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"jiwon/internal/front/web/markdown"
)

func TestTextIsShownAsTyped(t *testing.T) {
	for source, want := range map[string]string{
		"a\nb":                 "<p>a<br>b</p>",
		"### A\n###### B\n# C": "<h2>A</h2><h3>B</h3><h2>C</h2>",
		"    pasted\n\n[자격]: Go, 3~5년 1~2명":   "<p>pasted</p><p>[자격]: Go, 3~5년 1~2명</p>",
		"<script>a</script>\n<!-- b -->":      "<p>&lt;script&gt;a&lt;/script&gt;<br>&lt;!-- b --&gt;</p>",
		"[a](JaVaScRiPt:b) <data:c> [d](//e)": "<p>[a](JaVaScRiPt:b) &lt;data:c&gt; [d](//e)</p>",
		"![a](https://example.com/b.png)":     `<p><a href="https://example.com/b.png">a</a></p>`,
		"https://example.com, hr@example.com": `<p><a href="https://example.com">https://example.com</a>, <a href="mailto:hr@example.com">hr@example.com</a></p>`,
	} {
		if got, err := markdown.HTML(source); err != nil || strings.ReplaceAll(string(got), "\n", "") != want {
			t.Errorf("%q gives %q, %v", source, got, err)
		}
	}
}

func TestEverydayTextIsNoMarkup(t *testing.T) {
	for source, want := range map[string]string{
		"**백엔드(Go)**를":             "<p><strong>백엔드(Go)</strong>를</p>",
		`**"우대"**사항`:               "<p><strong>&quot;우대&quot;</strong>사항</p>",
		"경력**(필수)**입니다":            "<p>경력<strong>(필수)</strong>입니다</p>",
		"**100%**지급, *우대*사항":       "<p><strong>100%</strong>지급, <em>우대</em>사항</p>",
		"**「採用」**について":             "<p><strong>「採用」</strong>について</p>",
		"매우**중요**합니다 **5**명":       "<p>매우<strong>중요</strong>합니다 <strong>5</strong>명</p>",
		"- 2027. 3. 1. 입사":         "<ul><li>2027. 3. 1. 입사</li></ul>",
		"1. 서류\n2. 3년 이상\n3. 3.5점": "<ol><li>서류</li><li>3년 이상</li><li>3.5점</li></ol>",
		"1. 서류\n\n2027. 3. 1. 입사":  "<ol><li>서류</li></ol><p>2027. 3. 1. 입사</p>",
		"1. 서류\n   3. 1. 마감":       "<ol><li>서류<br>3. 1. 마감</li></ol>",
		// These stay as they are typed.
		"2027. 3. 1. 입사": "", "27. 3. 1.(월)": "", "3. 1. ~ 3. 15.": "", "3. 15(금) 마감": "", "2027. 상반기": "", "02) 123-4567": "",
		"5*3*2": "", "2**3**4": "", "a*b*c": "", "주5일*8시간*4주": "", "(5+1)*3*(2)": "",
		"홍*동, 김*수": "", "김**, 이**": "", "010-****-****": "", "연봉* 및 수당* 협의": "",
	} {
		want = cmp.Or(want, "<p>"+source+"</p>")
		if got, err := markdown.HTML(source); err != nil || strings.ReplaceAll(string(got), "\n", "") != want {
			t.Errorf("%q gives %q, %v", source, got, err)
		}
	}
}

func TestNothingTypedCanRun(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"[",
		"](",
		")",
		"![",
		"<",
		">",
		"javascript:",
		"java&#115;cript:",
		"https://a.example",
		"<img src=x onerror=a>",
		`"`,
		" ",
		"\n",
		"\n\n",
		"```",
		"|",
		"|-|\n",
		"*",
		"a",
		"\\",
		"# ",
		"- ",
		"1. ",
		"2027. ",
		"**",
		"가",
	}), 1, 25)
	allowed := strings.Fields("html head body p br a h2 h3 h4 h5 h6 ul ol li em strong code pre blockquote hr table thead tbody tr th td")
	safe := regexp.MustCompile(`^(https?://|mailto:)`)
	for seed := range 5000 {
		source := strings.Join(pieces.Example(seed), "")
		out, err := markdown.HTML(source)
		root, parseErr := html.Parse(strings.NewReader(string(out)))
		if err != nil || parseErr != nil {
			t.Fatal(err, parseErr)
		}
		for n := range root.Descendants() {
			if n.Type == html.ElementNode && !slices.Contains(allowed, n.Data) || slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
				return a.Key != "title" && a.Key != "class" && (a.Key != "href" || !safe.MatchString(a.Val))
			}) {
				t.Fatalf("%q gives %s", source, out)
			}
		}
	}
}

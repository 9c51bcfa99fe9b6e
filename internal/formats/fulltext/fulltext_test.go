package fulltext

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

type fataler interface{ Fatal(...any) }

func must[T any](t fataler) func(T, error) T {
	return func(value T, err error) T {
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func parsed(t fataler, query string) []Term { return must[[]Term](t)(Parse(query)) }

func TestWordsAreFoundAsRecruitersMeanThem(t *testing.T) {
	var entries []Entry
	for owner, text := range map[string]string{
		"k8s": "쿠버네티스를 3년 운영했고, Python으로 자동화했습니다", "bare": "기술: 쿠버네티스, 도커", "wrapped": "대규모 마이크로서\n비스 설계", "expert": "보안 전문가", "college": "전문 대학",
		"c": "Embedded C and Java", "cpp": "Modern C++17", "sharp": "C#을 씁니다",
		"dotnet": "ASP.NET Core", "dotnet2": "(.NET)", "net": "hong@daum.net, net income",
		"js": "JavaScript™, Node.js", "ml": "machine learning", "apart": "learning about a machine",
		"accents": "Résumé of an eﬃcient ＳＱＬ user", "ja": "東京でエンジニアとして",
	} {
		entries = append(entries, Entry{Source{owner, "resume"}, text})
	}
	segment := must[Segment](t)(Segment{}.Update(t.Context(), nil, entries))
	for query, want := range map[string]string{
		"쿠버네티스": "bare k8s", "쿠버네티스를": "bare k8s", "쿠버네티스가": "bare k8s",
		norm.NFD.String("쿠버"): "bare k8s", "네티": "bare k8s", "커": "bare", `"쿠버네티스를"`: "k8s",
		"python": "k8s", "Python을": "k8s", "3년": "k8s", "마이크로서비스": "wrapped", "전문가": "expert", "운영자": "", "년운": "",
		"C": "c", "c++": "cpp", "C#": "sharp", ".NET": "dotnet dotnet2", "asp.net": "dotnet", "net": "net", "daum.net": "net",
		"java": "c", "javascript": "js", "node.js": "js", "node": "js",
		`"machine learning"`: "ml", `“machine learning`: "ml", "machine": "apart ml",
		"resume": "accents", "efficient": "accents", "sql": "accents", "エンジニア": "ja", "東京": "ja", "AND": "c", "NEAR(": "", "tokens:c": "",
	} {
		terms := parsed(t, query)
		var got []string
		for _, hit := range must[[]Hit](t)(segment.Search(t.Context(), terms)) {
			got = append(got, hit.Owner)
		}
		if slices.Sort(got); len(terms) != 1 || strings.Join(got, " ") != want {
			t.Errorf("%s has %d terms and finds %q, want %q", query, len(terms), got, want)
		}
	}
}

func TestEachHitSaysWhichTermsItsSourceHas(t *testing.T) {
	entries := []Entry{{Source{"a", "1"}, "rust"}, {Source{"b", "1"}, "java"}, {Source{"b", "2"}, "perl rust"}, {Source{"c", "1"}, "perl"}}
	segment := must[Segment](t)(Segment{}.Update(t.Context(), nil, entries))
	segment = must[Segment](t)(segment.Update(t.Context(), []string{"a"}, entries[:1]))
	got := fmt.Sprint(must[[]Hit](t)(segment.Search(t.Context(), parsed(t, "rust -perl"))))
	if want := "[{{b 2} [true true]} {{c 1} [false true]} {{a 1} [true false]}]"; got != want {
		t.Errorf("the hits are %s, want %s", got, want)
	}
}

func TestQueryHasWordsPhrasesAndExclusions(t *testing.T) {
	var got []string
	for _, term := range parsed(t, `go -java "a b" -"c d" full-stack - & "" x"y`) {
		got = append(got, fmt.Sprint(term.Not, term.usual))
	}
	if want := "false [go]|true [java]|false [a b]|true [c d]|false [full stack]|false [x]|false [y]"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

// The snippet is cut by other code than FTS5's, so each checks the other.
func TestAnyQueryRunsAndHasASnippetExactlyWhereItHits(t *testing.T) {
	pieces := rapid.SampledFrom(
		[]string{
			"가",
			"나",
			"를",
			"c",
			"net",
			"a",
			"+",
			"#",
			".",
			" ",
			" ",
			"\n",
			`"`,
			"-",
			"*",
			"(",
			":",
			"^",
			"\x00",
			"\xff",
			"ﬃ",
			"㈜",
			"½",
			"é",
			"\u0301",
			"ー",
			"OR",
		},
	)
	texts := rapid.Map(rapid.SliceOfN(pieces, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(r *rapid.T) {
		text, terms := norm.NFC.String(strings.ToValidUTF8(texts.Draw(r, "text"), "")), []Term(nil)
		terms, _ = Parse(texts.Draw(r, "query")) // one that is refused has none
		segment := must[Segment](r)(Segment{}.Update(t.Context(), nil, []Entry{{Source{"a", "b"}, text}}))
		hits := must[[]Hit](r)(segment.Search(t.Context(), terms))
		for i := range terms {
			terms[i].Not = false
			if snippet, has := Snip(text, terms[i:i+1]); has != anyHas(hits, i) || !utf8.ValidString(snippet.String()) {
				r.Fatalf("%v has the hits %v and the snippet %q", terms[i], hits, snippet)
			}
		}
	})
}

func TestSnippetIsOneShortLineAroundTheMatch(t *testing.T) {
	snippet, _ := Snip(strings.Repeat("가나다 ", 100)+"운영:\n\t쿠버네티스를 "+strings.Repeat("라마바 ", 100), parsed(t, "-가나다 쿠버네티스"))
	if snippet.Match != "쿠버네티스" || !strings.HasPrefix(snippet.Before, "…") || !strings.HasSuffix(snippet.Before, "운영: ") ||
		!strings.HasPrefix(snippet.After, "를 라마바") || utf8.RuneCountInString(snippet.String()) > 110 {
		t.Errorf("got %q", snippet)
	}
}

func TestSnippetIsRightWhereverALongTextIsCut(t *testing.T) {
	for lead := range 700 {
		text := strings.Repeat("x ", lead/2) + strings.Repeat(" ", lead%2) + "going deep learning " + strings.Repeat("y ", 3000) + "go"
		phrase, _ := Snip(text, parsed(t, `"deep learning"`))
		word, _ := Snip(text, parsed(t, "go"))
		if phrase.Match != "deep learning" || !strings.HasPrefix(phrase.After, " y y") || word.Match != "go" || word.After != "" {
			t.Fatalf("after %d bytes, got %q and %q", lead, phrase, word)
		}
	}
}

func TestRemovedOwnerLeavesNoByte(t *testing.T) {
	// FTS5 stores a token without the beginning that it shares with the one before.
	const secret = "zqxjkvbwpyfg"
	segment := Segment{}
	for n := range 5 {
		entries := []Entry{{Source{fmt.Sprint("other", n), "resume"}, strings.Repeat(fmt.Sprint("word", n, " 경력 "), 500)}}
		if n == 2 {
			entries = append(entries, Entry{Source{"erased", "note"}, "0" + secret})
		}
		segment = must[Segment](t)(segment.Update(t.Context(), nil, entries))
	}
	alone := must[Segment](
		t,
	)(
		Segment{}.Update(t.Context(), nil, []Entry{{Source{"erased", "note"}, "0" + secret}, {Source{"other", "note"}, "x"}}),
	)
	for _, segment := range []Segment{segment, alone} {
		without := must[Segment](t)(segment.Update(t.Context(), []string{"erased"}, nil))
		if !bytes.Contains(segment, []byte(secret)) || bytes.Contains(without, []byte(secret)) || bytes.Contains(without, []byte("erased")) {
			t.Error("the word was never there, or still is")
		}
		if had, has := must[[]Source](t)(segment.Sources(t.Context())), must[[]Source](t)(without.Sources(t.Context())); len(has) != len(had)-1 {
			t.Errorf("%v became %v", had, has)
		}
	}
}

func TestDamagedSegmentIsAnError(t *testing.T) {
	whole := must[Segment](t)(Segment{}.Update(t.Context(), nil, []Entry{{Source{"a", "b"}, "text"}}))
	for _, damaged := range []Segment{[]byte("no database"), whole[:len(whole)/2]} {
		if _, err := damaged.Sources(t.Context()); err == nil {
			t.Error("it passed the check")
		}
	}
}

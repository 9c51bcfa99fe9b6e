package fulltext

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// finds reports whether a text matches a query, and checks that a match has a snippet.
func finds(t rapid.TB, query, text string) bool {
	t.Helper()
	terms := must[[]Term](t)(Parse(query))
	segment := must[Segment](t)(Segment{}.Update(context.Background(), nil, []Entry{{Source{"a", "b"}, text}}))
	hits := must[[]Hit](t)(segment.Search(context.Background(), terms))
	for i, term := range terms {
		if anyHas(hits, i) == term.Not {
			return false
		}
	}
	if _, has := Snip(text, terms); !has && slices.ContainsFunc(terms, func(term Term) bool { return !term.Not }) {
		t.Errorf("%s finds %q without a snippet", query, text)
	}
	return len(terms) > 0
}

func anyHas(hits []Hit, term int) bool {
	return slices.ContainsFunc(hits, func(h Hit) bool { return h.Has[term] })
}

func TestWordsAreFoundHoweverTheyAreSpelled(t *testing.T) {
	bothWays := [][2]string{
		{"nodejs", "Node.js"}, {"vuejs", "Vue.js"}, {"d3js", "D3.js"}, {"aspnet", "ASP.NET"}, {"phd", "Ph.D."}, {"mba", "M.B.A."},
		{"react native", "ReactNative"}, {`"react native"`, "ReactNative"}, {"ruby on rails", "RubyOnRails"}, {"spring boot", "SpringBoot"},
		{"fullstack", "full-stack"}, {"front end", "frontend"}, {"cicd", "CI/CD"}, {"ecommerce", "e-commerce"}, {"objectivec", "Objective-C"},
		{"python 3", "Python3"}, {"scikit learn", "scikit_learn"},
		{"머신러닝", "머신 러닝"}, {`"머신 러닝"`, "머신러닝"}, {"딥러닝", "딥 러닝"}, {"데이터팀", "데이터 팀"}, {"웹앱", "웹 앱"},
		{"정보처리기사", "정보 처리 기사"}, {`"머신러닝 모델개발"`, "머신 러닝모델 개발"}, {"영업및마케팅", "영업 및 마케팅"}, {"AI모델", "AI 모델"},
		{"developer", "developers"}, {"api", "APIs"}, {"library", "libraries"}, {"process", "processes"}, {"cache", "caches"},
		{"manage", "managed"}, {"managing", "managed"}, {"plan", "planning"}, {"design", "designing"}, {"apply", "applied"},
		{`"software developer"`, "software developers"},
	}
	oneWay := [][2]string{
		{"python", "Python3"},
		{"html", "HTML5"},
		{"java", "Java17"},
		{"oracle", "Oracle11g"},
		{"excel", "Excel2016"},
		{"es", "ES6"},
		{"python3", "Python3.11"},
		{`"html css"`, "HTML5/CSS3"},
		{"springboot", "Spring Boot3"},
		{"nodejs", "React/Node.js/Go"},
		{
			"distributed",
			"distri-\nbuted",
		},
		{"distributed", "distri- \n buted"},
		{"developer", "devel‐\nopers"},
		{"distributed", "distri\u00ad\nbuted"},
		{`"distributed systems"`, "distri-\nbuted systems"},
		{"머신러닝", "머신 러닝을 공부"},
		{"머신러닝을", "머신  러닝"},
		{"토익", "토 익"},
		{"kube*", "Kubernetes"},
		{"ＫＵＢＥ＊", "kubectl"},
		{"python3*", "Python310"},
		{`"machine learn*"`, "machine learning"},
		{"쿠버*", "쿠버네티스"},
		{"java OR python", "Python"},
		{"java or python", "Java"},
		{"java | python", "Java"},
		{"자바 또는 파이썬", "파이썬"},
		{`(java OR "deep learning" OR go) spring`, "Spring, deep learning"},
		{"java AND python", "Java, Python"},
		{"java NOT python", "Java"},
	}
	for _, pair := range bothWays {
		oneWay = append(oneWay, pair, [2]string{pair[1], strings.Trim(pair[0], `"`)})
	}
	for _, pair := range oneWay {
		if !finds(t, pair[0], "before "+pair[1]+" after") {
			t.Errorf("%s does not find %q", pair[0], pair[1])
		}
	}
}

func TestAnotherWordIsNotFound(t *testing.T) {
	for _, pair := range [][2]string{
		{"java", "JavaScript"}, {"javascript", "Java"}, {"java spring", "JavaScript, Spring"}, {"react", "ReactNative"}, {"sql", "MySQL"},
		{"go", "Google"}, {"go", "going"}, {"go", "goes"}, {"go", "go1004@example.com"}, {"c", "C1"}, {"c", "C++"}, {"c", "CS"}, {"r", "R2"},
		{"python2", "Python3"}, {"s3", "Bachelor's 3.8"}, {"iam", "I am"}, {"meta", "I met a client"}, {"bean", "to be an engineer"},
		{"A/S", "as"}, {"aws", "aw"}, {"ios", "github.io"}, {"http", "https://example.com"}, {"2024", "20 24"},
		{"excel", "excellent"}, {"excel", "excelled"}, {"react", "reacted"}, {"windows", "window"}, {"teams", "team"}, {"engine", "engineer"},
		{"accounting", "account"}, {"marketing", "market"}, {"string", "str"}, {`"developer"`, "developers"}, {"kube", "Kubernetes"},
		{"보안", "정보 안내"}, {"회계", "사회 계층"}, {"자바", "개발자 바로"}, {"전문가", "전문 가능"}, {"데이터팀", "데이터 팀장"}, {"이미지", "경험이 미지수"},
		{"java OR python", "Go"}, {"java OR python spring", "Java"}, {"-(java OR python)", "Python"}, {"java NOT python", "Java, Python"},
	} {
		if finds(t, pair[0], pair[1]) {
			t.Errorf("%s finds %q", pair[0], pair[1])
		}
	}
}

func TestBracketsThatWouldBeMisreadAreRefused(t *testing.T) {
	for query, refused := range map[string]bool{
		"(java spring) OR python": true, "python OR (java spring)": true, "-(java spring)": true,
		"(java spring) python": false, "백엔드(Go) OR 서버": false, "(java OR go) OR python": false, "(java": false,
	} {
		if _, err := Parse(query); err != nil != refused {
			t.Errorf("%s gives %v", query, err)
		}
	}
}

func TestKoreanIsFoundWhateverItsSpacing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		parts := rapid.SliceOfN(rapid.StringMatching(`[머신러닝모델개발]{2,3}`), 2, 3).Draw(r, "parts")
		spelled := func(label string) (text string) {
			for i, part := range parts {
				text += part + rapid.SampledFrom([]string{"", " "}).Draw(r, fmt.Sprint(label, i))
			}
			return text
		}
		if query, text := `"`+spelled("query")+`"`, spelled("text"); !finds(r, query, text) {
			r.Fatalf("%s does not find %s", query, text)
		}
	})
}

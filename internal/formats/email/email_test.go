package email

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// fixtures are one reply, written by us in the shapes of four mail programs and in two character sets.
func fixtures(t *testing.T) map[string][]byte {
	names, err := filepath.Glob("testdata/*.eml")
	all := map[string][]byte{}
	for i := 0; err == nil && i < len(names); i++ {
		all[names[i]], err = os.ReadFile(names[i])
	}
	if err != nil || len(all) != 8 {
		t.Fatal(names, err)
	}
	return all
}

func TestReplyOfEachMailProgramGivesItsTextQuotationAndFile(t *testing.T) {
	want := Mail{
		From: "jiwon@example.com", Subject: "면접 안내", MessageID: "reply@example.com", References: []string{"sent@example.com"},
		Text: "네, 참석하겠습니다.\n주차할 수 있을까요?", Attachments: []Attachment{{"김지원 포트폴리오.txt", []byte("포트폴리오입니다.")}},
	}
	for name, raw := range fixtures(t) {
		got, err := Parse(raw)
		if err != nil || !strings.Contains(got.Quoted, "한빛소프트") || !strings.Contains(got.Quoted, "면접은 3월 2일입니다.") {
			t.Errorf("%s quotes %q, with %v", name, got.Quoted, err)
		}
		_, got.Subject, _ = strings.Cut(got.Subject, ": ")
		got.Quoted = ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTextIsSeparatedOnlyWhereNothingOfItIsLost(t *testing.T) {
	for body, want := range map[string]string{
		"Yes.\n\nOn Mon, 22 Feb 2027, Acme <\na@example.com> wrote:\n> Will you?\n": "Yes.",
		"> Will you?\n\nYes.": "Yes.",
		"Yes.\n\nFrom: Acme\nSent: Monday\nTo: Me\n\nWill you?": "Yes.",
		"> Will you?\nYes.\n> When?\nMonday.":                   "> Will you?\nYes.\n> When?\nMonday.",
		"From: my last job I learned Go.\nThanks":               "From: my last job I learned Go.\nThanks",
		"Yes.\n> Will you?\n-- \nAda":                           "Yes.\n-- \nAda",
	} {
		if got, _ := splitQuote(body); got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}

func TestHTMLGivesOnlyItsWordsAndWhereItsLinksLead(t *testing.T) {
	got, err := Parse([]byte("Content-Type: text/html\r\n\r\n" +
		`<script>alert(1)</script><p onclick="x()">1 &lt; 2 <img src="https://example.com/i"></p><a href="https://example.com/a">Your bank</a>`))
	if want := "1 < 2\nYour bank <https://example.com/a>"; got.Text != want || err != nil {
		t.Errorf("got %q and %v", got.Text, err)
	}
}

func TestMailFromAProgramIsAutomatic(t *testing.T) {
	for header, want := range map[string]bool{
		"Auto-Submitted: auto-replied": true, "Auto-Submitted: no": false, "X-Autoreply: yes": true, "Precedence: auto_reply": true,
		"Return-Path: <>": true, "Return-Path: <a@example.com>": false, "X-Auto-Response-Suppress: All": false,
	} {
		if got, err := Parse([]byte(header + "\r\n\r\nA")); got.Automatic != want || err != nil {
			t.Errorf("%s: got %v and %v", header, got.Automatic, err)
		}
	}
}

func TestMailPastALimitIsRefusedAndStillSaysWhoSentIt(t *testing.T) {
	const mixed = "Content-Type: multipart/mixed; boundary=b%d\r\n\r\n"
	nested := func(depth int) string {
		body := "\r\nA\r\n"
		for n := range depth {
			body = fmt.Sprintf(mixed+"--b%[1]d\r\n%s--b%[1]d--\r\n", n, body)
		}
		return body
	}
	parts := func(count int) string {
		return fmt.Sprintf(mixed, 0) + strings.Repeat("--b0\r\n\r\nA\r\n", count-1) + "--b0--\r\n"
	}
	for i, c := range []struct {
		rest string
		want error
	}{
		{nested(maxDepth), nil}, {nested(maxDepth + 1), ErrTooComplex}, {parts(maxParts), nil}, {parts(maxParts + 1), ErrTooComplex},
		{"\r\n" + strings.Repeat("a", MaxBytes), ErrTooLarge}, {strings.TrimSuffix(parts(2), "--b0--\r\n"), ErrUnreadable},
		{"Content-Type: text/plain; charset=nothing\r\n\r\nA", ErrUnreadable},
	} {
		if got, err := Parse([]byte("From: a@example.com\r\n" + c.rest)); !errors.Is(err, c.want) || got.From != "a@example.com" {
			t.Errorf("case %d: got %q and %v", i, got.From, err)
		}
	}
}

func TestDamagedMailGivesValidTextOrAnError(t *testing.T) {
	for name, raw := range fixtures(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(raw))))
		for range 200 {
			damaged := slices.Clone(raw[:len(raw)-random.IntN(2)*random.IntN(len(raw))])
			damaged[random.IntN(len(damaged))] = byte(random.IntN(256))
			if m, _ := Parse(damaged); !utf8.ValidString(m.From + m.Subject + m.Text + m.Quoted) {
				t.Fatalf("%s gave %+v", name, m)
			}
		}
	}
}

func TestTextIsDecodedAndAFileStaysAsItWasSent(t *testing.T) {
	const korean = "\xc7\xd1\xb1\xdb"
	for _, name := range []string{"euc-kr", "ks_c_5601-1987", "cp949", "MS949", "x-windows-949"} {
		m, err := Parse([]byte("Content-Type: multipart/mixed; boundary=b\r\n\r\n" +
			"--b\r\nContent-Type: text/plain; charset=" + name + "\r\n\r\n" + korean + "\r\n" +
			"--b\r\nContent-Type: text/csv; charset=" + name + "\r\nContent-Transfer-Encoding: base64\r\n" +
			"Content-Disposition: attachment; filename==?UTF-8?B?7J2066Cl7IScLmNzdg==?=\r\n\r\nx9Gx2w==\r\n--b--\r\n"))
		if diff := cmp.Diff(Mail{Text: "한글", Attachments: []Attachment{{"이력서.csv", []byte(korean)}}}, m); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

package roster_test

import (
	"strings"
	"testing"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

func TestUsualHeadersAreRecognisedHoweverTheyAreTyped(t *testing.T) {
	t.Parallel()
	for _, header := range []string{
		"이름,이메일,연락처", "성 명,E-mail 주소,휴대폰 번호", "FULL_NAME, e-mail ,Mobile No.",
		"이름 (필수),이메일*,H.P", "성명(Name),Email (a@example.com),연락처 (010-0000-0000)",
		"이름 / Name,이메일 / Email,전화번호 / Phone", "Ｎａｍｅ,Émail,Tel",
	} {
		rows, _ := read(t, []byte(header+"\n홍길동,gildong@example.com,010-0000-1001\n"), options())
		equal(t, people[:1], details(rows))
	}
}

func TestFirstAndLastNameAreJoinedInTheOrderOfTheirScript(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ header, cells, want string }{
		{"First name,Last name", "Jürgen,Müller", "Jürgen Müller"},
		{"First name,Last name", "길동,홍", "홍길동"},
		{"First name,Last name", "Sukarno,", "Sukarno"},
		{"성,이름", "남궁,민수", "남궁민수"},
		{"성,이름", "홍,홍길동", "홍길동"},
		{"성,이름", "이,이슬", "이이슬"},
		{"Name,Surname", "Jo,Doe", "Jo Doe"},
		{"Name,Surname", "Jo Doe,Doe", "Jo Doe"},
		{"First name,Last name,Full name", "Jo,Doe,Jo B. Doe", "Jo B. Doe"},
	} {
		row, problem := readOne(t, []byte(c.header+",Email\n"+c.cells+",a@example.com\n"), options())
		equal(t, c.want, row.Name+problem)
	}
}

func TestColumnsThatAreNotUsedAreReported(t *testing.T) {
	t.Parallel()
	opts := options(posting.Question{ID: "why", Label: "Why us?", Type: posting.Text})
	_, report := read(t, []byte("No,Name,전화,휴대폰,WHY US,,,추천인 이메일\n1,Jo,02-123-4567,010-0000-1001,Because,,x,a@example.com\n"), opts)
	equal(
		t,
		[]roster.Column{{Header: "Name", Field: "name"}, {Header: "휴대폰", Field: "phone"}, {Header: "WHY US", Field: "answers.why"}},
		report.Columns,
	)
	equal(t, []string{"No", "전화", "(G)", "추천인 이메일"}, report.Unused)
}

func TestSomeoneElsesColumnIsNotTakenForTheApplicants(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"연락처(보호자)", "Phone (emergency)", "Phone (referrer)"} {
		row, problem := readOne(t, []byte("Name,Email,"+header+"\nJo,jo@example.com,010-0000-1001\n"), options())
		equal(t, "", row.Phone+problem)
	}
}

func TestUserErrorForAHeaderSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]string{
		"Name,City":        "No column of email addresses or phones",
		"First name,Email": "No column of names",
		"Jo,a@example.com": "No header was recognised",
		"Name,Email,EMAIL": "Two columns are headed EMAIL",
	} {
		wantUserError(t, []byte(strings.Join([]string{header, "Al,b@example.com"}, "\n")), want)
	}
}

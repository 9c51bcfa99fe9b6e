package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/refusal"
)

const (
	fieldName      = "name"
	fieldFirstName = "first_name"
	fieldLastName  = "last_name"
	fieldEmail     = "email"
	fieldPhone     = "phone"
	fieldAppliedAt = "applied_at"
	fieldAnswers   = "answers."
)

// usualHeaders lists each field's headers, the most telling first: of two columns
// that could hold a field, the earlier one here is used.
var usualHeaders = map[string][]string{
	fieldName: keys(`full name, 성명, 성함, 한글 성명, 성명(한글), 한글 이름, 이름(한글), 지원자명, 지원자 성명,
		지원자 이름, 후보자명, applicant name, candidate name, your name, name, 이름, 지원자, 후보자, applicant, candidate`),
	fieldFirstName: keys(`first name, given name, given names, forename, first`),
	fieldLastName:  keys(`last name, family name, surname, last, 성, 성씨`),
	fieldEmail: keys(`email, email address, 이메일, 이메일 주소, email 주소, 전자우편, 전자우편 주소, 전자메일, 메일, 메일 주소,
		지원자 이메일, applicant email, candidate email, primary email, personal email, contact email, your email, mail`),
	fieldPhone: keys(`mobile, mobile phone, mobile number, mobile phone number, mobile no, cell phone, cell phone number,
		cell, 휴대폰, 휴대폰 번호, 휴대전화, 휴대전화 번호, 핸드폰, 핸드폰 번호, 휴대번호, 이동전화, 모바일, H.P, phone,
		phone number, phone no, 연락처, 지원자 연락처, 전화번호, 전화, applicant phone, candidate phone, primary phone,
		contact number, contact phone, telephone, telephone number, tel`),
	fieldAppliedAt: keys(`date applied, applied at, applied on, applied date, application date, date of application,
		지원일시, 지원일, 지원일자, 지원 날짜, 접수일시, 접수일, 접수일자, 제출일시, 제출일, applied, submitted at,
		submitted on, date submitted, submission date, submitted, timestamp, 타임스탬프, 등록일시, 등록일, date, 날짜`),
}

// Beside a column of last names, these headers mean the first name.
var nameOrFirstName = keys("name, 이름")

func keys(list string) []string {
	headers := strings.Split(list, ",")
	for i, header := range headers {
		headers[i] = key(header)
	}
	return headers
}

// key reduces text to its letters and digits, without case or accents.
func key(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

var remark = regexp.MustCompile(`[(\[（][^)\]）]*[)\]）]`)

// harmlessRemarks leave a header's meaning as it is. Any other may change it, as in
// "Phone (emergency)" or "Date (UTC)".
var harmlessRemarks = keys(`required, optional, primary, main, personal, home, work, korean, english, 필수, 선택, 필수 입력,
	필수 항목, 선택 사항, 본인, 개인, 실명, 한글, 국문, 영문, 숫자만, 숫자만 입력, 하이픈 포함, 하이픈 제외, 포함, 제외, 없이, yyyymmdd`)

// withoutRemarks drops harmless remarks, examples, and the field's name in other words.
func withoutRemarks(header string, usual []string) string {
	return remark.ReplaceAllStringFunc(header, func(text string) string {
		k := key(text)
		isExample := strings.Contains(text, "@") || strings.Trim(k, "0123456789x") == ""
		if isExample || slices.Contains(harmlessRemarks, k) || slices.Contains(usual, k) {
			return ""
		}
		return text
	})
}

// Longer text is no field's header. It may be a whole line, split at the wrong separator.
const maxFieldHeaderBytes = 2000

// rank says how well a header names a field, 0 being best and -1 not at all. It is
// second best with a remark, as in "이름 (필수)", or in two languages, as in "이름 / Name".
func rank(header, field string) int {
	if header == "" || len(header) > maxFieldHeaderBytes {
		return -1
	}
	usual := usualHeaders[field]
	if i := slices.Index(usual, key(header)); i >= 0 {
		return i
	}
	best := -1
	for _, part := range strings.FieldsFunc(withoutRemarks(header, usual), func(r rune) bool { return r == '/' || r == '\n' }) {
		i := slices.Index(usual, key(part))
		if i < 0 {
			return -1
		}
		best = max(best, len(usual)+i)
	}
	return best
}

// headerSearch recognises the header, and remembers how near other rows came.
type headerSearch struct{ sawName, sawContact bool }

func (s *headerSearch) isHeader(row sheet.Row) bool {
	has := func(field string) bool {
		return slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool { return rank(c.Text, field) >= 0 })
	}
	name := has(fieldName) || has(fieldFirstName) && has(fieldLastName)
	contact := has(fieldEmail) || has(fieldPhone)
	s.sawName, s.sawContact = s.sawName || name, s.sawContact || contact
	return name && contact
}

func (s *headerSearch) refusal() error {
	switch {
	case s.sawName && !s.sawContact:
		return refusal.Invalid("no_contact_column", "No column of email addresses or phones was found. Head one with Email or Phone.")
	case s.sawContact && !s.sawName:
		return refusal.Invalid("no_name_column", "No column of names was found. Head one with Name, or two with First name and Last name.")
	}
	return refusal.Invalid("no_header", "No header was found. One row above the applicants must name the columns, such as Name, Email and Phone.")
}

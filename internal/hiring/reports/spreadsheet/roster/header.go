package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	fieldName      = "name"
	fieldFirstName = "first_name"
	fieldLastName  = "last_name"
	fieldEmail     = "email"
	fieldPhone     = "phone"
	fieldAppliedAt = "applied_at"
	fieldAnswers   = "answers."
	fieldResume    = "resume"

	// These are read only when they are mapped.
	fieldStage     = "stage"
	fieldDecidedAt = "decided_at"
	fieldTags      = "tags"
	fieldNote      = "note"
	fieldChannel   = "channel"
	fieldIgnore    = "ignore"
)

// usualHeaders lists each field's headers, the most specific first: of two columns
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
		submitted on, date submitted, submission date, submitted, timestamp, 타임스탬프, 등록일시, 등록일, date, 날짜,
		응답일시, 응답일, 응답 시간, 참여일시, 제출 시간, 완료 시간, submission time, completion time`),
	fieldNumber: keys(`application number, application no, applicant number, 접수 번호, 지원 번호, 수험 번호, 지원자 번호, number, code`),
	fieldResume: keys(`résumé file, 이력서 파일, 이력서 파일명, file name, 파일명, 파일 이름, résumé, cv, 이력서, attachment, 첨부 파일, file, 파일`),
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

// How form tools head a column: with a number, an example, and a sentence around the field's name.
var (
	numbering = regexp.MustCompile(`(?i)^\s*(?:q(?:uestion)? ?\d*[.):]|q ?\d+ |(?:질문|문항)? ?\d+(?:[-.]\d+)*(?:[.):]| )|[(\[]\d+[)\]]|[①-⑳])\s*`)
	example   = regexp.MustCompile(`(?is)[(\[（]\s*(?:예시?|ex|e\.?g|example|for example)[\s.:：),][^)\]）]*[)\]）]|\s[*※(]?\s*(?:예시?|ex|e\.g|example)\s*[.:：)].*$`)
	sentence  = regexp.MustCompile(`(?i)^(?:(?:지원자|본인|귀하)[님분]?의? |연락 ?(?:가능한|받으실|받을) |결과를 받으실 )*(.+?)[을를은는이가]? ?(?:정확[히하]게? )?` +
		`(?:(?:입력|작성|기재|기입|적어|써|알려|남겨) ?해? ?(?:주세요|주십시오|하세요|하십시오|(?:주시기 )?바랍니다)|무엇(?:인가요|입니까)|어떻게 되시?나요|[은는]\?)[ .?!*:]*$` +
		`|^(?:please,? )?(?:(?:enter|type|write|provide|give us|tell us|what is|what['’]s) )?your (.+?)(?:,? please)?[ .?!*:]*$`)
)

func unnumbered(header string) string { return numbering.ReplaceAllString(header, "") }

// loosely is added to the rank of a header that names its field only after the number, example and sentence are removed.
const loosely = 1000

// rank says how well a header names a field, 0 being best and -1 not at all.
func rank(header, field string) int {
	if r := plainRank(header, field); r >= 0 || len(header) > maxFieldHeaderBytes {
		return r
	}
	bare := oneLine(withoutRemarks(example.ReplaceAllString(unnumbered(header), ""), nil))
	if r := plainRank(sentence.ReplaceAllString(bare, "$1$2"), field); r >= 0 {
		return loosely + r
	}
	return -1
}

// plainRank ranks an exact header best, then one with a remark, as in "이름 (필수)", or in two languages, as in "이름 / Name".
func plainRank(header, field string) int {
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

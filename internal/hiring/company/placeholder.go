package company

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Blanks are what a template's placeholders stand for.
type Blanks struct {
	Name, Posting, Company, Stage, Link, InterviewTime, InterviewPlace, ReplyBy, Number, Position string

	Field func(id string) string // a staff field's value
}

// fieldPrefix comes before a staff field's id in a placeholder.
const fieldPrefix = "field."

// FieldPlaceholder is the placeholder of a staff field.
func FieldPlaceholder(id string) string { return "{{" + fieldPrefix + id + "}}" }

func (b Blanks) value(name string) (value string, known bool) {
	if id, isField := strings.CutPrefix(name, fieldPrefix); isField {
		return b.Field(id), true
	}
	value, known = map[string]string{
		"name": b.Name, "posting": b.Posting, "company": b.Company, "stage": b.Stage, "link": b.Link,
		"interview_time": b.InterviewTime, "interview_place": b.InterviewPlace, "reply_by": b.ReplyBy, "number": b.Number,
		"position": b.Position,
	}[name]
	return value, known
}

// ForAnyone leaves in the placeholders that differ between applicants.
func ForAnyone(posting, company, stage string) Blanks {
	return Blanks{
		"{{name}}", posting, company, stage, "{{link}}", "{{interview_time}}", "{{interview_place}}", "{{reply_by}}", "{{number}}",
		"{{position}}", FieldPlaceholder,
	}
}

// A Korean keyboard may type the braces at full width.
var placeholder = regexp.MustCompile(`[{｛]{2}([^{}｛｝]*)[}｝]{2}`)

// spellings is each placeholder's names in Korean, and other words for it. The first is the one that pages suggest.
var spellings = map[string][]string{
	"name":    {"이름", "성명", "성함", "지원자", "지원자명", "지원자이름"},
	"posting": {"공고", "공고명", "채용공고"}, "company": {"회사", "회사명", "회사이름"},
	"stage": {"단계", "전형", "전형단계"}, "link": {"링크"},
	"interview_time": {"면접일시", "면접시간"}, "interview_place": {"면접장소"}, "reply_by": {"회신기한", "응답기한"},
	"number": {"지원번호", "접수번호", "수험번호"}, "position": {"직무", "지원직무", "지원분야", "포지션"},
}

var unspaced = strings.NewReplacer(" ", "", "_", "", "\n", "")

// placeholderNamed returns the placeholder that a word stands for, whatever its case, width and spaces, or "".
func placeholderNamed(word string) string {
	if id, isField := strings.CutPrefix(strings.TrimSpace(word), fieldPrefix); isField && ident.Choosable(id) {
		return fieldPrefix + id
	}
	bare := func(text string) string { return unspaced.Replace(strings.ToLower(norm.NFKC.String(text))) }
	word = bare(word)
	for name, others := range spellings {
		if word == bare(name) || slices.Contains(others, word) {
			return name
		}
	}
	return ""
}

// Fill replaces the placeholders. What it puts in is never read as a placeholder.
func (t Template) Fill(b Blanks) Template {
	value := func(match string) string {
		if value, known := b.value(placeholderNamed(placeholder.FindStringSubmatch(match)[1])); known {
			return value
		}
		return match
	}
	return Template{Subject: placeholder.ReplaceAllStringFunc(t.Subject, value), Body: placeholder.ReplaceAllStringFunc(t.Body, value)}
}

func (t Template) uses(names ...string) bool {
	return slices.ContainsFunc(placeholder.FindAllStringSubmatch(t.Subject+"\n"+t.Body, -1), func(match []string) bool {
		return slices.Contains(names, placeholderNamed(match[1]))
	})
}

// How other tools, and people's own drafts, mark a gap. Groups: the start of a line, a word in signs, a masked name.
var gapForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^[ \t]*)?(?:(?:[\[［【<〈《«%]+|\*\|)([\pL _]{2,20})(?:[\]］】>〉》»%]+|\|\*)|([Oㅇ○〇◯]{2,3}|XXX) ?님)`)
})

// CheckGaps refuses the first word that only looks like a placeholder, such as [이름], unless [Template.AsTyped] is set.
func (t Template) CheckGaps() error {
	text := t.Subject + "\n" + t.Body
	for _, match := range gapForm().FindAllStringSubmatchIndex(text, -1) {
		name := "name"
		if match[4] >= 0 {
			name = placeholderNamed(text[match[4]:match[5]])
		}
		// "[면접 장소] 본사 3층" is a heading.
		heading := match[2] >= 0 && !slices.Contains([]string{"name", "company", "posting"}, name)
		if name != "" && !heading && !t.AsTyped {
			return usererr.At("as_typed", "looks_like_placeholder",
				"Everyone would read “%s” as it is typed. To have it filled in, write %s or %s. If it is meant as it is, confirm that.",
				strings.TrimSpace(text[match[0]:match[1]]), "{{"+name+"}}", "{{"+spellings[name][0]+"}}")
		}
	}
	return nil
}

// Fields returns the ids of the staff fields that the template quotes.
func (t Template) Fields() (ids []string) {
	for _, match := range placeholder.FindAllStringSubmatch(t.Subject+"\n"+t.Body, -1) {
		if id, isField := strings.CutPrefix(placeholderNamed(match[1]), fieldPrefix); isField && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Links reports whether the template has the link to an applicant's page.
func (t Template) Links() bool { return t.uses("link") }

// NamesPosition reports whether the template tells an applicant their position.
func (t Template) NamesPosition() bool { return t.uses("position") }

// NeedsBooking reports whether it makes sense only to someone who has an interview.
func (t Template) NeedsBooking() bool { return t.uses("interview_time", "interview_place") }

// NeedsInvitation reports whether it makes sense only to someone invited to an interview.
func (t Template) NeedsInvitation() bool { return t.uses("reply_by") }

// Normal returns the template as it is kept, or says what is wrong with it.
func (t Template) Normal() (Template, error) {
	var problems usererr.Fields
	var err error
	if t.Subject, err = checked(normal.Line(t.Subject, 200)); (Template{Subject: t.Subject}).Links() {
		err = usererr.Invalid("link_in_subject", "The link is a secret, so it cannot be in the subject.")
	}
	problems.Check("subject", err)
	t.Body, err = checked(normal.Paragraphs(t.Body, 4000))
	problems.Check("body", err)
	return t, problems.Err()
}

func checked(text string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	if text == "" {
		return "", usererr.Invalid("required", "This is required.")
	}
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		if placeholderNamed(match[1]) == "" {
			return "", usererr.Invalid("unknown_placeholder", "%s is not a placeholder. Use one of: %s.", phrase.Excerpt(match[0]), Placeholders)
		}
	}
	if strings.ContainsAny(placeholder.ReplaceAllString(text, ""), "{}｛｝") {
		return "", usererr.Invalid("bad_placeholder", "Write a placeholder between two pairs of braces, such as {{name}}.")
	}
	return text, nil
}

// Placeholders lists the placeholders for people.
const Placeholders = "{{name}}, {{posting}}, {{company}}, {{stage}}, {{link}}, {{interview_time}}, {{interview_place}}, {{reply_by}}, {{number}}, {{position}}"

// KoreanPlaceholders is the same in Korean.
const KoreanPlaceholders = "{{이름}}, {{공고}}, {{회사}}, {{단계}}, {{링크}}, {{면접일시}}, {{면접장소}}, {{회신기한}}, {{지원번호}}, {{직무}}"

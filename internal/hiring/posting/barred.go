package posting

import (
	"fmt"
	"regexp"
	"sync"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type barredTopic struct {
	words   *regexp.Regexp
	warning phrase.Phrase
}

// barred is the topics that Korea's Fair Hiring Procedure Act keeps out of a form unless the job needs them, and the
// resident registration number, which its privacy law forbids collecting. A pattern cannot tell what a job needs, so
// these only warn.
var barred = sync.OnceValue(func() []barredTopic {
	topic := func(words string, warning phrase.Phrase) barredTopic {
		return barredTopic{regexp.MustCompile("(?i)" + words), warning}
	}
	return []barredTopic{
		topic(`주민\s*(등록)?\s*번호|resident registration|\brrn\b`,
			phrase.Coded("barred_question", "This seems to ask for a resident registration number, which may not be collected in Korea.")),
		topic(`(^|[\s(/,·])(키|신장)([\s)(/,·?]|[와는가를]|$)|몸무게|체중|용모|외모|신체\s*조건|\b(height|weight|appearance)\b`,
			phrase.Coded("barred_question", "This seems to ask about appearance. In Korea that is barred unless the job needs it.")),
		topic(`출신\s*지|고향|본적|출생지|home\s?town|birthplace|place of (birth|origin)|where were you born`,
			phrase.Coded("barred_question", "This seems to ask about home region. In Korea that is barred unless the job needs it.")),
		topic(`결혼|혼인|기혼|미혼|배우자|\b(marital|married|spouse)\b`,
			phrase.Coded("barred_question", "This seems to ask about marriage. In Korea that is barred unless the job needs it.")),
		topic(`재산|보유\s*자산|주거\s*형태|net worth|\b(your|personal|family) (wealth|assets)\b`,
			phrase.Coded("barred_question", "This seems to ask about wealth. In Korea that is barred unless the job needs it.")),
		topic(`가족|부모|아버지|어머니|부친|모친|형제|자매|자녀|\b(family|parents?|father|mother|siblings?|children)\b`,
			phrase.Coded("barred_question", "This seems to ask about family. In Korea that is barred unless the job needs it.")),
	}
})

// harmless is common phrases that hold a barred word.
var harmless = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)family name|mother tongue|지[적식]\s*재산|API\s*키`)
})

// Cautions warns of what the form asks that may be unlawful, by the edit's field. It skips what the form asked before
// in the same words.
func (p *Posting) Cautions(before *Posting) (cautions usererr.Fields) {
	if p.Fields.Photo == Required && before.Fields.Photo != Required {
		cautions.Add("fields.photo", "photo_required", "A photo shows appearance. In Korea, asking for that is barred unless the job needs it.")
	}
	check := func(at string, q, was Question) {
		for _, topic := range barred() {
			if topic.asks(q) && (!topic.asks(was) || was.Label != q.Label) {
				cautions = append(cautions, usererr.Field{Location: at + ".label", Message: topic.warning})
			}
		}
	}
	for i, q := range p.Questions {
		was, _ := before.Question(q.ID)
		check(fmt.Sprintf("questions[%d]", i), q, was)
		for n, part := range q.Questions {
			old, _ := FindQuestion(was.Questions, part.ID)
			check(fmt.Sprintf("questions[%d].questions[%d]", i, n), part, old)
		}
	}
	return cautions
}

func (t barredTopic) asks(q Question) bool {
	for _, text := range append([]string{q.Label, q.Help}, q.Options...) {
		if t.words.MatchString(harmless().ReplaceAllString(text, "")) {
			return true
		}
	}
	return false
}

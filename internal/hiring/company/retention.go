package company

import "jiwon/internal/platform/phrase"

// Retention is a rule for how long applicants are kept. At most one of its numbers is set, and without either they
// stay until someone erases them.
type Retention struct {
	RetentionDays int `json:"retention_days,omitempty" doc:"After the posting closes."`
	DecisionDays  int `json:"decision_retention_days,omitempty" doc:"After the decision not to hire."`
}

// Words describes the rule for the consent text.
func (r Retention) Words() phrase.Phrase {
	switch {
	case r.DecisionDays > 0:
		return phrase.New("%s days after a decision not to hire you. If you are hired, for as long as your employment needs it", r.DecisionDays)
	case r.RetentionDays > 0:
		return phrase.New("%s days after the posting closes", r.RetentionDays)
	}
	return phrase.New("Until you ask us to erase your application, or we erase it")
}

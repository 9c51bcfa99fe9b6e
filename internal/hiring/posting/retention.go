package posting

import (
	"cmp"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

const (
	maxRetentionDays = 3650
	usualDays        = 180
	// NoticeDays is how long before an erasure the admins are warned of it.
	NoticeDays = 7
)

// UsualRetention is what a company's new posting has.
func UsualRetention(c *company.Company) company.Retention {
	return company.Retention{DecisionDays: cmp.Or(c.RetentionDays, usualDays)}
}

// ErrLapsed refuses to take anyone into a posting that stays only for those whom its retention spared.
var ErrLapsed = usererr.Conflict("retention_over", "This posting's retention is over. It stays only for those on hold or in the talent pool. Copy it for a new round.")

// EraseAt is when retention by closing ends, counted from the closing or the deadline,
// whichever comes first. It is zero if the posting is kept.
func (p *Posting) EraseAt() time.Time {
	if p.RetentionDays == 0 || p.EndedAt().IsZero() {
		return time.Time{}
	}
	return Latest(p.EndedAt().AddDate(0, 0, p.RetentionDays), p.SparesUntil)
}

// Over reports whether [Posting.EraseAt] has come.
func (p *Posting) Over(now time.Time) bool { return !p.EraseAt().IsZero() && !now.Before(p.EraseAt()) }

// EndedAt is when the posting stopped taking applications, or will. It is zero if that is not known.
func (p *Posting) EndedAt() time.Time {
	switch {
	case p.NeverOpen:
		return time.Time{}
	case !p.ClosedAt.IsZero() && (p.ClosesAt.IsZero() || p.ClosedAt.Before(p.ClosesAt)):
		return p.ClosedAt
	}
	return p.ClosesAt
}

// Keeps returns until when the posting's rule keeps an applicant, or zero for no limit. notHiredSince is zero unless it
// was decided not to hire them.
func (p *Posting) Keeps(notHiredSince time.Time) time.Time {
	if p.DecisionDays == 0 {
		return p.EraseAt()
	} else if notHiredSince.IsZero() {
		return time.Time{}
	}
	// A rule that is new leaves time for the warning.
	spared := Latest(p.SparesUntil, p.RuleSince.AddDate(0, 0, min(NoticeDays, p.DecisionDays)))
	return Latest(notHiredSince.AddDate(0, 0, p.DecisionDays), spared)
}

// stricter reports whether a rule can erase someone sooner than the one before it.
func stricter(rule, was company.Retention) bool {
	sooner := func(days, before int) bool { return days > 0 && (before == 0 || days < before) }
	return sooner(rule.RetentionDays, was.RetentionDays) || sooner(rule.DecisionDays, was.DecisionDays)
}

// Latest is the later of two times.
func Latest(a, b time.Time) time.Time {
	if a.Before(b) {
		return b
	}
	return a
}

// CheckDays refuses a number of days that no rule may have.
func CheckDays(days int) error {
	if days < 0 || days > maxRetentionDays {
		return usererr.Invalid("out_of_range", "Enter a number from %s to %s.", 0, maxRetentionDays)
	}
	return nil
}

// editRetention applies an edit's retention. Setting one rule turns the other off.
func (p *Posting) editRetention(was *Posting, edit Edit, now time.Time, problems *usererr.Fields) {
	closing, decision := normal.Given(edit.RetentionDays, 0), normal.Given(edit.DecisionDays, 0)
	for field, days := range map[string]int{"retention_days": closing, "decision_retention_days": decision} {
		problems.Check(field, CheckDays(days))
	}
	if closing > 0 && decision > 0 {
		problems.Add("decision_retention_days", "two_rules", "Retention counts from the closing or from each decision, not from both.")
	}
	if edit.RetentionDays != nil || decision > 0 {
		p.RetentionDays = closing
	}
	if edit.DecisionDays != nil || closing > 0 {
		p.DecisionDays = decision
	}
	if exists := was.Title != ""; exists && stricter(p.Retention, was.Retention) { // there must be time for the warning
		p.SparesUntil = now.AddDate(0, 0, NoticeDays)
	}
	switch at := p.EraseAt(); {
	case p.Retention != was.Retention:
		p.RuleSince, p.Lapsed = now, p.Lapsed && p.Over(now)
	case at.Equal(was.EraseAt()):
	case p.Lapsed:
		problems.Check("status", ErrLapsed)
	case p.Over(now): // only a change to the retention itself may end it at once: a slip in a date must not
		problems.Add("closes_at", "would_erase", "With this deadline, retention would erase the applicants at once. Check the year.")
	}
}

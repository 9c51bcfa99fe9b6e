package console

import (
	"cmp"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/platform/phrase"
)

func (v visit) wordHistory(l history.Line, p *posting.Posting, names access.Directory) phrase.Phrase {
	listed := func(ids []string, name func(string) string) string {
		var words []string
		for _, id := range ids {
			words = append(words, name(id))
		}
		return strings.Join(words, ", ")
	}
	stage := func(id string) string { return p.StageName(id) }
	from, to := strings.Join(l.From, ", "), strings.Join(l.To, ", ")
	switch l.Type {
	case history.Moved:
		both := phrase.New("Moved from %s to %s", stage(from), stage(to))
		return changeOf(from, to, phrase.New("Moved to %s", stage(to)), phrase.Phrase{}, both)
	case history.Edited:
		if l.By.Applicant {
			return phrase.New("Corrected: %s", listed(l.Fields, func(name string) string { return v.fieldName(p, name) }))
		}
		return phrase.New("Edited: %s", listed(l.Fields, func(name string) string { return v.fieldName(p, name) }))
	case history.Tagged:
		both := phrase.New("Tagged: %s. Tags removed: %s", to, from)
		return changeOf(from, to, phrase.New("Tagged: %s", to), phrase.New("Tags removed: %s", from), both)
	case history.Filed:
		kind := func(name string) string { return v.fieldName(p, name) }
		added, removed := phrase.New("File added: %s", listed(l.To, kind)), phrase.New("File removed: %s", listed(l.From, kind))
		return changeOf(from, to, added, removed, phrase.Phrase{})
	case history.Assigned:
		member := func(id string) string { return names[id] }
		return changeOf(from, to, phrase.New("Assigned to %s, for %s", listed(l.To, member), stage(l.Stage)),
			phrase.New("Taken from %s, for %s", listed(l.From, member), stage(l.Stage)),
			phrase.New("Handed from %s to %s, for %s", listed(l.From, member), listed(l.To, member), stage(l.Stage)))
	case history.Messaged:
		return phrase.New("Message")
	case history.Scheduled:
		return map[string]phrase.Phrase{
			"invited": phrase.New("Invited to an interview"), "booked": phrase.New("Interview booked for %s", v.Time(l.For)),
			"moved":     phrase.New("Interview changed to %s", v.Time(l.For)),
			"cancelled": phrase.New("Interview of %s cancelled", v.Time(l.For)),
			"no_show":   phrase.New("Did not come to the interview"), "attended": phrase.New("Came to the interview after all"),
			"checked_in": phrase.New("Checked in for the interview"), "not_arrived": phrase.New("Took back the check-in"),
		}[to]
	case history.Positioned:
		return changeOf(from, to, phrase.New("Moved to the position %s", to),
			phrase.New("Moved back from %s to the position that they chose", from),
			phrase.New("Moved from the position %s to %s", from, to))
	case history.Held:
		return map[string]phrase.Phrase{
			"placed": phrase.New("Put on hold until %s", v.Date(l.For)),
			"ended":  phrase.New("Ended a hold"), "withdrew": phrase.New("Withdrew"),
		}[to]
	case history.Withdrew:
		return map[string]phrase.Phrase{"withdrew": phrase.New("Withdrew"), "erasure": phrase.New("Asked to be erased")}[to]
	case history.Judged:
		return map[string]phrase.Phrase{
			"dismissed":                    phrase.New("Marked another application as someone else's"),
			"restored":                     phrase.New("Marked another application as theirs after all"),
			"stands":                       phrase.New("Chose this application over its duplicate"),
			string(application.Superseded): phrase.New("Chose the duplicate over this application"),
			string(application.Distinct):   phrase.New("Marked them as a different person from the duplicate"),
		}[to]
	case history.Notified:
		return map[string]phrase.Phrase{
			"stage": phrase.New("Told them by phone: %s", stage(l.Stage)), "interview": phrase.New("Told them of the interview by phone"),
			"undone": phrase.New("Marked them as not told after all"), "position": phrase.New("Told them of their position by phone"),
		}[to]
	case history.Offered:
		return offerStepIn(l)
	case history.Explained:
		return changeOf(from, to, phrase.New("Reason: %s", v.reason(to)), phrase.New("Reason removed: %s", v.reason(from)),
			phrase.New("Reason changed from %s to %s", v.reason(from), v.reason(to)))
	case history.Transferred:
		return map[string]phrase.Phrase{
			"moved": phrase.New("Transferred to another posting"), "copied": phrase.New("Copied to another posting"),
		}[to]
	case history.Pooled:
		return phrase.New("Left the talent pool")
	case history.NoteEdited:
		return map[string]phrase.Phrase{"edited": phrase.New("Changed a note"), "deleted": phrase.New("Deleted a note")}[to]
	}
	if to == review.Reopened {
		return phrase.New("Reopened the review by %s, for %s", names[l.Member], stage(l.Stage))
	} else if from == to {
		return phrase.New("Changed their review, for %s", stage(l.Stage))
	}
	return map[review.State]phrase.Phrase{
		review.Submitted: phrase.New("Reviewed, for %s", stage(l.Stage)),
		review.Recused:   phrase.New("Declined to review, for %s", stage(l.Stage)),
		review.Draft:     phrase.New("Took back their review, for %s", stage(l.Stage)),
	}[review.State(to)]
}

func offerStepIn(l history.Line) phrase.Phrase {
	switch state := application.OfferState(cmp.Or(l.To...)); state {
	case "drafted":
		return phrase.New("Wrote an offer")
	case "revised":
		return phrase.New("Revised the offer: version %s", l.Version)
	case application.Approved:
		return phrase.New("Approved version %s of the offer", l.Version)
	default:
		return state.Label()
	}
}

func changeOf(from, to string, added, removed, both phrase.Phrase) phrase.Phrase {
	if from == "" {
		return added
	} else if to == "" {
		return removed
	}
	return both
}

func (v visit) fieldName(p *posting.Posting, name string) string {
	if id, isAnswer := strings.CutPrefix(name, "answers."); isAnswer {
		return p.Answered(id).Label
	}
	if id, isStaffField := strings.CutPrefix(name, "staff_fields."); isStaffField {
		return fieldOf(p, id).Label
	}
	return v.Say(map[string]phrase.Phrase{
		"name": phrase.New("Name"), "email": phrase.New("Email"), "phone": phrase.New("Phone"), "language": phrase.New("Language"),
		"photo": phrase.New("Photo"), "resume": phrase.New("Résumé"), "attachment": phrase.New("Attachment"),
		"channel": phrase.New("Channel"), "referrer": phrase.New("Referrer"),
		"profile_url": phrase.New("Profile"), "follow_up_on": phrase.New("Follow-up date"),
		"score": phrase.New("Score"), "comment": phrase.New("Comment"), "recommendation": phrase.New("Recommendation"),
	}[name])
}

type valueChange struct{ Label, From, To string }

func (v visit) valueChanges(l history.Line, p *posting.Posting) (all []valueChange) {
	for _, c := range l.Changes {
		label, words := v.fieldName(p, c.Field), func(values []string) string { return strings.Join(values, ", ") }
		switch kind, id, _ := strings.Cut(c.Field, "."); kind {
		case "answers":
			words = func(values []string) string { return application.Line(p, id, values) }
		case "phone":
			words = func(values []string) string { return v.Phone(cmp.Or(values...)) }
		case "scores":
			label = cmp.Or(criterionLabel(p, l.Stage, id), v.Say(phrase.New("A criterion that has been removed")))
		case "recommendation":
			words = func(values []string) string { return v.Say(application.Recommendation(cmp.Or(values...)).Label()) }
		}
		all = append(all, valueChange{label, words(c.From), words(c.To)})
	}
	return all
}

// criterionLabel looks in the stage's card, and then in those of its positions.
func criterionLabel(p *posting.Posting, stage, id string) string {
	for _, position := range append([]string{""}, p.PositionNames()...) {
		for _, criterion := range p.Scorecard(stage, position).Criteria {
			if criterion.ID == id {
				return criterion.Label
			}
		}
	}
	return ""
}

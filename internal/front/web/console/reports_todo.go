package console

import (
	"slices"
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/platform/phrase"
)

// chore is one sort of thing that needs doing, with each posting that needs it.
type chore struct {
	Kind  reports.Chore
	Label phrase.Phrase
	Tasks []task
}

type task struct {
	reports.Task
	Path, When string
}

// chores puts the viewer's own postings first in each.
func (v visit) chores(postings, own []*posting.Posting) (all []chore, err error) {
	tasks, err := reports.TodoIn(v.ctx, v.actor, postings)
	isOwn := func(t task) bool {
		return slices.ContainsFunc(own, func(p *posting.Posting) bool { return p.ID == t.PostingID })
	}
	for _, t := range tasks {
		label, shown := v.wordTask(t)
		if len(all) == 0 || all[len(all)-1].Kind != t.Kind {
			all = append(all, chore{Kind: t.Kind, Label: label})
		}
		last := &all[len(all)-1]
		place := slices.IndexFunc(last.Tasks, func(before task) bool { return isOwn(shown) && !isOwn(before) })
		if place < 0 {
			place = len(last.Tasks)
		}
		last.Tasks = slices.Insert(last.Tasks, place, shown)
	}
	return all, err
}

func (v visit) wordTask(t reports.Task) (phrase.Phrase, task) {
	switch id := t.PostingID; t.Kind {
	case reports.Expecting:
		return phrase.New("Turned down, and still expecting an interview"), task{t, listOf(id, "expecting", "true"), ""}
	case reports.Requests:
		when := v.Say(phrase.New("from %s", v.Date(t.At)))
		return phrase.New("Hires who have asked to be erased"), task{t, listOf(id, "erasure_requested", "true"), when}
	case reports.Unstaffed:
		return phrase.New("Slots without an interviewer"), task{t, "/postings/" + id + "/interviews?day=" + v.dayOf(t.At), v.Time(t.At)}
	case reports.Withdrew:
		return phrase.New("Withdrew within the last week"), task{t, listOf(id, "withdrawn", "true"), ""}
	case reports.Failed:
		t.Title = v.Say(phrase.New("See what failed"))
		return phrase.New("Failures"), task{t, "/dead-letters", ""}
	case reports.Unreachable:
		return phrase.New("Not reached about their interview"), task{t, listOf(id, "unreachable", "true"), ""}
	case reports.Interviews:
		return phrase.New("Interviews today"), task{t, "/interviews?day=" + v.dayOf(t.At), v.Say(phrase.New("from %s", v.Clock(t.At)))}
	case reports.Erasures:
		return phrase.New("Erased within 15 days"), task{t, listOf(id, "erased_by",
			v.actor.Now().Add(privacy.Horizon).In(v.Zone()).Format(time.RFC3339)), v.Say(phrase.New("from %s", v.Date(t.At)))}
	case reports.Deadline:
		return phrase.New("Closing within a week"), task{t, "/postings/" + id, v.Time(t.At)}
	case reports.Unnotified:
		return phrase.New("Not told yet"), task{t, listOf(id, "told", "false"), ""}
	case reports.OwnReviews:
		return phrase.New("Reviews that you owe"), task{t, "/reviews/" + id, ""}
	case reports.TeamReviews:
		return phrase.New("Reviews that others owe"), task{t, "/postings/" + id + "/reviews", ""}
	case reports.Approvals:
		t.Title = v.Say(phrase.New("See the offers"))
		return phrase.New("Offers for you to approve"), task{t, "/offers", ""}
	case reports.ToSend, reports.Declined, reports.Expired:
		state := t.Kind.OfferState()
		return state.Label(), task{t, listOf(id, "offer", string(state), "outcome", string(posting.InProcess), "in_round", "true"), ""}
	case reports.Unanswered:
		return phrase.New("Unanswered"), task{t, listOf(id, "unanswered", "true"), v.Say(phrase.New("from %s", v.Date(t.At)))}
	case reports.Unmatched:
		t.Title = v.Say(phrase.New("See the mail"))
		return phrase.New("Mail to place"), task{t, "/unmatched", ""}
	case reports.Overdue:
		return phrase.New("Files overdue"), task{t, listOf(id, "owing", "true"), ""}
	case reports.FollowUps:
		return phrase.New("Follow-up due"), task{t, listOf(id, "follow_up_due", "true"), ""}
	case reports.Filled:
		return phrase.New("Target reached, and still open"), task{t, "/postings/" + id, ""}
	case reports.Stuck:
		return phrase.New("Stuck for a week"), task{t, listOf(id, "stuck", "true", "sort", "stage_changed_at"), ""}
	case reports.Undecided:
		return phrase.New("Undecided, long after closing"), task{t, listOf(id, "outcome", string(posting.InProcess), "in_round", "true"), ""}
	default:
		return phrase.New("New applicants"), task{t, listOf(id, "stage", posting.FirstStage, "in_round", "true"), ""}
	}
}

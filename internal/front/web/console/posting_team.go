package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// teamOptions returns who can be ticked. Someone whose role has changed stays among the recruiters
// while they are named, so that saving drops nobody.
func (e postingEditor) teamOptions() (reviewers, recruiters []web.Option) {
	names := access.NamesOf(e.members)
	for _, m := range e.members {
		option := web.Option{Value: m.ID, Label: names[m.ID]}
		reviewers = append(reviewers, option)
		if m.Role != access.Reviewer || slices.Contains(e.stored.Recruiters, m.ID) {
			recruiters = append(recruiters, option)
		}
	}
	return reviewers, recruiters
}

func (e postingEditor) teamFields() []web.Tracked {
	words := map[string]string{"yes": e.Say(phrase.New("On"))}
	maps.Copy(words, access.NamesOf(e.members))
	for _, option := range slices.Concat(e.blindOptions()) {
		words[option.Value] = option.Label
	}
	return worded(words, e.Track("reviewers", phrase.New("Reviewers")), e.Track("blind", phrase.New("Blind")),
		e.Track("owner", phrase.New("Hiring manager")),
		e.Track("recruiters", phrase.New("Recruiters")), e.Track("restricted", phrase.New("Restricted")),
		e.Track("blind_stages", phrase.New("Blind only in these stages")), e.Track("blind_file", phrase.New("A file that blind reviewers get")))
}

// blindOptions returns the stages that can be blind, and the questions whose file can be let through.
func (e postingEditor) blindOptions() (stages, files []web.Option) {
	for _, stage := range e.stored.Pipeline() {
		if stage.Means() == posting.InProcess || slices.Contains(e.stored.BlindStages, stage.ID) {
			stages = append(stages, web.Option{Value: stage.ID, Label: stage.Name})
		}
	}
	for _, q := range e.stored.Questions {
		if q.PassesBlind() {
			files = append(files, web.Option{Value: q.ID, Label: q.Label})
		}
	}
	return stages, files
}

func storedTeam(c access.PostingTeam) url.Values {
	stored := url.Values{"reviewers": c.Reviewers, "recruiters": c.Recruiters, "owner": {c.Owner}, "blind": nil, "restricted": nil}
	stored["blind_stages"], stored["blind_file"] = c.BlindStages, []string{c.BlindFile}
	if c.Blind {
		stored.Set("blind", "yes")
	}
	if c.Restricted {
		stored.Set("restricted", "yes")
	}
	return stored
}

// warnOfTeam warns of an edit that shows reviewers what was hidden from them, or that names as a
// blind reviewer someone who can see the names anyway.
func (e postingEditor) warnOfTeam(next *posting.Posting) {
	if e.stored.Blind && !next.Blind {
		e.Warn("blind", phrase.New("Its reviewers will see every name, contact and file at once."))
	}
	for _, revealed := range append(next.Revealed(e.stored), next.Repositioned(e.stored)...) {
		at := "questions"
		if strings.HasPrefix(revealed.Location, "blind") {
			at = "blind"
		}
		e.Warn(at, revealed.Message, revealed.Message.Args...)
	}
	for _, m := range e.members {
		warned := m.SeesThrough(e.stored.PostingTeam) && slices.Contains(e.stored.Reviewers, m.ID)
		if m.SeesThrough(next.PostingTeam) && slices.Contains(next.Reviewers, m.ID) && !warned {
			e.Warn("reviewers", m.SeesThroughWarning(), m.ID)
		}
	}
}

package console

import (
	"cmp"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/pack"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type dayPage struct {
	agenda
	Interviewer  string
	Interviewers []web.Option
}

// day reads the day and the interviewer that a page is asked for. A reviewer's default is their own interviews.
func (v visit) day(path string) (d dayPage, err error) {
	all, err := interview.Agenda(v.ctx, v.actor, "")
	if err != nil {
		return d, err
	}
	d.Interviewer = v.Query("interviewer")
	if !v.Request.URL.Query().Has("interviewer") && v.actor.Check(access.Schedule, "") != nil {
		d.Interviewer = v.me()
	}
	ids := []string{v.me()}
	for _, s := range all {
		ids = append(ids, s.Interviewers...)
	}
	all = slices.DeleteFunc(all, func(s *interview.Entry) bool {
		return d.Interviewer != "" && !slices.Contains(s.Interviewers, d.Interviewer)
	})
	d.agenda, err = v.agenda(all)
	d.Path = path + "?interviewer=" + url.QueryEscape(d.Interviewer) + "&"
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		d.Interviewers = append(d.Interviewers, web.Option{Value: id, Label: d.People[id]})
	}
	slices.SortFunc(d.Interviewers, func(a, b web.Option) int { return cmp.Compare(a.Label, b.Label) })
	return d, err
}

func showDay(v visit) error {
	d, err := v.day("/interviews")
	if err != nil {
		return err
	}
	return v.show("day", phrase.New("Interviews"), d)
}

// afterMark returns to the applicant's line of a day's page.
func (v visit) afterMark(path string) string {
	return path + web.QueryString(v.Request.URL.Query()) + "#" + v.Path("applicant")
}

func markNoShow(v visit) error {
	err := interview.MarkNoShow(v.ctx, v.actor, v.Path("applicant"), v.Form.Get("stage"), v.Form.Get("seen"), v.Checked("no_show"))
	return v.finish(err, showDay, v.afterMark("/interviews"), saved)
}

type receptionPage struct {
	dayPage
	Expected, Arrived int
}

// showReception lists everyone who comes on a day, to check them in.
func showReception(v visit) (err error) {
	var d receptionPage
	if d.dayPage, err = v.day("/interviews/reception"); err != nil {
		return err
	}
	for _, s := range d.Sessions {
		for _, guest := range s.Guests {
			if d.Expected++; !guest.ArrivedAt.IsZero() {
				d.Arrived++
			}
		}
	}
	return v.show("reception", phrase.New("Reception"), d)
}

func checkIn(v visit) error {
	err := interview.CheckIn(v.ctx, v.actor, v.Path("applicant"), v.Form.Get("stage"), v.Form.Get("seen"), v.Checked("arrived"))
	return v.finish(err, showReception, v.afterMark("/interviews/reception"), saved)
}

// maxPacks is how many packs one page holds.
const maxPacks = 60

type packPage struct {
	*pack.Pack
	Given  []web.Answer
	Values []valueField
}

func (v visit) pack(id, stage string) (packPage, error) {
	p, err := pack.Of(v.ctx, v.actor, id, stage)
	if err != nil {
		return packPage{}, err
	}
	v.actor = v.actor.AsInterviewer()
	return packPage{p, v.answers(p.Applicant, p.Posting), v.valueFields(p.Viewer(v.actor.Who(), p.Posting), p.Posting, id, p.StaffFields)}, nil
}

func showPack(v visit) error {
	p, err := v.pack(v.Path("applicant"), cmp.Or(v.listing.Stage, posting.FirstStage))
	if err != nil {
		return err
	}
	return v.show("packs", phrase.New("Interview packs"), []packPage{p})
}

// showPacks is the packs of a day's interviews, in their order.
func showPacks(v visit) error {
	d, err := v.day("/interviews")
	if err != nil {
		return err
	}
	var wanted [][2]string
	for _, s := range d.Sessions {
		for _, guest := range s.Guests {
			wanted = append(wanted, [2]string{guest.ID, s.Stage})
		}
	}
	if len(wanted) > maxPacks {
		return usererr.Invalid("too_many", "At most %s packs can be printed at once. Choose one interviewer.", maxPacks)
	}
	var packs []packPage
	for _, one := range wanted {
		if p, err := v.pack(one[0], one[1]); err == nil {
			packs = append(packs, p)
		} else if !usererr.Is(err, usererr.KindNotFound) { // someone who was erased a moment ago has no interview
			return err
		}
	}
	return v.show("packs", phrase.New("Interview packs"), packs)
}

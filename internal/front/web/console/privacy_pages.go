package console

import (
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
)

type holdForm struct {
	Reason string `form:"reason"`
	Until  string `form:"until"`
	Seen   string `form:"hold"`
	End    bool   `form:"end"`
}

func changeHold(v visit, form holdForm) error {
	if !form.End {
		hold := privacy.HoldRequest{Reason: form.Reason, Until: form.Until, Seen: &form.Seen}
		err := privacy.PlaceHold(v.ctx, v.actor, v.Path("applicant"), hold)
		return v.finish(err, onApplicant(showApplicant), v.applicantPath(), saved)
	}
	erased, err := privacy.EndHold(v.ctx, v.actor, v.Path("applicant"), form.Seen)
	if erased && err == nil {
		return v.done("/applicants"+v.filteredWith("at", ""), removed)
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), holdEnded)
}

// erasuresPage serves the list, and a certificate as a list of one.
type erasuresPage struct {
	page.List[erasure.Record]
	Reasons map[erasure.Reason]phrase.Phrase
}

func erasureReasons() map[erasure.Reason]phrase.Phrase {
	return map[erasure.Reason]phrase.Phrase{
		erasure.Retention: phrase.New("Retention ended"), erasure.Deletion: phrase.New("Deleted by staff"),
		erasure.Posting:    phrase.New("The posting was erased"),
		erasure.Override:   phrase.New("The posting was erased, with those on hold or in the talent pool"),
		erasure.Withdrawal: phrase.New("The applicant asked for it"),
		erasure.Request:    phrase.New("Deleted by staff, at the applicant's request"),
		erasure.LeftPool:   phrase.New("The applicant left the talent pool"),
		erasure.Unrecorded: phrase.New("Its start is not on record, so it may have erased more people than are counted"),
	}
}

func listErasures(v visit) error {
	found, err := erasure.List(v.ctx, v.actor, v.Query("posting_id"), v.paging())
	if err != nil {
		return err
	}
	return v.show("erasures", phrase.New("Erasures"), erasuresPage{found, erasureReasons()})
}

func showCertificate(v visit) error {
	record, err := erasure.Get(v.ctx, v.actor, v.Path("erasure"))
	if err != nil {
		return err
	}
	one := page.List[erasure.Record]{Items: []*erasure.Record{record}}
	return v.show("certificate", phrase.New("Certificate of erasure"), erasuresPage{one, erasureReasons()})
}

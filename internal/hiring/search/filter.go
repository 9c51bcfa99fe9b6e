package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Filter says who is in a list or a selection, for both the API and the console. An applicant must
// match every field that is set, so the zero value matches everyone.
type Filter struct {
	Search      string   `query:"q" json:"q,omitempty" doc:"Parts of a name or an email, Korean initial consonants, 4 or more digits of a phone, or the number of an application."`
	Text        string   `query:"text" json:"text,omitempty" doc:"Words in answers, notes and résumés. Quotes make a phrase, OR between two takes either, * ends the beginning of a word, and - before one leaves out whoever has it."`
	PostingID   string   `query:"posting_id" json:"posting_id,omitempty"`
	Stage       string   `query:"stage" json:"stage,omitempty"`
	Position    string   `query:"position" json:"position,omitempty" doc:"One of the posting's positions. It needs posting_id."`
	Duplicate   string   `query:"duplicate" json:"duplicate,omitempty" enum:"true,false"`
	Answers     []string `query:"answer,explode" json:"answer,omitempty" doc:"question:choice"`
	Where       []string `query:"where,explode" json:"where,omitempty" doc:"The id of a staff field or of a number, date, month or choice question, then =, !=, >= or <=, then a value. Several with = for one id take any of them. Without a value, = is empty and != is not. It needs posting_id."`
	People      string   `query:"people" json:"people,omitempty" doc:"Emails or application numbers, separated by commas or line breaks. Up to 10,000."`
	Tags        []string `query:"tag,explode" json:"tag,omitempty"`
	Channel     string   `query:"channel" json:"channel,omitempty" doc:"Where they came from. Case does not matter."`
	AppliedFrom string   `query:"applied_from" json:"applied_from,omitempty" doc:"A date in the company's time zone, or an RFC 3339 time. It is included."`
	AppliedTo   string   `query:"applied_to" json:"applied_to,omitempty" doc:"The same, and included too."`
	Textless    string   `query:"textless" json:"textless,omitempty" enum:"true,false" doc:"The résumé has no text to search, such as a scan."`
	Told        string   `query:"told" json:"told,omitempty" enum:"true,false" doc:"The notice of the present stage has gone out. Neither lets through anyone of whom that is not known."`
	Interview   string   `query:"interview" json:"interview,omitempty" doc:"In the present stage: none, invited (and has not picked), booked or no_show."`
	Unreachable string   `query:"unreachable" json:"unreachable,omitempty" enum:"true,false" doc:"No message could tell them of the last change to a coming interview."`
	Expecting   string   `query:"expecting" json:"expecting,omitempty" enum:"true,false" doc:"They were turned down while they had an interview booked, and have not been told."`
	NoChannel   string   `query:"no_channel" json:"no_channel,omitempty" enum:"true,false" doc:"Where they came from is not known."`

	Outcome          string `query:"outcome" json:"outcome,omitempty" doc:"Of the present stage: in_process, hired or not_hired. Whoever has withdrawn is not_hired."`
	Reason           string `query:"reason" json:"reason,omitempty" doc:"The id of one of the company's reasons."`
	Offer            string `query:"offer" json:"offer,omitempty" doc:"The state of their latest offer."`
	Stuck            string `query:"stuck" json:"stuck,omitempty" enum:"true,false" doc:"They have been in their stage for a week, with no interview, follow-up or answer to an offer to come."`
	Unanswered       string `query:"unanswered" json:"unanswered,omitempty" enum:"true,false" doc:"A reply of theirs waits for an answer."`
	Owing            string `query:"owing" json:"owing,omitempty" enum:"true,false" doc:"They have not handed in a file that they were asked for."`
	FollowUpDue      string `query:"follow_up_due" json:"follow_up_due,omitempty" enum:"true,false"`
	InRound          string `query:"in_round" json:"in_round,omitempty" enum:"true,false" doc:"They have not withdrawn, and do not stay only for the talent pool."`
	Held             string `query:"held" json:"held,omitempty" enum:"true,false" doc:"A hold keeps them from being erased."`
	Pool             string `query:"pool" json:"pool,omitempty" enum:"true,false" doc:"They are in the talent pool."`
	Withdrawn        string `query:"withdrawn" json:"withdrawn,omitempty" enum:"true,false"`
	ErasureRequested string `query:"erasure_requested" json:"erasure_requested,omitempty" enum:"true,false" doc:"They have asked to be erased, and that waits."`
	ErasedBy         string `query:"erased_by" json:"erased_by,omitempty" doc:"As things stand, they are due to be erased by then, whole or but for what the talent pool keeps. A date, or a time."`

	ScoreStage string `query:"score_stage" json:"score_stage,omitempty" doc:"The stage whose scores and reviews are shown, sorted and filtered by. By default each applicant's present one."`
	MinScore   string `query:"min_score" json:"min_score,omitempty" number:"true"`
	MaxScore   string `query:"max_score" json:"max_score,omitempty" number:"true"`
	Top        string `query:"top" json:"top,omitempty" number:"true" doc:"Only so many with the best scores, bonus included, or, with a sort by adjusted_score or a field, the best by that, of those whom the other filters let through. Of equals, the earlier applicant is taken. Whoever has withdrawn takes no place."`
	TopPer     string `query:"top_per" json:"top_per,omitempty" enum:"position,target" doc:"Take top in each position, or top times each position's target. Whoever has no position, or one without a target, is then left out."`
	Short      string `query:"short" json:"short,omitempty" enum:"true,false" doc:"There are fewer reviews than were assigned, or none in a stage where others have reviewers."`
	Split      string `query:"split" json:"split,omitempty" enum:"true,false" doc:"Two reviews are 40% of the scale or more apart."`
	AssignedTo string `query:"assigned_to" json:"assigned_to,omitempty" doc:"A member's id, or me."`
	WaitingFor string `query:"waiting_for" json:"waiting_for,omitempty" doc:"The same, for those whom that member has still to review."`
	Reviewed   string `query:"reviewed" json:"reviewed,omitempty" enum:"true,false,ever" doc:"The caller has submitted a review, or declined to. With ever, in any stage."`

	Sort string `query:"sort" json:"sort,omitempty" doc:"applied_at, name, stage_changed_at, score, adjusted_score or field:<id>, with - in front for descending. Without it, the best matches of q come first, and then the newest. In a selection it matters only to top."`
}

// Me stands in a filter for the member who asks.
const Me = "me"

// Tie counts the applicants who share one score, when [Filter.Top] takes only some of them.
type Tie struct {
	Score     float64  `json:"score"`
	Inside    int      `json:"inside"`
	Outside   int      `json:"outside"`
	Positions []string `json:"positions,omitempty" doc:"With top_per: those that have a tie. The counts are of them all, and the score is the first's."`
}

// Swap is how [Filter.Top] differs between the plain scores and the adjusted ones. Both lists are equally long.
type Swap struct {
	In  []*Summary // among the best only by the adjusted score
	Out []*Summary // among the best only by the plain score
}

// UnmarshalJSON also accepts a boolean or a number in place of text, and a single value in place of a list.
// It refuses an unknown key, since ignoring a filter would select people who were not meant.
func (f *Filter) UnmarshalJSON(data []byte) error {
	var given map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&given); err != nil {
		return err
	}
	for field, target := range reflect.ValueOf(f).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		value, present := given[name]
		delete(given, name)
		if !present {
			continue
		}
		values, isList := value.([]any)
		if !isList || target.Kind() != reflect.Slice {
			values = []any{value}
		}
		for _, value := range values {
			switch value.(type) {
			case string, bool, json.Number:
			default:
				return fmt.Errorf("the filter %s has a value of the wrong type", name)
			}
			if text := reflect.ValueOf(fmt.Sprint(value)); target.Kind() == reflect.Slice {
				target.Set(reflect.Append(target, text))
			} else {
				target.Set(text)
			}
		}
	}
	for name := range given {
		return fmt.Errorf("there is no filter %s", name)
	}
	return nil
}

// Matches is everyone whom a filter lets through.
type Matches struct {
	Summaries []*Summary
	All       []*Summary // everyone who was looked at, matching or not
	Tie       *Tie
	Swap      Swap
	Unindexed int // how many a search in the text could not judge yet
}

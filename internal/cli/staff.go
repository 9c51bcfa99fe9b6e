package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
)

type searchCommand struct {
	Query   []string `arg:"" optional:"" sep:"none" help:"Parts of a name, Korean initial consonants, the start of an email, a phone's last digits."`
	Posting string   `placeholder:"ID" help:"Only this posting's applicants."`
	Stage   string   `placeholder:"ID" help:"Only those in this stage."`
	Limit   int      `default:"100" help:"At most this many; 0 is all."`
}

func (c searchCommand) Run(s *session) error {
	api, err := s.client()
	if err != nil {
		return err
	}
	query := url.Values{"q": {strings.Join(c.Query, " ")}, "posting_id": {c.Posting}, "stage": {c.Stage}}
	found, err := client.List[staff.Summary](s.ctx, api, "/v1/applicants", query, c.Limit)
	if len(found) == 0 && c.Stage != "" {
		err = cmp.Or(c.checkStage(s, api), err)
	}
	if err != nil {
		return err
	}
	rows := [][]string{{"ID", "APPLIED", "STAGE", "PHONE", "EMAIL", "NAME"}}
	for _, a := range found {
		if a.Duplicate {
			a.Name += " (duplicate)"
		}
		rows = append(rows, []string{a.ID, a.AppliedAt.Local().Format(time.DateOnly), a.Stage, a.Phone, a.Email, a.Name})
	}
	if len(found) == 0 {
		rows = [][]string{{"Nobody was found."}}
	} else if len(found) == c.Limit {
		fmt.Fprintf(s.errOut, "Showing the first %d. --limit 0 shows all.\n", c.Limit)
	}
	return s.show(map[string]any{"items": found}, rows...)
}

// checkStage tells a stage that is empty from one that does not exist.
func (c searchCommand) checkStage(s *session, api client.Client) error {
	postings, err := client.List[staff.Posting](s.ctx, api, "/v1/postings", nil, 0)
	var known []string
	for _, p := range postings {
		if c.Posting != "" && c.Posting != p.ID {
			continue
		}
		for _, stage := range p.Stages {
			if stage.ID == c.Stage {
				return nil
			}
			if shown := stage.ID + " (" + stage.Name + ")"; !slices.Contains(known, shown) {
				known = append(known, shown)
			}
		}
	}
	if len(known) == 0 {
		return err
	}
	return fmt.Errorf("--stage takes a stage's id, and none is %q; choose one of: %s", c.Stage, strings.Join(known, ", "))
}

type listDeadLettersCommand struct {
	Kind string `help:"Only those of this kind."`
}

func (c listDeadLettersCommand) Run(s *session) error {
	api, err := s.client()
	if err != nil {
		return err
	}
	letters, err := client.List[staff.Effect](s.ctx, api, "/v1/dead-letters", url.Values{"kind": {c.Kind}}, 0)
	if err != nil {
		return err
	}
	return s.showDeadLetters(letters)
}

func (s *session) showDeadLetters(letters []staff.Effect) error {
	rows := [][]string{{"ID", "KIND", "APPLICANT", "ATTEMPTS", "REPLAY", "ERROR"}}
	for _, l := range letters {
		replay := "needs a person"
		if l.ReplayAt != nil {
			replay = l.ReplayAt.Local().Format(time.DateTime)
		}
		rows = append(rows, []string{l.ID, string(l.Kind), cmp.Or(l.ApplicantID, "-"), strconv.Itoa(len(l.Attempts)), replay, l.Error})
	}
	if len(letters) == 0 {
		rows = [][]string{{"No dead letters."}}
	}
	return s.show(map[string]any{"items": letters}, rows...)
}

type replayCommand struct {
	IDs  []string `arg:"" optional:"" name:"id" help:"Dead letters."`
	All  bool     `help:"Replay every dead letter."`
	Kind string   `help:"Replay every one of this kind."`
}

func (c replayCommand) Run(s *session) error {
	if (len(c.IDs) > 0) == (c.All || c.Kind != "") {
		return errors.New("give either ids, or --all or --kind")
	}
	if len(c.IDs) > 0 {
		return s.eachDeadLetter(c.IDs, "replay", "replayed")
	}
	api, err := s.client()
	if err != nil {
		return err
	}
	var result staff.Replayed
	if _, err := api.Do(s.ctx, "POST /v1/dead-letters/replay", map[string]string{"kind": c.Kind}, &result); err != nil {
		return err
	}
	line := fmt.Sprintf("%d replayed.", result.Replayed)
	if result.More {
		line += " The rest follow in the background."
	}
	return s.show(result, []string{line})
}

type discardCommand struct {
	IDs []string `arg:"" name:"id" help:"Dead letters."`
}

func (c discardCommand) Run(s *session) error { return s.eachDeadLetter(c.IDs, "discard", "discarded") }

func (s *session) eachDeadLetter(ids []string, action, done string) error {
	api, failures := s.client()
	if failures != nil {
		return failures
	}
	n := 0
	for _, id := range ids {
		if _, err := api.Do(s.ctx, "POST /v1/dead-letters/"+url.PathEscape(id)+"/"+action, nil, nil); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", id, err))
		} else {
			n++
		}
	}
	return errors.Join(failures, s.show(map[string]int{done: n}, []string{fmt.Sprintf("%d %s.", n, done)}))
}

package cli

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/outbox"
)

// unfollowed says that work was started, and that its progress could not be read.
type unfollowed struct {
	path  string
	cause error
}

func (u unfollowed) Error() string {
	return fmt.Sprintf("it goes on in the background, at %s: %v", u.path, u.cause)
}

func (u unfollowed) Unwrap() error { return u.cause }

// follow polls a bulk job until it ends, or until its effect becomes a dead letter, which could mean hours of waiting.
func follow[T any](s *session, stack client.Client, what, path string, progress func(T) (staff.Progress, int)) (result T, err error) {
	bar := s.progress(what)
	defer func() { err = errors.Join(err, bar.Finish()) }()
	for polls := 1; ; polls++ {
		if _, err := stack.Do(s.ctx, "GET "+path, nil, &result); err != nil {
			return result, unfollowed{path, err}
		}
		p, done := progress(result)
		switch {
		case p.State == job.Failed:
			return result, errors.New(p.Error)
		case p.State == job.Done:
			return result, nil
		case p.Total > 0:
			bar.ChangeMax(p.Total)
		}
		if err := errors.Join(bar.Set(done), pause(s, polls)); err != nil {
			return result, err
		}
		if polls%20 == 0 {
			if err := stalled(s, stack, p.ID); err != nil {
				return result, err
			}
		}
	}
}

func pause(s *session, polls int) error {
	select {
	case <-time.After(min(time.Duration(polls)*50*time.Millisecond, time.Second)):
		return nil
	case <-s.ctx.Done():
		return errors.New("interrupted; the work goes on in the background")
	}
}

func stalled(s *session, stack client.Client, eventID string) error {
	for _, kind := range []outbox.KindName{spreadsheet.ReadFile.Name, spreadsheet.RegisterPart.Name, spreadsheet.WriteExport.Name} {
		letters, err := client.List[staff.Effect](s.ctx, stack, "/v1/dead-letters", url.Values{"kind": {string(kind)}}, 0)
		if err != nil {
			return err
		}
		for _, letter := range letters {
			if letter.EventID == eventID {
				return fmt.Errorf("%s It goes on when dead letter %s is replayed, so do not start it again", letter.Error, letter.ID)
			}
		}
	}
	return nil
}

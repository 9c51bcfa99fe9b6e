// Package schedule arranges one applicant's interview around their interviewers' calendars. A calendar that cannot be
// read is unknown, never free.
package schedule

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/period"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const (
	fetchTimeout = 8 * time.Second
	maxRedirects = 3
	maxDays      = 62 // of a period that is asked for
)

// ownEntries ends the id of each calendar entry that Jiwon has sent. Those are known from the slots themselves.
const ownEntries = "@jiwon"

// Busy is what a member's calendar says of a period.
type Busy struct {
	Events []period.Event
	Why    phrase.Phrase // it is not known; zero if it is
}

func (b Busy) Known() bool { return b.Why.Format == "" }

// overlaps leaves out Jiwon's own entries, which may linger in a published calendar after their cancellation.
func (b Busy) overlaps(p period.Period) bool {
	return slices.ContainsFunc(b.Events, func(e period.Event) bool { return e.Overlaps(p) && !strings.HasSuffix(e.UID, ownEntries) })
}

// readCalendar keeps nothing but the times. No reason quotes the address, which is a secret.
func readCalendar(ctx context.Context, env *hiring.Env, address string, within period.Period, zone *time.Location) Busy {
	if address == "" {
		return Busy{Why: phrase.Coded("no_calendar", "No calendar is connected.")}
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	events, err := fetch(ctx, env, address, within, zone)
	if refused := usererr.As(err); refused != nil {
		return Busy{Why: refused.Reason}
	} else if err != nil {
		return Busy{Why: phrase.Coded("calendar_silent", "The calendar's address could not be reached, or did not answer in time.")}
	}
	return Busy{Events: events}
}

func fetch(ctx context.Context, env *hiring.Env, address string, within period.Period, zone *time.Location) ([]period.Event, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := env.Guard.Client(fetchTimeout)
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if next.Header.Del("Referer"); len(earlier) > maxRedirects || !env.Guard.Fits(next.URL) {
			return guard.ErrRefused
		}
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, usererr.Invalid("calendar_refused", "The calendar's address answered with HTTP %s. It may have been reset.",
			response.StatusCode)
	}
	return env.BusyTimes(ctx, response.Body, within, zone)
}

// readCalendars reads some members' at once.
func readCalendars(ctx context.Context, auth access.Authorized, ids []string, within period.Period,
	zone *time.Location) (map[string]Busy, error) {
	members, err := table.GetAll(ctx, auth.DB, table.Each(auth.CompanyID, ids, access.MemberItem))
	if err != nil || slices.Contains(members, nil) {
		return nil, cmp.Or(err, access.ErrNoMember)
	}
	found := make([]Busy, len(members))
	var group sync.WaitGroup
	for i, m := range members {
		group.Go(func() { found[i] = readCalendar(ctx, auth.Env, m.Calendar, within, zone) })
	}
	group.Wait()
	all := map[string]Busy{}
	for i, id := range ids {
		all[id] = found[i]
	}
	return all, nil
}

// ofMember allows something to a member themselves, and to others by an action.
func ofMember(actor access.Actor, id string, others access.Action) (access.Authorized, error) {
	if id != "" && id == actor.Who().MemberID {
		others = access.ReadCompany
	}
	return actor.May(others, "")
}

// SetCalendar stores a calendar's secret address, or with "" removes it. It returns what the calendar says of the coming week.
func SetCalendar(ctx context.Context, actor access.Actor, memberID, address string) (Busy, error) {
	auth, err := ofMember(actor, memberID, access.ManageTeam)
	if err != nil {
		return Busy{}, err
	}
	if address, err = normalAddress(address, auth.Guard); err != nil {
		return Busy{}, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		item := access.MemberItem(auth.CompanyID, memberID)
		m, err := item.Get(ctx, tx)
		if m == nil {
			return cmp.Or(err, access.ErrNoMember)
		} else if m.Calendar != address {
			m.Calendar = address
			item.Put(tx, m)
			auth.LogRights(tx, "", access.Detail{Change: access.CalendarSet, Of: memberID})
		}
		return nil
	})
	if err != nil {
		return Busy{}, err
	}
	return BusyOf(ctx, actor, memberID, "", "")
}

func normalAddress(address string, allowed guard.Guard) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err == nil && (u.Scheme == "webcal" || u.Scheme == "webcals") {
		u.Scheme = "https"
	}
	if address == "" {
		return "", nil
	} else if err != nil || !allowed.Fits(u) {
		return "", usererr.At("url", "bad_calendar_url", "Enter an address that starts with https:// or webcal:// and holds no password.")
	} else if addr, err := netip.ParseAddr(u.Hostname()); err == nil && !allowed.Allows(addr) {
		return "", usererr.At("url", "address_not_allowed", "A calendar may not be at this address.")
	}
	return u.String(), nil
}

// BusyOf returns a member's busy times between two dates or times, as their calendar has them now.
func BusyOf(ctx context.Context, actor access.Actor, memberID, from, to string) (Busy, error) {
	auth, err := ofMember(actor, memberID, access.Schedule)
	if err != nil {
		return Busy{}, err
	}
	c, err := company.Find(ctx, auth.DB, auth.CompanyID)
	if err != nil {
		return Busy{}, err
	}
	within, err := periodOf(c, from, to, auth.DB.Now())
	if err != nil {
		return Busy{}, err
	}
	all, err := readCalendars(ctx, auth, []string{memberID}, within, c.Zone())
	return all[memberID], err
}

// periodOf is by default the week from now. A date as its end includes that day.
func periodOf(c *company.Company, from, to string, now time.Time) (p period.Period, err error) {
	var problems usererr.Fields
	if p.From = now; from != "" {
		p.From, _, err = c.Period(from)
		problems.Check("from", err)
	}
	if p.To = p.From.AddDate(0, 0, 7); to != "" {
		_, p.To, err = c.Period(to)
		p.To = p.To.Round(time.Second)
		problems.Check("to", err)
	}
	if len(problems) == 0 && (!p.To.After(p.From) || p.To.After(p.From.AddDate(0, 0, maxDays+1))) {
		problems.Add("to", "out_of_range", "Choose an end after the start, and at most %s days later.", maxDays)
	}
	return p, problems.Err()
}

package webhook

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// List returns the company's endpoints, without their secrets.
func List(ctx context.Context, actor access.Actor) (Endpoints, error) {
	auth, err := actor.May(access.ManageWebhooks, "")
	if err != nil {
		return nil, err
	}
	endpoints, err := table.Or(Item(auth.CompanyID).Get(ctx, auth.DB))
	for i := range endpoints {
		endpoints[i].Secret = ""
	}
	return endpoints, err
}

// Names returns as much of each endpoint's address as the actor may see, by id, for a page that shows calls.
func Names(ctx context.Context, actor access.Actor) (map[string]string, error) {
	auth, err := actor.May(access.HandleFailures, "")
	if err != nil {
		return nil, err
	}
	endpoints, err := table.Or(Item(auth.CompanyID).Get(ctx, auth.DB))
	names := map[string]string{}
	for _, endpoint := range endpoints {
		names[endpoint.ID] = endpoint.Host()
		if actor.Check(access.ManageWebhooks, "") == nil {
			names[endpoint.ID] = endpoint.Name()
		}
	}
	return names, err
}

// Add adds an endpoint, and returns it with its secret. repeat says that an earlier request with that key had added it.
func Add(ctx context.Context, actor access.Actor, address string, events []string, key string) (_ Endpoint, repeat bool, err error) {
	auth, err := actor.May(access.ManageWebhooks, "")
	if err != nil {
		return Endpoint{}, false, err
	}
	var made string
	request := strings.Join(append([]string{address}, events...), " ")
	id, err := auth.Once("webhook.added", key, request).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		endpoint, err := NewEndpoint(address, auth.Guard, tx.Now())
		if err == nil {
			endpoint.Events, err = checkEvents(events)
		}
		if err != nil {
			return "", err
		}
		made = endpoint.ID
		return endpoint.ID, changeWebhooks(ctx, auth, tx, func(endpoints Endpoints) (Endpoints, error) {
			if len(endpoints) >= MaxEndpoints {
				return nil, usererr.Conflict("too_many_webhooks", "A company may have at most %s webhooks.", MaxEndpoints)
			}
			endpoint.log(auth, tx, access.WebhookAdded)
			return append(endpoints, endpoint), nil
		})
	})
	if err != nil {
		return Endpoint{}, false, err
	}
	endpoints, err := table.Or(Item(auth.CompanyID).Get(ctx, auth.DB))
	if i := slices.IndexFunc(endpoints, func(w Endpoint) bool { return w.ID == id }); i >= 0 {
		return endpoints[i], id != made, nil
	}
	return Endpoint{}, false, cmp.Or(err, hiring.ErrRemovedSince)
}

var errNotFound = usererr.NotFound("webhook_not_found", "There is no such webhook.")

// Subscribe says which of the optional events an endpoint gets, and returns it without its secret.
// seen is the events that the caller believes it gets, or nil to skip that check.
func Subscribe(ctx context.Context, actor access.Actor, id string, events []string, seen *[]string) (Endpoint, error) {
	return changeOne(ctx, actor, id, access.WebhookChanged, func(e *Endpoint) error {
		next, err := checkEvents(events)
		if err == nil && seen != nil && !slices.Equal(*seen, e.Events) && !slices.Equal(next, e.Events) {
			return usererr.Conflict("stale", "Someone else has changed this webhook. Look at it as it is now, and try again.")
		}
		e.Events = next
		return err
	})
}

// Enable lets an endpoint that has answered 410 get calls again. What it missed meanwhile is not sent.
func Enable(ctx context.Context, actor access.Actor, id string) (Endpoint, error) {
	return changeOne(ctx, actor, id, access.WebhookEnabled, func(e *Endpoint) error {
		e.Disabled, e.DisabledAt = false, time.Time{}
		return nil
	})
}

func changeOne(
	ctx context.Context, actor access.Actor, id string, what access.Change, change func(*Endpoint) error,
) (changed Endpoint, err error) {
	auth, err := actor.May(access.ManageWebhooks, "")
	if err != nil {
		return changed, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		return changeWebhooks(ctx, auth, tx, func(endpoints Endpoints) (Endpoints, error) {
			i := slices.IndexFunc(endpoints, func(w Endpoint) bool { return w.ID == id })
			if i < 0 {
				return nil, errNotFound
			}
			err := change(&endpoints[i])
			changed = endpoints[i]
			changed.log(auth, tx, what)
			return endpoints, err
		})
	})
	changed.Secret = ""
	return changed, err
}

func (e Endpoint) log(auth access.Authorized, tx *table.Tx, what access.Change) {
	auth.LogChange(tx, "", access.Detail{Change: what, Of: e.ID, Name: e.Host()})
}

// Remove removes an endpoint. Calls still to be made to it are skipped.
func Remove(ctx context.Context, actor access.Actor, id string) error {
	auth, err := actor.May(access.ManageWebhooks, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		return changeWebhooks(ctx, auth, tx, func(endpoints Endpoints) (Endpoints, error) {
			i := slices.IndexFunc(endpoints, func(w Endpoint) bool { return w.ID == id })
			if i < 0 {
				return nil, errNotFound
			}
			endpoints[i].log(auth, tx, access.WebhookRemoved)
			return slices.Delete(endpoints, i, i+1), nil
		})
	})
}

func changeWebhooks(ctx context.Context, auth access.Authorized, tx *table.Tx, change func(Endpoints) (Endpoints, error)) error {
	c, err := company.Item(auth.CompanyID).Get(ctx, tx)
	if err != nil {
		return err
	}
	endpoints, err := table.Or(Item(auth.CompanyID).Get(ctx, tx))
	if err != nil {
		return err
	}
	if endpoints, err = change(endpoints); err != nil {
		return err
	}
	var events []string
	for _, endpoint := range endpoints {
		events = append(events, endpoint.Events...)
	}
	c.Webhooks, c.WebhookEvents = len(endpoints), strings.Join(slices.Compact(slices.Sorted(slices.Values(events))), " ")
	company.Item(auth.CompanyID).Put(tx, c)
	Item(auth.CompanyID).Put(tx, &endpoints)
	return nil
}

package desk

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/company"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// Keys lists the company's API keys.
func (s Staff) Keys(ctx context.Context, paging store.Paging) (store.List[company.Key], error) {
	if err := s.Admin(); err != nil {
		return store.List[company.Key]{}, err
	}
	return store.APIKeys(s.CompanyID).List(ctx, s.DB, paging, nil)
}

// errRemovedSince answers the repeat of a request whose result someone has removed.
var errRemovedSince = refusal.Conflict("removed_since", "This was created by an earlier request, and has been removed since.")

// CreateKey makes an API key. Its token cannot be had again: a repeat of the request gets none.
func (s Staff) CreateKey(ctx context.Context, name string, role company.Role, requestKey string) (*company.Key, company.Token, error) {
	if err := s.Admin(); err != nil {
		return nil, "", err
	}
	key, token, err := company.NewKey(s.CompanyID, name, role, s.DB.Now())
	if err != nil {
		return nil, "", err
	}
	id, err := s.once("key.created", requestKey, []any{name, role}).Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		store.APIKey(s.CompanyID, key.ID).Put(tx, key)
		return key.ID, nil
	})
	switch {
	case err != nil:
		return nil, "", err
	case id == key.ID:
		return key, token, nil
	}
	if key, err = store.APIKey(s.CompanyID, id).Get(ctx, s.DB); key == nil {
		return nil, "", cmp.Or(err, errRemovedSince)
	}
	return key, "", nil
}

// RevokeKey makes a key useless at once.
func (s Staff) RevokeKey(ctx context.Context, id string) error {
	if err := s.Admin(); err != nil {
		return err
	}
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		key, err := store.APIKey(s.CompanyID, id).Get(ctx, tx)
		if key == nil && err == nil {
			return refusal.NotFound("key_not_found", "There is no such key.")
		}
		store.APIKey(s.CompanyID, id).Delete(tx)
		return err
	})
}

// Webhooks returns the company's endpoints, without their secrets.
func (s Staff) Webhooks(ctx context.Context) (company.Webhooks, error) {
	if err := s.Admin(); err != nil {
		return nil, err
	}
	endpoints, err := store.Or(store.Webhooks(s.CompanyID).Get(ctx, s.DB))
	for i := range endpoints {
		endpoints[i].Secret = ""
	}
	return endpoints, err
}

// AddWebhook adds an endpoint, and returns it with its secret.
func (s Staff) AddWebhook(ctx context.Context, address, key string) (company.Webhook, error) {
	if err := s.Admin(); err != nil {
		return company.Webhook{}, err
	}
	id, err := s.once("webhook.added", key, address).Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		endpoint, err := company.NewWebhook(address, s.Guard, tx.Now())
		if err != nil {
			return "", err
		}
		return endpoint.ID, s.changeWebhooks(ctx, tx, func(endpoints company.Webhooks) (company.Webhooks, error) {
			if len(endpoints) >= company.MaxWebhooks {
				return nil, refusal.Conflict("too_many_webhooks", "A company may have at most %s webhooks.", company.MaxWebhooks)
			}
			return append(endpoints, endpoint), nil
		})
	})
	if err != nil {
		return company.Webhook{}, err
	}
	endpoints, err := store.Or(store.Webhooks(s.CompanyID).Get(ctx, s.DB))
	if i := slices.IndexFunc(endpoints, func(w company.Webhook) bool { return w.ID == id }); i >= 0 {
		return endpoints[i], nil
	}
	return company.Webhook{}, cmp.Or(err, errRemovedSince)
}

// RemoveWebhook removes an endpoint. Calls still owed to it are skipped.
func (s Staff) RemoveWebhook(ctx context.Context, id string) error {
	if err := s.Admin(); err != nil {
		return err
	}
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		return s.changeWebhooks(ctx, tx, func(endpoints company.Webhooks) (company.Webhooks, error) {
			i := slices.IndexFunc(endpoints, func(w company.Webhook) bool { return w.ID == id })
			if i < 0 {
				return nil, refusal.NotFound("webhook_not_found", "There is no such webhook.")
			}
			return slices.Delete(endpoints, i, i+1), nil
		})
	})
}

func (s Staff) changeWebhooks(ctx context.Context, tx *store.Tx, change func(company.Webhooks) (company.Webhooks, error)) error {
	c, err := store.Company(s.CompanyID).Get(ctx, tx)
	if err != nil {
		return err
	}
	endpoints, err := store.Or(store.Webhooks(s.CompanyID).Get(ctx, tx))
	if err != nil {
		return err
	}
	if endpoints, err = change(endpoints); err != nil {
		return err
	}
	c.Webhooks = len(endpoints)
	store.Company(s.CompanyID).Put(tx, c)
	store.Webhooks(s.CompanyID).Put(tx, &endpoints)
	return nil
}

package team

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

func Keys(ctx context.Context, actor access.Actor, paging page.Request) (page.List[access.Key], error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return page.List[access.Key]{}, err
	}
	return access.Keys(auth.CompanyID).List(ctx, auth.DB, paging, nil)
}

// CreateKey makes an API key. Its token cannot be had again: a repeat of the request gets none.
func CreateKey(
	ctx context.Context, actor access.Actor, name string, role access.Role, requestKey string,
) (*access.Key, access.Token, error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, "", err
	}
	key, token, err := access.NewKey(auth.CompanyID, name, role, auth.DB.Now())
	if err != nil {
		return nil, "", err
	}
	id, err := auth.Once("key.created", requestKey, []any{name, role}).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		access.KeyItem(auth.CompanyID, key.ID).Put(tx, key)
		auth.LogRights(tx, "", access.Detail{Change: access.KeyCreated, Of: key.ID, Name: key.Name, Role: key.Role})
		return key.ID, nil
	})
	switch {
	case err != nil:
		return nil, "", err
	case id == key.ID:
		return key, token, nil
	}
	if key, err = access.KeyItem(auth.CompanyID, id).Get(ctx, auth.DB); key == nil {
		return nil, "", cmp.Or(err, hiring.ErrRemovedSince)
	}
	return key, "", nil
}

// RevokeKey makes a key useless at once.
func RevokeKey(ctx context.Context, actor access.Actor, id string) error {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		key, err := access.KeyItem(auth.CompanyID, id).Get(ctx, tx)
		if key == nil {
			return cmp.Or(err, usererr.NotFound("key_not_found", "There is no such key."))
		}
		access.KeyItem(auth.CompanyID, id).Delete(tx)
		auth.LogRights(tx, "", access.Detail{Change: access.KeyRevoked, Of: id, Name: key.Name})
		return nil
	})
}

// Package views saves a list's filter, order and columns under a name, for a posting's recruiters.
package views

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const (
	maxViews = 30
	maxQuery = 4000 // bytes
)

// View is a saved list.
type View struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Query string `json:"query" doc:"The parameters of GET /v1/applicants, without posting_id."`
}

// Views is a posting's saved views, oldest first.
type Views struct {
	All []View `json:"all"`
}

var Type = &table.Type[Views]{Name: "views"}

// item is in its posting's partition, and so is erased with that.
func item(postingID string) table.Item[Views] { return Type.At(posting.Partition(postingID), "views") }

// Of returns a posting's views. A filter can give away what is for recruiters, so reviewers get none.
func Of(ctx context.Context, actor access.Actor, postingID string) ([]View, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return nil, err
	}
	if _, err := posting.Read(ctx, auth, auth.DB, postingID); err != nil {
		return nil, err
	}
	stored, err := table.Or(item(postingID).Get(ctx, auth.DB))
	return stored.All, err
}

// Add saves a view. key is the Idempotency-Key, or empty.
func Add(ctx context.Context, actor access.Actor, postingID, name, query, key string) (View, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return View{}, err
	}
	request := auth.Once("view.added"+postingID, key, View{Name: name, Query: query})
	id, err := request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		id := ident.Short()
		return id, change(ctx, auth, tx, postingID, func(all []View) ([]View, error) {
			added, err := View{id, name, query}.normal(all)
			return append(all, added), err
		})
	})
	if err != nil {
		return View{}, err
	}
	all, err := Of(ctx, actor, postingID)
	if i := slices.IndexFunc(all, func(v View) bool { return v.ID == id }); i >= 0 {
		return all[i], nil
	}
	return View{}, cmp.Or(err, hiring.ErrRemovedSince)
}

// Remove removes a view.
func Remove(ctx context.Context, actor access.Actor, postingID, id string) error {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		return change(ctx, auth, tx, postingID, func(all []View) ([]View, error) {
			i := slices.IndexFunc(all, func(v View) bool { return v.ID == id })
			if i < 0 {
				return nil, usererr.NotFound("view_not_found", "There is no such view.")
			}
			return slices.Delete(all, i, i+1), nil
		})
	})
}

func change(ctx context.Context, auth access.Authorized, tx *table.Tx, postingID string, edit func([]View) ([]View, error)) error {
	if _, err := posting.Read(ctx, auth, tx, postingID); err != nil {
		return err
	}
	posting.Item(postingID).RequireUnchanged(tx) // so that no view commits after the posting's erasure
	stored, err := table.Or(item(postingID).Get(ctx, tx))
	if err == nil {
		stored.All, err = edit(stored.All)
	}
	item(postingID).Put(tx, &stored)
	auth.LogChange(tx, postingID, access.Detail{Change: access.PostingEdited})
	return err
}

func (v View) normal(others []View) (_ View, err error) {
	if len(others) >= maxViews {
		return v, usererr.Conflict("too_many_views", "A posting may have at most %s saved views.", maxViews)
	}
	var problems usererr.Fields
	v.Name, err = normal.RequiredLine(v.Name, 50)
	if err == nil && slices.ContainsFunc(others, func(other View) bool { return strings.EqualFold(other.Name, v.Name) }) {
		err = usererr.Invalid("repeated", "A view is named “%s” already.", v.Name)
	}
	problems.Check("name", err)
	v.Query, err = normalQuery(v.Query)
	problems.Check("query", err)
	return v, problems.Err()
}

func normalQuery(query string) (string, error) {
	parameters, err := url.ParseQuery(strings.TrimPrefix(query, "?"))
	switch {
	case len(query) > maxQuery:
		return "", usererr.Invalid("too_long", "Use at most %s characters.", maxQuery)
	case err != nil:
		return "", usererr.Invalid("bad_query", "Give a list's parameters, such as %s.", "stage=applied&sort=-score")
	case parameters.Has("q"), parameters.Has("people"):
		return "", usererr.Invalid("names_people", "A view cannot look for particular people, since their names would outlast their erasure.")
	}
	known := map[string]bool{"column": true}
	for field := range reflect.TypeFor[search.Filter]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		known[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !known[name] {
			return "", usererr.Invalid("unknown_parameter", "A list has no parameter “%s”.", phrase.Excerpt(name))
		}
	}
	parameters.Del("posting_id")
	return parameters.Encode(), nil
}

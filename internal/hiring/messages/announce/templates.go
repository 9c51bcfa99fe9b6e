package announce

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxTemplates is how many templates a company, and each posting, may have.
const maxTemplates = 50

// SavedTemplate is a text with a name.
type SavedTemplate struct {
	ID           string       `json:"id"`
	PostingID    string       `json:"posting_id,omitempty" doc:"Absent in one for all postings."`
	Name         string       `json:"name"`
	Translations Translations `json:"translations"`
	Version      int          `json:"version"`
}

var TemplateType = &table.Type[SavedTemplate]{Name: "saved_template"}

var errNoTemplate = usererr.NotFound("template_not_found", "There is no such template.")

func templatePartition(companyID, postingID string) string {
	if hiring.CompanyOf(postingID) == companyID {
		return posting.Partition(postingID)
	}
	return company.SettingsPartition(companyID)
}

// templateItem finds a posting's template by its id, which begins with the posting's.
func templateItem(companyID, id string) table.Item[SavedTemplate] {
	return TemplateType.At(templatePartition(companyID, id[:max(0, strings.LastIndex(id, "_"))]), "template#"+id)
}

func templatesOf(ctx context.Context, auth access.Authorized, postingID string) ([]*SavedTemplate, error) {
	all, err := table.In(TemplateType, templatePartition(auth.CompanyID, postingID)).Prefixed("template#").Collect(ctx, auth.DB)
	slices.SortFunc(all, func(a, b *SavedTemplate) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}

// Templates returns a posting's templates, if postingID is set, and then the company's.
func Templates(ctx context.Context, actor access.Actor, postingID string) (own []*SavedTemplate, err error) {
	auth, err := actor.May(access.Message, postingID)
	if err != nil {
		return nil, err
	}
	if postingID != "" {
		if _, err := posting.Read(ctx, auth, auth.DB, postingID); err != nil {
			return nil, err
		} else if own, err = templatesOf(ctx, auth, postingID); err != nil {
			return nil, err
		}
	}
	shared, err := templatesOf(ctx, auth, "")
	return append(own, shared...), err
}

// TemplateEdit is all that a template says.
type TemplateEdit struct {
	Name         string       `json:"name"`
	Translations Translations `json:"translations" doc:"One language is enough, and then serves everyone."`
	Version      int          `json:"version,omitempty" doc:"The one that you read, to get 409 if someone else has made a change since."`
}

func (t *SavedTemplate) put(ctx context.Context, auth access.Authorized, tx *table.Tx, edit TemplateEdit) error {
	if edit.Version != 0 && edit.Version != t.Version {
		return usererr.Conflict("stale", "Someone else has changed this template. Look at it as it is now, and try again.")
	}
	others, err := templatesOf(ctx, auth, t.PostingID)
	if err != nil {
		return err
	} else if t.Version == 0 && len(others) >= maxTemplates {
		return usererr.Conflict("too_many_templates", "There may be at most %s templates here.", maxTemplates)
	}
	var problems usererr.Fields
	before := *t
	t.Name, err = normal.RequiredLine(edit.Name, 100)
	problems.Check("name", err)
	if slices.ContainsFunc(others, func(other *SavedTemplate) bool { return other.ID != t.ID && other.Name == t.Name }) {
		problems.Add("name", "repeated", "Another template has this name.")
	}
	t.Translations = edit.Translations.normal(&problems)
	if edit.Translations == (Translations{}) {
		problems.Add("translations", "required", "Write it in at least one language.")
	}
	if t.Version > 0 && *t == before {
		return problems.Err()
	}
	t.Version++
	templateItem(auth.CompanyID, t.ID).Put(tx, t)
	auth.LogChange(tx, t.PostingID, access.Detail{Change: access.TemplateSaved, Of: t.ID})
	return problems.Err()
}

// AddTemplate saves a template for a posting or, if postingID is empty, the company. key is the Idempotency-Key, or empty.
func AddTemplate(ctx context.Context, actor access.Actor, postingID string, edit TemplateEdit, key string) (*SavedTemplate, error) {
	auth, err := actor.May(access.Message, postingID)
	if err != nil {
		return nil, err
	}
	id, err := auth.Once("template.added"+postingID, key, edit).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		t := &SavedTemplate{ID: ident.New(tx.Now()), PostingID: postingID}
		if postingID != "" {
			if _, err := posting.Read(ctx, auth, tx, postingID); err != nil {
				return "", err
			}
			t.ID = postingID + "_" + t.ID
		}
		return t.ID, t.put(ctx, auth, tx, TemplateEdit{Name: edit.Name, Translations: edit.Translations})
	})
	if err != nil {
		return nil, err
	}
	t, err := readTemplate(ctx, auth, auth.DB, id)
	if errors.Is(err, errNoTemplate) {
		err = hiring.ErrRemovedSince
	}
	return t, err
}

func readTemplate(ctx context.Context, auth access.Authorized, r table.Reader, id string) (*SavedTemplate, error) {
	t, err := templateItem(auth.CompanyID, id).Get(ctx, r)
	if t == nil {
		return nil, cmp.Or(err, errNoTemplate)
	} else if t.PostingID == "" {
		return t, nil
	}
	if _, err = posting.Read(ctx, auth, r, t.PostingID); errors.Is(err, posting.ErrNotFound) {
		err = errNoTemplate
	}
	return t, err
}

// EditTemplate replaces a template. Messages that have been previewed or sent keep their words.
func EditTemplate(ctx context.Context, actor access.Actor, id string, edit TemplateEdit) (t *SavedTemplate, err error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return nil, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		if t, err = readTemplate(ctx, auth, tx, id); err != nil {
			return err
		}
		return t.put(ctx, auth, tx, edit)
	})
	return t, err
}

func RemoveTemplate(ctx context.Context, actor access.Actor, id string) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		t, err := readTemplate(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		templateItem(auth.CompanyID, id).Delete(tx)
		auth.LogChange(tx, t.PostingID, access.Detail{Change: access.TemplateRemoved, Of: id})
		return nil
	})
}

// CopyTemplates is a [posting.Copier] for a posting's saved templates.
func CopyTemplates(ctx context.Context, auth access.Authorized, tx *table.Tx, fromID, toID string) error {
	all, err := templatesOf(ctx, auth, fromID)
	for _, t := range all {
		t.ID, t.PostingID, t.Version = toID+"_"+ident.Short(), toID, 1
		templateItem(auth.CompanyID, t.ID).Put(tx, t)
	}
	return err
}

// ReadTemplate returns a saved template that a posting may use.
func ReadTemplate(ctx context.Context, r table.Reader, postingID, id string) (*SavedTemplate, error) {
	saved, err := templateItem(hiring.CompanyOf(postingID), id).Get(ctx, r)
	if saved == nil || cmp.Or(saved.PostingID, postingID) != postingID {
		return nil, cmp.Or(err, errNoTemplate)
	}
	return saved, nil
}

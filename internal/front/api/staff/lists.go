package staff

import (
	"context"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/hiring/search/texts"
)

// ListSummary is a page of applicants. It is full unless it is the last, or would pass 5 MB.
type ListSummary struct {
	api.List[Summary]
	PreviousCursor string         `json:"previous_cursor,omitempty" doc:"Absent on the first page."`
	Total          int            `json:"total"`
	Stages         map[string]int `json:"stages" doc:"How many match in each stage, by its id, whatever stage or top was asked for."`
	Positions      map[string]int `json:"positions,omitempty" doc:"How many match in each position, whatever position or top was asked for."`
	Tie            *search.Tie    `json:"tie,omitempty" doc:"With top, if the cut falls among equal scores."`
	Swap           *swap          `json:"swap,omitempty" doc:"With top, if the plain and the adjusted scores take different people."`
	NotFound       *[]string      `json:"not_found,omitempty" doc:"With people: the entries that name nobody, whatever the other filters."`
	Unindexed      *int           `json:"unindexed,omitempty" doc:"With text: how many of those whom the other filters let through are not wholly searchable yet."`
	Textless       *int           `json:"textless,omitempty" doc:"With text: how many of them have a résumé without any."`
}

type swap struct {
	In  []string `json:"in" doc:"The ids of those whom only the adjusted scores take."`
	Out []string `json:"out" doc:"And of those whom only the plain scores take."`
}

type snippet struct {
	Source string `json:"source" doc:"resume, note, or a question's id."`
	Text   string `json:"text" doc:"Plain text."`
}

type findInput struct {
	api.Paging
	list.Query
}

func findApplicants(ctx context.Context, actor access.Actor, in *findInput) (*api.Reply[ListSummary], error) {
	found, err := list.Find(ctx, actor, in.Query, in.Page())
	if err != nil {
		return nil, err
	}
	items := api.Map(found.Items, func(item *list.Item) Summary {
		shown := showSummary(item.Summary, item.Posting, item.Position, item.Scores, actor.Now())
		shown.Snippets, shown.AdjustedScore = api.Map(item.Snippets, showSnippet), item.Adjusted
		if found.Posting != nil {
			shown.Columns = api.AnswersOf(item.Answers, found.Posting)
		}
		return shown
	})
	shown := ListSummary{Total: found.Total, Stages: found.Stages, Positions: found.Positions, Tie: found.Tie}
	shown.Items = list.Fit(found, items)
	shown.PreviousCursor, shown.NextCursor = found.Previous, found.Next
	if in.Text != "" {
		shown.Unindexed, shown.Textless = &found.Unindexed, &found.Textless
	}
	if in.People != "" {
		shown.NotFound = new(append([]string{}, found.NotFound...))
	}
	if id := func(s *search.Summary) string { return s.ID }; len(found.Swap.In) > 0 {
		shown.Swap = &swap{api.Map(found.Swap.In, id), api.Map(found.Swap.Out, id)}
	}
	return reply(shown), nil
}

func showSnippet(s list.Snippet) snippet {
	if s.Kind == texts.Answer {
		return snippet{s.Of, s.String()}
	}
	return snippet{string(s.Kind), s.String()}
}

type tagsInput struct {
	PostingID string `query:"posting_id"`
}

func listTags(ctx context.Context, actor access.Actor, in *tagsInput) (*api.Reply[api.List[list.Tag]], error) {
	tags, err := list.Tags(ctx, actor, in.PostingID)
	return reply(api.List[list.Tag]{Items: tags}), err
}

// filterSchema describes a [search.Filter] in a body, where a value may have its JSON type or be text.
type filterSchema struct{}

func (filterSchema) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: false, Properties: map[string]*huma.Schema{},
		Description: "The filters of GET /v1/applicants. {} is everyone in the posting.",
	}
	for field := range reflect.TypeFor[search.Filter]().Fields() {
		forms := []*huma.Schema{{Type: huma.TypeString}}
		switch {
		case field.Type.Kind() == reflect.Slice:
			forms = append(forms, &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}})
		case strings.HasPrefix(field.Tag.Get("enum"), "true,false"):
			forms = append(forms, &huma.Schema{Type: huma.TypeBoolean})
		case field.Tag.Get("number") != "":
			forms = append(forms, &huma.Schema{Type: huma.TypeNumber})
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		schema.Properties[name] = &huma.Schema{OneOf: forms, Description: field.Tag.Get("doc")}
	}
	schema.PrecomputeMessages()
	return schema
}

package migrate

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

var (
	// Format 2 had a second pair of kinds for webhooks, which format 1 could not mistake for its own.
	mergedKinds = map[outbox.KindName]outbox.KindName{"event_webhooks": webhook.Tell.Name, "event_webhook": webhook.Call.Name}

	rawNews = &table.Type[json.RawMessage]{Name: digest.NewsType.Name}
)

// effectTo3 changes finished effects too, since pages still show them.
func effectTo3(row *outbox.Row) (changed bool) {
	if kind, merged := mergedKinds[row.Kind]; merged {
		row.Kind, changed = kind, true
	}
	if row.Reason.Code == "" && row.Reason.Format == messages.NoAddressReason.Format { // format 1 stored no codes
		row.Reason, changed = messages.NoAddressReason, true
	}
	isNumber := isCounter
	if row.Kind == search.Count.Name { // whose arguments are named after stages
		isNumber = func(string) bool { return true }
	}
	return unquote(&row.Args, isNumber) || changed
}

func isCounter(field string) bool {
	return slices.Contains([]string{"count", "sequence", "version", "applied", "booked", "cancelled", "failed"}, field)
}

// unquote makes numbers of some fields of an object. Both older formats stored an effect's numbers as text.
func unquote(object *json.RawMessage, isNumber func(field string) bool) (changed bool) {
	var fields map[string]any
	if json.Unmarshal(*object, &fields) != nil {
		return false // it has no fields
	}
	for name, value := range fields {
		if text, isText := value.(string); isText && isNumber(name) {
			if number, err := strconv.Atoi(cmp.Or(text, "0")); err == nil {
				fields[name], changed = number, true
			}
		}
	}
	encoded, err := json.Marshal(fields)
	if changed && err == nil {
		*object = encoded
	}
	return changed
}

package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// keepUnknown adds to a new document the fields of the old record that a type has no place for, at any
// depth. A later release wrote them, and may be running beside this one.
func keepUnknown(document []byte, old *Record, of reflect.Type) ([]byte, error) {
	stored, value := []byte(old.document), reflect.New(of).Interface()
	if err := old.unmarshal(value); err != nil {
		return nil, fmt.Errorf("%w: it would be overwritten: %w", ErrUnreadable, withoutValues(err))
	}
	known, err := encode(value)
	if err != nil || bytes.Equal(known, stored) {
		return document, err
	}
	var trees [3]any
	for i, data := range [][]byte{document, stored, known} {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&trees[i]); err != nil {
			return nil, err
		}
	}
	copyUnknown(trees[0], trees[1], trees[2])
	return encode(trees[0])
}

// copyUnknown copies into next the fields that stored has and known lacks. known is stored as this release decodes it.
func copyUnknown(next, stored, known any) {
	switch next := next.(type) {
	case map[string]any:
		stored, _ := stored.(map[string]any)
		known, _ := known.(map[string]any)
		for name, value := range stored {
			if _, isKnown := known[name]; isKnown {
				copyUnknown(next[name], value, known[name])
			} else if _, set := next[name]; !set {
				next[name] = value
			}
		}
	case []any:
		stored, _ := stored.([]any)
		known, _ := known.([]any)
		for _, element := range next {
			if i := slices.IndexFunc(known, func(was any) bool { return sameElement(element, was) }); i >= 0 && i < len(stored) {
				copyUnknown(element, stored[i], known[i])
			}
		}
	}
}

// sameElement matches two objects of a list by their id or, if they have none, by their whole content.
func sameElement(a, b any) bool {
	x, isObject := a.(map[string]any)
	y, _ := b.(map[string]any)
	if id, ok := x["id"].(string); ok {
		return y["id"] == id
	}
	return isObject && reflect.DeepEqual(x, y)
}

package web

import (
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-playground/form/v4"

	"jiwon/internal/platform/usererr"
)

var (
	formDecoder  = sync.OnceValue(form.NewDecoder)
	queryDecoder = sync.OnceValue(func() *form.Decoder {
		decoder := form.NewDecoder()
		decoder.RegisterTagNameFunc(queryName)
		return decoder
	})
)

// queryName is a field's query parameter, from the tag that the API reads too.
func queryName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("query"), ",")
	return name
}

// Bind reads a form into a struct, by its fields' tags "form".
func Bind[T any](values url.Values) (T, error) { return bind[T](formDecoder(), values) }

// BindQuery reads query parameters into a struct, by its fields' tags "query". It also returns the parameters that it
// used, for building links.
func BindQuery[T any](values url.Values) (T, url.Values, error) {
	taken := url.Values{}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		for _, value := range values[queryName(f)] {
			if value != "" && !f.Anonymous {
				taken.Add(queryName(f), value)
			}
		}
	}
	bound, err := bind[T](queryDecoder(), taken)
	return bound, taken, err
}

func bind[T any](decoder *form.Decoder, values url.Values) (bound T, err error) {
	// The library would read the rows of an editor, such as "stages[1].name", as lists.
	plain := maps.Clone(values)
	maps.DeleteFunc(plain, func(name string, _ []string) bool { return strings.ContainsAny(name, "[]") })
	err = decoder.Decode(&bound, plain)
	if bad, ok := errors.AsType[form.DecodeErrors](err); ok {
		var problems usererr.Fields
		for _, name := range slices.Sorted(maps.Keys(bad)) {
			problems.Add(name, "malformed", "This cannot be read. Reload the page, and enter it again.")
		}
		err = problems.Err()
	}
	return bound, err
}

package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/platform/ident"
)

// Record is an item as it is stored.
type Record struct {
	Key
	Type     string
	Revision string // changes with every write
	version  int
	document string
	expiry   int64      // Unix time; 0 is never
	extra    attributes // what the stream and the indexes need to see
}

// Expiring is a value that is deleted at some time. The zero time is never.
type Expiring interface{ Expiry() time.Time }

// Indexed is a value with attributes beside its document, for an index or the stream.
type Indexed interface {
	// Attributes gives a string or an int for each, and nil for an attribute to remove.
	Attributes() map[string]any
	// ReadAttributes restores the fields that are stored only as attributes.
	ReadAttributes(text func(name string) string)
}

func recordOf(item attributes) *Record {
	r := &Record{
		Key:  Key{textOf(item["pk"]), textOf(item["sk"])},
		Type: textOf(item["type"]), Revision: textOf(item["rev"]),
		version: int(numberOf(item["v"])), document: textOf(item["doc"]), expiry: numberOf(item["ttl"]), extra: maps.Clone(item),
	}
	for _, name := range []string{"pk", "sk", "type", "rev", "v", "doc", "ttl"} {
		delete(r.extra, name)
	}
	return r
}

func (r *Record) live(now time.Time) bool {
	return r != nil && (r.expiry == 0 || r.expiry > now.Unix())
}

// record encodes a value, given as a pointer. It keeps the fields and attributes of the old record, which may be
// nil, that this release does not know.
func (f *format) record(key Key, value any, old *Record) (*Record, error) {
	r := &Record{Key: key, Type: f.Name, Revision: ident.Short(), version: version, extra: attributes{}}
	document, err := encode(value)
	if err == nil && old != nil {
		maps.Copy(r.extra, old.extra)
		document, err = keepUnknown(document, old, reflect.TypeOf(value).Elem())
	}
	if err != nil {
		return nil, fmt.Errorf("encode a %s: %w", r.Type, err)
	}
	r.document = string(document)
	if expiring, ok := value.(Expiring); ok && !expiring.Expiry().IsZero() {
		r.expiry = expiring.Expiry().Unix()
	}
	if indexed, ok := value.(Indexed); ok {
		for name, attribute := range indexed.Attributes() {
			switch attribute := attribute.(type) {
			case string:
				r.extra[name] = text(attribute)
			case int:
				r.extra[name] = number(int64(attribute))
			default:
				delete(r.extra, name)
			}
		}
	}
	return r, nil
}

// Indexes reports whether the record has the keys that this release gives its value in the indexes.
func (r *Record) Indexes(value Indexed) bool {
	for name, attribute := range value.Attributes() {
		if key, _ := attribute.(string); (strings.HasSuffix(name, "_pk") || strings.HasSuffix(name, "_sk")) && key != textOf(r.extra[name]) {
			return false
		}
	}
	return true
}

func encode(value any) ([]byte, error) {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(document.Bytes()), err
}

func (r *Record) attributes() attributes {
	item := attributesOf(r.Key)
	maps.Copy(item, r.extra)
	item["type"], item["rev"], item["v"], item["doc"] = text(r.Type), text(r.Revision), number(int64(r.version)), text(r.document)
	if r.expiry != 0 {
		item["ttl"] = number(r.expiry)
	}
	return item
}

type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func textOf(value types.AttributeValue) string {
	if s, ok := value.(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

// numberOf gives 0 for what is absent or no whole number.
func numberOf(value types.AttributeValue) int64 {
	if n, ok := value.(*types.AttributeValueMemberN); ok {
		parsed, _ := strconv.ParseInt(n.Value, 10, 64)
		return parsed
	}
	return 0
}

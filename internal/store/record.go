package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/effect"
	"jiwon/internal/platform/ident"
)

// format is the version of the items that this release writes.
const format = 1

type attributes = map[string]types.AttributeValue

// Key is where an item is.
type Key struct{ Partition, Sort string }

func (k Key) valid() bool {
	return k.Sort != "" && len(k.Sort) <= 1024 && len(k.Partition) <= 2048 && utf8.ValidString(k.Partition) && utf8.ValidString(k.Sort)
}

func (k Key) attributes() attributes { return attributes{"pk": text(k.Partition), "sk": text(k.Sort)} }

// CompanyID is the company that the item belongs to.
func (k Key) CompanyID() string {
	_, rest, _ := strings.Cut(k.Partition, "#")
	companyID, _, _ := strings.Cut(rest, "#")
	return companyID
}

// Owner is the id in whose partition a note or an effect's row is.
func (k Key) Owner() string { return k.Partition[strings.LastIndex(k.Partition, "#")+1:] }

// Record is an item as it is stored.
type Record struct {
	Key
	Type     string
	Revision string // changes with every write
	format   int
	document string
	expiry   int64      // Unix time; 0 is never
	extra    attributes // what the stream and the indexes need to see
}

func recordOf(item attributes) *Record {
	return &Record{
		Key:  Key{textOf(item["pk"]), textOf(item["sk"])},
		Type: textOf(item["type"]), Revision: textOf(item["rev"]),
		format: int(numberOf(item["v"])), document: textOf(item["doc"]), expiry: numberOf(item["ttl"]),
	}
}

func newRecord(key Key, kind string, value any) (*Record, error) {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, fmt.Errorf("encode a %s: %w", kind, err)
	}
	r := &Record{Key: key, Type: kind, Revision: ident.Short(), format: format, document: strings.TrimSpace(document.String())}
	if expiring, ok := value.(interface{ Expiry() time.Time }); ok && !expiring.Expiry().IsZero() {
		r.expiry = expiring.Expiry().Unix()
	}
	if row, ok := value.(*effect.Row); ok {
		r.extra = effectAttributes(row)
	}
	return r, nil
}

func (r *Record) attributes() attributes {
	item := r.Key.attributes()
	item["type"], item["rev"], item["v"], item["doc"] = text(r.Type), text(r.Revision), number(format), text(r.document)
	if r.expiry != 0 {
		item["ttl"] = number(r.expiry)
	}
	for name, value := range r.extra {
		item[name] = value
	}
	return item
}

// Decode returns a record's value. It is nil if the record is nil, or has expired:
// DynamoDB takes days to remove such items.
func Decode[T any](r *Record, now time.Time) (*T, error) {
	if r == nil || (r.expiry != 0 && r.expiry <= now.Unix()) {
		return nil, nil
	}
	if r.format != format {
		return nil, fmt.Errorf("a %s has format %d, and this release reads format %d", r.Type, r.format, format)
	}
	value := new(T)
	if err := json.Unmarshal([]byte(r.document), value); err != nil {
		return nil, fmt.Errorf("decode a %s: %w", r.Type, err)
	}
	return value, nil
}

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

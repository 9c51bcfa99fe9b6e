package dynamo

import (
	"bytes"
	"iter"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"go.etcd.io/bbolt"
)

const maxPageBytes = 1 << 20

type scanRequest struct {
	TableName                 string
	ConsistentRead            bool
	Limit                     *int
	ExclusiveStartKey         Item
	FilterExpression          *string
	ExpressionAttributeValues Item
}

type queryRequest struct {
	scanRequest
	IndexName              *string
	KeyConditionExpression string
	ScanIndexForward       *bool
}

type page struct {
	Items               []Item
	Count, ScannedCount int
	LastEvaluatedKey    Item `json:",omitempty"`
}

// span is a range of the table or of an index: from is included, and to is not.
type span struct {
	index      *Index // nil for the table itself
	from, to   []byte
	descending bool
	partition  partition // that pays for the read
}

func (t *Table) scan(in scanRequest) (any, error) {
	p := parser{values: in.ExpressionAttributeValues}
	filter := p.condition(in.FilterExpression)
	if err := p.finish(); err != nil {
		return nil, err
	}
	// No UTF-8 text begins with 255.
	return t.page(in, span{to: []byte{255}}, filter)
}

// Each calls found with every item, as of one moment. Tests read the whole table often, and this is cheaper than a Scan.
func (t *Table) Each(found func(Item)) error {
	return t.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(itemsBucket).ForEach(func(_, data []byte) error {
			item, err := decode(data)
			if err == nil {
				found(item)
			}
			return err
		})
	})
}

func (t *Table) query(in queryRequest) (any, error) {
	p, key := parser{values: in.ExpressionAttributeValues}, t.options.Key
	s := span{descending: in.ScanIndexForward != nil && !*in.ScanIndexForward}
	if in.IndexName != nil {
		index, exists := t.options.Indexes[*in.IndexName]
		if !exists {
			return nil, invalid("The table does not have the specified index: %s", *in.IndexName)
		}
		if in.ConsistentRead {
			return nil, invalid("Consistent reads are not supported on global secondary indexes")
		}
		s.index, key = &index, index.Key
	}
	s.from, s.to = p.keyRange(in.KeyConditionExpression, key)
	s.partition = partition{aws.ToString(in.IndexName), partitionOf(s.from)}
	filter := p.condition(in.FilterExpression)
	for _, test := range filter {
		if slices.Contains(key.names(), test.name) {
			p.fail(invalid("Filter Expression can only contain non-primary key attributes: Primary key attribute: %s", test.name))
		}
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return t.page(in.scanRequest, s, filter)
}

// page stops at the limit or at 1 MB, both counted before the filter. Like DynamoDB it does
// not look ahead, so the page after a full one can be empty.
func (t *Table) page(in scanRequest, s span, filter condition) (*page, error) {
	if err := t.checkName(in.TableName); err != nil {
		return nil, err
	}
	if in.Limit != nil && *in.Limit < 1 {
		return nil, invalid("Limit must be greater than or equal to 1")
	}
	keyNames := t.options.Key.names()
	if s.index != nil {
		keyNames = append(keyNames, s.index.names()...)
	}
	if start := in.ExclusiveStartKey; start != nil {
		if err := s.resume(t.options.Key, start, keyNames); err != nil {
			return nil, err
		}
	}
	out, size := &page{Items: []Item{}}, 0
	return out, t.db.View(func(tx *bbolt.Tx) error {
		items := s.walk(tx)
		if s.index != nil {
			items = t.lagging(tx, s)
		}
		for item, err := range items {
			if err != nil {
				return err
			}
			if s.index != nil {
				item = s.index.entry(t.options.Key, item)
			}
			if filter.holds(item) {
				out.Items, out.Count = append(out.Items, item), out.Count+1
			}
			out.ScannedCount++
			size += item.size()
			if size >= maxPageBytes || in.Limit != nil && out.ScannedCount == *in.Limit {
				out.LastEvaluatedKey = item.only(keyNames...)
				break
			}
		}
		return t.payForRead(s.partition, size, in.ConsistentRead)
	})
}

// resume narrows the span to what comes after a key, whether or not its item still exists.
func (s *span) resume(key Key, start Item, keyNames []string) error {
	if len(start.only(keyNames...)) != len(start) || key.check(start) != nil || s.index != nil && s.index.check(start) != nil {
		return invalid("The provided starting key is invalid")
	}
	place := key.place(start)
	if s.index != nil {
		place = append(s.index.place(start), place...)
	}
	switch {
	case !s.contains(place):
		return invalid("The provided starting key is outside query boundaries based on provided conditions")
	case s.descending:
		s.to = place
	default:
		s.from = slices.Concat(place, []byte{0})
	}
	return nil
}

func (s *span) contains(place []byte) bool {
	return place != nil && bytes.Compare(s.from, place) <= 0 && bytes.Compare(place, s.to) < 0
}

// walk yields the span's items.
func (s *span) walk(tx *bbolt.Tx) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		items := tx.Bucket(itemsBucket)
		cursor := items.Cursor()
		if s.index != nil {
			cursor = tx.Bucket(s.index.bucket()).Cursor()
		}
		var place, value []byte
		step := cursor.Prev
		if !s.descending {
			place, value = cursor.Seek(s.from)
			step = cursor.Next
		} else if beyond, _ := cursor.Seek(s.to); beyond == nil {
			place, value = cursor.Last()
		} else {
			place, value = cursor.Prev()
		}
		for ; s.contains(place); place, value = step() {
			if s.index != nil {
				value = items.Get(value)
			}
			if !yield(decode(value)) {
				return
			}
		}
	}
}

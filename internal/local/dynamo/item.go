package dynamo

import (
	"encoding/binary"
	"errors"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const maxItemBytes = 400 << 10

// Item is an item, or just its key, in the JSON form of the protocol.
type Item map[string]Value

// Value is a string or a whole number. Exactly one is set.
type Value struct {
	S *string `json:",omitempty"`
	N *string `json:",omitempty"`
}

// Size is the value's bytes as DynamoDB counts them: for a number, one for every two
// significant digits, and one more.
func (v Value) Size() int {
	if v.N != nil {
		return (len(strings.Trim(*v.N, "-0"))+1)/2 + 1
	}
	return len(v.text())
}

func (v Value) text() string {
	switch {
	case v.S != nil:
		return *v.S
	case v.N != nil:
		return *v.N
	}
	return ""
}

func (v Value) equal(other Value) bool {
	return (v.S == nil) == (other.S == nil) && (v.N == nil) == (other.N == nil) && v.text() == other.text()
}

// check lets through only the plain spelling of a number, so that equal numbers are equal texts.
func (v Value) check() error {
	if (v.S == nil) == (v.N == nil) {
		return invalid("Supplied AttributeValue must contain exactly one of the supported datatypes")
	}
	if v.N == nil {
		return nil
	}
	if n, err := strconv.ParseInt(*v.N, 10, 64); err == nil && strconv.FormatInt(n, 10) == *v.N {
		return nil
	}
	if _, _, err := big.ParseFloat(*v.N, 10, 64, big.ToZero); err != nil {
		return invalid("A value provided cannot be converted into a number")
	}
	return unknown("a number that is not a plain 64-bit integer")
}

func (item Item) size() (size int) {
	for name, value := range item {
		size += len(name) + value.Size()
	}
	return size
}

func (item Item) check() error {
	for name, value := range item {
		if name == "" {
			return invalid("An attribute name cannot be empty")
		}
		if err := value.check(); err != nil {
			return err
		}
	}
	return nil
}

// only returns those of the named attributes that the item has.
func (item Item) only(names ...string) Item {
	kept := make(Item, len(names))
	for _, name := range names {
		if value, ok := item[name]; ok {
			kept[name] = value
		}
	}
	return kept
}

// encode gives the form on disk. Each attribute is 'S' or 'N', its name and its value, the
// last two each after its length. Equal items give equal bytes.
func (item Item) encode() []byte {
	data := make([]byte, 0, item.size()+8*len(item))
	names := slices.AppendSeq(make([]string, 0, len(item)), maps.Keys(item))
	slices.Sort(names)
	for _, name := range names {
		value, kind := item[name], byte('S')
		if value.N != nil {
			kind = 'N'
		}
		data = append(data, kind)
		for _, text := range []string{name, value.text()} {
			data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
		}
	}
	return data
}

var errDamaged = errors.New("an item on disk is damaged")

// decode returns nil for no data. The item shares no memory with the data.
func decode(data []byte) (Item, error) {
	if data == nil {
		return nil, nil
	}
	item, copied := Item{}, string(data)
	for at := 0; at < len(data); {
		kind := data[at]
		at++
		var texts [2]string
		for i := range texts {
			length, n := binary.Uvarint(data[at:])
			if n <= 0 || length > uint64(len(data)-at-n) {
				return nil, errDamaged
			}
			texts[i] = copied[at+n : at+n+int(length)]
			at += n + int(length)
		}
		switch text := texts[1]; kind {
		case 'S':
			item[texts[0]] = Value{S: &text}
		case 'N':
			item[texts[0]] = Value{N: &text}
		default:
			return nil, errDamaged
		}
	}
	return item, nil
}

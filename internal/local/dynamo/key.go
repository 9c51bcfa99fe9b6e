package dynamo

import "strings"

// Key names the two attributes, both strings, by which a table or an index is ordered.
type Key struct{ Partition, Sort string }

func (k Key) names() []string { return []string{k.Partition, k.Sort} }

// checkPresent refuses a key attribute that the item has and DynamoDB would not take.
func (k Key) checkPresent(item Item) error {
	for i, name := range k.names() {
		switch value, present := item[name]; {
		case !present:
		case value.S == nil:
			return invalid("Type mismatch for key %s, expected: S", name)
		case *value.S == "":
			return invalid("The AttributeValue for a key attribute cannot contain an empty string value. Key: %s", name)
		case len(*value.S) > 2048>>i:
			return invalid("Size of key %s has exceeded the maximum size limit of %d bytes", name, 2048>>i)
		}
	}
	return nil
}

func (k Key) in(item Item) bool { return item[k.Partition].S != nil && item[k.Sort].S != nil }

// check refuses an item whose key is missing or invalid.
func (k Key) check(item Item) error {
	if err := k.checkPresent(item); err != nil || k.in(item) {
		return err
	}
	return invalid("One of the required keys was not given a value")
}

// checkAlone requires a valid key with no other attribute.
func (k Key) checkAlone(key Item) error {
	if len(key) != 2 {
		return invalid("The provided key element does not match the schema")
	}
	if err := key.check(); err != nil {
		return err
	}
	return k.check(key)
}

// place is the item's bbolt key. It sorts by partition, then by sort key.
func (k Key) place(item Item) []byte { return join(*item[k.Partition].S, *item[k.Sort].S) }

// join gives bytes that sort as the texts do, by the first and then by the next, whatever
// follows them. Each text ends in 0 1, and a 0 within it becomes 0 255.
func join(texts ...string) (joined []byte) {
	for _, text := range texts {
		joined = append(append(joined, strings.ReplaceAll(text, "\x00", "\x00\xff")...), 0, 1)
	}
	return joined
}

// past is the first place after all that begin with the joined texts.
func past(texts ...string) []byte {
	joined := join(texts...)
	joined[len(joined)-1]++
	return joined
}

// partitionOf is the first of the texts that a place joins.
func partitionOf(place []byte) string {
	first, _, _ := strings.Cut(string(place), "\x00\x01")
	return strings.ReplaceAll(first, "\x00\xff", "\x00")
}

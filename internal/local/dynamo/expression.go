package dynamo

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed reserved.txt
var reservedList string // DynamoDB's reserved words

var reserved = sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(reservedList)) })

// The forms of expression that the table knows. A condition or a filter is one or more
// tests with OR between them.
var (
	absenceForm  = regexp.MustCompile(`^attribute_not_exists\(([A-Za-z]\w*)\)$`)
	equalityForm = regexp.MustCompile(`^([A-Za-z]\w*) = (:\w+)$`)
	rangeForm    = regexp.MustCompile(`^([A-Za-z]\w*) = (:\w+) AND ([A-Za-z]\w*) BETWEEN (:\w+) AND (:\w+)$`)
)

// condition holds if any of its tests does, or if it has none.
type condition []test

// test wants an attribute to have a value or, with the zero Value, to be absent.
type test struct {
	name string
	want Value
}

func (c condition) holds(item Item) bool {
	return len(c) == 0 || slices.ContainsFunc(c, func(t test) bool { return item[t.name].equal(t.want) })
}

// parser reads the expressions of one request. Its first error is kept for finish.
type parser struct {
	values Item
	used   []string
	err    error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) name(name string) string {
	if _, found := slices.BinarySearch(reserved(), strings.ToUpper(name)); found {
		p.fail(invalid("Attribute name is a reserved keyword; reserved keyword: %s", name))
	}
	return name
}

func (p *parser) value(placeholder string) Value {
	value, defined := p.values[placeholder]
	if !defined {
		p.fail(invalid("An expression attribute value used in expression is not defined; attribute value: %s", placeholder))
	}
	p.used = append(p.used, placeholder)
	return value
}

func (p *parser) condition(expression *string) (c condition) {
	if expression == nil {
		return nil
	}
	if *expression == "" {
		p.fail(invalid("The expression can not be empty"))
	}
	for part := range strings.SplitSeq(*expression, " OR ") {
		if m := absenceForm.FindStringSubmatch(part); m != nil {
			c = append(c, test{name: p.name(m[1])})
		} else if m := equalityForm.FindStringSubmatch(part); m != nil {
			c = append(c, test{p.name(m[1]), p.value(m[2])})
		} else {
			p.fail(unknown("the expression %q", *expression))
		}
	}
	return c
}

// keyRange returns the range of a key condition: from is included, and to is not.
func (p *parser) keyRange(expression string, key Key) (from, to []byte) {
	m := rangeForm.FindStringSubmatch(expression)
	if m == nil {
		p.fail(unknown("the key condition %q", expression))
		return nil, nil
	}
	if (Key{p.name(m[1]), p.name(m[3])}) != key {
		p.fail(invalid("Query condition missed key schema element"))
	}
	partition, low, high := p.value(m[2]), p.value(m[4]), p.value(m[5])
	for _, bound := range []Value{low, high} {
		p.fail(key.check(Item{key.Partition: partition, key.Sort: bound}))
	}
	if low.text() > high.text() {
		p.fail(invalid("The BETWEEN operator requires upper bound to be greater than or equal to lower bound"))
	}
	return join(partition.text(), low.text()), past(partition.text(), high.text())
}

// finish returns what is wrong with the expressions and their values, if anything.
func (p *parser) finish() error {
	if p.values != nil && len(p.values) == 0 {
		p.fail(invalid("ExpressionAttributeValues must not be empty"))
	}
	p.fail(p.values.check())
	for placeholder := range p.values {
		if !slices.Contains(p.used, placeholder) {
			p.fail(invalid("Value provided in ExpressionAttributeValues unused in expressions: keys: {%s}", placeholder))
		}
	}
	return p.err
}

package query

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A rank is what Sort and Distinct need to know of a record.
type rank struct {
	keys []sortKey
	// combination digests the values of the Distinct fields.
	combination [16]byte
}

func (q Query) rank(record Record) rank {
	r := rank{keys: make([]sortKey, len(q.Sort))}
	for i, term := range q.Sort {
		r.keys[i] = newSortKey(record.Get(strings.TrimPrefix(term, "-")))
	}
	if len(q.Distinct) == 0 {
		return r
	}
	var values []string
	for _, field := range record {
		if string(field.Value) != "null" && slices.ContainsFunc(q.Distinct, func(name string) bool { return within(field.Name, name) }) {
			values = append(values, string(appendCanonical(strconv.AppendQuote(nil, field.Name), gjson.ParseBytes(field.Value))))
		}
	}
	slices.Sort(values)
	sum := sha256.Sum256([]byte(strings.Join(values, ",")))
	copy(r.combination[:], sum[:])
	return r
}

// appendCanonical writes a value so that equal values give equal bytes, however their numbers and texts were spelt.
func appendCanonical(out []byte, value gjson.Result) []byte {
	switch value.Type {
	case gjson.String:
		return strconv.AppendQuote(out, value.Str)
	case gjson.Number:
		return append(out, ParseDecimal(value.Raw).String()...)
	case gjson.JSON:
		out = append(out, value.Raw[0])
		for name, child := range value.ForEach {
			out = append(appendCanonical(strconv.AppendQuote(out, name.Str), child), ',')
		}
		return append(out, ']')
	}
	return append(out, value.Raw...)
}

func (q Query) compare(a, b rank) int {
	for i, term := range q.Sort {
		if order := a.keys[i].compare(b.keys[i], term[0] == '-'); order != 0 {
			return order
		}
	}
	return 0
}

// repeats returns a function that reports whether Distinct leaves out a record, given those that it was asked about before.
func (q Query) repeats() func(rank) bool {
	seen := map[[16]byte]bool{}
	return func(r rank) bool {
		repeated := seen[r.combination]
		seen[r.combination] = len(q.Distinct) > 0
		return repeated
	}
}

// ranked is a record, or the means to find one.
type ranked[T any] struct {
	rank
	item T
}

// ordered sorts records, and keeps the first of each combination.
func ordered[T any](q Query, records []ranked[T]) []ranked[T] {
	slices.SortStableFunc(records, func(a, b ranked[T]) int { return q.compare(a.rank, b.rank) })
	kept, repeats := records[:0], q.repeats()
	for _, record := range records {
		if !repeats(record.rank) {
			kept = append(kept, record)
		}
	}
	return kept
}

// sortKey orders any values: numbers and numeric strings first, then the rest as text.
type sortKey struct {
	absent, textual bool
	number          float64
	long            digits
	text            string
}

func newSortKey(raw json.RawMessage) sortKey {
	value := gjson.ParseBytes(raw)
	if n, ok := number(value); ok {
		return sortKey{number: n, long: longInteger(value, n)}
	}
	return sortKey{absent: value.Type == gjson.Null, textual: true, text: strings.ToLower(value.String())}
}

// compare puts absent values last in either direction.
func (k sortKey) compare(other sortKey, descending bool) int {
	order := cmp.Or(falseFirst(k.textual, other.textual), cmp.Compare(k.number, other.number), strings.Compare(k.text, other.text))
	if order == 0 {
		order = k.long.compare(other.long)
	}
	if descending {
		order = -order
	}
	return cmp.Or(falseFirst(k.absent, other.absent), order)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

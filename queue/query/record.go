// Package query turns a job's rows into flat records, and selects, filters,
// sorts and pages them.
package query

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// URLField names the page that a record came from.
const URLField = "_url"

// A record has these only if its page was redirected, or its row has warnings.
const finalURLField, warningsField = "_final_url", "_warnings"

// pageFields come last among the columns, and no select leaves them out.
var pageFields = []string{URLField, finalURLField, warningsField}

// Field is one named value of a record.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Record is a flat record. It marshals to an object with its fields in order.
type Record []Field

// Get returns a field's value, or nil.
func (r Record) Get(name string) json.RawMessage {
	for _, field := range r {
		if field.Name == name {
			return field.Value
		}
	}
	return nil
}

// MarshalJSON keeps the fields in the order of the schema.
func (r Record) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, field := range r {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(gjson.AppendJSONString(out, field.Name), ':'), field.Value...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads an object, keeping the order of its members.
func (r *Record) UnmarshalJSON(object []byte) error {
	*r = nil
	for name, value := range gjson.ParseBytes(object).ForEach {
		*r = append(*r, Field{name.Str, json.RawMessage(value.Raw)})
	}
	return nil
}

// Flatten returns the records in the envelope of the page at url.
//
// An object is one record, and a list gives one record per item. A wrapper also gives one record per item: it is an
// object with one list of objects and at most one other property, which every item inherits. If each names a list,
// that list's items are the records, whatever other properties there are. Nested objects become dotted names, and
// other lists stay values.
func Flatten(url, envelope, each string) []Record {
	data := gjson.Get(envelope, "data")
	var inherited []member
	items := data.Array() // an object is a list of one
	if data.IsObject() {
		inherited, items = unwrap(leaves(nil, "", data), gjson.Get(envelope, "missing").Array(), each)
	}
	var records []Record
	for _, item := range items {
		if members := append(leaves(nil, "", item), inherited...); len(members) > 0 {
			records = append(records, newRecord(members, url))
		}
	}
	return records
}

type member struct {
	name  string
	value gjson.Result
}

func leaves(found []member, path string, value gjson.Result) []member {
	switch {
	case value.IsObject():
		for name, child := range value.ForEach {
			found = leaves(found, strings.TrimPrefix(path+"."+name.Str, "."), child)
		}
	case path != "":
		found = append(found, member{path, value})
	case value.Type != gjson.Null:
		found = append(found, member{"value", value})
	}
	return found
}

// unwrap splits an object's members into the list that holds its records and the members that those inherit. With no
// such list, it returns one item that inherits all the members.
func unwrap(members []member, missing []gjson.Result, each string) (inherited []member, items []gjson.Result) {
	at := slices.IndexFunc(members, func(m member) bool { return m.name == each && m.value.IsArray() })
	if each == "" {
		at = wrappedList(members, missing)
	} else if at < 0 {
		return nil, nil
	}
	if at < 0 {
		return members, make([]gjson.Result, 1)
	}
	items = members[at].value.Array()
	return slices.Delete(members, at, at+1), items
}

// wrappedList returns the index of a wrapper's list, or -1. It counts missing properties too, so that all the pages of
// a job are read the same way, whatever was found on each.
func wrappedList(members []member, missing []gjson.Result) int {
	at := slices.IndexFunc(members, member.listsObjects)
	if at < 0 || slices.ContainsFunc(members[at+1:], member.listsObjects) {
		return -1
	}
	beside := len(members) - 1
	for _, pointer := range missing {
		if !strings.HasPrefix(strings.ReplaceAll(pointer.Str, "/", "."), "."+members[at].name+".") {
			beside++
		}
	}
	if beside > 1 {
		return -1
	}
	return at
}

func (m member) listsObjects() bool { return m.value.IsArray() && m.value.Get("0").IsObject() }

// newRecord builds a record from members. It appends underscores to a name that is already taken.
func newRecord(members []member, url string) Record {
	record := make(Record, 0, len(members)+1)
	taken := map[string]bool{URLField: true, finalURLField: true, warningsField: true}
	for _, m := range members {
		for taken[m.name] {
			m.name += "_"
		}
		taken[m.name] = true
		record = append(record, Field{strings.Clone(m.name), json.RawMessage(m.value.Raw)})
	}
	return append(record, Field{URLField, gjson.AppendJSONString(nil, url)})
}

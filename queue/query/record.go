// Package query turns a job's rows into flat records, and selects, filters,
// sorts and pages them.
package query

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/shape"
)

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
	var records []Record
	for _, members := range split(gjson.Get(envelope, "data"), gjson.Get(envelope, "missing"), each) {
		taken := map[string]bool{URLField: true, FinalURLField: true, warningsField: true}
		record := make(Record, 0, len(members)+1)
		for _, m := range members {
			record = append(record, Field{strings.Clone(freeName(m.name, taken)), json.RawMessage(m.value.Raw)})
		}
		records = append(records, append(record, text(URLField, url)))
	}
	return records
}

func text(name, value string) Field { return Field{name, gjson.AppendJSONString(nil, value)} }

// A member is a value that is no object. at is as in Column.
type member struct {
	name, at string
	value    gjson.Result
}

func dotted(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func leaves(found []member, path, at string, value gjson.Result) []member {
	switch {
	case value.IsObject():
		for name, child := range value.ForEach {
			found = leaves(found, dotted(path, name.Str), shape.Pointer(at, name.Str), child)
		}
	case path != "":
		found = append(found, member{path, at, value})
	case value.Type != gjson.Null:
		found = append(found, member{valueField, at, value})
	}
	return found
}

// split returns the members of each record in data, as Flatten describes.
func split(data, missing gjson.Result, each string) [][]member {
	if !data.IsObject() {
		return itemsOf(data, nil)
	}
	members := leaves(nil, "", "", data)
	at := listNamed(members, each)
	if each == "" {
		at = wrappedList(members, missing.Array())
	}
	switch {
	case at >= 0:
		list := members[at].value
		return itemsOf(list, slices.Delete(members, at, at+1))
	case each == "" && len(members) > 0:
		return [][]member{members}
	}
	return nil
}

func listNamed(members []member, name string) int {
	return slices.IndexFunc(members, func(m member) bool { return m.name == name && m.value.IsArray() })
}

// itemsOf returns the members of each item that has any, its own and then the inherited ones.
func itemsOf(list gjson.Result, inherited []member) [][]member {
	var items [][]member
	for _, item := range list.Array() {
		if members := append(leaves(nil, "", itemPointer, item), inherited...); len(members) > 0 {
			items = append(items, members)
		}
	}
	return items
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

// freeName appends underscores to a name until it is not taken, and takes it.
func freeName(name string, taken map[string]bool) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// maxSearchChars bounds the text of a search.
const maxSearchChars = 200

// A Filter chooses whole rows, by what a job's status and its review count. The zero Filter takes every row.
type Filter struct {
	// Only is complete, incomplete, failed, warned, missing, unsure, or a refresh's change.
	Only string
	// Field goes with missing and unsure. It is a pointer as in a review, with "*" for any record of a list.
	Field string
	// Code narrows warned to one kind of warning.
	Code string
	// Search is text that the row's address, title, error or content must have, in any letter case.
	Search string
}

// Compile returns the filter's test of a row, or a *schema.ArgError.
func (f Filter) Compile() (func(Row) bool, error) {
	isKind, known := f.kinds()[f.Only]
	switch {
	case !known:
		return nil, &schema.ArgError{Arg: "only", Problem: "must be complete, incomplete, failed, warned, missing, unsure, new, changed, same or removed"}
	case f.Field != "" && f.Only != "missing" && f.Only != "unsure":
		return nil, &schema.ArgError{Arg: "field", Problem: "needs only=missing or only=unsure"}
	case f.Field != "" && f.Field[0] != '/':
		return nil, &schema.ArgError{Arg: "field", Problem: "must be a pointer, such as /product/price or /items/*/name"}
	case f.Code != "" && f.Only != "warned":
		return nil, &schema.ArgError{Arg: "code", Problem: "needs only=warned"}
	case utf8.RuneCountInString(f.Search) > maxSearchChars:
		return nil, &schema.ArgError{Arg: "search", Problem: fmt.Sprintf("may have at most %d characters", maxSearchChars)}
	}
	search := strings.ToLower(f.Search)
	return func(r Row) bool { return isKind(r) && (search == "" || r.mentions(search)) }, nil
}

func (f Filter) kinds() map[string]func(Row) bool {
	changed := func(r Row) bool { return r.change == f.Only }
	return map[string]func(Row) bool{
		"":           func(Row) bool { return true },
		"complete":   func(r Row) bool { return !r.Failed && !r.Removed() && !r.Incomplete },
		"incomplete": func(r Row) bool { return r.Incomplete },
		"failed":     func(r Row) bool { return r.Failed },
		"warned":     func(r Row) bool { return len(r.warnings) > 0 && (f.Code == "" || slices.Contains(r.warnings, f.Code)) },
		"missing":    func(r Row) bool { return r.Lacks(f.Field) },
		"unsure":     func(r Row) bool { return r.IsUnsureOf(f.Field) },
		"new":        changed, "changed": changed, "same": changed, "removed": changed,
	}
}

// Lacks reports whether the row's data, or any record in it, has no value for a field.
func (r Row) Lacks(field string) bool { return r.hasAt(field, isBlank) }

// isBlank reports whether a review counts a value as not filled.
func isBlank(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Raw == `""` || value.IsArray() && !value.Get("0").Exists()
}

// hasAt reports whether any value at a pointer passes the test. A row with no data has none.
func (r Row) hasAt(pointer string, test func(gjson.Result) bool) bool {
	data := gjson.Get(r.envelope, "data")
	return r.Format == schema.FormatJSON && data.Exists() && anyAt(data, pointer, test)
}

func anyAt(value gjson.Result, pointer string, test func(gjson.Result) bool) bool {
	if pointer == "" {
		return test(value)
	}
	name, _, _ := strings.Cut(pointer[1:], "/")
	step, rest := pointer[:1+len(name)], pointer[1+len(name):]
	if name == itemPointer && !value.IsObject() {
		return slices.ContainsFunc(value.Array(), func(record gjson.Result) bool { return anyAt(record, rest, test) })
	}
	for key, member := range value.ForEach {
		if shape.Pointer("", key.Str) == step {
			return anyAt(member, rest, test)
		}
	}
	return anyAt(gjson.Result{}, rest, test)
}

// IsUnsureOf reports whether a field has a value whose source is not sure. A list's records have the list's source.
func (r Row) IsUnsureOf(field string) bool {
	if !r.hasAt(field, func(value gjson.Result) bool { return !isBlank(value) }) {
		return false
	}
	sources := gjson.Get(r.envelope, "sources").Map()
	source, own := sources[field]
	if list, _, _ := strings.Cut(field, "/"+itemPointer+"/"); !own {
		source = sources[list]
	}
	return !schema.Source{Confidence: source.Get("confidence").Num}.IsSure()
}

// mentions looks for lower-case text. Of an envelope it reads only the values, and not their names or sources.
func (r Row) mentions(search string) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), search) }
	return slices.ContainsFunc([]string{r.URL, r.FinalURL, r.Title, r.failure, r.Text}, has) ||
		r.hasAt("", func(data gjson.Result) bool { return anyText(data, has) })
}

func anyText(value gjson.Result, test func(string) bool) bool {
	switch value.Type {
	case gjson.Null:
		return false
	case gjson.String:
		return test(value.Str)
	case gjson.JSON:
		for _, member := range value.ForEach {
			if anyText(member, test) {
				return true
			}
		}
		return false
	}
	return test(value.Raw)
}

package query

import (
	"github.com/tidwall/gjson"
)

// Tabulate returns a row's lines in a table of its whole job: its extracted records, or else its title and text, or its
// _error if it failed. rowJSON is a row as status returns it, or one with the envelope's members at its top level.
// The lines of a refresh have its _change.
func Tabulate(rowJSON []byte) []Record {
	row := gjson.ParseBytes(rowJSON)
	return withChange(row, linesOf(row))
}

func isRemoved(row gjson.Result) bool { return row.Get("change").Str == "removed" }

// withChange adds a refresh's change to a row's records.
func withChange(row gjson.Result, records []Record) []Record {
	if change := row.Get("change").Str; change != "" {
		for i := range records {
			records[i] = append(records[i], textField("_change", change))
		}
	}
	return records
}

func linesOf(row gjson.Result) []Record {
	url, text := row.Get("url").Str, row.Get("text")
	switch {
	case row.Get("error").IsObject():
		return []Record{{textField("_error", row.Get("error.message").Str), textField(URLField, url)}}
	case isRemoved(row):
		return []Record{{textField(URLField, url)}}
	case !text.Exists():
		return Flatten(url, row.Raw, "")
	case row.Get("format").Str == "json":
		return Flatten(url, text.Str, "")
	}
	return []Record{{textField("title", row.Get("title").Str), textField("text", text.Str), textField(URLField, url)}}
}

func textField(name, text string) Field { return Field{name, gjson.AppendJSONString(nil, text)} }

package query

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Tabulate returns a row's lines in a table of its whole job: its extracted records, or else its title and text, or its
// _error if it failed. rowJSON is a row as status returns it, or one with the envelope's members at its top level.
func Tabulate(rowJSON []byte) []Record {
	row := gjson.ParseBytes(rowJSON)
	return withRowFields(row, linesOf(row))
}

func isRemoved(row gjson.Result) bool { return row.Get("change").Str == "removed" }

// withRowFields adds to a row's records what it says of its page: a refresh's change, where redirects led, and the
// codes of its warnings.
func withRowFields(row gjson.Result, records []Record) []Record {
	var codes []string
	for _, code := range row.Get("warnings.#.code").Array() {
		codes = append(codes, code.Str)
	}
	for _, field := range [][2]string{{"_change", row.Get("change").Str}, {finalURLField, row.Get("final_url").Str}, {warningsField, strings.Join(codes, " ")}} {
		for i := 0; i < len(records) && field[1] != ""; i++ {
			records[i] = append(records[i], textField(field[0], field[1]))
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

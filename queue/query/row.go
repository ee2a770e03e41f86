package query

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
)

// Row is what tables need of one page's result.
type Row struct {
	Index         int
	URL, FinalURL string
	Format, Title string
	// Text is empty in the json format.
	Text    string
	Formats gjson.Result
	Failed  bool
	// Incomplete says that the envelope is not complete, or that the text was cut.
	Incomplete bool
	// Truncated says that any of the formats was cut, which may leave an envelope complete.
	Truncated bool

	envelope, change, failure string
	warnings                  []string
}

// ParseRow reads a row as status gives it, or one that has its envelope's members in place of text.
func ParseRow(rowJSON []byte) Row {
	parsed := gjson.ParseBytes(rowJSON)
	row := Row{envelope: parsed.Raw}
	for name, value := range parsed.ForEach {
		switch name.Str {
		case "index":
			row.Index = int(value.Int())
		case "url":
			row.URL = value.Str
		case "final_url":
			row.FinalURL = value.Str
		case "format":
			row.Format = value.Str
		case "title":
			row.Title = value.Str
		case "text":
			row.Text, row.envelope = value.Str, value.Str
		case "formats":
			row.Formats = value
		case "truncated":
			row.Truncated = value.Bool()
		case "change":
			row.change = value.Str
		case "error":
			row.Failed, row.failure = value.IsObject(), value.Get("message").Str
		case "warnings":
			for _, code := range value.Get("#.code").Array() {
				row.warnings = append(row.warnings, code.Str)
			}
		}
	}
	if row.Incomplete = row.Truncated; row.Format == schema.FormatJSON {
		row.Text, row.Incomplete = "", !gjson.Get(row.envelope, "complete").Bool()
	}
	row.Incomplete = row.Incomplete && !row.Failed && !row.Removed()
	return row
}

// Removed reports whether a refresh found the page gone.
func (r Row) Removed() bool { return r.change == "removed" }

// remarks returns a refresh's change, where redirects led, and the codes of the warnings, where those apply.
func (r Row) remarks() []Field {
	var fields []Field
	for _, field := range [][2]string{{changeField, r.change}, {FinalURLField, r.FinalURL}, {warningsField, strings.Join(r.warnings, " ")}} {
		if field[1] != "" {
			fields = append(fields, text(field[0], field[1]))
		}
	}
	return fields
}

// A tabulator makes the lines of rows by one layout.
type tabulator struct {
	layout Layout
	each   string
	// names holds the columns' names by their At, and taken every name that the layout gives out.
	names map[string]string
	taken map[string]bool
}

func newTabulator(layout Layout, each string) tabulator {
	t := tabulator{layout, each, map[string]string{}, layout.reserved()}
	for _, column := range layout.Columns {
		t.names[column.At], t.taken[column.Name] = column.Name, true
	}
	return t
}

// lines returns a row's records, or else one line that stands for its page. The first has the row's further formats.
func (t tabulator) lines(row Row) (lines []Record, empty bool) {
	ofPage := append(row.remarks(), text(URLField, row.URL))
	switch {
	case row.Failed:
		ofPage = append(ofPage, text(ErrorField, row.failure))
	case row.Removed():
	case row.Format != schema.FormatJSON:
		lines = []Record{{text(titleField, row.Title), text(textField, row.Text)}}
	default:
		for _, members := range t.split(row.envelope) {
			lines = append(lines, t.record(members))
		}
		empty = len(lines) == 0
	}
	if row.Incomplete || row.Truncated {
		ofPage = append(ofPage, Field{IncompleteField, json.RawMessage("true")})
	}
	if len(lines) == 0 {
		lines = []Record{nil}
	}
	for name, value := range row.Formats.ForEach {
		lines[0] = append(lines[0], Field{formatPrefix + name.Str, json.RawMessage(value.Raw)})
	}
	for i := range lines {
		lines[i] = append(lines[i], ofPage...)
	}
	return lines, empty
}

// split reads every page in the way that the layout sets, whatever was found on it. A page whose list has no items
// keeps its other values.
func (t tabulator) split(envelope string) [][]member {
	data := gjson.Get(envelope, "data")
	if t.layout.Format == "" || !data.IsObject() {
		return split(data, gjson.Get(envelope, "missing"), t.each)
	}
	members := leaves(nil, "", "", data)
	var items [][]member
	if at := slices.IndexFunc(members, func(m member) bool { return m.name == t.layout.List }); at >= 0 {
		list := members[at].value
		members = slices.Delete(members, at, at+1)
		items = itemsOf(list, members)
	}
	if len(items) == 0 && len(members) > 0 {
		return [][]member{members}
	}
	return items
}

func (t tabulator) record(members []member) Record {
	record := make(Record, 0, len(members)+2)
	var taken map[string]bool
	for _, m := range members {
		name, declared := t.names[m.at]
		if !declared {
			if taken == nil {
				taken = maps.Clone(t.taken)
			}
			name = freeName(m.name, taken)
		}
		record = append(record, Field{name, json.RawMessage(m.value.Raw)})
	}
	return record
}

package query

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/controls"
)

// Columns returns the field names in records, those of the page last. The record with the most fields sets the order, so that it
// follows the schema even if the first page lacks a field.
func Columns(records []Record) []string {
	var names columnSet
	for _, record := range records {
		names.add(record)
	}
	return names.list()
}

type columnSet struct {
	names []string
	seen  map[string]bool
	// most is the size of the fullest record, whose names come first.
	most int
}

func (c *columnSet) add(record Record) {
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	for _, field := range record {
		if !c.seen[field.Name] && !slices.Contains(pageFields, field.Name) {
			c.names = append(c.names, field.Name)
		}
		c.seen[field.Name] = true
	}
	if len(record) > c.most {
		c.most = len(record)
		place := map[string]int{}
		for i, field := range record {
			place[field.Name] = i - len(record) // negative, so it sorts before all other names, which have zero
		}
		slices.SortStableFunc(c.names, func(a, b string) int { return place[a] - place[b] })
	}
}

func (c *columnSet) list() []string {
	names := slices.Clip(c.names)
	for _, name := range pageFields {
		if c.seen[name] {
			names = append(names, name)
		}
	}
	return names
}

// WriteCSV writes a header and one line per record. Text that a spreadsheet would run as a formula gets a leading
// apostrophe, and control characters are replaced; lists are written as JSON.
func WriteCSV(w io.Writer, columns []string, records []Record) error {
	if len(columns) == 0 {
		return nil
	}
	out := csv.NewWriter(w)
	cells := make([]string, len(columns))
	for i, name := range columns {
		cells[i] = asText(name)
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	for _, record := range records {
		for i, name := range columns {
			cells[i] = cell(record.Get(name))
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func cell(raw json.RawMessage) string {
	switch value := gjson.ParseBytes(raw); value.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return asText(value.Str)
	default:
		return controls.EscapeJSON(value.Raw)
	}
}

func asText(text string) string {
	// Spreadsheets skip leading blanks, and East Asian ones accept full-width signs.
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 || strings.IndexAny(text, "\t\r") == 0 {
		text = "'" + text
	}
	return controls.Replace(text)
}

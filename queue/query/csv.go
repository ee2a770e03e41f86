package query

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/controls"
)

// CSV writes lines of cells. Text that a spreadsheet would run as a formula gets a leading apostrophe, and control
// characters are replaced; lists are written as JSON.
type CSV struct {
	out   *csv.Writer
	cells []string
}

// NewCSV begins a table with its header.
func NewCSV(w io.Writer, columns []string) (*CSV, error) {
	c := &CSV{csv.NewWriter(w), make([]string, len(columns))}
	for i, name := range columns {
		c.cells[i] = asText(name)
	}
	return c, c.out.Write(c.cells)
}

// Write takes a value or nil for each column.
func (c *CSV) Write(line []json.RawMessage) error {
	for i, value := range line {
		c.cells[i] = cell(value)
	}
	return c.out.Write(c.cells)
}

// Flush ends the table.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

// WriteCSV writes a header and one line per record.
func WriteCSV(w io.Writer, columns []string, records []Record) error {
	out, err := NewCSV(w, columns)
	if err != nil {
		return err
	}
	align := aligner(columns)
	for _, record := range records {
		if err := out.Write(align(record)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// aligner returns a function that puts a record's values in the order of columns. Its result lasts until its next call.
func aligner(columns []string) func(Record) []json.RawMessage {
	place, line := make(map[string]int, len(columns)), make([]json.RawMessage, len(columns))
	for i, name := range columns {
		place[name] = i
	}
	return func(record Record) []json.RawMessage {
		clear(line)
		for _, field := range record {
			if i, ok := place[field.Name]; ok && line[i] == nil {
				line[i] = field.Value
			}
		}
		return line
	}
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

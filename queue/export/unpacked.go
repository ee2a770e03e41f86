package export

import (
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// UnpackedRow is a row as a line of a file: a json row has its envelope's members in place of its text.
type UnpackedRow struct {
	swarmtab.Row
	*swarmtab.Envelope
	// Text and Truncated override the embedded structs' fields of the same names.
	Text      *string `json:"text,omitempty"`
	Truncated bool    `json:"truncated"`
}

// Unpack gives a row in the form that the command line and the console write.
func Unpack(row swarmtab.Row) UnpackedRow {
	line := UnpackedRow{Row: row, Text: &row.Text, Truncated: row.Truncated}
	if row.Change == crawl.Removed {
		line.Text = nil
	} else if envelope, err := row.Envelope(); row.Format == schema.FormatJSON && err == nil {
		line.Envelope, line.Text, line.Truncated = &envelope, nil, row.Truncated || envelope.Truncated
	}
	return line
}

package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema"
)

// withFormats gives a page that came alone as scrape does: its envelope or its text, with the reader's other formats.
func withFormats(cmd *cobra.Command, reader *schema.Reader, page decodedPage, main schema.Output) ([]byte, error) {
	result := struct {
		*schema.Envelope
		Format  string                     `json:"format,omitempty"`
		Text    *string                    `json:"text,omitempty"`
		Formats map[string]json.RawMessage `json:"formats"`
	}{Envelope: main.Envelope, Formats: map[string]json.RawMessage{}}
	if main.Envelope == nil {
		result.Format, result.Text = reader.Format(), &main.Text
	}
	for _, format := range reader.Others() {
		output, err := page.read(reader.As(format))
		if err != nil {
			cmd.PrintErrf("warning: formats has no %s: %s.\n", format, printable(err.Error()))
			continue
		}
		result.Formats[format] = schema.ValueOf(format, output.Text)
	}
	return tool.JSON(result)
}

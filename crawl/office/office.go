// Package office turns office documents and CSV into plain HTML.
package office

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/xml"
	"html"
	"io"
	"strings"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Document is a file's content as HTML.
type Document struct {
	Title     string
	HTML      string // the body's markup
	Truncated bool
}

var (
	// ErrNotDocument reports a sound file of some other kind.
	ErrNotDocument = errcode.New(errcode.Unreadable, "the file is not an office document")
	// ErrLegacy matches the error for a .doc, .xls or .ppt file.
	ErrLegacy = errcode.New(errcode.Unreadable, "the file is in an old binary Office format; save it in the newer one")
)

// Read tells the format from the file's content.
func Read(_ context.Context, file []byte) (Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return Document{}, ErrNotDocument
	}
	part, err := archive.Open("word/document.xml")
	if err != nil {
		return Document{}, ErrNotDocument
	}
	var body struct {
		Paragraphs []struct {
			Text []string `xml:"r>t"`
		} `xml:"body>p"`
	}
	if err := xml.NewDecoder(io.LimitReader(part, 16<<20)).Decode(&body); err != nil {
		return Document{}, errcode.New(errcode.Unreadable, "the document is damaged")
	}
	var out strings.Builder
	for _, p := range body.Paragraphs {
		out.WriteString("<p>" + html.EscapeString(strings.Join(p.Text, "")) + "</p>")
	}
	return Document{HTML: out.String()}, nil
}

// ReadCSV takes decoded text, and returns it as one table.
func ReadCSV(_ context.Context, text string) (Document, error) {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		return Document{}, errcode.Errorf(errcode.Unreadable, "the CSV is damaged: %v", err)
	}
	var out strings.Builder
	tag := "<th>"
	for _, row := range rows {
		out.WriteString("<tr>")
		for _, cell := range row {
			out.WriteString(tag + html.EscapeString(cell))
		}
		tag = "<td>"
	}
	return Document{HTML: "<table>" + out.String() + "</table>"}, nil
}

package firecrawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// shape is what turns a row into a document. A job stores it, and so does its webhook.
type shape struct {
	// Formats are in Firecrawl's names.
	Formats []string `json:"formats"`
	// Warning is about the request's options.
	Warning string `json:"warning,omitempty"`
	// Source is the one URL that the client named, as it wrote it. A batch has none.
	Source string `json:"source,omitempty"`
}

// document has each format under its name, and also metadata and perhaps a warning.
type document map[string]any

type metadata struct {
	SourceURL     string `json:"sourceURL"`
	URL           string `json:"url"`
	StatusCode    int    `json:"statusCode"`
	ContentType   string `json:"contentType"`
	Title         string `json:"title,omitempty"`
	Description   string `json:"description,omitempty"`
	Language      string `json:"language,omitempty"`
	Keywords      string `json:"keywords,omitempty"`
	Robots        string `json:"robots,omitempty"`
	OGTitle       string `json:"ogTitle,omitempty"`
	OGDescription string `json:"ogDescription,omitempty"`
	OGImage       string `json:"ogImage,omitempty"`
	Error         string `json:"error,omitempty"`
}

// isDocument reports whether the row's page gave a complete answer, which may be the site's error.
func isDocument(row crawl.Row) bool { return row.Error == nil || isSitesError(row) || lacksTags(row) }

func isSitesError(row crawl.Row) bool {
	stated := []errcode.Code{errcode.HTTPStatus, errcode.NotFound, errcode.Denied, errcode.Blocked}
	return row.Error != nil && row.Status >= http.StatusBadRequest && slices.Contains(stated, row.Error.Code)
}

// lacksTags reports whether includeTags matched nothing. An action that finds no element has the same code.
func lacksTags(row crawl.Row) bool {
	return row.Error != nil && row.Error.Code == errcode.NoMatch && strings.HasPrefix(row.Error.Message, "selector ")
}

// document takes a row for which isDocument holds.
func (s shape) document(row crawl.Row) (document, error) {
	meta, err := s.metadata(row)
	if err != nil {
		return nil, err
	}
	doc := document{"metadata": meta}
	warnings := []string{s.Warning}
	switch {
	case lacksTags(row):
		s.fillBlank(doc, markdown, "html") // the other formats are of the whole page, and would not be empty
	case row.Error != nil:
		s.fillBlank(doc, s.Formats...)
	default:
		lacking, err := s.fill(doc, row)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, lacking)
	}
	if warning := sentences(append(warnings, warningsOf(row)...)...); warning != "" {
		doc["warning"] = warning
	}
	return doc, nil
}

// fill adds the formats, and says what the extracted data lacks.
func (s shape) fill(doc document, row crawl.Row) (lacking string, err error) {
	for _, name := range s.Formats {
		switch ours := formats[name].ours; {
		case ours == schema.FormatJSON:
			var envelope schema.Envelope
			if err := json.Unmarshal([]byte(row.Text), &envelope); err != nil {
				return "", fmt.Errorf("read the page's data: %w", err)
			}
			doc[name], lacking = envelope.Data, lackOf(envelope)
		case ours == schema.FormatMarkdown:
			doc[name] = textOf(row, ours)
		case ours == schema.FormatHTML && row.ContentType == "": // any other kind of file has no markup of the site's
			doc[name] = cleanHTML(textOf(row, ours), cmp.Or(row.FinalURL, row.URL))
		case ours == row.Format:
			doc[name] = row.Text
		case row.Formats[ours] != nil:
			doc[name] = row.Formats[ours]
		}
	}
	return lacking, nil
}

// textOf is "" for a format that could not be read, of which the row has a warning.
func textOf(row crawl.Row, format string) string {
	if format == row.Format {
		return row.Text
	}
	return gjson.ParseBytes(row.Formats[format]).Str
}

// fillBlank adds those of the formats that were asked for, and always markdown, which clients read without looking at the status.
func (s shape) fillBlank(doc document, names ...string) {
	doc[markdown] = ""
	for _, name := range names {
		if blank := formats[name].blank; blank != "" && slices.Contains(s.Formats, name) {
			doc[name] = json.RawMessage(blank)
		}
	}
}

func lackOf(envelope schema.Envelope) string {
	var missing []string
	for _, pointer := range envelope.Missing {
		missing = append(missing, cmp.Or(strings.TrimPrefix(pointer, "/"), "any record"))
	}
	var lacks []string
	if len(missing) > 0 {
		lacks = append(lacks, "Not found on the page: "+strings.Join(missing, ", ")+".")
	} else if !envelope.Validated {
		lacks = append(lacks, "The data does not pass the schema.")
	}
	if envelope.Truncated {
		lacks = append(lacks, "The page has more than the data holds.")
	}
	return sentences(lacks...)
}

func warningsOf(row crawl.Row) (warnings []string) {
	if lacksTags(row) {
		warnings = append(warnings, "includeTags matches nothing on this page, so no format was read.")
	}
	if row.Truncated {
		warnings = append(warnings, fmt.Sprintf("The page goes on past what was read, or past the %d MiB that a document may have.", crawl.MaxRowBytes>>20))
	}
	for _, warning := range row.Warnings {
		warnings = append(warnings, warning.Message)
	}
	if len(row.Refused) > 0 {
		warnings = append(warnings, "The page led to local origins that the owner has not allowed: "+listed(row.Refused)+".")
	}
	return warnings
}

func (s shape) metadata(row crawl.Row) (metadata, error) {
	var known crawl.Metadata
	if stored := row.Formats[crawl.FormatMetadata]; stored != nil {
		if err := json.Unmarshal(stored, &known); err != nil {
			return metadata{}, fmt.Errorf("read the page's metadata: %w", err)
		}
	}
	meta := metadata{
		SourceURL: row.URL, URL: cmp.Or(row.FinalURL, row.URL), StatusCode: row.Status, Title: row.Title,
		ContentType: cmp.Or(known.ContentType, row.ContentType, "text/html"),
		Description: known.Description, Language: known.Language, Keywords: known.Keywords, Robots: known.Robots,
		OGTitle: known.OGTitle, OGDescription: known.OGDescription, OGImage: known.OGImage,
	}
	if s.Source != "" && row.Index == 0 && row.Depth == 0 {
		meta.SourceURL = s.Source
	}
	if isSitesError(row) {
		meta.Error = row.Error.Message
	}
	return meta, nil
}

// documentsOf converts the rows that are documents.
func (s shape) documentsOf(rows []json.RawMessage) ([]document, error) {
	docs := make([]document, 0, len(rows))
	for _, stored := range rows {
		var row crawl.Row
		if err := json.Unmarshal(stored, &row); err != nil {
			return nil, err
		}
		if !isDocument(row) {
			continue
		}
		doc, err := s.document(row)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

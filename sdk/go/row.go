package swarmtab

import "encoding/json"

// Row is one page's result.
type Row struct {
	Index       int    `json:"index"`
	URL         string `json:"url"`
	FinalURL    string `json:"final_url,omitempty"`
	Status      int    `json:"status"`
	Depth       int    `json:"depth"`
	Format      string `json:"format"`
	Title       string `json:"title,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	// Text is the page in its format. For json, see Envelope.
	Text string `json:"text,omitempty"`
	// Formats holds the page in each of the formats that were asked for: links and seo as JSON, the rest as strings.
	Formats map[string]json.RawMessage `json:"formats,omitempty"`
	// Hash depends on the row's values, or else its text, alone.
	Hash string `json:"hash,omitempty"`
	// Change is new, changed, same or removed in a refresh, unless the page failed.
	Change    string       `json:"change,omitempty"`
	Rendered  bool         `json:"rendered,omitempty"`
	Truncated bool         `json:"truncated,omitempty"`
	Warnings  []RowWarning `json:"warnings,omitempty"`
	Error     *Error       `json:"error,omitempty"`
}

// RowWarning says what a row may lack of its page.
type RowWarning struct {
	// Code is still_changing, data_failed, load_more, frame or script_links.
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Envelope unpacks a row whose format is json.
func (r Row) Envelope() (Envelope, error) {
	var envelope Envelope
	if r.Error != nil {
		return envelope, r.Error
	}
	err := json.Unmarshal([]byte(r.Text), &envelope)
	return envelope, err
}

// ScrapeFacts is what only a scrape says of its page.
type ScrapeFacts struct {
	// NextOffset is nil unless the text, or one of the formats, has more.
	NextOffset *int `json:"next_offset"`
	// Cached says that a kept page was used in place of a request.
	Cached bool `json:"cached,omitempty"`
	// Refused lists the local origins that the page led to, and that had no grant.
	Refused []string        `json:"refused,omitempty"`
	Learnt  json.RawMessage `json:"learnt,omitempty"`
}

// ScrapedPage is the data of a scrape that has no schema or fields.
type ScrapedPage struct {
	Row
	ScrapeFacts
	Screenshot []byte `json:"screenshot,omitempty"`
}

// ScrapedData is the data of a scrape that has a schema or fields. Its own fields are as in a Row.
type ScrapedData struct {
	Envelope
	ScrapeFacts
	URL      string                     `json:"url"`
	FinalURL string                     `json:"final_url,omitempty"`
	Status   int                        `json:"status"`
	Formats  map[string]json.RawMessage `json:"formats,omitempty"`
	Rendered bool                       `json:"rendered,omitempty"`
	Warnings []RowWarning               `json:"warnings,omitempty"`
	Error    *Error                     `json:"error,omitempty"`
}

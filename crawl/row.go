package crawl

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Row is one page's result.
type Row struct {
	Index int `json:"index"`
	// URL is the one that was asked for; FinalURL is set when redirects led elsewhere.
	URL      string `json:"url"`
	FinalURL string `json:"final_url,omitempty"`
	// Status is the last reply's, or zero when there was none.
	Status int    `json:"status"`
	Depth  int    `json:"depth"`
	Format string `json:"format"`
	Title  string `json:"title,omitempty"`
	// Text is the page in its format; for json, the envelope.
	Text string `json:"text"`
	// Formats holds the page in each of PageOptions.Formats, as a JSON string unless the format is itself JSON.
	Formats map[string]json.RawMessage `json:"formats,omitempty"`
	// Hash is HashOf the row as it would be without Formats. One that failed has none.
	Hash string `json:"hash,omitempty"`
	// Change is set by a refresh, unless the page failed.
	Change string `json:"change,omitempty"`
	// ContentType is set for anything but HTML.
	ContentType string         `json:"content_type,omitempty"`
	Rendered    bool           `json:"rendered,omitempty"`
	Truncated   bool           `json:"truncated,omitempty"`
	Warnings    []Warning      `json:"warnings,omitempty"`
	Error       *errcode.Error `json:"error,omitempty"`
	// Screenshot is a scrape's image, in that format.
	Screenshot []byte `json:"screenshot,omitempty"`
	// Cached says that a scrape was answered from a kept page.
	Cached bool `json:"cached,omitempty"`
	// Refused lists, for a scrape, the origins that the page led to and that had no grant.
	Refused []string `json:"refused,omitempty"`
	// Learnt reports, for a scrape, what the examples taught.
	Learnt json.RawMessage `json:"learnt,omitempty"`
}

// HashOf digests a row's values, in whatever order they come, or else its text. Hashes are stored and compared across
// releases, so this can never change.
func HashOf(row Row) string {
	if row.Error != nil || row.Format == formatScreenshot || row.Change == Removed {
		return ""
	}
	content := []byte(row.Text)
	if row.Format == formatJSON {
		content = canonical([]byte(gjson.Get(row.Text, "data").Raw))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// canonical is JSON with its keys sorted and no white space.
func canonical(value []byte) []byte {
	return pretty.Ugly(pretty.PrettyOptions(value, &pretty.Options{SortKeys: true}))
}

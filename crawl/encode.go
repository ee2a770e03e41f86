package crawl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
)

const (
	// MaxRowBytes bounds a row's JSON, so that any row fits in one reply.
	MaxRowBytes = 3 << 20
	// indexBytes is the room left for a row's index and change, which are added after it is encoded.
	indexBytes      = 40
	maxEncodedBytes = MaxRowBytes - indexBytes
	// An incomplete envelope quotes this many characters of its page, in a job's row and in a scrape.
	rowContextChars, scrapeContextChars = 1000, 4000
	// unnumbered is how an encoded Row starts until it commits.
	unnumbered = `{"index":0`
)

var errRowTooLarge = errcode.Errorf(errcode.TooLarge,
	"the result is larger than %d MiB and cannot be cut; narrow it with selector or a smaller schema", MaxRowBytes>>20)

// encodedRow is a row's JSON and what it adds to the job's counts.
type encodedRow struct {
	json             []byte
	complete, failed bool
	filled           []string
	warnings         []Warning
	hash             string
	review           *review.Page // of extracted data
}

// numbered gives the JSON with its index. A map's rows have none.
func (r encodedRow) numbered(index int) []byte {
	rest, ok := bytes.CutPrefix(r.json, []byte(unnumbered))
	if !ok {
		return r.json
	}
	row := append(make([]byte, 0, len(r.json)+indexBytes), unnumbered[:len(unnumbered)-1]...)
	return append(strconv.AppendInt(row, int64(index), 10), rest...)
}

// withChange adds a change to a row that has none.
func (r encodedRow) withChange(change string) encodedRow {
	r.json = fmt.Appendf(r.json[:len(r.json)-1], `,"change":%q}`, change)
	return r
}

// shownURL is an entry's URL as its row gives it: for a page that the caller named, as it was written.
func (j *job) shownURL(entry frontier.Entry) string {
	if j.explores() || j.asked == nil {
		return entry.URL
	}
	return j.asked[entry.Key]
}

// rowOf survives a panic in extraction, so that the page's links are still followed.
func (j *job) rowOf(t task, p *load.Content, failure error, by light) (encoded encodedRow) {
	defer j.surviving(t, func(failed encodedRow) { encoded = failed })
	row := Row{URL: j.shownURL(t.Entry), Status: p.Status, Depth: t.Depth, Format: j.format, Rendered: p.Rendered}
	if asked, _ := scope.Split(t.URL); p.URL != asked {
		row.FinalURL = p.URL.String()
	}
	if p.Kind != fetch.HTML {
		row.ContentType = fetch.MediaType(p.ContentType)
	}
	if j.spec.Kind == KindScrape {
		row.Cached, row.Refused, row.Learnt = p.Cached, j.env.Route.TakeRefused(), j.learnt
	}
	if failure != nil {
		return j.encodeFailure(row, p, failure)
	}
	row.Title, row.Warnings = p.Title, j.warningsOf(t, p)
	return j.encodeContent(row, p, by)
}

func (j *job) encodeContent(row Row, p *load.Content, by light) encodedRow {
	if j.format == formatScreenshot {
		row.Screenshot = p.Screenshot
		others := j.readOthers(&row, "", p, by.reader)
		return encodeWith(row, others)
	}
	contextChars := rowContextChars
	if j.spec.Kind == KindScrape {
		contextChars = scrapeContextChars
	}
	output, err := readContent(p, by.reader, contextChars)
	if err != nil {
		return j.encodeFailure(row, p, err)
	}
	if row.Text, row.Truncated = output.Text, p.Truncated; !schema.IsJSON(row.Format) {
		row.Text = j.withinMaxChars(&row, row.Text)
	}
	others := j.readOthers(&row, output.Text, p, by.reader)
	encoded := encodeWith(row, others)
	if output.Envelope != nil && !encoded.failed {
		encoded.complete, encoded.filled = output.Envelope.Complete, output.Envelope.Filled()
		if j.spec.Kind != KindScrape {
			encoded.review = review.PageOf(by.reader.Shape(), row.URL, by.template, output)
		}
	}
	return encoded
}

// withinMaxChars cuts one of a row's texts, and marks the row if it did.
func (j *job) withinMaxChars(row *Row, text string) string {
	if limit := j.spec.Page.MaxChars; limit > 0 {
		var cut bool
		text, cut = cutChars(text, limit)
		row.Truncated = row.Truncated || cut
	}
	return text
}

// readContent gives a page in the reader's format. Plain text is already its own Markdown.
func readContent(p *load.Content, reader *schema.Reader, contextChars int) (schema.Output, error) {
	if p.IsText() && !schema.IsJSON(reader.Format()) {
		return schema.Output{Text: p.Text}, nil
	}
	doc, err := p.Document()
	if err != nil {
		return schema.Output{}, err
	}
	return reader.Read(doc, contextChars)
}

// encodeRow keeps a row within MaxRowBytes. Longer text is cut and marked; JSON cannot be cut, so its row fails.
func encodeRow(row Row, failure error) encodedRow {
	if failure != nil {
		row.Text, row.Screenshot, row.Error = "", nil, errcode.Describe(failure)
	}
	for {
		row.Hash = HashOf(row)
		data := marshal(row)
		switch {
		case len(data) <= maxEncodedBytes || failure != nil:
			return encodedAs(row, data)
		case schema.IsJSON(row.Format) || row.Text == "":
			return encodeRow(row, errRowTooLarge)
		}
		row.Text, row.Truncated = cutBytes(row.Text, int(int64(len(row.Text))*maxEncodedBytes/int64(len(data)))-indexBytes), true
	}
}

func encodedAs(row Row, data []byte) encodedRow {
	failed := row.Error != nil
	return encodedRow{json: data, failed: failed, complete: !failed && !row.Truncated, hash: row.Hash, warnings: row.Warnings}
}

// marshal does not escape HTML, which would make stored rows larger and protect nothing.
func marshal(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and numbers always encode
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func cutChars(text string, limit int) (kept string, cut bool) {
	for at := range text {
		if limit--; limit < 0 {
			return text[:at], true
		}
	}
	return text, false
}

func cutBytes(text string, limit int) string {
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:max(0, limit)]
}

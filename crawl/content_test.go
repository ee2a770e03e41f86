package crawl_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
)

func inFormat(format string) crawl.PageOptions {
	return crawl.PageOptions{Options: schema.Options{Format: format}}
}

func TestEncodingsGiveTheBrowsersText(t *testing.T) {
	t.Parallel()
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	site := pages{
		"/meta":   file("text/html", encode(japanese.ShiftJIS, `<meta charset="Shift_JIS"><p>日本`)),
		"/header": file("text/html; charset=GBK", encode(simplifiedchinese.GBK, "<p>日本")),
		"/bom":    file("text/html; charset=iso-8859-1", "\ufeff<p>日本"),
		"/utf16":  file("text/plain", encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "日本")),
		"/vague":  file("application/octet-stream", "<!doctype html><p>日本"),
	}
	s := serve(t, site)
	for path := range site {
		assert.Equal(t, "日本", strings.TrimSpace(newRig(t).scrape(s.URL+path, inFormat("text")).Text), path)
	}
}

func TestCompressedBodiesAreReadAndBombsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		coding string
		pack   func(io.Writer) io.WriteCloser
	}{
		{"gzip", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }},
		{"br", func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 1) }},
		{"zstd", func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }},
		{"deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }},
		{"Deflate", func(w io.Writer) io.WriteCloser { raw, _ := flate.NewWriter(w, 1); return raw }},
	} {
		packed := func(text string) http.HandlerFunc {
			var out bytes.Buffer
			w := c.pack(&out)
			_, _ = io.WriteString(w, text)
			w.Close()
			return reply(http.StatusOK, out.String(), "Content-Type", "text/html", "Content-Encoding", c.coding)
		}
		s := serve(t, pages{"/page": packed("<p>unpacked"), "/bomb": packed(strings.Repeat(" ", 8<<20))})
		r := newRig(t)
		r.limits.MaxBodyBytes = 1 << 20
		assert.Contains(t, r.scrape(s.URL+"/page", crawl.PageOptions{}).Text, "unpacked", c.coding)
		assert.Equal(t, "too_large", code(r.scrape(s.URL+"/bomb", crawl.PageOptions{})), c.coding)
	}
}

func TestAGigabyteBombIsRefusedAtTheLimit(t *testing.T) {
	t.Parallel()
	bomb := strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 1024) // a gzip stream may have many members
	s := serve(t, reply(http.StatusOK, bomb, "Content-Type", "text/html", "Content-Encoding", "gzip"))
	assert.Equal(t, "too_large", code(newRig(t).scrape(s.URL, crawl.PageOptions{})))
	assert.Equal(t, 1, s.count("/"))
}

// onePagePDF has no cross-reference table; readers rebuild it.
func onePagePDF(text string) string {
	stream := "BT /F1 12 Tf 72 720 Td (" + text + ") Tj ET"
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj
trailer <</Root 1 0 R>>`, len(stream), stream)
}

func TestARedirectToAPDFGivesItsText(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/report": redirect("/file"), "/file": file("application/pdf; charset=iso-8859-1", onePagePDF("Sales rose in spring")),
		"/vague":  file("application/octet-stream", onePagePDF("Found by its content")),
		"/broken": file("application/pdf", "%PDF-1.4 and nothing more"), "/scan": file("application/pdf", onePagePDF("")),
	})
	r := newRig(t)
	assert.Equal(t, "unreadable", code(r.scrape(s.URL+"/broken", crawl.PageOptions{})))
	assert.Equal(t, "unreadable", code(r.scrape(s.URL+"/scan", crawl.PageOptions{})))
	row := r.scrape(s.URL+"/report", crawl.PageOptions{})
	assert.Equal(t, []string{"Sales rose in spring", "application/pdf"}, []string{row.Text, row.ContentType})
	assert.Equal(t, "Found by its content", r.scrape(s.URL+"/vague", crawl.PageOptions{}).Text)
}

func TestImagesAndArchivesAreNamedAndNotDownloaded(t *testing.T) {
	t.Parallel()
	for sent, want := range map[string]string{"image/png": "image/png", "application/zip": "application/zip", "application/octet-stream": "application/zip"} {
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			file(sent, "PK\x03\x04"+strings.Repeat("\x00", 8<<10))(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done() // the rest never comes
		}))
		row := newRig(t).scrape(s.URL, crawl.PageOptions{})
		assert.Nil(t, row.Error)
		assert.Equal(t, want, row.ContentType)
		assert.Contains(t, row.Text, want)
	}
}

func TestTextJSONAndXMLComeAsTheyAre(t *testing.T) {
	t.Parallel()
	for contentType, body := range map[string]string{
		"text/plain": "a *b*\n  <c>", "application/json": `{"a": "<b>"}`, "application/rss+xml": "<rss><title>News</title></rss>",
	} {
		assert.Equal(t, body, newRig(t).scrape(serve(t, file(contentType, body)).URL, crawl.PageOptions{}).Text)
	}
}

func TestMaxCharsCutsTextAndNeverJSON(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/": "<h1>ééééé</h1>" + links("/a")}), newRig(t)
	page := inFormat("text")
	page.MaxChars = 3
	row := r.scrape(s.URL, page)
	assert.Equal(t, []any{"ééé", true}, []any{row.Text, row.Truncated})

	for _, page.Options = range []schema.Options{{Format: "links"}, {Fields: json.RawMessage(`{"title": "h1"}`)}} {
		row = r.scrape(s.URL, page)
		assert.True(t, json.Valid([]byte(row.Text)) && !row.Truncated, row.Text)
	}
}

func TestARowAboveThreeMiBIsCutOrRefused(t *testing.T) {
	t.Parallel()
	r, log := newRig(t), &memoryLog{}
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{serve(t, pages{"/": "<p>" + strings.Repeat(`é"`, 1<<20)}).URL}, Page: inFormat("text")}
	assert.True(t, r.resume(spec, log).rows[0].Truncated)
	assert.LessOrEqual(t, len(log.rows[0]), crawl.MaxRowBytes)
	assert.Greater(t, len(log.rows[0]), crawl.MaxRowBytes*9/10)

	spec.Page.Options = schema.Options{Fields: json.RawMessage(`{"all": "p"}`)}
	assert.Equal(t, "too_large", code(r.run(spec).rows[0]))
}

func TestFetchGivesEachFormatForAnyStatus(t *testing.T) {
	t.Parallel()
	const source = `<nav><a href="/menu">Menu</a></nav><h1>Not here</h1>`
	s := serve(t, pages{
		"/old": redirect("/gone"), "/gone": reply(http.StatusNotFound, source, "Content-Type", "text/html"),
		"/api": file("application/json", "\ufeff{\"n\": 12345678901234567890}\n"), "/page": "<p>prose", "/busy": reply(http.StatusBadGateway, ""),
	})
	r := newRig(t)
	fetch := func(path string, formats ...string) (crawl.Fetched, error) {
		return crawl.Fetch(t.Context(), r.env.Env, r.limits, s.URL+path, formats)
	}
	got, err := fetch("/old", "markdown", "html", "links", "json")
	require.NoError(t, err)
	assert.Equal(t, []any{404, s.URL + "/gone", source}, []any{got.Status, got.URL, got.Formats["html"]})
	assert.Contains(t, got.Formats["markdown"], "# Not here")
	assert.Contains(t, got.Formats["links"], s.URL+"/menu")
	assert.NotContains(t, got.Formats, "json")

	got, err = fetch("/api", "json")
	require.NoError(t, err)
	assert.Equal(t, `{"n": 12345678901234567890}`, got.Formats["json"])

	got, err = fetch("/busy")
	require.NoError(t, err)
	assert.Equal(t, []int{502, 1}, []int{got.Status, s.count("/busy")})

	_, err = fetch("/page", "json")
	assert.ErrorContains(t, err, "not valid JSON")
	_, err = fetch("/page", "pdf")
	assert.ErrorContains(t, err, "formats:")
}

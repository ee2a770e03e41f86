package warc

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/nlnwa/gowarc/v3"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const site = "https://shop.example"

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func htmlReply(path, body string) kept.Reply {
	return kept.Reply{URL: site + path, Status: 200, Header: http.Header{"Content-Type": {"text/html"}}, ContentType: "text/html", Body: []byte(body)}
}

func pageOf(replies ...kept.Reply) *kept.Page {
	return &kept.Page{URL: replies[0].URL, FinalURL: replies[len(replies)-1].URL, At: noon, Replies: replies}
}

// everyKindOfPage has a moved page that was compressed, a rendered one, one from a browser alone, a file that was not
// downloaded, a redirect that was not followed, the page that it leads to, and a page with no reply.
func everyKindOfPage() []*kept.Page {
	moved := func(from, to string) kept.Reply {
		return kept.Reply{URL: site + from, Status: 301, Header: http.Header{"Location": {to}}, Unread: true}
	}
	rendered := func(path string) *kept.Reply {
		return &kept.Reply{URL: site + path, Status: 200, ContentType: "text/html; charset=utf-8", Body: []byte("<h1>Drawn</h1>")}
	}
	lamp := htmlReply("/lamp?size=l", "<h1>Lamp</h1>")
	lamp.Header.Set("Content-Encoding", "br")
	lamp.Header.Set("Content-Length", "9")
	app := pageOf(htmlReply("/app", "<script></script>"))
	app.Rendered, app.FinalURL = rendered("/app#/home"), site+"/app#/home"
	refused := pageOf(moved("/away", "/there"))
	refused.Failure = &errcode.Error{Code: errcode.Denied, Message: "not\r\nallowed"}
	return []*kept.Page{
		pageOf(moved("/old", "/lamp?size=l"), lamp),
		app,
		{URL: site + "/drawn", FinalURL: site + "/drawn", At: noon, Rendered: rendered("/drawn")},
		pageOf(kept.Reply{URL: site + "/photo", Status: 200, Header: http.Header{"Content-Length": {"5000"}}, ContentType: "image/png", Unread: true}),
		refused,
		pageOf(htmlReply("/there", "<h1>There</h1>")),
		{URL: site + "/slow", FinalURL: site + "/slow", At: noon, Failure: &errcode.Error{Code: errcode.Timeout, Message: "no answer"}},
	}
}

func sequence(pages ...*kept.Page) iter.Seq2[*kept.Page, error] {
	return func(yield func(*kept.Page, error) bool) {
		for _, page := range pages {
			if !yield(page, nil) {
				return
			}
		}
	}
}

func written(t testing.TB, pages ...*kept.Page) []byte {
	var file bytes.Buffer
	_, err := Write(&file, sequence(pages...), "Swarmtab/test")
	require.NoError(t, err)
	return file.Bytes()
}

func unzipped(t testing.TB, file []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(file))
	require.NoError(t, err)
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(text)
}

// strictRecords also checks lengths, digests, and that each record is a gzip member.
func strictRecords(t testing.TB, file []byte) (records []*gowarc.WarcFields) {
	source, strict := bufio.NewReader(bytes.NewReader(file)), gowarc.NewUnmarshaler(gowarc.WithStrictValidation())
	for {
		record, _, _, err := strict.Unmarshal(source)
		if errors.Is(err, io.EOF) {
			return records
		}
		require.NoError(t, err)
		require.NotEmpty(t, record.WarcHeader().Get(gowarc.WarcBlockDigest))
		records = append(records, record.WarcHeader())
	}
}

func TestWriteGivesValidLinkedRecords(t *testing.T) {
	file := written(t, everyKindOfPage()...)
	records := strictRecords(t, file)
	var kinds, truncated []string
	for _, record := range records {
		kinds = append(kinds, record.Get(gowarc.WarcType))
		if record.Has(gowarc.WarcTruncated) {
			truncated = append(truncated, record.Get(gowarc.WarcTargetURI))
		}
	}
	require.Equal(t, "warcinfo request response request response request response conversion resource "+
		"request response request response metadata request response metadata", strings.Join(kinds, " "))
	require.Equal(t, []string{site + "/photo"}, truncated)
	require.Equal(t, records[4].Get(gowarc.WarcRecordID), records[3].Get(gowarc.WarcConcurrentTo))
	require.Equal(t, records[6].Get(gowarc.WarcRecordID), records[7].Get(gowarc.WarcRefersTo))
	require.Equal(t, "2026-03-01T12:00:00Z", records[4].Get(gowarc.WarcDate))

	text := unzipped(t, file)
	require.Contains(t, text, "\r\n\r\nGET /lamp?size=l HTTP/1.1\r\nHost: shop.example\r\n\r\n")
	require.Contains(t, text, "HTTP/1.1 200 OK\r\nContent-Length: 13\r\nContent-Type: text/html\r\n"+
		"X-Crawler-Content-Encoding: br\r\nX-Crawler-Content-Length: 9\r\n\r\n<h1>Lamp</h1>\r\n\r\n")
}

func TestWriteLeavesOutSecretsAndInjectedHeaders(t *testing.T) {
	const injection = "\r\nInjected: 1"
	reply := htmlReply("/a b?q==?utf-8?q?=0D=0A?="+injection, "")
	reply.ContentType += injection
	reply.Header = http.Header{
		"set-cookie": {"secret"}, "Cookie": {"secret"}, "AUTHORIZATION": {"secret"}, "Proxy-Authorization": {"secret"},
		"Server": {"x" + injection}, "X" + injection: {"x"},
	}
	page := pageOf(reply)
	page.Rendered, page.Failure = &reply, &errcode.Error{Message: injection}
	file := written(t, page)
	require.NotContains(t, unzipped(t, file), "secret")
	require.NotContains(t, unzipped(t, file), "\nInjected")
	require.Equal(t, site+"/a%20b?q==%3Futf-8?q?=0D=0A?=%0D%0AInjected:%201", strictRecords(t, file)[2].Get(gowarc.WarcTargetURI))
}

func TestWriteCountsPagesAndPassesOnAnError(t *testing.T) {
	robots := pageOf(htmlReply("/robots.txt", ""))
	robots.Aside = true
	count, err := Write(io.Discard, func(yield func(*kept.Page, error) bool) {
		_ = yield(robots, nil) && yield(pageOf(htmlReply("/", "")), nil) && yield(nil, kept.ErrDropped)
	}, "")
	require.ErrorIs(t, err, kept.ErrDropped)
	require.Equal(t, 1, count)
}

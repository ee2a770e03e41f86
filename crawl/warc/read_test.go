package warc

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

const okHTML = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"

// foreign is a record as another program writes it.
func foreign(kind, path, block string, fields ...string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: %s%s\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, site, path, strings.Join(append(fields, ""), "\r\n"), len(block), block)
}

func response(path, body string) string { return foreign("response", path, okHTML+"\r\n"+body) }

func redirect(path, to string) string {
	return foreign("response", path, "HTTP/1.1 302 Found\r\nLocation: "+to+"\r\n\r\n")
}

func compressed[W io.WriteCloser](text string, newWriter func(io.Writer) W) string {
	var out strings.Builder
	w := newWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func readAll(source io.Reader) (pages []*kept.Page, passedOver []string, err error) {
	for page, err := range Read(source, func(kind string) { passedOver = append(passedOver, kind) }) {
		if err != nil {
			return pages, passedOver, err
		}
		pages = append(pages, page)
	}
	return pages, passedOver, nil
}

// outline has a line for each page: the paths of its replies, and its body or its failure.
func outline(pages []*kept.Page) (lines []string) {
	for _, page := range pages {
		line := ""
		for _, reply := range page.Replies {
			line += strings.TrimPrefix(reply.URL, site) + " "
		}
		if page.Failure != nil {
			line += string(page.Failure.Code)
		} else {
			line += string(page.Last().Body)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestOurOwnPagesComeBackAsTheyWere(t *testing.T) {
	robots := pageOf(htmlReply("/robots.txt", "Allow: /"))
	robots.Aside = true
	pages, passedOver, err := readAll(strings.NewReader(unzipped(t, written(t, append(everyKindOfPage(), robots)...))))
	require.NoError(t, err)
	require.Equal(t, everyKindOfPage(), pages)
	require.Len(t, passedOver, 1)
}

func TestBodiesAreDecodedOrFailAlone(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	encoded := func(path, coding, body string) string {
		return foreign("response", path, okHTML+"Content-Encoding: "+coding+"\r\n\r\n"+body)
	}
	zipped, huge, large := compressed("gzip", gzip.NewWriter), strings.Repeat(" ", maxBlockBytes), okHTML+"\r\n"+strings.Repeat(" ", 2<<20)
	pages, _, err := readAll(strings.NewReader(strings.Join([]string{
		foreign("response", "/large", large, "WARC-Block-Digest: "+digestOf([]byte(large))),
		foreign("response", "/chunked", fmt.Sprintf("%sTransfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n3\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n",
			okHTML, zipped[:3], len(zipped)-3, zipped[3:])),
		encoded("/br", "br", compressed("br", brotli.NewWriter)),
		encoded("/zstd", "zstd", compressed("zstd", func(w io.Writer) *zstd.Encoder { e, _ := zstd.NewWriter(w); return e })),
		encoded("/broken", "gzip", "this is not gzip"),
		encoded("/bomb", "gzip", compressed(huge[:maxBodyBytes+1], gzip.NewWriter)),
		response("/huge", huge),
		foreign("response", "/h2", "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/2 200\r\n\r\n<p>sniffed"),
		foreign("response", "/short", okHTML+"Content-Length: 100\r\n\r\nhalf"),
		foreign("response", "/truncated", okHTML+"\r\nhalf", "WARC-Truncated: length"),
		foreign("response", "/garbage", "hello"),
		foreign("revisit", "/again", okHTML+"\r\n", "WARC-Refers-To-Target-URI: "+site+"/br"),
		foreign("resource", "/plain", "resource", "Content-Type: text/html"),
	}, "")))
	require.NoError(t, err)
	require.Len(t, pages[0].Last().Body, 2<<20)
	require.Equal(t, []string{
		"/chunked gzip", "/br br", "/zstd zstd", "/broken unreadable", "/bomb too_large", "/huge too_large", "/h2 <p>sniffed",
		"/short unreadable", "/truncated unreadable", "/garbage unreadable", "/again not_found", "/plain resource",
	}, outline(pages[1:]))
	require.Equal(t, "text/html", pages[7].Last().ContentType)
	require.Contains(t, pages[11].Failure.Message, site+"/br")
}

func TestRedirectsJoinTheirTargets(t *testing.T) {
	pages, passedOver, err := readAll(strings.NewReader(redirect("/a", "b") + redirect("/lost", "/nowhere") + response("/between", "1") +
		redirect("/b", site+"/c#top") + redirect("/also", "/c") + response("/c", "2") +
		redirect("/logo", "/logo2") + foreign("response", "/logo2", "HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\nx") +
		foreign("response", "/gone.css", "HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\n\r\n") + response("/about/node.js", "3")))
	require.NoError(t, err)
	require.Equal(t, []string{"/between 1", "/a /b /c 2", "/also /c 2", "/about/node.js 3", "/lost not_found"}, outline(pages))
	require.Equal(t, []string{site + "/a", site + "/c"}, []string{pages[1].URL, pages[1].FinalURL})
	require.Equal(t, []string{"images", "styles"}, passedOver)

	pages, _, _ = readAll(strings.NewReader(strings.Repeat(redirect("/loop", "/loop"), maxWaitingRedirects+2)))
	require.Len(t, pages, 2, "a chain is bounded")
}

func TestACutFileGivesOnlyWholePages(t *testing.T) {
	want := everyKindOfPage()[:2]
	file := written(t, want...)
	silent := 0
	for size := 10; size < len(file); size += 5 + size%11 {
		source, err := gzip.NewReader(bytes.NewReader(file[:size]))
		require.NoError(t, err)
		pages, _, err := readAll(source)
		require.Equal(t, want[:len(pages)], append([]*kept.Page{}, pages...))
		if err == nil {
			silent++
		} else {
			require.ErrorIs(t, err, errCut)
		}
	}
	require.LessOrEqual(t, silent, 2, "only a cut exactly between pages cannot be seen")

	text := unzipped(t, file)
	pages, _, err := readAll(strings.NewReader(text[:strings.LastIndex(text, "WARC/1.1")]))
	require.Equal(t, want[:1], pages)
	require.EqualError(t, err, "record 8 cannot be read: the file ends too soon")
}

func TestDamageIsNamedAfterThePagesBeforeIt(t *testing.T) {
	const named, asHTTP = "record 2 (" + site + "/b) cannot be read: ", "Content-Type: application/http; msgtype=response"
	other := digestOf([]byte("other"))
	for _, damage := range []struct{ record, message string }{
		{foreign("response", "/b", okHTML+"\r\n2", "WARC-Block-Digest: "+other), named + "its content does not match its digest"},
		{foreign("response", "/b", okHTML+"\r\n2", asHTTP, "WARC-Payload-Digest: "+other), named + "its content does not match its digest"},
		{strings.Replace(response("/b", "two"), "two", "longer", 1), named + "it does not end where"},
		{strings.Replace(response("/b", "2"), "Length: ", "Length: -", 1), named + "it has no valid Content-Length"},
		{"<html>\n", "record 2 cannot be read: it does not start as"},
		{"WARC/1.1\r\n" + strings.Repeat("A: b\r\n", maxFieldsBytes/6), "record 2 cannot be read: its header is longer"},
	} {
		first := foreign("response", "/a", okHTML+"\r\n1", asHTTP, "WARC-Payload-Digest: "+digestOf([]byte("1")))
		pages, _, err := readAll(strings.NewReader(first + damage.record))
		require.Equal(t, []string{"/a 1"}, outline(pages))
		require.ErrorContains(t, err, damage.message)
	}

	file := []byte(compressed(response("/a", "1"), gzip.NewWriter) + compressed(response("/b", "2"), gzip.NewWriter))
	file[len(file)-5]++
	source, _ := gzip.NewReader(bytes.NewReader(file))
	pages, _, err := readAll(source)
	require.Equal(t, []string{"/a 1"}, outline(pages))
	require.EqualError(t, err, named+"gzip: invalid checksum")
}

func FuzzRead(f *testing.F) {
	for _, page := range everyKindOfPage() {
		f.Add(unzipped(f, written(f, page)))
	}
	f.Add(redirect("/a", "/b") + foreign("response", "/b", okHTML+"Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n"))
	f.Add(foreign("revisit", "/a", "") + foreign("response", "/b", okHTML+"\r\n", "Content-Type: application/http", "WARC-Payload-Digest: "+digestOf()))
	f.Fuzz(func(t *testing.T, file string) {
		pages, _, _ := readAll(strings.NewReader(file))
		for _, page := range pages {
			require.True(t, page.Failure != nil || page.Rendered != nil || !redirects(*page.Last()), "a page has content or a failure")
		}
	})
}

package saved

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func gzipped(text string) string {
	var out strings.Builder
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

// packed gives a page that is stored uncompressed in a ZIP archive, and in a tar archive.
func packed() (inZIP, inTar string) {
	page := strings.Repeat("<p>Lamp", 1000)
	var zipFile, tarFile strings.Builder
	zipWriter, tarWriter := zip.NewWriter(&zipFile), tar.NewWriter(&tarFile)
	entry, _ := zipWriter.CreateHeader(&zip.FileHeader{Name: "a.html"})
	_ = tarWriter.WriteHeader(&tar.Header{Name: "a.html", Size: int64(len(page))})
	_, _ = io.WriteString(io.MultiWriter(entry, tarWriter), page)
	_, _ = zipWriter.Close(), tarWriter.Close()
	return zipFile.String(), tarFile.String()
}

func picture() string {
	var out strings.Builder
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 1, 1)))
	return out.String()
}

func mhtml(params string, parts ...string) string {
	return "From: <Saved by a browser>\r\nSubject: A\r\n long title\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary=b" + params +
		"\r\n\r\n--b\r\n" + strings.Join(parts, "\r\n--b\r\n") + "\r\n--b--\r\n"
}

func archive(url string) string {
	block := "HTTP/1.1 200 OK\r\n\r\n<p>Archived"
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", url, len(block), block)
}

const quotedPart = "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: https://shop.example/jug\r\n\r\n" +
	"<p class=3D\"a\">Cr=C3=A8=\r\nme"

func alone(content string) (*kept.Page, error) {
	set := &Set{Paths: []string{Stdin}, Input: strings.NewReader(content)}
	defer set.Close()
	return set.Alone()
}

func TestTextIsReadAsHTML(t *testing.T) {
	for _, text := range []string{
		"", "plain", "<td>a fragment", "BMW <b>and no bitmap</b>", "Price: 5\n<p>no header", "<span>a stray \x00 byte", "\xff\xfe<\x00p\x00>\x00", "\xfe\xff\x00<\x00p\x00>",
		"<p>caf\xe9", `<svg xmlns="http://www.w3.org/2000/svg"></svg><h1>After an icon</h1>`, "<pre>\nMIME-Version: 1.0\n%PDF-1.4",
	} {
		for _, content := range []string{text, gzipped(text)} {
			page, err := alone(content)
			require.NoError(t, err, text)
			require.Equal(t, text, string(page.Last().Body))
			require.Equal(t, "text/html", page.Last().ContentType)
		}
	}
}

func TestMHTMLGivesItsPageAddressAndCharset(t *testing.T) {
	page, err := alone("\ufeff" + mhtml("", quotedPart, "Content-Type: text/html\r\n\r\n<p>A frame"))
	require.NoError(t, err)
	require.Equal(t, `<p class="a">Crème`, string(page.Last().Body))
	require.Equal(t, "https://shop.example/jug", page.URL)

	root := "Content-Type: text/html; charset=koi8-r\r\nContent-Transfer-Encoding: BASE64\r\nContent-ID: <root>\r\nContent-Location: file:///a.htm\r\n\r\n" +
		base64.StdEncoding.EncodeToString([]byte("<p>\xc4\xc1"))
	for _, content := range []string{mhtml(`; start="<root>"`, quotedPart, root), "MIME-Version: 1.0\r\n" + root} {
		page, err = alone(content)
		require.NoError(t, err)
		require.Equal(t, kept.Reply{Status: 200, ContentType: "text/html; charset=koi8-r", Body: []byte("<p>\xc4\xc1")}, *page.Last())
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	inZIP, inTar := packed()
	noise := make([]byte, 300)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	whole := mhtml("", quotedPart)
	for _, refused := range [][2]string{
		{inZIP, "a ZIP archive"}, {gzipped(inTar), "a tar archive"}, {picture(), "an image"}, {"bplist00<html>", "Safari"},
		{`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"></svg>`, "an image"},
		{string(noise), "binary data"}, {"<\x00p\x00>\x00a\x00", "UTF-16 with no byte-order mark"}, {gzipped(gzipped("<p>")), "gzip twice"},
		{gzipped("<p>A page that was cut")[:20], "ends too soon"}, {"\x1f\x8b", "ends too soon"}, {whole[:len(whole)-10], "ends too soon"},
		{mhtml("", "Content-Type: image/png\r\n\r\nx"), `holds "image/png"`}, {mhtml("; start=x", quotedPart), "holds no page"},
		{strings.ReplaceAll(whole, "\n", ""), "cannot be read"},
		{gzipped(strings.Repeat(" ", maxUnpackedBytes+1)), "larger than 32 MiB"},
	} {
		_, err := alone(refused[0])
		require.ErrorContains(t, err, refused[1])
		require.ErrorContains(t, err, "standard input: ")
	}
}

func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func listed(t *testing.T, set *Set) (urls []string) {
	for page, err := range set.Pages() {
		require.NoError(t, err)
		if urls = append(urls, page.URL); page.Failure != nil {
			urls[len(urls)-1] += " failed"
		}
	}
	return urls
}

func TestAFolderIsReadInNaturalOrder(t *testing.T) {
	inZIP, _ := packed()
	inFolderWith(t, map[string]string{
		"s/p10.html": "text", "s/P9.html": "<p>", "s/p2.html": "<p>", "s/p2_files/ad.html": "<p>", "s/a b/no-ending": "\xff\xfe<\x00p\x00>\x00",
		"s/jug.mht": mhtml("", quotedPart), "s/old.gz": gzipped(archive("https://old.example/")), "s/word.html": inZIP,
		"s/.git/x.html": "<p>", "s/logo.html": picture(), "s/style.css": "p {}", "s/map.xml": `<?xml version="1.0"?><urlset/>`, "s/out.csv.rows.jsonl": "",
	})
	require.NoError(t, os.Symlink("..", "s/up"))
	set := &Set{Paths: []string{"s"}, Output: "s/out.csv"}
	require.Equal(t, []string{"s/a b/no-ending", "https://shop.example/jug", "https://old.example/", "s/p2.html", "s/P9.html", "s/p10.html", "s/word.html failed"}, listed(t, set))
	require.Equal(t, map[string]int{
		"_files folders of saved pages": 1, "hidden files and folders": 1, "images": 1, "links to folders, pipes and devices": 1, "text files that are not HTML": 2,
	}, set.PassedOver)

	absolute, _ := filepath.Abs("s/p2.html")
	set = &Set{Paths: []string{"s/a b", "./s/P9.html", absolute, "s/logo.html", "s/old.gz"}}
	set.Base, _ = scope.Split("https://x.example/docs")
	require.Equal(t, []string{
		"https://x.example/docs/no-ending", "https://x.example/docs/s/P9.html", "https://x.example/docs/p2.html", "https://x.example/docs/s/logo.html failed", "https://old.example/",
	}, listed(t, set))

	page, err := set.Find("HTTPS://old.example")
	require.NoError(t, err)
	require.Equal(t, "<p>Archived", string(page.Last().Body))
	_, err = set.Find("https://old.example/other")
	require.ErrorContains(t, err, "not among the pages")
}

func FuzzAFileIsAPageOrACodedError(f *testing.F) {
	for _, seed := range []string{"<p>", gzipped("<p>"), picture(), mhtml("", quotedPart), "%PDF-1.4", archive("https://old.example/")} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file := identify(io.NopCloser(bytes.NewReader(content)), "")
		looksLikePage("name", file.start)
		if page, err := file.page(); err != nil {
			require.NotEmpty(t, errcode.Of(err))
		} else {
			require.NotEmpty(t, page.Last().ContentType)
		}
	})
}

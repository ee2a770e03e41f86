package sitemap

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	first, second = "https://a.example/é", "https://a.example/?a=1&b=2"
	urlset        = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` + first + `</loc></url>` +
		`<url><loc>https://a.example/?a=1&amp;b=2</loc></url></urlset>`
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func forms(t testing.TB) map[string]string {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + urlset)
	require.NoError(t, err)
	return map[string]string{
		"plain":          urlset,
		"gzip":           gzipped(urlset),
		"BOM and blanks": "\ufeff\r\n\r\n<?xml version=\"1.0\"?>\r\n" + strings.ReplaceAll(urlset, "<loc>", "<loc>\r\n  "),
		"UTF-16":         utf16,
		"Latin-1":        `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(urlset, "é", "\xe9"),
		"bare ampersand": strings.ReplaceAll(urlset, "&amp;", "&"),
		"case, prefixes, CDATA and images": `<s:URLSET><s:URL><s:LOC>` + first + `</s:LOC><image:image><image:loc>https://a.example/i.png</image:loc></image:image></s:URL>` +
			`<url><loc><![CDATA[` + second + `]]></loc></url></s:URLSET>`,
		"list": "\ufeff" + first + "\r\n\r\n# a remark\r\n  " + second + " ",
		"RSS":  `<rss><channel><link>https://a.example/</link><item><link>` + first + `</link></item><item><link>` + second + `</link></item></channel></rss>`,
		"Atom": `<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="` + first + `"/></entry><entry><link rel="alternate" href="` + second + `"/></entry></feed>`,
	}
}

func TestEveryFormGivesTheSamePages(t *testing.T) {
	for name, body := range forms(t) {
		file, err := Parse([]byte(body))
		require.NoError(t, err, name)
		assert.Equal(t, File{Pages: []string{first, second}}, file, name)
	}
}

func TestAnIndexListsSitemaps(t *testing.T) {
	file, err := Parse([]byte(`<sitemapindex><sitemap><loc>/a.xml</loc><lastmod>2026</lastmod></sitemap></sitemapindex>`))
	require.NoError(t, err)
	assert.Equal(t, File{Sitemaps: []string{"/a.xml"}}, file)
}

func TestAPageInPlaceOfASitemapListsNothing(t *testing.T) {
	for _, body := range []string{"", "Not found", "<!doctype html><html><body><p>Sorry<br>a < b", "<h1>Home</h1><a href=/x>x</a><br>"} {
		file, err := Parse([]byte(body))
		assert.NoError(t, err, body)
		assert.Empty(t, file)
	}
}

func TestACutFileKeepsItsWholeEntries(t *testing.T) {
	file, err := Parse([]byte(urlset[:len(urlset)-len("2</loc></url></urlset>")]))
	assert.Error(t, err)
	assert.Equal(t, []string{first}, file.Pages)
}

func TestLimits(t *testing.T) {
	for name, body := range map[string]string{
		"bytes":   strings.Repeat(gzipped(strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1024)), 51),
		"entries": strings.Repeat(first+"\n", MaxEntries+1),
		"nesting": "<urlset>" + strings.Repeat("<a>", 1000),
	} {
		_, err := Parse([]byte(body))
		assert.ErrorIs(t, err, ErrTooLarge, name)
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range forms(f) {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file, _ := Parse(body)
		for _, location := range append(file.Pages, file.Sitemaps...) {
			require.NotEmpty(t, location)
			require.Equal(t, strings.TrimSpace(location), location)
		}
	})
}

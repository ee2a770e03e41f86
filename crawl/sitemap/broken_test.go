package sitemap

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layout writes a file of one form. Its entry has %s for the address.
type layout struct{ head, entry, tail string }

var layouts = map[string]layout{
	"urlset": {`<?xml version="1.0" encoding="UTF-8"?><urlset>`, "<url><loc>%s</loc><lastmod>2026</lastmod></url>\n", "</urlset>"},
	"CDATA":  {"<urlset>", "<url><!-- a page --><image:image><image:loc>/i.png</image:loc></image:image><loc><![CDATA[%s]]></loc></url>", "</urlset>"},
	"index":  {"<sitemapindex>", "<sitemap><loc>%s</loc></sitemap>", "</sitemapindex>"},
	"RSS":    {"<rss><channel><link>/</link>", "<item><title>T</title><link>%s</link></item>", "</channel></rss>"},
	"Atom":   {`<feed><link href="/"/>`, `<entry><title>T</title><link href="%s"/></entry>`, "</feed>"},
	"list":   {"", "%s\n", ""},
}

const before, between, after = "https://a.example/1", "https://a.example/2", "https://a.example/3"

// around reads a file that has middle between two sound entries.
func (l layout) around(middle string) ([]string, error) {
	file, err := Parse([]byte(l.head + fmt.Sprintf(l.entry, before) + middle + fmt.Sprintf(l.entry, after) + l.tail))
	return append(file.Pages, file.Sitemaps...), err
}

func TestABrokenEntryCostsOnlyItselfAndIsReported(t *testing.T) {
	for name, middle := range map[string]string{
		"control character":      "<url><loc>https://a.example/\x0b2</loc></url>",
		"reference to a control": "<url><loc>https://a.example/&#1;2</loc></url>",
		"NUL":                    "<url><loc>https://a.example/\x002</loc></url>",
		"bare <":                 "<url><loc>https://a.example/?a<b</loc></url>",
		"unclosed loc":           "<url><loc>https://a.example/2</url>",
		"cut in the address":     "<url><loc>https://a.exa",
		"unclosed CDATA":         "<url><loc><![CDATA[https://a.example/2</loc></url>",
		"no loc":                 "<url>https://a.example/2</url>",
		"misspelt loc":           "<url><lok>https://a.example/2</lok></url>",
		"empty loc":              "<url><loc/><lastmod>2026</lastmod></url>",
		"no start tag":           "<loc>https://a.example/2</loc></url>",
		"no url":                 "<loc>https://a.example/2</loc>",
		"too long":               "<url><loc>https://a.example/" + strings.Repeat("x", 70_000) + "</loc></url>",
		"deep":                   "<url>" + strings.Repeat("<a>", 100) + "<loc>https://a.example/2</loc></url>",
	} {
		found, err := layouts["urlset"].around(middle)
		assert.Equal(t, []string{before, after}, found, name)
		assert.EqualError(t, err, "1 entry is broken, and was left out", name)
	}
}

func TestAFaultBesideAnAddressCostsNothing(t *testing.T) {
	const loc = "<loc>" + between + "</loc>"
	for name, middle := range map[string]string{
		"Latin-1 caption":    "<url>" + loc + "<image:caption>caf\xe9</image:caption></url>",
		"control characters": "\x00<url>\x1b<loc>\x0c" + between + "\x1a</loc><title>\x08&#2;</title></url>\x7f",
		"bare < and &":       "<url>" + loc + "<title>a < b & c</title></url>",
		"unclosed quote":     "<url>" + loc + `<xhtml:link href="/de/></url>`,
		"unclosed comment":   "<url>" + loc + "<!-- old</url>",
		"unclosed entry":     "<url>" + loc,
		"wrong end tag":      "<url>" + loc + "<lastmod>2026</priority></url></p>",
		"empty entries":      "<url/><url> </url><url>" + loc + "</url>",
		"a disabled entry":   "<!-- <url><loc>/old</loc></url> --><url>" + loc + "</url>",
		"two files in one":   `</urlset><?xml version="1.0"?><urlset><url>` + loc + "</url>",
	} {
		found, err := layouts["urlset"].around(middle)
		assert.Equal(t, []string{before, between, after}, found, name)
		assert.NoError(t, err, name)
	}
}

func TestAByteThatIsNotUTF8IsAskedForAsItWasListed(t *testing.T) {
	for name, l := range layouts {
		found, err := l.around(fmt.Sprintf(l.entry, "https://a.example/caf\xe9?é&copy=1"))
		assert.Equal(t, []string{before, "https://a.example/caf%E9?é&copy=1", after}, found, name)
		assert.NoError(t, err, name)
	}
}

func TestWhatSurroundsTheRootIsSkipped(t *testing.T) {
	for _, body := range []string{
		"<br />\n<b>Warning</b>: headers already sent<br />\n" + urlset,
		"Notice: undefined index\n" + urlset + strings.Repeat("<p>cached", 50),
		"\x00" + urlset,
		`<?xml version="1.0" encoding="unheard-of"?>` + urlset,
		strings.Replace(urlset, "<urlset", "urlset", 1),
	} {
		file, err := Parse([]byte(body))
		assert.Equal(t, []string{first, second}, file.Pages, body)
		assert.NoError(t, err, body)
	}
}

func TestAListGoesOnAfterABrokenLine(t *testing.T) {
	found, err := layouts["list"].around("https://a.example/" + strings.Repeat("x", 70_000) + "\nht\x01tps://a.example/2\n")
	assert.Equal(t, []string{before, after}, found)
	assert.EqualError(t, err, "2 entries are broken, and were left out")
}

func TestACutFileIsReportedAndGivesNoPartOfAnAddress(t *testing.T) {
	for name, l := range layouts {
		whole := l.head + fmt.Sprintf(l.entry, before) + fmt.Sprintf(l.entry, after) + l.tail
		bodies := map[string]int{gzipped(whole): 2}
		if l.tail != "" {
			bodies[whole] = len(l.head)
		}
		for body, shortest := range bodies {
			for size := shortest; size < len(body)-1; size++ {
				file, err := Parse([]byte(body[:size]))
				require.Error(t, err, "%s: %q", name, body[:size])
				require.Subset(t, []string{before, after}, append(file.Pages, file.Sitemaps...), "%s: %q", name, body[:size])
			}
		}
	}
}

func TestAnyOneWrongByteCostsAtMostItsEntry(t *testing.T) {
	for _, l := range layouts {
		entry := fmt.Sprintf(l.entry, between)
		for at := range len(entry) - 1 {
			for _, wrong := range []string{"", "\x00", "\x1b", "\xe9", "<", ">", "&", `"`, " ", "/"} {
				for _, middle := range []string{entry[:at] + wrong + entry[at:], entry[:at] + wrong + entry[at+1:]} {
					found, err := l.around(middle)
					assert.True(t, slices.Contains(found, before) && slices.Contains(found, after), "%q gave %q", middle, found)
					assert.True(t, len(found) > 2 || err != nil, "%q was lost silently", middle)
				}
			}
		}
	}
}

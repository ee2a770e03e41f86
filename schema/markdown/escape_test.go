package markdown_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A Markdown parser must read back exactly the page's text, and find no element but the page's own.
func TestPageTextStaysText(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	pieces := append(strings.Split("\\`*_~[]()<>!#&;|-+=:.1 a", ""), " ", "amp;", "<b>", "---", "```", "http://a.test", "é")
	frames := map[string]string{
		"<p>%s<span>%s</span></p>":                         "p",
		"<h2>%s<span>%s</span></h2>":                       "h2",
		"<ul><li>%s<span>%s</span></ul>":                   "ul li",
		"<p>%s<br>%s</p>":                                  "p br",
		"<p>%s<a href=/x>%s</a></p>":                       "p a",
		"<p>%s<code>%s</code></p>":                         "p code",
		"<blockquote>%s<pre>%s</pre></blockquote>":         "blockquote p pre code",
		"<table><tr><th>%s<tr><td><code>%s</code></table>": "table thead tr th tbody tr td code",
	}
	text := rapid.Custom(func(t *rapid.T) string {
		return html.EscapeString(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), ""))
	}).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })

	for frame, elements := range frames {
		rapid.Check(t, func(t *rapid.T) {
			page := source(t, fmt.Sprintf(frame, text.Draw(t, "first"), text.Draw(t, "second")))
			written := page.Markdown()
			var rendered bytes.Buffer
			require.NoError(t, reader.Convert([]byte(written), &rendered))
			body := source(t, rendered.String()).Doc.Body()
			var found []string
			for n := range dom.Elements(body) {
				found = append(found, n.Data)
			}
			require.Equal(t, elements, strings.Join(found, " "), written)
			require.Equal(t, squeeze(page.Doc.Body()), squeeze(body), written)
		})
	}
}

func squeeze(n *html.Node) string { return strings.ReplaceAll(dom.Text(n), " ", "") }

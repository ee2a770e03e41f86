package regular

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

var regularPages = map[string]string{
	"omitted skeleton":    `<title>A &amp; B</title><p>one<p>two`,
	"whole skeleton":      "<?xml version='1.0'?><!DOCTYPE html>\r\n<html lang=en>\n<head> <meta charset=utf-8> </head>\n<body class=a>x</body>\n<!--a--></html>\n<!--b-->",
	"quirks":              `<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"><p><table><tr><td>x</table>`,
	"doctype in capitals": `<!DOCTYPE HTML><p><table><tr><td>x</table>`,
	"no quirks":           `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "x.dtd"><p><table><tr><td>x</table>`,
	"omitted end tags":    `<ul><li>a<li><p>b</ul><dl><dt>a<dd>b</dl><select><optgroup><option>a<option>b</select>`,
	"stray end tags":      `<div>a</span>b</b>c</p></div></div>`,
	"table":               `<table><caption>c</caption><col><thead><tr><th>a<tbody><td><b>b<td>c<tr><td><table><td>d</table></table>`,
	"attributes":          `<A Title='a"b' HREF=/x?a=1&copy=2 href=y data-x = "&notit; &amp;&copy" hidden/>x</A>`,
	"raw text":            "<script>if (a</b) '</scripts>'</SCRIPT ><textarea>\n&lt;</textarea><pre>\n\nx</pre><noscript><b></noscript>",
	"drawing":             `<p><svg viewbox="0 0 1 1"><title>t</title><clippath><use xlink:href="#a"/></clippath></svg>x`,
	"template and form":   `<head><template><p>a</template></head><form><input><button>b</button></form>`,
}

var irregularPages = map[string]string{
	"misnested formatting": `<b><p>a</b>b`,
	"unclosed formatting":  `<p><b>a<p>b`,
	"text in a table":      `<table>a<tr><td>b</table>`,
	"nested links":         `<a>a<a>b`,
	"script in a script":   `<body><script><!--<script></script>--></script>`,
	"unclosed tag":         `<p>a<b c="`,
	"deep":                 strings.Repeat("<div>", 600),
	"much joining":         strings.Repeat("text</x>", 1000),
}

func TestRegularPagesGetTheLibrarysTree(t *testing.T) {
	for name, page := range regularPages {
		t.Run(name, func(t *testing.T) { require.True(t, agreesWithLibrary(t, page), "the page was declined") })
	}
}

func TestIrregularPagesAreDeclined(t *testing.T) {
	for name, page := range irregularPages {
		_, ok := Parse(page)
		require.False(t, ok, name)
	}
}

func TestSVGNamesAreSpeltAsTheLibraryDoes(t *testing.T) {
	page := "<svg " + strings.Join(svgAttributes, " ") + "><" + strings.Join(svgElements, "/><") + "/></svg>"
	require.True(t, agreesWithLibrary(t, strings.ToLower(page)))
}

func TestTagSoupIsDeclinedOrGetsTheLibrarysTree(t *testing.T) {
	names := strings.Fields(`html head body title meta link script style noscript template div p span a b i font ul ol li
		dl dt dd h1 h2 pre form input button select option optgroup textarea br hr img table caption colgroup col
		thead tbody tr td th svg g desc foreignobject dialog address x-y object image`)
	others := []string{"x", " ", "\n", "&amp;", "<!--c-->", "<!doctype html>", "<![CDATA[x]]>"}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			few := rapid.SliceOfN(rapid.SampledFrom(names), 1, 6).Draw(t, "names")
			pieces := others
			for _, name := range few {
				pieces = append(pieces, "<"+name+">", "<"+name+" z a/>", "</"+name+">", "<"+name+"></"+name+">")
			}
			start := rapid.SampledFrom([]string{"", "<body>", "<!doctype html><p>", "<table>", "<table><td>"}).Draw(t, "start")
			agreesWithLibrary(t, start+strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), ""))
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, page := range regularPages {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page string) { agreesWithLibrary(t, page) })
}

// agreesWithLibrary fails the test if page gets another tree than the library's, and reports whether it got one.
func agreesWithLibrary(t require.TestingT, page string) bool {
	got, ok := Parse(page)
	if ok {
		want, err := html.Parse(strings.NewReader(page))
		require.NoError(t, err)
		require.Equal(t, describe(want), describe(got), "%q", page)
	}
	return ok
}

func describe(root *html.Node) string {
	var out strings.Builder
	var walk func(n *html.Node, depth int)
	walk = func(n *html.Node, depth int) {
		fmt.Fprintf(&out, "%d %d %d %q %q %q\n", depth, n.Type, n.DataAtom, n.Namespace, n.Data, n.Attr)
		for c := range n.ChildNodes() {
			walk(c, depth+1)
		}
	}
	walk(root, 0)
	return out.String()
}

package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWordsOnly(t *testing.T) {
	for name, example := range (examples{
		"link":                 {`a <a href="/b"><b>b</b> c</a>, d`, "a **b** c, d"},
		"image":                {`<p>a <img src="i.png" alt="i"> b<p><img src="i.png">`, "a b"},
		"image between words":  {`a<img src="i.png" alt="i">b`, "a b"},
		"linked image":         {`<h2><a href="/"><img src="i.png" alt="Logo"></a></h2><p><b><img src="i.png"></b>a`, "a"},
		"items of images":      {`<ul><li><a href="/"><img src="i.png" alt="Photo"></a><li>a<li><img src="i.png"></ul>`, "- a"},
		"quote of an image":    {`<blockquote><img src="i.png"></blockquote>a`, "a"},
		"address as the words": {`<a href="https://a.test/">https://a.test/</a>`, "https://a.test/"},
		"card":                 {`<a href="/p"><img src="i.png"><h3>Lamp</h3><p>$4</p></a>`, "### Lamp\n\n$4"},
		"neighbours":           {`<a href="/a">one</a><a href="/b">two</a>`, "one two"},
		"table":                {`<table><tr><th>a<th>b<tr><td><a href="/x">x</a><td><img src="i.png">y</table>`, "| a | b |\n| --- | --- |\n| x | y |"},
		"table of images":      {`<table><tr><td><img src="i.png"><td><img src="j.png"><tr><td><img src="i.png"><td><img src="j.png"></table>a`, "a"},
		"ticks":                {`<table><tr><th>a<th>b<tr><td>x<td><img src="tick.png" alt="Yes"></table>`, "| a | b |\n| --- | --- |\n| x | Yes |"},
		"note":                 {`<p>word<sup><a href="#fn1">1</a></sup> and 1990<sup><a href="#fn2">2</a></sup>`, `word\[1\] and 1990\[2\]`},
		"note's way back":      {`<ol><li id="fn1">Said so. <a href="#fnref1">↩︎</a></ol>`, "1. Said so."},
		"code":                 {`<code>f(<a href="/t">T</a>)</code>`, "´f(T)´"},
		"text stays text":      {`<a href="/a">[a]</a>(b) <p><a href="/a"># c</a>`, "\\[a\\](b)\n\n\\# c"},
	}) {
		t.Run(name, func(t *testing.T) {
			s := source(t, example[0])
			s.WordsOnly = true
			assert.Equal(t, strings.ReplaceAll(example[1], "´", "`"), s.Markdown())
		})
	}
}

package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/markdown"
)

func source(t require.TestingT, page string) markdown.Source {
	doc, err := dom.ParseString(page, "https://x.test/docs/")
	require.NoError(t, err)
	return markdown.Source{Doc: doc, Roots: []*html.Node{doc.Body()}, Omit: dom.Hidden}
}

// examples maps a name to a page and its Markdown, in which ´ stands for a backtick.
type examples map[string][2]string

func (e examples) run(t *testing.T) {
	for name, example := range e {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, strings.ReplaceAll(example[1], "´", "`"), source(t, example[0]).Markdown())
		})
	}
}

func TestBlocks(t *testing.T) {
	examples{
		"heading":              {`<h2>A<br><div>b</div><a href="#a">¶</a></h2><h3> </h3><p>c`, "## A b\n\nc"},
		"line breaks":          {`a<br>b<br><br>c<br>`, "a  \nb\n\nc"},
		"nested lists":         {`<ol start=9><li>a<ul><li>b</ul><li><p>c<p>d</ol>e`, "9. a\n   - b\n10. c\n\n    d\n\ne"},
		"declaration":          {`<dl><dt class="sig py">__f__(<em>*a</em>)<a href=#f>¶</a><dd>b</dl>`, "´__f__(*a)´\n\nb"},
		"task list":            {`<ul><li><input type=checkbox checked>a<li><input type=checkbox> b</ul>`, "- [x] a\n- [ ] b"},
		"quote":                {`a<blockquote><p>b<blockquote>c</blockquote></blockquote>d`, "a\n\n> b\n>\n> > c\n\nd"},
		"code in an item":      {"<ul><li>a<pre>b\n c</pre></ul>", "- a\n\n  ´´´\n  b\n   c\n  ´´´"},
		"sections in a list":   {`<ul><li><section><h3>a</h3><pre>b</pre></section></ul>`, "### a\n\n´´´\nb\n´´´"},
		"hidden and drawn":     {`a<p hidden>x</p><svg><text>x</text></svg><select><option>x</select>b`, "a b"},
		"declared shadow root": {`<x-a><template shadowrootmode=open><p>a</p></template></x-a><template>x</template>`, "a"},
	}.run(t)
}

func TestInline(t *testing.T) {
	examples{
		"emphasis":          {`a<b> b </b><i></i><b>c</b><strong>d</strong> <del>e</del>`, "a **b** **cd** ~~e~~"},
		"bold blocks":       {`<b><p>a</p><p>b</p></b>`, "**a**\n\n**b**"},
		"links":             {`<a href="a b(c">a</a> <a href="javascript:x()">b</a> <a href=/x></a>`, "[a](https://x.test/docs/a%20b%28c) b"},
		"link after a bang": {`Go!<a href=/x>a</a>`, `Go\![a](https://x.test/x)`},
		"card":              {`<a href=/x><p>New</p><h3>Lamp</h3><p>Brass</p></a>`, "[New](https://x.test/x)\n\n### [Lamp](https://x.test/x)\n\nBrass"},
		"code":              {"<code>a*b</code> <code>`c`</code> <code>x.<a href=/y>y</a></code>", "´a*b´ ´´ ´c´ ´´ ´x.´[´y´](https://x.test/y)"},
		"styled labels":     {`<span>Colour</span><span>Red</span> <span>H</span><span>ello</span> <span>4.5</span><span>12</span>`, "Colour Red Hello 4.5 12"},
		"exponent":          {`10<sup>3</sup> m<sup>2</sup>`, "10^3 m^2"},
		"formula":           {`<math><mi>x</mi><annotation>x^2</annotation></math>`, "´$x^2$´"},
		"harmless signs":    {`snake_case, 2 * 3 < 7, R&D, #1 - ~5 | 1.5`, `snake_case, 2 * 3 < 7, R&D, #1 - ~5 | 1.5`},
	}.run(t)
}

func TestTableValuesStayUnderTheirHeaders(t *testing.T) {
	examples{
		"spans, a pipe and paragraphs": {
			`<table><tr><th>A<th>B<th>C<tr><td rowspan=2>a<td colspan=2>b|c<tr><td><p>d<p>e<td>f</table>`,
			"| A | B | C |\n| --- | --- | --- |\n| a | b\\|c | b\\|c |\n| a | d<br>e | f |",
		},
		"grouped headers": {
			`<table><caption>Sizes</caption><tr><th rowspan=2>Name<th colspan=2>Size<tr><th>W<th>H<tr><td>a<td>1<td>2</table>`,
			"Sizes\n\n| Name | Size / W | Size / H |\n| --- | --- | --- |\n| a | 1 | 2 |",
		},
		"no header, a short row and an overlong span": {
			`<table><tr><td colspan=99>Title<tr><th>a<td>1<tr><td>b</table>`,
			"|  |  |\n| --- | --- |\n| Title |  |\n| a | 1 |\n| b |  |",
		},
		"a span ends with its group": {
			`<table><thead><tr><th rowspan=5>A<th>B<tfoot><tr><td>y<td>z<tbody><tr><td>a<td>b</table>`,
			"| A | B |\n| --- | --- |\n| a | b |\n| y | z |",
		},
		"code and a table in cells": {
			"<table><tr><th>A<th>B<tr><td><pre>a|b\nc</pre><td><table><tr><td>1<td>2<tr><td>3<td>4</table></table>",
			"| A | B |\n| --- | --- |\n| ´a\\|b´<br>´c´ | 1 2<br>3 4 |",
		},
		"layout around data": {
			`<table><tr><td>Menu<td><h1>T</h1><table><tr><td><b>A</b><td><b>B</b><tr><td>1<td>2</table></table>`,
			"Menu\n\n# T\n\n| **A** | **B** |\n| --- | --- |\n| 1 | 2 |",
		},
		"roles": {
			`<div role=table><div role=row><i role=columnheader>A</i><i role=columnheader>B</i></div><div><div role=row><i>1</i><i>2</i></div></div></div>`,
			"| A | B |\n| --- | --- |\n| 1 | 2 |",
		},
		"CSS grid": {
			`<div class=summary-table><div class=table-header>A</div><div class=table-header>B</div><div>1</div><div>2</div></div>`,
			"| A | B |\n| --- | --- |\n| 1 | 2 |",
		},
	}.run(t)
}

func TestHighlightedCodeIsFencedAsWritten(t *testing.T) {
	const want = "´´´python\nif a:\n    b\n´´´"
	examples{
		"spaces in spans":         {"<div class='highlight-python'><div class=highlight><pre><span>if</span><span> </span>a:\n<span>    </span>b\n</pre></div></div>", want},
		"numbers in lines":        {"<pre class='line-numbers'><code class=language-python><span class=linenos>1</span>if a:\n<span class=linenos>2</span>    b</code></pre>", want},
		"gutter cell":             {"<div class=highlight-python><table><tr><td><pre>1\n2</pre><td><div><pre>if a:\n    b</pre></div></table></div>", want},
		"a row for each line":     {"<table data-lang=Python><tr><td class=blob-num data-line-number=1><td>if a:<tr><td class=blob-num><td>    b</table>", want},
		"gutter beside the code":  {"<div class=language-python><div class=gutter><pre>1\n2</pre></div><pre>if a:\n    b</pre></div>", want},
		"elements for lines":      {`<pre lang=python><div>if a:</div><span class=line>&nbsp;&nbsp;&nbsp;&nbsp;b</span><button>Copy</button></pre>`, want},
		"code without pre":        {"<code class=lang-python>if a:\n    b</code>", want},
		"in a table's cell":       {"<table><tr><th>A<th>B<tr><td>1<td><pre>if a:\n    b  # c\n\n`d`</pre></table>", "| A | B |\n| --- | --- |\n| 1 | ´if a:´<br>´    b  # c´<br><br>´´ ´d´ ´´ |"},
		"blank lines and fences":  {"<pre>a\n\n\n```\n1</pre>", "´´´´\na\n\n\n´´´\n1\n´´´´"},
		"the page's own language": {"<div class=lang-en><p>a</p><pre>b</pre></div>", "a\n\n´´´\nb\n´´´"},
	}.run(t)
}

func TestLazyImagesGetTheirRealAddress(t *testing.T) {
	const placeholder = `src="data:image/gif;base64,R0lG" alt="A [lamp]"`
	const want = `![A \[lamp\]](https://x.test/docs/w_9,h_9/big.jpg)`
	examples{
		"data-src":     {`<img data-src="w_9,h_9/big.jpg" width=1 ` + placeholder + `>`, want},
		"srcset":       {`<img srcset="small.jpg 100w,w_9,h_9/big.jpg 800w, mid.jpg 400w" ` + placeholder + `>`, want},
		"picture":      {`<picture><source srcset="a.jpg, w_9,h_9/big.jpg 2x"><img ` + placeholder + `></picture>`, want},
		"noscript":     {`<img ` + placeholder + `><noscript><img src="w_9,h_9/big.jpg"></noscript>`, want},
		"nothing real": {`<img ` + placeholder + `><img src=pixel.gif width=1 height=1>`, ""},
	}.run(t)
}

func TestText(t *testing.T) {
	page := "<h1>*A*</h1><ul><li><a href=/x>b</a><img src=x alt=x><li>c</ul><table><tr><th>d<th>e<tr><td>1<td>2</table><pre>f\n g</pre>"
	assert.Equal(t, "*A*\n\nb\nc\n\nd\te\n1\t2\n\nf\n g", source(t, page).Text())
}

func TestOutputGrowsWithThePage(t *testing.T) {
	const n = 3000
	for name, page := range map[string]string{
		"spans":     "<table><tr><th>a" + strings.Repeat("<tr><td colspan=1000 rowspan=1000>a", n),
		"wide row":  "<table><tr>" + strings.Repeat("<th>a", n) + strings.Repeat("<tr><td>a", n),
		"quotes":    strings.Repeat("<blockquote>", 400) + strings.Repeat("<p>a", n),
		"long link": "<a href=" + strings.Repeat("x", n) + ">" + strings.Repeat("<h2>a</h2>", n),
	} {
		out := source(t, page).Markdown()
		assert.Less(t, len(out), 20*len(page), name)
		assert.GreaterOrEqual(t, strings.Count(out, "a"), n, name)
	}
}

package markdown_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func render(t *testing.T, markdown string) string {
	var page bytes.Buffer
	require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.Strikethrough)).Convert([]byte(markdown), &page))
	return page.String()
}

// rendered returns the text that a reader of the rendered Markdown sees.
func rendered(t *testing.T, markdown string) string {
	return dom.Text(source(t, render(t, markdown)).Doc.Body())
}

func TestListsKeepTheirMarkersAndLevels(t *testing.T) {
	for name, c := range map[string]struct{ page, markdown, text string }{
		"straight inside":   {`<ol><li>a</li> <ol><li>b<li>c</ol><li>d</ol>`, "1. a\n   1. b\n   2. c\n2. d", "1. a\n  1. b\n  2. c\n2. d"},
		"bullets inside":    {`<ul><li>a</li><ul><li>b</li><ul><li>c</ul></ul><li>d</ul>`, "- a\n  - b\n    - c\n- d", "a\n  b\n    c\nd"},
		"reversed":          {`<ol reversed><li>a<li hidden>x<li><p>b<p>c</ol>`, "- 2. a\n- 1. b\n\n     c", "2. a\n1. b\n\nc"},
		"values":            {`<ol><li>a<li value=7>b<li>c</ol>`, "- 1. a\n- 7. b\n- 8. c", "1. a\n7. b\n8. c"},
		"an empty item":     {`<ol><li>a<li><li>c</ol>`, "- 1. a\n- 3. c", "1. a\n3. c"},
		"letters":           {`<ol type=A start=26><li><p>a<li>b</ol>`, "- Z. a\n- AA. b", "Z. a\nAA. b"},
		"by style":          {`<ul style="list-style: lower-roman inside"><li>a<li value=49>b</ul>`, "- i. a\n- xlix. b", "i. a\nxlix. b"},
		"below zero":        {`<ol start=-1><li>a<li>b</ol>`, "- -1. a\n- 0. b", "-1. a\n0. b"},
		"code first":        {`<ol type=a><li><pre>x</pre></ol>`, "- a.\n\n  ```\n  x\n  ```", "a.\n\nx"},
		"one after another": {`<ol><li>a</ol><ol><li>b</ol><ol start=2><li>c</ol>`, "1. a\n\n1) b\n\n2) c", "1. a\n\n1. b\n\n2. c"},
		"interrupted":       {`<ol><li>a</li><p>b</p><div><li>c</div></ol>`, "1. a\n\nb\n\n2. c", "1. a\n\nb\n\n2. c"},
		"Quill": {
			`<ol><li>a<li class=ql-indent-1>b<li class=ql-indent-2 data-list=bullet>c<li class=ql-indent-1>d<li>e</ol>`,
			"1. a\n   - a. b\n     - c\n   - b. d\n2. e", "1. a\n  a. b\n    c\n  b. d\n2. e",
		},
	} {
		s := source(t, c.page)
		assert.Equal(t, c.markdown, s.Markdown(), name)
		assert.Equal(t, c.text, s.Text(), name)
	}
	examples{"in a cell": {`<table><tr><th>k<tr><td><ol type=a><li>x<li>y</ol></table>`, "| k |\n| --- |\n| a. x<br>b. y |"}}.run(t)
}

func TestARendererDoesNotRenumberACountdown(t *testing.T) {
	page := render(t, source(t, `<ol reversed><li>a<li>b<li>c</ol>`).Markdown())
	assert.Regexp(t, `(?s)<ol start="3">\s*<li>a.*<ol start="2">\s*<li>b.*<ol>\s*<li>c`, page)
}

func TestLinesStayApart(t *testing.T) {
	const want = "´´´\na\n\n  b\n´´´"
	examples{
		"data-line":            {`<pre><code><span data-line>a</span><span data-line></span><span data-line>  b</span></code></pre>`, want},
		"newlines after":       {"<pre><span data-line>a</span>\n<span data-line></span>\n<span data-line>  b</span></pre>", want},
		"newlines within":      {"<pre><span class=token-line>a\n</span><span class=token-line>\n</span><span class=token-line>  b\n</span></pre>", want},
		"a class that repeats": {"<pre><span class=Code_line__x1>a</span><span class=Code_line__x1></span><span class=Code_line__x1>  b</span></pre>", want},
		"an editor":            {"<div class=cm-content><div class=cm-line>a</div><div class=cm-line><br></div><div class=cm-line>  b</div></div>", want},
		"breaks within":        {"<pre><span class=token-line>a<br></span><span class=token-line>\n<br></span><span class=token-line>  b<br></span></pre>", want},
		"code elements":        {`<pre><code>a</code><code></code><code>  b</code></pre>`, want},
		"divs":                 {`<div style="font-family:monospace;white-space:pre"><div>a</div><div><br></div><div>  b</div></div>`, want},
		"styled code":          {"<code style='white-space: pre-wrap'>a\n\n  b</code>", want},
		"styled block":         {"<div style='white-space:pre'>a\n\n  b</div>", want},
		"prose":                {"<p style='white-space:pre-line'>a\n  # <b>b</b>\n\nc</p><p>d\ne", "a  \n\\# **b**\n\nc\n\nd e"},
		"indented prose":       {"<p class=whitespace-pre-wrap>a\n  b\n\n     c</p>", "a  \n  b\n\nc"},
		"prose in a cell":      {"<table><tr><th>k<tr><td style='white-space:pre-line'>a\nb</table>", "| k |\n| --- |\n| a<br>b |"},
	}.run(t)
}

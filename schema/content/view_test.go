package content_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const lampPage = `<nav><a href="/"><img alt=Home></a><a href="#top">Top</a><a href="javascript:go()">Go</a></nav>` +
	`<main><h1>Lamp</h1><div class=x>One <div class=x><a href=care></a><a href=care>Care</a></div></div><p class=note>Two</p><script>go()</script></main>`

func TestOptionsChooseWhatIsRead(t *testing.T) {
	doc := parse(t, lampPage, "https://x.test/lamp")
	for options, want := range map[content.Options]string{
		{}:                                "Top Go Lamp One Care Two",
		{MainOnly: true}:                  "Lamp One Care Two",
		{MainOnly: true, Selector: "nav"}: "Top Go",
		{Selector: ".note, .x"}:           "One Care Two",
		{Selector: "main", ExcludeSelector: "h1, .x .x"}: "One Two",
		{MainOnly: true, ExcludeSelector: ".x"}:          "Lamp Two",
		{ExcludeSelector: "body"}:                        "",
		{Selector: "title, script"}:                      "go()",
	} {
		text, err := compile(t, options).Text(doc)
		require.NoError(t, err)
		assert.Equal(t, want, dom.Collapse(text), "%+v", options)
	}
}

func TestSelectorErrors(t *testing.T) {
	_, err := content.Compile(content.Options{ExcludeSelector: "a["})
	var invalid *content.SelectorError
	require.ErrorAs(t, err, &invalid)
	assert.Equal(t, "exclude_selector", invalid.Arg)

	_, err = compile(t, content.Options{Selector: "table"}).Markdown(parse(t, lampPage, ""))
	var noMatch *content.NoMatchError
	require.ErrorAs(t, err, &noMatch)
	assert.Equal(t, errcode.NoMatch, noMatch.ErrorCode())
}

func TestHTML(t *testing.T) {
	doc := parse(t, lampPage, "https://x.test/lamp")
	main, err := compile(t, content.Options{MainOnly: true, ExcludeSelector: "p, a:empty"}).HTML(doc)
	require.NoError(t, err)
	assert.Equal(t, `<main><h1>Lamp</h1><div class="x">One <div class="x"><a href="https://x.test/care">Care</a></div></div></main>`, main)

	whole, err := compile(t, content.Options{}).HTML(doc)
	require.NoError(t, err)
	assert.Equal(t, snapshot(doc), snapshot(parse(t, whole, "")))
}

func TestLinksComeFromTheWholePageOnceEach(t *testing.T) {
	links, err := compile(t, content.Options{MainOnly: true}).Links(parse(t, lampPage, "https://x.test/lamp"))
	require.NoError(t, err)
	assert.Equal(t, []content.Link{{URL: "https://x.test/", Text: "Home"}, {URL: "https://x.test/care", Text: "Care"}}, links)
}

func TestSEO(t *testing.T) {
	page := `<html lang=en><title>Lamp</title><meta name=Description content="Brass"><meta name=description content=later>
		<meta name=robots content=noindex><meta property=og:title content=OG><meta name=twitter:card content=summary>
		<link rel=canonical href=/lamp><link rel=alternate hreflang=de href=/de>
		<script type=application/ld+json>{"@type":"Product"}</script><script type=application/ld+json>{</script>
		<h1>Lamp</h1><h3>Care</h3><img src=a alt=""><img src=b>`
	got, err := json.Marshal(content.SEO(parse(t, page, "https://x.test/p")))
	require.NoError(t, err)
	assert.JSONEq(t, `{"url": "https://x.test/p", "title": "Lamp", "description": "Brass", "canonical": "https://x.test/lamp",
		"lang": "en", "robots": "noindex", "open_graph": {"og:title": "OG"}, "twitter": {"twitter:card": "summary"},
		"alternates": [{"lang": "de", "url": "https://x.test/de"}], "json_ld": [{"@type": "Product"}], "invalid_json_ld": 1,
		"headings": [{"level": 1, "text": "Lamp"}, {"level": 3, "text": "Care"}], "images": 2, "images_without_alt": 1}`, string(got))
}

func TestAnyPageIsReadRepeatablyAndLeftAsItWas(t *testing.T) {
	tags := strings.Fields(`main nav aside footer header div p h1 h2 a b ul ol li table tr td th pre code form button
		blockquote figure img svg math sup noscript frameset template input`)
	attributes := []string{"", " class=sidebar", " class=comments", " class=toc", " class=linenos", " class='table header'", " hidden",
		" href=/", " role=table", " role=row", " colspan=2 rowspan=0", " src=a.png"}
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{sentence, strings.Repeat(sentence, 20), "Related posts", "1"}),
		rapid.Map(rapid.SampledFrom(tags), func(tag string) string { return "</" + tag + ">" }),
		rapid.Custom(func(t *rapid.T) string {
			return "<" + rapid.SampledFrom(tags).Draw(t, "tag") + rapid.SampledFrom(attributes).Draw(t, "attribute") + ">"
		}),
	)
	rapid.Check(t, func(t *rapid.T) {
		doc := parse(t, strings.Join(rapid.SliceOfN(piece, 20, 80).Draw(t, "page"), ""), "https://x.test/")
		view := compile(t, content.Options{MainOnly: rapid.Bool().Draw(t, "main"), Selector: rapid.SampledFrom([]string{"", "html", "html, p"}).Draw(t, "css")})
		before := snapshot(doc)
		require.Equal(t, readAll(t, view, doc), readAll(t, view, doc))
		require.Equal(t, before, snapshot(doc))
	})
}

func readAll(t require.TestingT, view *content.View, doc *dom.Document) []any {
	article, _ := articleOf(doc)
	links, err := view.Links(doc)
	require.NoError(t, err)
	all := []any{article, links, content.SEO(doc)}
	for _, read := range []func(*dom.Document) (string, error){view.Markdown, view.Text, view.HTML} {
		text, err := read(doc)
		require.NoError(t, err)
		all = append(all, text)
	}
	return all
}

func snapshot(doc *dom.Document) (nodes []string) {
	for n := range doc.Root.Descendants() {
		nodes = append(nodes, fmt.Sprint(n.Parent.Data, ">", n.Data, n.Attr))
	}
	return nodes
}

package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

const (
	sentence = "Brass darkens with age, and most owners come to prefer it that way after a year. "
	siteTop  = `<header><a href=/>DROP</a><nav><a href=/a>DROP</a></nav></header>`
	siteFoot = `<div class=cookieBanner>DROP: this site uses cookies to remember what you have put in your basket.</div><footer>DROP</footer>`
)

func prose(sentences int) string { return "<p>" + strings.Repeat(sentence, sentences) + "</p>" }

func cards(count int, word string) string {
	return "<div>" + strings.Repeat(`<div><a href=/p><img src=p.jpg><h3>`+word+`</h3></a><p>9.99</p></div>`, count) + "</div>"
}

func operations(paths ...string) (list string) {
	for _, path := range paths {
		list += fmt.Sprintf(`<span><div class=operation id=get_%s><b>GET</b> <a href="#%[1]s">KEEP</a><div>Lists the %[1]s</div></div></span>`, path)
	}
	return "<div>" + list + "</div>"
}

func parse(t require.TestingT, page, url string) *dom.Document {
	doc, err := dom.ParseString(page, url)
	require.NoError(t, err)
	return doc
}

func compile(t require.TestingT, options content.Options) *content.View {
	view, err := content.Compile(options)
	require.NoError(t, err)
	return view
}

// assertMain checks that every KEEP in the page is in its main content, and no DROP.
func assertMain(t *testing.T, page, url string) {
	t.Helper()
	got, err := compile(t, content.Options{MainOnly: true}).Markdown(parse(t, page, url))
	require.NoError(t, err)
	assert.Equal(t, strings.Count(page, "KEEP"), strings.Count(got, "KEEP"), got)
	assert.NotContains(t, got, "DROP")
}

func TestArticleInsideWidgetOrSidebarIsKept(t *testing.T) {
	for _, class := range []string{"widget", "sidebar", "layout-with-sidebar", "sidebar-widget social-wrap"} {
		for _, article := range []string{"<h1>KEEP</h1><p>KEEP", "<p>KEEP</p>" + prose(2)} {
			assertMain(t, fmt.Sprintf(`%s<div class="%s">%s</div><div class=sidebar><a href=/x>DROP</a></div>%s`, siteTop, class, article, siteFoot), "")
		}
	}
}

func TestMainContent(t *testing.T) {
	for name, body := range map[string]string{
		"a few words":        `<p>KEEP</p><aside>DROP: we have been making lamps by hand in the same small workshop since 1952.</aside>`,
		"unmarked menu":      `<div><a href=/a>DROP</a> <a href=/b>DROP</a> <a href=/c>DROP</a></div><h1>KEEP</h1>` + prose(2),
		"title above main":   `<div class=hero><h1>KEEP</h1></div><main>` + prose(3) + `</main>`,
		"page inside a form": `<form><h1>KEEP</h1>` + prose(3) + `<input type=search></form>`,
		"article": `<article><header><h1>KEEP</h1><p class=byline>KEEP</header>` + prose(15) + `<ul><li><a href=/a>KEEP</a><li><a href=/b>KEEP</a></ul>
			<div class=share-bar>DROP</div><h2>You may also like</h2>` + cards(3, "DROP") + `</article>
			<div id=comments><p>DROP</p>` + prose(30) + `</div>`,
		"manual": `<div role=main><h1>KEEP</h1><div class=toc><a href=next.html>KEEP</a></div>` + prose(15) + `
			<section id=comments-and-menus><h2>KEEP</h2><pre><span class=comment>KEEP</span></pre></section>
			<section id=comments><h2>KEEP<a class=headerlink href=#comments>DROP</a></h2></section>
			<div class=sect1 id=share><div class=member-signature>KEEP</div><div class=deprecation-comment>KEEP</div></div>
			<div id=related-packages><h2>Related packages KEEP</h2><div class=table><div class=header>KEEP</div><div class=header>KEEP</div>
			<div><a href=a>KEEP</a></div><div>KEEP</div></div></div>
			<div role=tabpanel hidden>KEEP</div><aside class=footnote>KEEP</aside></div>`,
		"product": `<div><h1>KEEP</h1><form><span class=price>KEEP</span><input name=quantity><button>DROP</button></form></div>
			<div>` + prose(40) + `</div><table><tr><td>KEEP<td>KEEP</table><div class=related>` + cards(4, "DROP") + `</div>
			<div class="md:hidden">DROP</div><div class="hidden md:block">KEEP</div><span class=sr-only>DROP</span>`,
		"like entries, some of which are named after furniture": `<h1>KEEP</h1>` + operations("posts", "users", "comments", "share", "cookies"),
		"listing":                 `<h1>KEEP</h1>` + prose(20) + `<div class=filters><label>DROP</label></div>` + cards(12, "KEEP"),
		"replies to a short post": `<h1>KEEP</h1>` + prose(1) + strings.Repeat(`<div class=comment><b>KEEP</b>`+prose(2)+`</div>`, 3),
		"table of data alone":     `<div><table><tr><td>KEEP<td>1<tr><td>KEEP<td><div>` + prose(12) + `</div></table></div>`,
	} {
		t.Run(name, func(t *testing.T) { assertMain(t, siteTop+body+siteFoot, "https://x.test/page") })
	}
}

func TestAThreadKeepsItsRepliesAndLosesTheirSignatures(t *testing.T) {
	reply := `<div class=comment><p>KEEP</p><div class=signature>DROP</div></div>`
	assertMain(t, siteTop+`<h1>KEEP</h1>`+prose(20)+strings.Repeat(reply, 3), "https://x.test/threads/1")
}

func TestCardsAfterADeclaredArticleAreDropped(t *testing.T) {
	assertMain(t, `<meta property=article:published_time content=2026><main><h1>KEEP</h1>`+prose(20)+cards(3, "DROP"), "")
}

func TestAPageThatWaitsForAScriptIsRead(t *testing.T) {
	for _, frame := range []string{`<div style="visibility:hidden">%s</div>`, `<div id=app></div><noscript>%s</noscript>`} {
		assertMain(t, fmt.Sprintf(frame, siteTop+"<h1>KEEP</h1><p hidden>DROP</p>"+prose(20)), "")
	}
}

func TestArticleIsTheBodyAlone(t *testing.T) {
	page := siteTop + `<article><h1>Brass</h1><p class=byline>By a staff writer</p><div id=body>
		<div class=part>` + prose(3) + `<figure><img src=a.jpg><figcaption>A lamp</figcaption></figure></div>
		<div class=ad>Buy now</div><p><a href=/x>Read our guide to copper</a></p>
		<div class=part><h2>Care</h2>` + prose(1) + `</div></div></article><div class=comments>` + prose(9) + `</div>` + siteFoot
	text, at := articleOf(parse(t, page, ""))
	one := strings.TrimSpace(sentence)
	assert.Equal(t, sentence+sentence+one+"\n\nCare\n\n"+one, text)
	assert.Equal(t, "#body", dom.Path(at))

	text, _ = articleOf(parse(t, siteTop+`<article><h1>Notice</h1><p>Closed today.</article>`, ""))
	assert.Equal(t, "Closed today.", text)

	text, at = articleOf(parse(t, siteTop+cards(9, "Lamp"), ""))
	assert.Empty(t, text)
	assert.Nil(t, at)
}

func articleOf(doc *dom.Document) (string, *html.Node) {
	return content.Article(doc, outline.Of(doc.Body()))
}

package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func markdownOf(t *testing.T, rendered load.Rendered) string {
	doc, err := dom.ParseString(rendered.HTML, rendered.FinalURL)
	require.NoError(t, err)
	reader, err := schema.Compile(schema.Options{})
	require.NoError(t, err)
	output, err := reader.Read(doc, 0)
	require.NoError(t, err)
	return output.Text
}

func TestARenderedPageGivesNoTextThatItsStyleSheetsHide(t *testing.T) {
	t.Parallel()
	page := `<style>.a {display: none} .b {visibility: hidden} .c {opacity: 0} .d {font-size: 0} .e {position: absolute; left: -9999px}
		.f {position: absolute; clip: rect(0, 0, 0, 0)} .g {position: absolute; opacity: 0} .back {visibility: visible} .on {display: block}
		@media (min-width: 600px) {.small {display: none}} .collapse, .tabbed-content > div, #fold {display: none}</style><main><h1>Kettle</h1>
		<p>Price <span class=a>wrong</span><span class=b>wrong</span><span class=c>wrong</span><span class=d>wrong</span><span class=e>wrong</span><span class=f>wrong</span></p>
		<button>Add</button><div class=a>wrong</div><div class=small>wrong</div><div class=b>wrong</div>
		<div class=b><p class=back>right1</p><p>wrong</p></div><p hidden class=on>right2</p>
		<div class=collapse><p>right3<span class=a>wrong</span></p></div><div class=tabbed-content><div>right4</div></div>
		<a href="#fold">Open</a><div id=fold>right5</div><x-card><template shadowrootmode=open><style>i {display: none}</style>right6<i>wrong</i></template></x-card>
		<button onclick="openTab('second')">Second</button><p>First</p><div id=second class=a>right9</div><div><p>Why?</p><p class=a>right10</p></div>
		<dl><dt>Term<dd class=a>right11</dl><div class=slideshow><div class=a>right12</div></div><p>Start <span class="a more">right13 and the rest</span></p>
		<div style="height: 0; overflow: hidden">wrong</div>
		<div style="height: 2000px"></div><section class=c><p>right7</p></section><section class=b><p>right8</p></section>
		<p>Lamp <span class=c>right14</span> <span class=g>wrong</span><span class=b>wrong</span></p></main>`
	markdown := markdownOf(t, renderPage(t, page, load.RenderRequest{}))
	assert.NotContains(t, markdown, "wrong")
	assert.Equal(t, 14, strings.Count(markdown, "right"), markdown)
}

func TestARenderedPageKeepsItsMarkupAsItIs(t *testing.T) {
	t.Parallel()
	const body = `<p title="a &quot;b&quot; &amp; c">1 &lt; 2<br><!-- note --></p><noscript><img src="/a.png"></noscript>` +
		`<template><b>later</b></template><script type="application/json">{"a": "<b>&"}</script><svg viewBox="0 0 1 1"><clipPath></clipPath></svg>`
	assert.Equal(t, `<!DOCTYPE html><html><head></head><body>`+body+`</body></html>`, renderPage(t, body, load.RenderRequest{}).HTML)
}

func TestARenderedPageHasItsFramesInPlace(t *testing.T) {
	t.Parallel()
	other := rendertest.Serve(t, map[string]string{"/in/": `<main><a href="job">Deck hand</a></main>`})
	site := rendertest.Serve(t, map[string]string{
		"/": `<h1>Jobs</h1><iframe src="/own"></iframe><iframe src="` + strings.Replace(other.URL, "127.0.0.1", "localhost", 1) + `/in/"></iframe>
			<iframe srcdoc="<p>Cook</p>"></iframe><iframe src="/tracker" width=1 height=1></iframe><iframe src="/tracker" style="display: none"></iframe><p>End`,
		"/own": `<body><script>document.body.append('Pilot')</script>`, "/tracker": "Tracked",
		"/set": `<frameset cols="50%,50%"><frame src="/own"><frame src="/tracker"></frameset>`,
	})
	job := newJob(t, shared, identity.Identity{})
	rendered := mustRender(t, job, load.RenderRequest{URL: site.URL + "/"})
	assert.Regexp(t, `^# Jobs\s+Pilot\s+\[Deck hand\]\(http://localhost:\d+/in/job\)\s+Cook\s+End\s*$`, markdownOf(t, rendered))
	doc, err := dom.ParseString(rendered.HTML, site.URL)
	require.NoError(t, err)
	assert.Empty(t, survey.UnreadFrames(doc))
	assert.Equal(t, "Pilot Tracked", renderText(t, job, site.URL+"/set"))
}

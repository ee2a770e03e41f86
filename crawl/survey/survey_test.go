package survey

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	bundle    = `<script src="/bundle.js"></script>`
	analytics = `<script>(function(d){var s=d.createElement('script');s.src='/a.js';d.head.appendChild(s)})(document)</script>`
	chrome    = `<header><a href="/">Shop</a></header><nav><a href="/a">Lamps</a></nav><footer>Terms <span id="year"></span></footer>`
)

var prose = "<p>" + strings.Repeat("A sentence that the server wrote. ", 60) + "</p>"

func parse(t *testing.T, html string) *dom.Document {
	doc, err := dom.ParseString(html, "https://example.com/")
	require.NoError(t, err)
	return doc
}

func TestPagesThatNeedScripts(t *testing.T) {
	for name, html := range map[string]string{
		"empty body":             `<script type="module" src="/main.js"></script>`,
		"mount among menus":      chrome + `<div id="__next"><div class="spinner"></div></div>` + bundle,
		"custom element":         `<h1>Shop</h1><app-root></app-root>` + bundle,
		"placeholder":            `<h1>Prices</h1><p>Updated every morning from the wholesale market, with thanks to all the traders there.</p><p>Loading prices…</p>` + bundle,
		"placeholder after text": `<p>` + strings.Repeat("Some words to begin with. ", 30) + `</p><div>Loading…</div>` + bundle,
		"notice":                 `<noscript>Please enable JavaScript.</noscript><h1>Shop</h1>` + bundle,
		"empty list":             `<h1>Results</h1><ul id="results"></ul>` + bundle,
		"empty list by class":    `<h1>Results</h1><div class="results"></div>` + bundle,
		"inline writer":          `<h1>Quotes</h1><script>for (const q of data) document.write(q)</script>`,
		"template":               `<h1>{{ title }}</h1><p>In stock</p>` + bundle,
		"script redirect":        `<p>Moving on</p><script>location.href = "/next"</script>`,
		"gap in a full page":     prose + `<span id="price"></span><script>fetch("/p").then(r => r.text()).then(p => document.querySelector("#price").textContent = p)</script>`,
		"gap filled late":        prose + `<div id="late"></div><script>setTimeout(() => { document.getElementById("late").innerHTML = "<p>More</p>" }, 500)</script>`,
	} {
		assert.True(t, NeedsScripts(parse(t, html)), name)
	}
}

func TestPagesThatDoNot(t *testing.T) {
	for name, html := range map[string]string{
		"no script":             `<div id="app"></div>`,
		"only data":             `<h1>Lamp</h1><div id="x"></div><script type="application/ld+json">{}</script>`,
		"short with analytics":  `<h1>Page 1</h1>` + analytics + bundle,
		"short with a year":     chrome + `<h1>Hi</h1><script>document.getElementById("year").textContent = new Date().getFullYear()</script>`,
		"a picture":             `<img src="/a.png">` + bundle,
		"hydrated":              `<div id="root"><h1>Lamp</h1><p>$5</p></div><noscript><img src="/pixel"></noscript>` + bundle,
		"hydrated with notice":  `<noscript>You need to enable JavaScript.</noscript><div id="root">` + prose + `</div>` + bundle,
		"comments to come":      prose + `<div id="comments">Loading...</div>` + bundle,
		"a spare mount":         prose + `<div id="app"></div>` + bundle,
		"a heading on loading":  `<h1>Loading a dishwasher</h1>` + bundle,
		"an anchor and a break": `<a id="top"></a><h1>Note</h1><hr id="rule"><div class="clear"></div>` + bundle,
	} {
		assert.False(t, NeedsScripts(parse(t, html)), name)
	}
}

func TestWall(t *testing.T) {
	for html, want := range map[string]bool{
		`<title>Just a moment...</title>`:                                        true,
		`<h1>example.com</h1><p>Verify you are human by completing the action.`:  true,
		`<div id="px-captcha"></div>`:                                            true,
		`<form><div class="h-captcha"></div><input type="submit"></form>`:        true,
		`<title>Just a moment</title>` + prose:                                   false,
		`<h1>Contact us</h1><form><input><div class="g-recaptcha"></div></form>`: false,
		`<p>Sites that say "verify you are human" annoy people.</p>` + prose:     false,
	} {
		assert.Equal(t, want, Wall(parse(t, html)), html)
	}
}

func TestRefreshTarget(t *testing.T) {
	for content, want := range map[string]string{"5": "", "0;url=/a?b=c": "/a?b=c", ` 1.5 , URL = "/a" x`: "/a", "0; /a?b=c": "/a?b=c"} {
		_, target := parseRefresh(content)
		assert.Equal(t, want, target, content)
	}
}

func FuzzScriptsAndRefreshesGiveOnlyWhatThePageSpells(f *testing.F) {
	for _, seed := range []string{`location='/a'`, `setTimeout("location.replace('a')", 5)`, "$(function(){top.location.href=`b`})", `3; url="c"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, redirect := parseRedirect(source, "")
		_, refresh := parseRefresh(source)
		assert.LessOrEqual(t, max(len(redirect), len(refresh), len(handlerRef(source))), len(source))
	})
}

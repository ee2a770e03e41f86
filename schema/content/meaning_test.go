package content_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/content"
)

func textOf(t *testing.T, page string, options content.Options) string {
	text, err := compile(t, options).Text(parse(t, page, "https://x.test/page"))
	require.NoError(t, err)
	return text
}

func TestEachPanelIsUnderItsLabel(t *testing.T) {
	const radios = `<input type=radio id=a name=r><input type=radio id=b name=r>`
	for name, tabs := range map[string]string{
		"aria-controls":   `<div role=tablist><button role=tab aria-controls=a>One</button><button role=tab aria-controls=b>Two</button></div><div id=a>1</div><div id=b hidden>2</div>`,
		"aria-labelledby": `<div role=tablist><b role=tab id=b>Two</b><b role=tab id=a>One</b></div><p role=tabpanel aria-labelledby=a>1<p role=tabpanel aria-labelledby=b class=hidden>2</p>`,
		"Bootstrap":       `<ul class="nav nav-tabs"><li><a data-toggle=tab href=#a>One</a><li><button data-bs-toggle=tab data-bs-target=#b>Two</button></ul><div class=tab-content><div class=tab-pane id=a>1</div><div class=tab-pane id=b>2</div></div>`,
		"jQuery UI":       `<div id=tabs><ul><li><a href=#a>One</a><li><a href=#b>Two</a></ul><div id=a>1</div><div id=b style="display:none">2</div></div>`,
		"labels in a row": `<div class=tabbed-set>` + radios + `<div class=tabbed-labels><label for=a>One</label><label for=b>Two</label></div><div class=tabbed-content><div class=tabbed-block>1</div><div class=tabbed-block>2</div></div></div>`,
		"labels first":    `<div class=tabs>` + radios + `<label for=a>One</label><label for=b>Two</label><section>1</section><section>2</section></div>`,
		"labels between":  `<div class=sd-tab-set><input type=radio id=a><label for=a>One</label><div>1</div><input type=radio id=b><label for=b>Two</label><div>2</div></div>`,
		"by order":        `<div><ul role=tablist class=tabs><li role=tab>One<li role=tab>Two</ul><div><div role=tabpanel>1</div><div role=tabpanel hidden>2</div></div></div>`,
		"by class":        `<div class=tab><button>One</button><button>Two</button></div><div class=tabcontent>1</div><div class=tabcontent style="display:none">2</div>`,
		"titled panels":   `<div role=tablist><a role=tab href=#a>One</a><a role=tab href=#b>Two</a></div><div id=a><h3>One</h3>1</div><div id=b><h3>Two</h3>2</div>`,
	} {
		for _, mainOnly := range []bool{true, false} {
			text := textOf(t, "<main><h1>T</h1>"+prose(2)+tabs+"<p>and</p>"+tabs+"</main>", content.Options{MainOnly: mainOnly})
			assert.True(t, strings.HasSuffix(text, ".\n\nOne\n\n1\n\nTwo\n\n2\n\nand\n\nOne\n\n1\n\nTwo\n\n2"), "%s: %q", name, text)
		}
	}
}

func TestTabsAreNotGuessed(t *testing.T) {
	const row = `<ul role=tablist><li role=tab>One<li role=tab aria-selected=true>Two<li role=tab>Three</ul>`
	for page, want := range map[string]string{
		row + `<p role=tabpanel>1<p role=tabpanel>2`: "One\nTwo\nThree\n\n1\n\n2",
		row + `<p role=tabpanel>2`:                   "One\nThree\n\nTwo\n\n2",
		`<ul class=table-of-contents><li><a href=#a>One</a><li><a href=#b>Two</a></ul><p id=a>1<p id=b>2`: "One\nTwo\n\n1\n\n2",
	} {
		assert.Equal(t, want, textOf(t, page, content.Options{}))
	}
	assert.Equal(t, "2", textOf(t, row+`<p role=tabpanel>2`, content.Options{ExcludeSelector: "ul"}))
	assert.Equal(t, "One\nTwo\nThree", textOf(t, row+`<p role=tabpanel>2`, content.Options{Selector: "ul"}))
}

func TestNotesThatAreReferredToAreKept(t *testing.T) {
	const menu = `<ul><li><a href=/a>DROP</a><li><a href=/b>DROP</a></ul><p>DROP`
	text := `<h1>Brass</h1>` + prose(15) + `<p>It was cast.<sup><a href="#n1">1</a></sup></p>`
	for name, page := range map[string]string{
		"after main":           `<main>` + text + `</main><div><ol><li id=n1>KEEP<li>KEEP</ol></div>`,
		"in the site's footer": `<main>` + text + `</main><footer><h2>KEEP</h2><ol><li><p id=n1>KEEP</ol>` + menu + `</footer>`,
		"in its own footer":    `<article>` + text + `<footer><p><a name=n1>1</a> KEEP</p>` + menu + `</footer></article>`,
		"in an aside":          `<main>` + text + `</main><aside><dl><dt id=n1>1<dd>KEEP</dl>` + menu + `</aside>`,
		"in small print":       `<main>` + text + `<div class=legal><p id=n1>KEEP<sup><a href=#n2>2</a></sup></div></main><footer><p id=n2>KEEP` + menu + `</footer>`,
		"folded away":          `<main>` + text + `<div hidden><table><tr><th id=n1>1<td>KEEP</table></div></main>`,
		"without links":        `<article><h1>Brass</h1>` + prose(15) + `<p>Cast.<sup>1</sup><footer><div class=footnotes>KEEP</div>` + menu + `</footer></article>`,
		"a count of comments":  `<main>` + text + `</main><aside id=n1><h2>DROP</h2>` + menu + `</aside>`,
		"from a menu":          `<nav><sup><a href=#n2>2</a></sup></nav><main>` + text + `</main><footer><p id=n2>DROP</footer>`,
	} {
		t.Run(name, func(t *testing.T) { assertMain(t, siteTop+page+siteFoot, "") })
	}
	page := `<main>` + text + `</main><footer><p id=n1>DROP</footer>`
	assert.NotContains(t, textOf(t, page, content.Options{MainOnly: true, ExcludeSelector: "footer"}), "DROP")
}

func TestAnAnswerForScreenReadersIsKept(t *testing.T) {
	list := `<ul><li><svg></svg><span class=sr-only>Not included:</span>Export<li><i class="fa fa-check"></i><span class=sr-only>Included:</span>Search</ul>`
	assert.Contains(t, textOf(t, "<h1>Plans</h1>"+prose(2)+list, content.Options{MainOnly: true}), "\nNot included: Export\nIncluded: Search")
}

func FuzzMainContent(f *testing.F) {
	f.Add(`<ul role=tablist><li role=tab aria-controls=a>a<li role=tab>b</ul><div role=tabpanel id=a>c<sup><a href=#n>1</a></sup></div><footer><a name=n></a><p>d`)
	view := compile(f, content.Options{MainOnly: true})
	f.Fuzz(func(t *testing.T, page string) {
		if len(page) < 400 {
			_, err := view.Markdown(parse(t, page, ""))
			require.NoError(t, err)
		}
	})
}

func TestATabThatHoldsItsPanelKeepsIt(t *testing.T) {
	const page = `<main><h1>Rebates</h1><p>Apply within a year of buying the lamp.</p><div role=tablist><div role=tab id=h><h2>Who may apply</h2>
		<div role=tabpanel aria-labelledby=h><p>Anyone who has an account.</p></div></div></div></main>`
	for _, mainOnly := range []bool{true, false} {
		assert.Contains(t, textOf(t, page, content.Options{MainOnly: mainOnly}), "Who may apply\n\nAnyone who has an account.")
	}
}

package render_test

import (
	"fmt"
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var rowName = regexp.MustCompile(`Row \d+`)

func textOf(t testing.TB, rendered load.Rendered) string {
	doc, err := dom.ParseString(rendered.HTML, rendered.FinalURL)
	require.NoError(t, err)
	return dom.Text(doc.Root)
}

func rowNames(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("Row ", i))
	}
	return names
}

func renderPage(t *testing.T, page string, request load.RenderRequest) load.Rendered {
	request.URL = rendertest.Serve(t, map[string]string{"/": "<!doctype html><body>" + page}).URL + "/"
	return mustRender(t, newJob(t, shared, identity.Identity{}), request)
}

// Each of these pages has 40 rows in all.
var longLists = map[string]string{
	"made anew at each scroll": `<div id=l style="position:relative;height:4000px"></div><script>
		(onscroll = () => { const first = Math.floor(scrollY / 100); l.innerHTML = '';
			for (let i = first; i < Math.min(40, first + 9); i++) l.innerHTML += '<p style="position:absolute;margin:0;top:' + i * 100 + 'px">Row ' + i })()</script>`,
	"rows that go while still in view": `<div style="height:250px"></div><div id=l style="position:relative;height:4600px"></div><script>
		(onscroll = () => { const first = Math.floor(scrollY / 100); l.innerHTML = '';
			for (let i = first; i < Math.min(40, first + 9); i++) l.innerHTML += '<p style="position:absolute;margin:0;top:' + i * 100 + 'px">Row ' + i })()</script>`,
	"rows of several kinds": `<div id=l style="position:relative;height:4000px"></div><script>
		(onscroll = () => { const first = Math.floor(scrollY / 100); l.innerHTML = '';
			for (let i = first; i < Math.min(40, first + 9); i++) l.innerHTML += '<div style="position:absolute;top:' + i * 100 + 'px">' +
				(i % 12 ? '<hr>' : '<h2></h2>') + 'Row ' + i })()</script>`,
	"a pool of elements in no order": `<div id=l style="position:relative;height:4000px"></div><script>
		for (let i = 0; i < 11; i++) l.append(document.createElement('div'));
		(onscroll = () => { const first = Math.min(29, Math.floor(scrollY / 100));
			for (let i = first; i < first + 11; i++) { const row = l.children[i % 11];
				row.style = 'position:absolute;height:100px;transform:translateY(' + i * 100 + 'px)'; row.textContent = 'Row ' + i } })()</script>`,
	"slots that move together, in a pane of a long page": `<div id=p style="height:400px;overflow:auto"><div style="height:2000px"><div id=l></div></div></div>
		<div style="height:1500px"></div><script>
		l.innerHTML = '<div style="height:50px"><b></b></div>'.repeat(10);
		(p.onscroll = () => { const first = Math.min(30, Math.floor(p.scrollTop / 50)); l.style.transform = 'translateY(' + first * 50 + 'px)';
			[...l.children].forEach((row, i) => row.firstChild.textContent = 'Row ' + (first + i)) })()</script>`,
	"a table made anew between spacers": `<div id=l></div><script>
		(onscroll = () => { const first = Math.min(30, Math.floor(scrollY / 100)); let rows = '';
			for (let i = first; i < first + 10; i++) rows += '<tr style="height:100px"><td>Row ' + i + '<td>in stock';
			l.innerHTML = '<table cellspacing=0><thead><tr><th>Name<th>State<tbody><tr style="height:' + first * 100 + 'px">' + rows +
				'<tr style="height:' + (30 - first) * 100 + 'px"></table>' })()</script><style>* {overflow-anchor: none}</style>`,
	"boxes that are emptied": `<div id=l></div><script>
		l.innerHTML = '<article style="height:100px"></article>'.repeat(40);
		const watcher = new IntersectionObserver(entries => entries.forEach(({target, isIntersecting}) =>
			target.innerHTML = isIntersecting ? '<h2>Row ' + [...l.children].indexOf(target) + '</h2>' : ''));
		for (const row of l.children) watcher.observe(row)</script>`,
	"rows in shadow roots": `<div id=l style="position:relative;height:4000px"></div><script>
		(onscroll = () => { const first = Math.floor(scrollY / 100); l.replaceChildren();
			for (let i = first; i < Math.min(40, first + 9); i++) { const row = l.appendChild(document.createElement('x-row'));
				row.style = 'position:absolute;top:' + i * 100 + 'px'; row.attachShadow({mode: 'open'}).innerHTML = '<p>Row ' + i } })()</script>`,
	"loaded by a timer at the end, beside a count": `<p style="position:fixed;top:0;right:0"><span id=c></span> <span>shown</span></p><div id=l></div><div id=e>Loading</div><script>
		let n = 0, busy; const add = () => { for (let i = 0; i < 10; i++) l.insertAdjacentHTML('beforeend', '<p style="height:100px">Row ' + n++);
			c.textContent = n; busy = false; if (n == 40) e.remove() }; add();
		onscroll = () => { if (!busy && n < 40 && e.getBoundingClientRect().top < innerHeight) busy = setTimeout(add, 100) }</script>`,
	"a button that goes at the end": `<ul id=l></ul><button id=b><svg></svg> Load more</button><script>let n = 0;
		(b.onclick = () => { for (let i = 0; i < 10; i++) l.innerHTML += '<li>Row ' + n++; if (n == 40) b.remove() })()</script>`,
	"a button that stays, under a notice": `<ul id=l></ul><a href="#" id=b>Weitere Artikel laden</a><div style="position:fixed;inset:0">Cookies</div><script>let n = 0;
		(b.onclick = () => { for (let i = 0; i < 10 && n < 40; i++) l.innerHTML += '<li>Row ' + n++; history.replaceState(0, '', '?n=' + n); return false })()</script>`,
	"a button that keeps the last rows only": `<ul id=l></ul><button id=b>Show 10 more results</button><script>let n = 0;
		(b.onclick = () => { n += 10; l.innerHTML = ''; for (let i = Math.max(0, n - 15); i < n; i++) l.innerHTML += '<li>Row ' + i; b.disabled = n == 40 })()</script>`,
	"a button that puts other rows in their place": `<ul id=l></ul><button id=b>Load more</button><script>let n = 0; l.innerHTML = '<li></li>'.repeat(10);
		(b.onclick = () => { for (const row of l.children) row.textContent = 'Row ' + n++; b.hidden = n == 40 })()</script>`,
	"a bare word that heeds the mouse": `<ul id=l></ul><button id=b><i>expand_more</i> More</button><script>let n = 0;
		(b.onmousedown = () => { for (let i = 0; i < 10; i++) l.innerHTML += '<li>Row ' + n++; b.hidden = n == 40 })()</script>`,
	"stand-ins that rows replace": `<div style="height:1500px"></div><div id=l></div><div style="height:1500px"></div><script>
		l.innerHTML = '<div style="height:300px">Loading product…</div>'.repeat(6);
		new IntersectionObserver(([e], watcher) => e.isIntersecting && setTimeout(() => { watcher.disconnect(); l.innerHTML = '';
			for (let i = 0; i < 40; i++) l.innerHTML += '<p>Row ' + i }, 100)).observe(l)</script>`,
	"a button that shows hidden rows": `<style>.later {display: none}</style><ul id=l></ul><button id=b>Show more</button><script>
		for (let i = 0; i < 40; i++) l.innerHTML += '<li class=later>Row ' + i;
		(b.onclick = () => [...l.querySelectorAll('.later')].slice(0, 10).forEach(row => row.className = ''))()</script>`,
}

func TestExpandGivesEveryRowOnceAndInOrder(t *testing.T) {
	t.Parallel()
	for name, page := range longLists {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rendered := renderPage(t, "<h1>List</h1>"+page+"<p>End", load.RenderRequest{Expand: true})
			text := textOf(t, rendered)
			assert.Equal(t, rowNames(40), rowName.FindAllString(text, -1))
			assert.Regexp(t, `^List (40 shown |Name State )?Row 0 .* End$`, text)
			assert.NotContains(t, text, "Loading")
			assert.False(t, rendered.Truncated)
			assert.NotContains(t, rendered.FinalURL, "n=40")
		})
	}
}

func TestExpandKeepsRowsThatReadAlike(t *testing.T) {
	t.Parallel()
	rendered := renderPage(t, `<div id=l style="position:relative;height:3000px"></div><script>
		(onscroll = () => { const first = Math.floor(scrollY / 100); l.innerHTML = '';
			for (let i = first; i < Math.min(30, first + 9); i++) l.innerHTML += '<p style="position:absolute;margin:0;top:' + i * 100 + 'px">Row 1' })()</script>`,
		load.RenderRequest{Expand: true})
	assert.Len(t, rowName.FindAllString(textOf(t, rendered), -1), 30)
}

func TestExpandPressesNothingThatMayActAndSaysThatMoreIsLeft(t *testing.T) {
	t.Parallel()
	const act = `fetch('/acted')`
	for name, control := range map[string]string{
		"a confirmation":   `<button data-confirm="Sure?" onclick="` + act + `">Load more</button>`,
		"another method":   `<a href="#" data-method="delete" onclick="` + act + `">Load more</a>`,
		"a verb":           `<button onclick="` + act + `">Show more and delete</button>`,
		"a token":          `<a class="load-more" href="/acted?csrf_token=9f86d081884c7d659a2f">Load more</a>`,
		"a handler":        `<button onclick="fetch('/acted?do=delete&id=3')">Load more</button>`,
		"a posted form":    `<form method=post onsubmit="` + act + `; return false"><button>Load more</button></form>`,
		"a posted request": `<button onclick="fetch('/acted', {method: 'POST'})">Load more</button>`,
		"another page":     `<a class="load-more" href="/acted">Load more</a>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := rendertest.Serve(t, map[string]string{"/": `<p>Row 0</p><button onclick="` + act + `">Delete more</button><button onclick="` + act + `">Get more credits</button>` + control})
			var acted atomic.Bool
			site.HandleFunc("/acted", func(http.ResponseWriter, *http.Request) { acted.Store(true) })
			rendered := mustRender(t, newJob(t, shared, identity.Identity{}), load.RenderRequest{URL: site.URL + "/", Expand: true})
			assert.False(t, acted.Load())
			assert.True(t, rendered.Truncated)
			assert.Contains(t, textOf(t, rendered), "Row 0")
		})
	}
}

func TestAPressThatFailsOrShowsAnotherViewLeavesThePageAndSaysThatMoreIsLeft(t *testing.T) {
	t.Parallel()
	for _, handler := range []string{`fetch('/refused')`, `history.pushState(0, '', '/all'); document.body.innerHTML = '<h1>Another view</h1>'`} {
		site := rendertest.Serve(t, map[string]string{"/": `<h1>Home</h1><p>Row 0<p>Row 1</p><button onclick="` + handler + `">See more</button>`})
		site.HandleFunc("/refused", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
		rendered := mustRender(t, newJob(t, shared, identity.Identity{}), load.RenderRequest{URL: site.URL + "/", Expand: true})
		assert.Equal(t, []any{"Home Row 0 Row 1 See more", true}, []any{textOf(t, rendered), rendered.Truncated}, handler)
	}
}

func TestExpandingAnEndlessPageEndsInTimeAndSaysSo(t *testing.T) {
	t.Parallel()
	rendered := renderPage(t, `<ul id=l></ul><button id=b>Load more</button><script>let n = 0;
		(b.onclick = () => l.insertAdjacentHTML('beforeend', '<li>Row ' + n++))()</script>`, load.RenderRequest{Expand: true, Timeout: 6 * time.Second})
	names := rowName.FindAllString(textOf(t, rendered), -1)
	assert.Equal(t, rowNames(len(names)), names)
	assert.True(t, rendered.Truncated)
}

func TestScrollStepsShowAndKeepWhatTheyPass(t *testing.T) {
	t.Parallel()
	down, bottom := load.Action{Type: "scroll", To: "down"}, load.Action{Type: "scroll", To: "bottom"}
	for _, actions := range [][]load.Action{{bottom}, {down, down, down, down, down, {Type: "scroll", To: "top"}}} {
		rendered := renderPage(t, longLists["made anew at each scroll"], load.RenderRequest{Actions: actions})
		assert.Equal(t, rowNames(40), rowName.FindAllString(textOf(t, rendered), -1))
	}
	lazy := `<p>Start</p><div style="height:2000px"></div><section id=s style="min-height:9px"></section><div style="height:2000px"></div><p>End</p>
		<script>new IntersectionObserver(([e]) => { if (e.isIntersecting) s.textContent = 'Middle' }).observe(s)</script>`
	assert.Equal(t, "Start Middle End", textOf(t, renderPage(t, lazy, load.RenderRequest{Actions: []load.Action{bottom}})))
}

func TestAClickAfterScrollingMayReplaceTheRows(t *testing.T) {
	t.Parallel()
	page := longLists["made anew at each scroll"] + `<button style="position:fixed;top:0;right:0" onclick="window.onscroll = null; l.innerHTML = '<p>Row 99'">Filter</button>`
	rendered := renderPage(t, page, load.RenderRequest{Actions: []load.Action{{Type: "scroll", To: "bottom"}, {Type: "click", Selector: "button"}}})
	assert.Equal(t, "Row 99 Filter", textOf(t, rendered))
}

func TestAnOptionalStepMayFindNothing(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<button onclick="this.outerHTML = 'Pressed'">Once</button>`})
	job := newJob(t, shared, identity.Identity{})
	click := load.Action{Type: "click", Selector: "button", Optional: true}
	assert.Equal(t, "Pressed", renderText(t, job, site.URL, click, click))

	_, err := job.Render(rendertest.Deadline(t), load.RenderRequest{URL: site.URL, Actions: []load.Action{{Type: "click", Selector: "[", Optional: true}}})
	assert.Equal(t, errcode.InvalidArguments, errcode.Of(err))
}

func TestAPageThatIsStillChangingSaysSo(t *testing.T) {
	t.Parallel()
	for script, unsettled := range map[string]bool{
		`setInterval(() => l.append(document.createElement('li')), 900)`:     true,
		`setTimeout(() => l.insertAdjacentHTML('beforeend', '<li>x'), 9000)`: true,
		`setTimeout(() => { l.innerHTML = '<li>x' }, 9000)`:                  true,
		`setInterval(() => l.textContent = Date.now(), 1000)`:                false,
		`setTimeout(() => l.append(document.createElement('li')), 100)`:      false,
		`clearInterval(setInterval(() => l.append('x'), 900))`:               false,
	} {
		rendered := renderPage(t, `<h1>News</h1><ul id=l></ul><script>`+script+`</script>`, load.RenderRequest{})
		assert.Equal(t, unsettled, rendered.Unsettled, script)
	}
}

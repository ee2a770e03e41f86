package owner

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

const nestedSchema = `{"type": "object", "required": ["product"], "properties": {
	"product": {"type": "object", "required": ["price"], "properties": {"name": {"type": "string"}, "price": {"type": "number"}, "serial": {"type": "integer"}}},
	"tags": {"type": "array", "items": {"type": "string"}}}}`

// lampSite has a lamp at each /N. Every tenth from 2 has no price, 7 has more to load, and 1777 is closed.
func lampSite(t *testing.T) string {
	return rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil || n == 1777 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fmt.Fprintf(w, "<!doctype html><h1>Lamp no. %d</h1><dl><dt>Serial<dd>%d", n, 9007199254740991+2*n)
		if n%10 != 2 {
			fmt.Fprintf(w, "<dt>Price<dd>$%d.50", n)
		}
		if fmt.Fprintf(w, "</dl><h2>Tags</h2><ul><li>indoor<li>style %d</ul>", n); n == 7 {
			fmt.Fprint(w, "<button>Load more</button>")
		}
	}))
}

// readLamps runs a batch whose row N is the lamp N.
func readLamps(t *testing.T, server *rig.Server, lamps int) (job string) {
	site, urls := lampSite(t), make([]string, lamps)
	for i := range urls {
		urls[i] = fmt.Sprint(site, "/", i+1)
	}
	server.Configure(args{"max_batch_urls": lamps})
	agent := server.Agent().UseSpace("lamps")
	job = agent.Site("batch", args{"urls": urls, "render": "never", "schema": gjson.Parse(nestedSchema).Value()}).Data("job").Str
	agent.Wait(job)
	return job
}

// lineOf gives the cells of the line that begins with that text, in the table with that label, by their columns' titles.
func (w *window) lineOf(table, start string) map[string]string {
	w.t.Helper()
	return ask[map[string]string](w, `(table, start) => {
		const [head, ...lines] = document.querySelector('[aria-label="' + table + '"] table').rows;
		const { cells } = lines.find((line) => line.cells[0].textContent.startsWith(start));
		return Object.fromEntries([...cells].map((cell, i) => [head.cells[i].textContent, cell.innerText.replace(/\s+/g, ' ').trim()]));
	}`, table, start)
}

func (w *window) awaitRows(numbers string) {
	w.t.Helper()
	rig.Await(w.t, "the rows "+numbers, func() bool {
		return numbers == ask[string](w, `() => {
			const links = [...document.querySelectorAll('td.index a')].map((link) => link.textContent);
			return links.length > 1 ? links[0] + '-' + links.at(-1) : links.join();
		}`)
	})
}

func (w *window) fragment() string { return ask[string](w, `() => location.hash`) }

// openAgain starts a fresh window at this one's address, as a reload does.
func (w *window) openAgain(server *rig.Server) *window {
	again := openConsole(w.t, server)
	again.awaitText("Everyone who is connected")
	again.visit(strings.TrimPrefix(w.fragment(), "#/"))
	return again
}

func TestEachLeafHasItsOwnValueSourceAndReview(t *testing.T) {
	server := serve(t)
	job := readLamps(t, server, 4)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Pages to check", "product.price: not found, and required.", "Incomplete\n1")

	whole, lacking := console.lineOf("Rows", "1"), console.lineOf("Rows", "2")
	assert.Regexp(t, `^Lamp no. 1 heading \d+% .*h1$`, whole["product.name"])
	assert.Regexp(t, `^1.5 label \d+% .*dd`, whole["product.price required"])
	assert.Regexp(t, `^9007199254740993 label`, whole["product.serial"])
	assert.Regexp(t, `^2 items: indoor · style 1 `, whole["tags"])
	assert.Equal(t, "not found", lacking["product.price required"])

	price := console.lineOf("Fields", "product.price")
	assert.Equal(t, []string{"product.price required", "75% 1 missing", "1.5 3.5 4.5 3 distinct"}, []string{price["Field"], price["Filled"], price["Samples"]})
	assert.Contains(t, console.lineOf("Fields", "product.serial")["Samples"], "9007199254740993")
	link := `(selector) => document.querySelector(selector).getAttribute('href')`
	assert.Equal(t, "#/jobs/"+job+"/2?field=%2Fproduct%2Fprice", ask[string](console, link, `[aria-label="Correct product.price"]`))
	assert.Equal(t, "#/jobs/"+job+"/2", ask[string](console, link, `.checks [title$="/2"]`))

	console.click("1 missing")
	console.awaitRows("2")
	reviews := `() => performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('/review')).length`
	assert.Equal(t, 1, ask[int](console, reviews), "a job that has not changed is reviewed once")
}

// wholeRow gives the text that pageResult shows for a row, with or without the job's outline.
func (w *window) wholeRow(row, outline string) string {
	w.t.Helper()
	return ask[string](w, `async (row, outline) => {
		const { pageResult } = await import('./parts/result.js');
		const shown = document.body.appendChild(pageResult(JSON.parse(row), JSON.parse(outline).fields));
		const text = shown.innerText.replace(/\s+/g, ' ');
		shown.remove();
		return text;
	}`, row, outline)
}

func TestEveryRecordCanBeSeenAndSavedAndACutIsExplained(t *testing.T) {
	server, page := serve(t), "<h1>Shelf</h1><h2>Tags</h2><ul><li>indoor<li>brass</ul><h2>Lamps</h2><div>"
	for i := 1; i <= 14; i++ {
		page += fmt.Sprintf(`<div class=card><h3><a href=/%d>Lamp no. %[1]d</a></h3><span class=price>$%[1]d.50</span></div>`, i)
	}
	site, agent := rendertest.Serve(t, map[string]string{"/": page}), server.Agent()
	job := agent.Site("batch", args{"urls": []string{site.URL}, "render": "never", "schema": gjson.Parse(`{"type": "object", "properties": {
		"title": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}},
		"lamps": {"type": "array", "maxItems": 12, "items": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "isbn": {"type": "string"}}}}}}`).Value()}).Data("job").Str
	agent.Wait(job)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "lamps (maxItems 12) was cut: the page has more.", "Done, none complete", "lamps[].name required", "12 records missing")
	assert.Regexp(t, "^12 records cards", console.lineOf("Rows", "1")["lamps"])

	console.visit("jobs/"+job+"?each=lamps", "Show all 12")
	console.click("Show all 12")
	console.awaitText("Lamp no. 12")
	_, table := console.download("Download CSV")
	assert.Equal(t, 1+12, strings.Count(table, "\n"))
	ask[any](console, `() => { const select = document.querySelector('[name=each]'); select.value = 'tags'; select.dispatchEvent(new Event('change')) }`)
	rig.Await(t, "a line for each tag", func() bool { return ask[int](console, `() => document.querySelectorAll('#rows tbody tr').length`) == 2 })
	_, flat := console.download("Download Flat JSONL")
	assert.Equal(t, `["indoor","brass"]`, gjson.Get(flat, "..#.value").Raw)

	row, outline := ownerGets(t, server, "jobs/"+job+"/rows").Get("rows.0").Raw, ownerGets(t, server, "jobs/"+job+"/outline").Body
	assert.Regexp(t, `tags indoor brass .* lamps: 12 records cards \d+% .* # isbn name required 1 not found Lamp no. 1 .* 12 not found Lamp no. 12`, console.wholeRow(row, outline))
	assert.Regexp(t, `A list \(maxItems\) was cut.* # name isbn 1 Lamp no. 1 not found`, console.wholeRow(row, "{}"))
	assert.Contains(t, console.wholeRow(`{"truncated": true,`+row[1:], outline), "Only part of the page was read")
}

func TestCountsLeadToTheirRowsAndTheAddressKeepsThePlace(t *testing.T) {
	server := serve(t)
	job := readLamps(t, server, 2010)
	console := openConsole(t, server)
	console.visit("jobs/"+job, "Done, 1 failed")
	console.clickOn(`[title="Show the failed rows"]`, "1")
	console.awaitRows("1777")
	console.click("1 with more to load")
	console.awaitRows("7")
	console.clickOn(`[title="Show the incomplete rows"]`, "201")
	console.awaitRows("2-242")
	console.click("Last")
	console.awaitRows("2002")

	console.fill("search", "STYLE 19")
	console.send(keys("\r")...)
	console.awaitText("11 of 2,010 rows match")
	console.click("All")
	console.awaitText("1–25 of 111")
	console.click("Next")
	console.awaitRows("1914-1938")
	console = console.openAgain(server)
	console.awaitRows("1914-1938")
	console.click("1920")
	console.awaitRows("")
	ask[any](console, `() => history.back()`)
	console.awaitRows("1914-1938")
	assert.Equal(t, "STYLE 19", ask[string](console, `() => document.querySelector('[name=search]').value`))

	console.fill("row", "1500")
	console.send(keys("\r")...)
	console.awaitRows("1500-1524")
	assert.Empty(t, ask[string](console, `() => document.querySelector('[name=search]').value`))
	console.visit("jobs/"+job+"?from=99999", "2,001–2,010 of 2,010")
	console.visit("jobs/"+job+"?search=heading", "No row matches")
}

func TestTheJSONLDownloadIsTheCommandLines(t *testing.T) {
	server, file := serve(t), filepath.Join(t.TempDir(), "rows.jsonl")
	site, schema := lampSite(t), filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, os.WriteFile(schema, []byte(nestedSchema), 0o600))
	server.Home.MustRun("crawl", site+"/1", "--schema", schema, "--render", "never", "--space", "lamps", "-o", file)
	written, err := os.ReadFile(file)
	require.NoError(t, err)
	job := ownerGets(t, server, "jobs").Get("jobs.0.job").Str
	console := openConsole(t, server)
	console.visit("jobs/" + job)
	_, saved := console.download("Download JSONL")
	assert.Equal(t, string(written), saved)
	assert.Equal(t, "9007199254740993", gjson.Get(saved, "data.product.serial").Raw)

	assert.Equal(t, gjson.String, ownerGets(t, server, "jobs/"+job+"/download").Get("text").Type, "the route's own form is the stored row")
	for route, argument := range map[string]string{
		"download?lines=flat": "lines", "download?format=csv&lines=records": "lines", "download?each=tags": "each", "download?format=csv&each=product": "each",
		"rows?only=odd": "only", "rows?only=failed&offset=-1": "offset",
	} {
		refusal := server.Owner(http.MethodGet, "/owner/jobs/"+job+"/"+route, nil)
		assert.Equal(t, http.StatusBadRequest, refusal.Status, route)
		assert.Contains(t, refusal.Get("error.message").Str, argument, route)
	}
}

package owner

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheOwnerTriesASchemaThenRunsACrawlToItsDownloads(t *testing.T) {
	t.Parallel()
	server, gate := rig.Serve(t), make(chan struct{})
	shop := &sitetest.Shop{Pages: 63, Delay: func(path string) time.Duration {
		if path == "/product/40" {
			select {
			case <-gate:
			case <-t.Context().Done():
			}
		}
		return 0
	}}
	site := rig.Site(t, shop)
	product, _ := shop.ProductAt(site + "/product/0")
	console := openConsole(t, server)

	console.visit("jobs", "No jobs")
	console.click("New crawl")
	console.fill("url", site+"/product/0")
	console.click("JSON Schema")
	console.fill("schema", "{")
	console.click("Try it")
	console.awaitComplaint("The schema is not valid JSON")
	console.fill("schema", strings.Replace(sitetest.Schema, `"properties": {`, `"properties": {"isbn": {"type": "string"},`, 1))
	console.click("Try it")
	console.awaitText("Complete", product.Title, "json-ld", "Product.name", "not found")

	console.fill("start", site)
	console.fill("keep", sitetest.ProductPattern+"\n")
	console.click("Start crawl")
	console.awaitText("Running", product.Title, "1–25 of 40", "Pages to check")
	assert.Equal(t, "100%", console.lineOf("Fields", "sku")["Filled"])
	assert.Regexp(t, "^0%", console.lineOf("Fields", "isbn")["Filled"])
	rig.Await(t, "the plot", func() bool { return ask[bool](console, `() => !!document.querySelector('.plot .curve')`) })
	console.click("Pause")
	console.awaitText("Paused")
	close(gate)
	console.click("Resume")
	console.awaitText("Done", "1–25 of 60")
	console.click("Next")
	console.awaitText("26–50 of 60", "/product/49")

	name, table := console.download("Download CSV")
	job := strings.TrimSuffix(name, ".csv")
	lines, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	require.NoError(t, err)
	require.Len(t, lines, 1+shop.Products())
	assert.Equal(t, []string{"\ufeffisbn", "title", "price", "sku", "in_stock", "_url"}, lines[0])
	assert.Equal(t, product.Title, lines[1][1])
	name, workbook := console.download("Download XLSX")
	assert.Equal(t, []string{job + ".xlsx", "PK"}, []string{name, workbook[:2]})
	_, rows := console.download("Download JSONL")
	artifact, err := os.ReadFile(ownerGets(t, server, "jobs/"+job).Get("artifact.path").Str)
	require.NoError(t, err)
	assert.Equal(t, string(artifact), ownerGets(t, server, "jobs/"+job+"/download").Body)
	assert.Equal(t, shop.Products(), strings.Count(rows, `"data":{`))
	console.confirm("Delete job")
	console.awaitText("No jobs")
}

// enter replaces the value of the last control with that name, as choosing it would.
func (w *window) enter(name, value string) {
	w.t.Helper()
	ask[any](w, `(name, value) => {
		const control = [...document.getElementsByName(name)].at(-1);
		control.value = value;
		control.dispatchEvent(new Event('input', { bubbles: true }));
	}`, name, value)
}

// entered returns what the controls with that name hold.
func (w *window) entered(name string) []string {
	w.t.Helper()
	return ask[[]string](w, `(name) => [...document.getElementsByName(name)].map((el) => (el.type === 'checkbox' || el.type === 'radio' ? String(el.checked) : el.value))`, name)
}

// awaitComplaint waits for a failure's message, wherever else the page may have those words.
func (w *window) awaitComplaint(text string) {
	w.t.Helper()
	rig.Await(w.t, text, func() bool {
		return strings.Contains(ask[string](w, `() => document.querySelector('#toasts').innerText`), text)
	})
}

// openedAfter waits until the console shows another job or monitor than the one given, and returns its ID.
func (w *window) openedAfter(earlier string) (id string) {
	w.t.Helper()
	rig.Await(w.t, "the page after "+earlier, func() bool {
		id = ask[string](w, `() => /^#\/\w+\/([jm]_\w+)/.exec(location.hash)?.[1] ?? ''`)
		return id != "" && id != earlier
	})
	return id
}

func (w *window) loadAfresh(texts ...string) {
	w.t.Helper()
	ask[any](w, `() => { window.stale = true; setTimeout(() => location.reload()) }`)
	rig.Await(w.t, "the reload", func() bool {
		fresh, err := chrome.Eval[bool](rendertest.Deadline(w.t), w.tab.Target, `() => !window.stale && !!document.querySelector('h1')`)
		return err == nil && fresh
	})
	w.awaitText(texts...)
}

func TestTheOwnerMakesASchemaByNamingFields(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	site := rendertest.Serve(t, map[string]string{
		"/lamp": `<h1>Brass lamp</h1><dl><dt>Price</dt><dd>$41.50</dd><dt>Bulbs</dt><dd>3</dd><dt>Dimmable</dt><dd>Yes</dd>
			<dt>Released</dt><dd>Oct 17, 2026</dd><dt>Manual</dt><dd><a href=/lamp.pdf>PDF</a></dd></dl><h2>Finishes</h2><ul><li>Matt<li>Gloss</ul>`,
		"/all": `<table><tr><th>Title<th>Price<tr><td>Iron lamp<td>$10<tr><td>Oak lamp<td>$20<tr><td>Tin lamp<td>$30</table>`,
	})
	console := openConsole(t, server)
	console.visit("jobs/new", "One record a page")
	console.fill("url", "lamps")
	console.click("Try it")
	console.awaitComplaint(`"lamps" is not a URL; write it as https://host/path`)

	console.fill("url", strings.TrimPrefix(site.URL, "http://")+"/lamp")
	console.fill("field-name", "title")
	console.click("Try it")
	console.awaitComplaint("Two fields are named “title”")
	console.fill("field-name", "cost")
	console.enter("field-kind", "number")
	console.fill("field-description", "Price")
	console.clickOn("[name=field-required]", "")
	for _, field := range [][2]string{{"bulbs", "integer"}, {"dimmable", "boolean"}, {"released", "date"}, {"manual", "link"}, {"finishes", "texts"}} {
		console.click("Add field")
		console.send(keys(field[0])...)
		console.enter("field-kind", field[1])
	}
	console.click("Start crawl")
	job := console.openedAfter("")
	console.awaitText("Done", "What this job was asked", "Whole number", "List of texts")
	row := gjson.Parse(ownerGets(t, server, "jobs/"+job+"/rows").Get("rows.0.text").Str)
	assert.Equal(t, `{"title":"Brass lamp","cost":41.5,"bulbs":3,"dimmable":true,"released":"2026-10-17","manual":"`+site.URL+`/lamp.pdf","finishes":["Matt","Gloss"]}`, row.Get("data").Raw)
	assert.JSONEq(t, `["title", "cost"]`, ownerGets(t, server, "jobs/"+job+"/request").Get("request.schema.required").Raw)

	console.visit("jobs/new", "One record a page")
	console.fill("url", site.URL+"/all")
	for range 5 {
		console.click("Remove")
	}
	console.clickOn("label", "A list of records")
	console.click("Try it")
	console.awaitText("Complete", "Iron lamp", "Tin lamp")
	console.click("No schema")
	console.click("Try it")
	console.awaitText("Each page is read as Markdown", "| Oak lamp")
	console.click("Fields")
	assert.Equal(t, []string{"title", "cost"}, console.entered("field-name"))
}

func TestSwitchingBetweenFieldsAndJSONChangesNothing(t *testing.T) {
	t.Parallel()
	console := openConsole(t, rig.Serve(t))
	console.visit("jobs/new", "One record a page")
	console.click("JSON Schema")
	written := `{"items": {"required": ["2024"], "properties": {"a \"b\":": {"format": "uri", "type": "string", "description": "x\": y"},
		"2025": {"type": "integer"}, "2024": {"type": "number"}, "__proto__": {"type": "boolean"}}, "type": "object"}, "type": "array"}`
	console.fill("schema", written)
	console.click("Fields")
	assert.Equal(t, []string{`a "b":`, "2025", "2024", "__proto__"}, console.entered("field-name"))
	assert.Equal(t, []string{"link", "integer", "number", "boolean"}, console.entered("field-kind"))
	assert.Equal(t, []string{"false", "false", "true", "false"}, console.entered("field-required"))
	assert.Equal(t, []string{"false", "true"}, console.entered("shape"))
	console.click("JSON Schema")
	assert.Equal(t, []string{written}, console.entered("schema"))

	console.click("Fields")
	console.fill("field-description", "Kept")
	console.click("JSON Schema")
	edited := console.entered("schema")[0]
	assert.JSONEq(t, strings.Replace(written, `"boolean"`, `"boolean", "description": "Kept"`, 1), edited)
	assert.Equal(t, `["a \"b\":","2025","2024","__proto__"]`, gjson.Get(edited, "items.properties.@keys").Raw)

	for members, reason := range map[string]string{
		`"properties": {"a": {"type": "number", "minimum": 1}}`:               "“a” has “minimum”",
		`"properties": {"a": {"type": "object", "properties": {}}}`:           "“a” has fields of its own",
		`"properties": {"a": {"type": "array", "items": {"type": "number"}}}`: "“a” is of a kind",
		`"properties": {"a": {"type": "string"}, "a": {"type": "number"}}`:    "gives “a” twice",
		`"properties": {" a": {"type": "string"}}`:                            "is not one trimmed line",
		`"properties": {}, "required": ["a"]`:                                 "“required” is not a list of its fields",
		`"properties": {}, "title": "Lamp"`:                                   "the record has “title”",
		`"properties": {`:                                                     "not valid JSON",
	} {
		text := `{"type": "object", ` + members + `}`
		console.fill("schema", text)
		console.click("Fields")
		console.awaitComplaint(reason)
		assert.Equal(t, []string{text}, console.entered("schema"))
	}
}

func TestAResultGoesWhenItsRequestChanges(t *testing.T) {
	t.Parallel()
	server, asked, gate := rig.Serve(t), make(chan struct{}, 1), make(chan struct{})
	site := rendertest.Serve(t, map[string]string{"/item": itemMarkup(1)})
	site.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		select {
		case <-gate:
		case <-r.Context().Done():
		}
		fmt.Fprint(w, "<!doctype html>", itemMarkup(2))
	})
	console := openConsole(t, server)
	console.visit("jobs/new", "One record a page")
	console.fill("url", site.URL+"/item")
	for _, change := range []func(){
		func() { console.fill("field-name", "price") },
		func() { console.click("Remove") },
		func() { console.enter("render", "never") },
		func() { console.fill("url", site.URL+"/item?other") },
		func() { console.click("JSON Schema"); console.fill("schema", "{") },
	} {
		console.click("Try it")
		console.awaitText("Complete")
		console.fill("keep", "^/item")
		assert.Contains(t, console.text(), "Complete", "what only the crawl uses leaves the result")
		change()
		assert.NotContains(t, console.text(), "Complete")
	}

	console.fill("schema", asJSON(t, itemSchema))
	console.fill("url", site.URL+"/slow")
	console.click("Try it")
	rig.Await(t, "the request", func() bool { return len(asked) > 0 })
	console.fill("url", site.URL+"/item")
	close(gate)
	rig.Await(t, "the late reply", func() bool { return ask[bool](console, `() => !document.querySelector('[aria-busy]')`) })
	assert.NotContains(t, console.text(), "Complete")
}

func TestADraftSurvivesAndItsNumbersStayExact(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	site := rendertest.Serve(t, map[string]string{"/": itemMarkup(1)})
	schema := `{"type":"object","properties":{"title":{"type":"string"},"7":{"type":"integer","maximum":9007199254740993}}}`
	console := openConsole(t, server)
	console.visit("jobs/new", "One record a page")
	console.fill("url", site.URL)
	console.fill("field-name", "price")
	console.visit("jobs", "No jobs")
	console.visit("jobs/new", "One record a page")
	assert.Equal(t, []string{"title", "price"}, console.entered("field-name"))
	console.click("JSON Schema")
	console.fill("schema", schema)
	console.fill("limit", "3")
	console.loadAfresh("This schema stays JSON")
	assert.Equal(t, [][]string{{site.URL}, {schema}, {"3"}}, [][]string{console.entered("url"), console.entered("schema"), console.entered("limit")})

	console.click("Start crawl")
	first := console.openedAfter("")
	console.awaitText("Done", "9007199254740993")
	console.click("Crawl again")
	console.click("Start crawl")
	second := console.openedAfter(first)
	for _, job := range []string{first, second} {
		assert.Equal(t, schema, ownerGets(t, server, "jobs/"+job+"/request").Get("request.schema").Raw)
	}

	console.visit("jobs/new", "This schema stays JSON")
	console.confirm("Start over")
	console.awaitText("One record a page")
	assert.Equal(t, []string{""}, console.entered("url"))
}

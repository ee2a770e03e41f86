package owner

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

var smithies = []string{"Lux", "Northfold", "Ember", "Brightside", "Halden", "Corvo"}

// lampJob reads a page for each smithy. requests counts what the site is asked for after that.
func lampJob(t *testing.T, server *rig.Server, options args, page func(i int) string) (job string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		var i int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d", &i); err == nil {
			fmt.Fprint(w, "<!doctype html><meta charset=utf-8>", page(i))
		}
	}))
	var urls []string
	for i := range smithies {
		urls = append(urls, fmt.Sprintf("%s/%d", site, i))
	}
	options["urls"], options["render"] = urls, "never"
	agent := server.Agent().UseSpace("lamps")
	job = agent.Site("batch", options).Data("job").Str
	agent.Wait(job)
	requests.Store(0)
	return job, requests
}

func lampPage(i int) string {
	return fmt.Sprintf(`<h1>Lamp %d</h1><dl><dt>Maker<dd>Ask us, line %[1]d<dt>Price<dd>$%d.00</dl><p>Forged at <b class=smithy>%s</b></p><p class=trade>$%d.50</p>`, i, 20+i, smithies[i], 10+i)
}

func objectOf(properties args) args { return args{"type": "object", "properties": properties} }

var (
	textField, numberField = args{"type": "string"}, args{"type": "number"}
	lampFields             = objectOf(args{"name": textField, "maker": textField, "price": numberField})
)

func (w *window) chooseField(pointer string) { w.clickOn(`.slot-head[name="`+pointer+`"]`, "") }

// reextract presses the button, and returns the new job with a value of each of its rows.
func (w *window) reextract(server *rig.Server, from, path string) (job string, values []string) {
	w.t.Helper()
	w.click("Re-extract")
	w.awaitText("of " + from)
	job = strings.TrimPrefix(ask[string](w, `() => location.hash`), "#/jobs/")
	rig.Await(w.t, "the reextract", func() bool { return ownerGets(w.t, server, "jobs/"+job).Get("state").Str == "done" })
	for _, row := range ownerGets(w.t, server, "jobs/"+job+"/rows").Get("rows.#.text").Array() {
		values = append(values, gjson.Get(row.Str, "data."+path).String())
	}
	return job, values
}

func TestAWrongFieldIsPutRightByPointingWithNoRequest(t *testing.T) {
	server := serve(t)
	job, requests := lampJob(t, server, args{"schema": lampFields}, lampPage)
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/2?field=/maker", "Row 2 of 6", "Click the right text")
	marked := func(selector string) string {
		return ask[string](console, `(selector) => [...document.querySelectorAll(selector)].map((run) => run.dataset.label + ': ' + run.textContent).join()`, selector)
	}
	assert.Equal(t, "name: Lamp 1,maker: Ask us, line 1,price: $21.00", marked(".marked"))

	console.clickOn(".run", "Northfold")
	console.awaitText("Changes 6 of 6 pages.", "Other pages would get", "Ask us, line 4 → Halden")
	assert.Equal(t, "maker: Northfold", marked(".chosen"))
	taught, makers := console.reextract(server, job, "maker")
	assert.Equal(t, smithies, makers)

	// A second lesson adds to the first, and outlasts a move to another row.
	console.visit("jobs/"+taught+"/3", "Row 3 of 6", "example")
	console.chooseField("/price")
	console.clickOn(".run", "Ember")
	console.awaitText("“Ember” gives no number")
	console.clickOn(".run", "$12.50")
	console.awaitText("24 → 14.5")
	console.clickOn("a", "Next")
	console.awaitText("Row 4 of 6", "Row 3: price", "Changes 6 of 6 pages.")
	_, both := console.reextract(server, taught, "[maker,price]")
	assert.Equal(t, `["Corvo",15.5]`, both[5])
	assert.Zero(t, requests.Load())
}

func TestAnAlternativeCanBePickedAndALessonThatFailsSaysSo(t *testing.T) {
	server := serve(t)
	job, _ := lampJob(t, server, args{"schema": lampFields}, func(i int) string {
		return lampPage(i) + fmt.Sprintf("<table><tr><th>Manufacturer<td>%s Ltd</table>", smithies[i])
	})
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1?field=/maker", "Or pick what else the page offers")
	console.fill("typed", "Nobody")
	console.click("Use")
	console.awaitText("No rule was found that gives this value here", "not found on its example page")
	console.click("Lux Ltd")
	console.awaitText("Changes 6 of 6 pages.", "Corvo Ltd")
	assert.NotContains(t, console.text(), "No rule was found")
	console.click("Discard")
	rig.Await(t, "no lesson", func() bool { return !strings.Contains(console.text(), "Re-extract") })
}

func TestAListIsTaughtByItsFirstRecords(t *testing.T) {
	server := serve(t)
	schema := objectOf(args{"lamps": args{"type": "array", "items": objectOf(args{"name": textField, "price": numberField})}})
	job, _ := lampJob(t, server, args{"schema": schema}, func(i int) string {
		page := "<h1>Lamps</h1><table><tr><th>Name<th>Price<th>Trade"
		for n := range 5 {
			page += fmt.Sprintf("<tr><td>Lamp %d-%d<td>$%d.00<td>$%d.50", i, n, 50+n, 10*i+n)
		}
		page += "</table><div class=spares>"
		for n := range 3 {
			page += fmt.Sprintf("<p class=spare><i>Bulb %d-%d</i> <u>$%d.25</u></p>", i, n, n+1)
		}
		return page
	})
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/2?field=/lamps/*/price", "5 records", "Click the right text")
	console.clickOn(".run", "$10.50")
	console.awaitText("Changes 6 of 6 pages.", "lamps[2].price")
	_, prices := console.reextract(server, job, "lamps.#.price")
	assert.Equal(t, "[50.5,51.5,52.5,53.5,54.5]", prices[5])

	console.visit("jobs/"+job+"/2", "5 records")
	console.click("It is the wrong list")
	console.chooseField("/lamps/0/name")
	console.clickOn(".run", "Bulb 1-0")
	console.chooseField("/lamps/0/price")
	console.clickOn(".run", "$1.25")
	console.awaitText("5 records → 3 records", "50 → 1.25")
	_, last := console.reextract(server, job, "lamps.2")
	assert.Equal(t, `{"name":"Bulb 5-2","price":3.25}`, last[5])
}

func TestASecondRoundCorrectsAColumnThatTheFirstLeftAsItWas(t *testing.T) {
	server := serve(t)
	job, _ := lampJob(t, server, args{"schema": args{"type": "array", "items": lampFields}}, func(i int) string {
		page := "<h1>Lamps</h1><table><tr><th>Name<th>Forge<th>Price<th>Trade"
		for n := range 5 {
			page += fmt.Sprintf("<tr><td>Lamp %d-%d<td>%s<td>$%d.00<td>$%d.50", i, n, smithies[n], 50+n, 10*i+n)
		}
		return page
	})
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1?field=/*/maker", "Click the right text")
	console.clickOn(".run", "Lux")
	console.awaitText("Changes 6 of 6 pages.")
	job, _ = console.reextract(server, job, "0")
	console.visit("jobs/"+job+"/2?field=/*/price", "Click the right text")
	console.clickOn(".run", "$10.50")
	console.awaitText("Changes 6 of 6 pages.")
	_, second := console.reextract(server, job, "1")
	assert.Equal(t, `{"maker":"Northfold","name":"Lamp 5-1","price":51.5}`, second[5])
}

func TestCorrectingAnExampleThatHasChangedKeepsWhatItTaught(t *testing.T) {
	var edition atomic.Int32
	server := serve(t)
	job, _ := lampJob(t, server, args{"schema": lampFields}, func(i int) string { return lampPage((i + int(edition.Load())) % len(smithies)) })
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1?field=/maker", "Click the right text")
	console.clickOn(".run", "Lux")
	console.awaitText("Changes 6 of 6 pages.")
	job, _ = console.reextract(server, job, "maker")

	edition.Store(1)
	job = gjson.Get(server.Owner(http.MethodPost, "/owner/jobs/"+job+"/refresh", args{}).Body, "job").Str
	rig.Await(t, "the refresh", func() bool { return ownerGets(t, server, "jobs/"+job).Get("state").Str == "done" })
	console.visit("jobs/"+job+"/1?field=/price", "Click the right text")
	console.clickOn(".run", "$11.50")
	console.awaitText("Changes 6 of 6 pages.")
	_, both := console.reextract(server, job, "[maker,price]")
	assert.Equal(t, `["Corvo",15.5]`, both[4])
}

func TestARuleThatFitsOnePageIsPassedOverOrNamed(t *testing.T) {
	server := serve(t)
	job, requests := lampJob(t, server, args{"schema": objectOf(args{"a": textField, "b": textField})}, func(i int) string {
		page := fmt.Sprintf(`<h1>Lamp</h1><div class=entry id=of-%s><p class=lead>Lamps</p><div><p>Turned in shop %c</p></div></div>`, smithies[i], 'A'+i)
		if i == 2 {
			page += "<p>Gift: <b>A spare wick</b>"
		}
		return page
	})
	ownerCalls(t, server, http.MethodPatch, "settings", args{"gates": args{"allow_local": "deny"}}) // no kept page needs it
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/3?field=/a", "Click the right text")
	console.clickOn(".run", "Turned in shop C")
	console.awaitText("Changes 6 of 6 pages.")
	assert.NotContains(t, console.text(), "is found on")
	console.chooseField("/b")
	console.clickOn(".run", "A spare wick")
	console.awaitText("b is found on only 1 of the 6.", "If such a page has the value")
	_, values := console.reextract(server, job, "a")
	assert.Equal(t, "Turned in shop F", values[5])
	assert.Zero(t, requests.Load())
}

func TestAFirstItemASelectionAndRaisedCentsTeachTheWholeValue(t *testing.T) {
	server := serve(t)
	schema := objectOf(args{"a": args{"type": "array", "items": textField}, "b": numberField, "c": textField})
	job, _ := lampJob(t, server, args{"schema": schema}, func(i int) string {
		return fmt.Sprintf(`<h1>Lamp</h1><ul class=parts><li>Iron foot %d<li>Oak stem %[1]d<li>Tin shade %[1]d</ul>
			<div class=tag><span>$2%[1]d</span><sup>99</sup></div><p class=story>Forged at %s in winter.</p>`, i, smithies[i])
	})
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1?field=/a", "Click its first items")
	console.clickOn(".run", "Iron foot 0")
	console.awaitText("This page would get 3 items")
	console.click("Take more") // in place of the item, not after it
	console.awaitText("Iron foot 0 · Oak stem 0 · Tin shade 0")

	console.chooseField("/b")
	console.clickOn(".run", "$20")
	console.click("Take more")
	console.awaitText("25.99")

	console.chooseField("/c")
	ask[bool](console, `() => { // as a finger selects, with no click
		const text = [...document.querySelectorAll('.run')].find((run) => run.textContent.includes('Lux')).firstChild;
		getSelection().setBaseAndExtent(text, 10, text, 13);
		return true;
	}`)
	console.click("Use the selection")
	console.awaitText("Corvo")
	_, values := console.reextract(server, job, "[a,b,c]")
	assert.Equal(t, `[["Iron foot 5","Oak stem 5","Tin shade 5"],25.99,"Corvo"]`, values[5])
}

func TestAKeptPageRunsNoScriptAndMakesNoRequest(t *testing.T) {
	server := serve(t)
	job, requests := lampJob(t, server, args{"schema": lampFields}, func(i int) string {
		return `<meta http-equiv=refresh content="600;url=/later"><link rel=stylesheet href=/s.css><style>h1 { display: none; background: url(/b.png) }</style>
			<script>document.title = 'ran'; fetch('/f')</script><img src=/i.png alt=Photo onerror="document.title = 'ran'"><iframe src=/ad></iframe>
			<a href=/away>Away</a><p>&lt;img src=/text.png&gt;</p>` + lampPage(i)
	})
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1", "Away", "Photo", "<img src=/text.png>")
	console.clickOn(".run", "Away")
	console.clickOn(".run", "Lamp 0") // a mark opens its field
	console.awaitText("Click the right text")
	assert.Equal(t, "Swarmtab", ask[string](console, `() => document.title`))
	assert.Equal(t, "#/jobs/"+job+"/1?field=%2Fname", ask[string](console, `() => location.hash`))
	assert.Empty(t, ask[[]string](console, `() => [...document.querySelectorAll('.sheet :is(a, img, iframe, script, style, link, meta, [style])')].map((el) => el.tagName)`))
	assert.Zero(t, requests.Load())
}

func TestARowThatCannotBeTaughtSaysWhy(t *testing.T) {
	server := serve(t)
	job, _ := lampJob(t, server, args{"fields": args{"smithy": ".smithy"}}, lampPage)
	console := openConsole(t, server)
	console.visit("jobs/"+job+"/1", "CSS fields, which cannot be taught")
	assert.Equal(t, "Lux", ask[string](console, `() => document.querySelector('.marked').textContent`))
	refused := server.Owner(http.MethodPost, "/owner/jobs/"+job+"/reextract", args{})
	require.Contains(t, refused.Body, "Only a job with a schema")

	ownerCalls(t, server, http.MethodDelete, "archive/"+job, nil)
	console.visit("jobs/"+job+"/2", "This page is not kept", "Northfold")
	console.visit("jobs/"+job+"/7", "The job has no row 7, only 6 rows.")
}

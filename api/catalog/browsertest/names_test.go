package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/control"
)

func hints(controls []control.Control) (list []string) {
	for _, c := range controls {
		list = append(list, c.Hint)
	}
	return list
}

// contexts gives each control's name and context, leaving out those that have none.
func contexts(controls []control.Control) (list []string) {
	for _, c := range controls {
		if c.Context != "" {
			list = append(list, c.Name+"@"+c.Context)
		}
	}
	return list
}

func TestNamelessControlHasAHint(t *testing.T) {
	cases := [][2]string{
		{"fa-trash", `<button class="btn btn-sm"><i class="fa-solid fa-trash fa-fw"></i></button>`},
		{"archive", `<button class="archive flex items-center hover:bg-red-500 w-4 text-gray-500 cursor-pointer"></button>`},
		{"Bar_share", `<button class="Bar_share__a1B2c css-1x2y3z kXyZab"></button>`},
		{"close-dialog", `<button data-testid=close-dialog class=square></button>`},
		{"save", `<button id=save></button>`},
		{"undo", `<button class="tool undo"></button>`},
		{"redo", `<button class="redo tool"></button>`},
		{"bell", `<button><svg width=9 height=9><use href="/sprite.svg#bell"/></svg></button>`},
		{"pencil.svg", `<button style="mask-image:url(/i/pencil.svg)"></button>`},
		{"print.png", `<button style="background:url(/i/print.3fa9c1d2.png)"></button>`},
		{"basket.png", `<a href=/c><img src="/i/basket.png?v=3" width=9 height=9></a>`},
		{"settings", `<button><span aria-hidden=true>settings</span></button>`},
		{"zoom-in", `<button id=":r1:" class=zoom-in></button>`},
		{"flex", `<button class="p-2 flex"></button>`},
		{"close-tab", `<button class=close-tab>×</button>`},
		{"clear-search", `<button class=clear-search>×</button>`},
		{strings.Repeat("la", 20) + "…", `<button id=` + strings.Repeat("la", 200) + `></button>`},
	}
	page, want := `<style>button { min-width: 20px; height: 20px }</style>`, []string{}
	for _, c := range cases {
		want, page = append(want, c[0]), page+c[1]
	}
	a := newAgent(t)
	read := a.open("/", page)
	assert.Equal(t, want, hints(read.Controls))
	assert.Contains(t, read.Said, `[0] button "" hint "fa-trash"`+"\n")
	assert.Equal(t, []string{"archive"}, hints(a.do("read", args{"find": "archive"}).Controls))
	assert.Contains(t, a.click(1).Said, `Clicked [1] button "" hint "archive"`)
	assert.Equal(t, "save", a.click("#save").Target.Hint)

	a.open("/secret", `<input type=password oninput="b.className = this.value"><button id=b style="height:20px"></button>`)
	a.do("type", args{"ref": 0, "text": "wombat-x9Yz1"})
	assert.NotContains(t, a.do("read", nil).whole()+a.click("button").whole(), "wombat")
}

func TestControlsOnOneLineAreListedAsSeen(t *testing.T) {
	read := newAgent(t).open("/", `<style>div { clear: both } .r { float: right } .l { float: left }</style>
		<div><button class=r>b</button><span class=r><button>a1</button><button>a2</button></span></div>
		<div dir=rtl><button class=r>c</button><button class=r>d</button><button class=l>f</button><button class=l>e</button></div>
		<div style="display:flex;flex-direction:row-reverse"><button>h</button><button>g</button></div>
		<div><button class=r>i</button><button class=r style="clear:both">j</button></div>`)
	assert.Equal(t, strings.Fields("a1 a2 b c d e f g h i j"), names(read.Controls))
}

func TestDayHasItsMonth(t *testing.T) {
	const heads = `<tr><th>Su<th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<tr>`
	weekdays := `<div>` + strings.Join(strings.Fields("Sun Mon Tue Wed Thu Fri Sat"), "</div><div>") + `</div>`
	a := newAgent(t)
	for name, c := range map[string]struct{ month, day string }{
		"caption":    {`<table><caption>MONTH</caption>` + heads + `DAYS</table>`, `<td><button>%d</button><p>Dentist`},
		"label":      {`<table aria-label="MONTH">` + heads + `DAYS</table>`, `<td><a href=#>%d</a>`},
		"labelledby": {`<div role=grid aria-labelledby=ID><div role=row>DAYS</div></div><p id=ID>MONTH</p>`, `<span role=gridcell tabindex=-1>%d</span>`},
		"title":      {`<div>MONTH</div><div style="display:grid;grid:auto/repeat(7,40px)">` + weekdays + `DAYS</div>`, `<div onclick=0>%d</div>`},
		"arrows":     {`<div><p><button>Prev</button><b>MONTH</b><button>Next</button><p>Prices are per night</p>DAYS</div>`, `<button>%d</button>`},
		"shadow":     {`<x-month><template shadowrootmode=open><p><slot></slot></p>DAYS</template>MONTH</x-month>`, `<button>%d</button>`},
	} {
		page := `<h1>Book a room</h1>`
		for i, month := range []string{"March 2026", "April 2026"} {
			var days string
			for day := range 5 - i {
				days += fmt.Sprintf(c.day, day+1)
			}
			page += strings.NewReplacer("MONTH", month, "DAYS", days, "ID", month[:5]).Replace(c.month)
		}
		a.open("/"+name, page)
		found := a.do("read", args{"find": "march"})
		assert.Subset(t, contexts(found.Controls), []string{"1@March 2026", "4@March 2026", "5@March 2026"}, name)
		assert.Equal(t, 1, strings.Count(found.Said, "March 2026"), found.Said)
		assert.Equal(t, []string{"2@April 2026"}, contexts(a.do("read", args{"find": "April 2"}).Controls), name)
	}
}

func TestRepeatedControlHasTheWordsThatTellItApart(t *testing.T) {
	a := newAgent(t)
	for i, c := range [][2]string{
		{`-@Soup|+@Soup|-@Salad|+@Salad`, `<div><div>Soup</div><div>Qty <button>-</button> <button>+</button></div></div>
			<div><div>Salad</div><div>Qty <button>-</button> <button>+</button></div></div>`},
		{`+@Lunch, Soup|+@Salad|+@Dinner, Soup`, `<h2>Lunch</h2><ul><li>Soup <button>+</button><li>Salad <button>+</button></ul>
			<h2>Dinner</h2><ul><li>Soup <button>+</button></ul>`},
		{`Go@Paris|Go@Rome|Stay@Oslo|Stay@Bern`, `<p><button>Go</button> Paris<br><button>Go</button> Rome<p>Oslo <button>Stay</button><br>Bern <button>Stay</button>`},
		{`Edit@Ada|Edit@Bob`, `<table><tr><td><a href=/1>Ada</a><td>Admin<td><a href=#>Edit</a><tr><td><a href=/2>Bob</a><td>Admin<td><a href=#>Edit</a></table>
			<a href=/help>Help</a> <a href=/help>Help</a>`},
		{`Void@17 4.50|Void@18 9.00`, `<table><tr><td>17<td>4<b>.</b>50<td><button>Void</button><tr><td>18<td>9.00<td><button>Void</button></table>`},
		{`Yes@Smoke?|No@Smoke?|Yes@Drive?|No@Drive?|Maybe@Drive?`, `<fieldset><legend>Smoke?</legend><label><input type=radio name=a>Yes</label><label><input type=radio name=a>No</label></fieldset>
			<p>Drive?</p><label><input type=radio name=b>Yes</label><label><input type=radio name=b>No</label><label><input type=radio name=b>Maybe</label>`},
		{`@Ada Read|@Ada Write|@Bob Read|@Bob Write`, `<table><tr><th><th>Read<th>Write<tr><th>Ada<td><input type=checkbox><td><input type=checkbox>
			<tr><td>Bob<td><input type=checkbox><td><input type=checkbox></table>`},
		{`@Ada|@Bob`, `<table><tr onclick=0><td>Ada<td><img class=star width=9 height=9 onclick=0><tr onclick=0><td>Bob<td><img class=star width=9 height=9 onclick=0></table>`},
		{`Buy@Lamp|Buy@Chair`, `<p>Lamp <span style="opacity:0">Veiled</span><button>Buy</button><p>Chair <span hidden>Veiled</span><button>Buy</button>`},
	} {
		read := a.open(fmt.Sprint("/", i), c[1])
		require.Equal(t, strings.Split(c[0], "|"), contexts(read.Controls), c[1])
		if i == 0 {
			assert.Equal(t, []string{"+@Salad"}, contexts(a.do("read", args{"find": "Salad +"}).Controls))
		}
	}
}

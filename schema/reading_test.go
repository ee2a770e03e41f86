package schema_test

import "testing"

const textField = `{"type":"string"}`

func TestLabelsInApplications(t *testing.T) {
	panel := func(name, choices, chosen string) string {
		return `<div class="panel"><div class="dropdown"><a><strong>` + name + `</strong></a><div class="menu">` + choices + `</div></div><div>` + chosen + `</div></div>`
	}
	runPageCases(t, []pageCase{
		{"a label that opens a menu", `"shelf":` + textField + "," + textsNamed("keepers") + "," + textsNamed("helpers"),
			`<h1>Dented kettle</h1>` + panel("Shelf", `<a href="/s/1">Top</a><a href="/s/2">Low</a>`, `<span class="hidden">No shelf</span><a href="/s/2">Low</a>`) +
				panel("Keepers", `<a href="/u/1">Ann</a><a href="/u/2">Bo</a>`, `<span class="d-none">No keepers</span><a href="/u/2">Bo</a>`) +
				panel("Helpers", `<a href="/u/1">Ann</a><a href="/u/2">Bo</a>`, `<span>No helpers</span>`),
			`{"shelf":"Low","keepers":["Bo"]}`},
		{"a hiding class that a wide screen undoes", `"finish":` + textField,
			`<h1>Lamp</h1><p>Finish: <span class="hidden md:inline">Brushed</span> <span class="hidden">old</span> brass`, `{"finish":"Brushed brass"}`},
		{"a name written as two words", `"nickname":` + textField, `<h1>Ann Lee</h1><table><tr><td>Nick Name<td>Bunny<tr><td>Eyes<td>Grey</table>`, `{"nickname":"Bunny"}`},
		{"a row and a column", `"front_width":` + textField + `,"birth_place":` + textField + `,"rear_height":` + textField,
			`<h1>Cart</h1><p>Birth name: Dray<table><tr><th>Axle<th>Load<th>Width (outer)<tr><td>Front<td>80 kg<td>90 cm<tr><td>Rear<td>120 kg<td>110 cm</table>`, `{"front_width":"90 cm"}`},
		{"values that the description lists", `"phase":{"type":"string","description":"Waxing or waning"}`,
			`<h1>Tonight's moon</h1><div><div class="label">Waning</div><div>since Tuesday</div></div>`, `{"phase":"Waning"}`},
		{"a heading that is the site's title", `"name":` + textField,
			`<title>Coast families - Ann Lee</title><h1 id="SiteTitle">Coast families</h1><div><h3>Ann Lee</h3><p>She kept the light.</div>`, `{"name":"Ann Lee"}`},
		{"a tag that reads as a control", textsNamed("tags"),
			`<h1>A walk</h1><p>Tags: <a href="/tag/maps">maps</a>, <a href="/tag/pubs">pubs</a> <a href="/tag/">more</a>`, `{"tags":["maps","pubs"]}`},
		{"a name before a time", listOf("changes", "title", "author"),
			`<h1>Log</h1><h2>Changes</h2><ul><li><div>Mend the gate by the pond</div><div><span>Ann Lee</span> <span>3 days ago</span></div>
			<li><div>Paint the shed again</div><div><span>Bo Dahl</span> <span>5 days ago</span></div></ul>`,
			`{"changes":[{"title":"Mend the gate by the pond","author":"Ann Lee"},{"title":"Paint the shed again","author":"Bo Dahl"}]}`},
	})
}

func TestLabelsInRunningText(t *testing.T) {
	runPageCases(t, []pageCase{
		{"headers in plain text", `"baud_rate":` + textField, "<h1>Clock</h1><pre>Port: serial\nBaud rate: 9600 fixed\nParity: none</pre>", `{"baud_rate":"9600 fixed"}`},
		{"but not in code", `"parity":` + textField, "<h1>Clock</h1><pre><code>Port: serial\nParity: none</code></pre>", `{}`},
		{"a sentence that announces its values", textsNamed("valves") + "," + textsNamed("pipes"),
			`<h1>Pump</h1><p>It opens the following valve(s) in <code>run</code>: <a href="a">inlet</a> and <a href="b">bleed</a>.<p>The following pipes are fitted:<ul><li>Riser<li>Return</ul>`,
			`{"valves":["inlet","bleed"],"pipes":["Riser","Return"]}`},
		{"a bare line under the headline", `"summary":` + textField,
			`<h1>stir</h1>Moves a liquid round<h2>Notes</h2><p>The spoon must be longer than the pot is deep, or it will sink.`, `{"summary":"Moves a liquid round"}`},
		{"a section without its pictures", `"overview":` + textField,
			`<h1>Blur</h1><h2>Overview</h2><figure><img src="a.png"><figcaption>Figure 1. A blurred pear</figcaption></figure><p>It softens edges.`, `{"overview":"It softens edges."}`},
		{"a heading with a control", textsNamed("fittings"),
			`<h1>Lamp</h1><h2>Fittings <small><a href="#">fold away</a></small></h2><ul><li>Shade<li>Cord</ul><h2>Care</h2><ul><li>Dust<li>Dry</ul>`, `{"fittings":["Shade","Cord"]}`},
		{"a value above its details", `"parent":` + textField, `<h1>Pear</h1><dl><dt>Parent:<dd><span>Fruit</span><ul><li>Food<li>Fruit<li>Pear</ul></dl>`, `{"parent":"Fruit"}`},
		{"an array described by its names", `"knobs":{"type":"array","items":{"type":"string"},"description":"Their names, as listed"}`,
			`<h1>Radio</h1><h2>Knobs</h2><dl><dt>Volume<dd>How loud it is.<dt>Tuning<dd>Which station plays.</dl>`, `{"knobs":["Volume","Tuning"]}`},
		{"a page that is one list", `"title":` + textField + `,"isbn":` + textField + "," + textsNamed("repairs"),
			`<h1>Spring works</h1><ol><li>Mend the gate by the pond<li>Paint the shed again</ol>`, `{"title":"Spring works","repairs":["Mend the gate by the pond","Paint the shed again"]}`},
	})
}

func TestHeadlinesOfApplications(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a ticket's number", `"ticket_number":{"type":"integer"},"title":` + textField, `<h1>#41: The gate sticks</h1><p>Since May.`, `{"ticket_number":41,"title":"The gate sticks"}`},
		{"a number that nobody asked for", `"title":` + textField, `<h1>#1 Reason to walk</h1><p>The air.`, `{"title":"#1 Reason to walk"}`},
		{"a title that opens with the site", `"title":` + textField,
			`<title>Coast notes - A wet weekend</title><h1><a href="../">Coast notes</a></h1><h2>A wet weekend</h2><p>It rained.`, `{"title":"A wet weekend"}`},
		{"a listing's total", `"total_books":{"type":"integer"},"review_count":{"type":"integer"}`, `<h1>Library</h1><p>Books <b>21–40</b> of 1,345`, `{"total_books":1345}`},
		{"a year is no publisher", `"publisher":` + textField, `<h1>The Orchard</h1><p class="publisher">2019`, `{}`},
		{"headers that sort", listOf("jobs", "owner", "queue"),
			`<h1>Jobs</h1><table><tr><td class="head"><a href="?s=q">Queue</a><td class="head"><a href="?s=o">Owner</a><tr><td>Post<td>Ann <span class="sr-only">Loading</span><tr><td>Print<td>Bo</table>`,
			`{"jobs":[{"owner":"Ann","queue":"Post"},{"owner":"Bo","queue":"Print"}]}`},
	})
}

func TestNamesAndListsInManuals(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a manual page in one block", `"name":` + textField + `,"purpose":` + textField + `,"synopsis":` + textField,
			"<pre>STIR(1)\n\n<b>NAME</b>\n   stir - move a liquid round\n\n<b>SYNOPSIS</b>\n   <b>stir</b> [pot]\n\n<b>BUGS</b>\n   It splashes.</pre>",
			`{"name":"stir","purpose":"move a liquid round","synopsis":"stir [pot]"}`},
		{"a section's number", `"name":` + textField, `<title>3.49 timer</title><table><tr><td>3.49<td><a href="t">timer</a></table><h3>3.49 timer</h3><p>It ticks.`, `{"name":"timer"}`},
		{"links with tooltips", listOf("see_also", "name", "description"),
			`<h1>stir</h1><h2>See also</h2><ul><li><a href="w" title="beat with a whisk">whisk</a> -- beat with a whisk<li><a href="f" title="turn over gently">fold</a> -- turn over gently</ul>`,
			`{"see_also":[{"name":"whisk","description":"beat with a whisk"},{"name":"fold","description":"turn over gently"}]}`},
		{"a class that every row has", `"summary":` + textField,
			`<h1>pots</h1><p>Things to cook in.<h2>Functions</h2><table>` + numbered(`<tr><td>f%<td class="summary">It does step % of the work.`, "", 5) + `</table>`, `{"summary":"Things to cook in."}`},
		{"authors with their roles", textsNamed("authors"), `<h1>pots</h1><p><b>Authors:</b> Ann Lee (first draft), Bo Dahl`, `{"authors":["Ann Lee","Bo Dahl"]}`},
		{"one item with a comma", textsNamed("inputs"), `<h1>stir</h1><h2>Inputs</h2><ul><li><tt>P</tt>, a pot</ul>`, `{"inputs":["P, a pot"]}`},
		{"another fact on the line", `"assembly":` + textField, `<h1>Stir</h1><div><b>Assembly:</b> <span>pots</span> (in pots.dll) Version: 5.3</div>`, `{"assembly":"pots"}`},
		{"a labelled line with styled words", listOf("directives", "name", "syntax"),
			`<h1>Pump</h1><h2>Directives</h2><div><h3>Prime</h3><b>Syntax:</b> Prime <em>on|off</em><br><b>Default:</b> off</div><div><h3>Drain</h3><b>Syntax:</b> Drain <em>litres</em> now<br><b>Default:</b> 1</div>`,
			`{"directives":[{"name":"Prime","syntax":"Prime on|off"},{"name":"Drain","syntax":"Drain litres now"}]}`},
		{"lists under lines of their own", listOf("spare_parts", "name", "description"),
			`<h1>Pump</h1><h2>Options</h2><p>Fitted parts:<dl><dt>Hose<dd>Two metres long.<dt>Valve<dd>Made of brass.</dl><p>Spare parts:<dl><dt>Seal<dd>Made of rubber.<dt>Pin<dd>Made of steel.</dl>`,
			`{"spare_parts":[{"name":"Seal","description":"Made of rubber."},{"name":"Pin","description":"Made of steel."}]}`},
		{"a class on a word in a sentence", `"function":` + textField,
			`<h1>stir</h1><p>Before the pot is put on the heat, and after each new vegetable, call <span class="function">rinse</span> once.`, `{"function":"stir"}`},
		{"a prototype after its includes", `"synopsis":` + textField,
			`<h1>stir</h1><h2>Synopsis</h2><pre>#include "pot.h"</pre><p><code>int stir(pot *p);</code><h2>Notes</h2><p>None.`, `{"synopsis":"#include \"pot.h\"\nint stir(pot *p);"}`},
		{"all of a section whose name has another meaning", `"controls":` + textField,
			`<h1>Maze</h1><h2>Maze controls</h2><p>Click a square to walk there, if no wall is in the way.<p>Press U to undo a step.<h2>Notes</h2><p>None.`,
			`{"controls":"Click a square to walk there, if no wall is in the way.\nPress U to undo a step."}`},
		{"entries that state their sort", listOf("functions", "name", "description"),
			`<h1>pots</h1><h3>Macro: POT</h3><p>The usual size of a pot.<h3>Function: stir</h3><p>Moves a liquid round.<h3>Function: boil</h3><p>Heats a liquid up.`,
			`{"functions":[{"name":"stir","description":"Moves a liquid round."},{"name":"boil","description":"Heats a liquid up."}]}`},
		{"an id that repeats its heading", `"summary":` + textField,
			`<h1>stir</h1><p>Moves a liquid round.<section id="synopsis"><h2>Synopsis</h2><pre>int stir(pot *p)</pre></section>`, `{"summary":"Moves a liquid round."}`},
		{"a headline whose class names the field", `"price":{"type":"number"},"range":` + textField, `<h1 class="range__name">Aprons</h1><p>From $4`, `{"price":4,"range":"Aprons"}`},
		{"a chapter's number", `"chapter_number":{"type":"integer"}`, `<title>Lists</title><h1>27 Lists</h1><p>They keep their order.`, `{"chapter_number":27}`},
		{"a name in code before its purpose", `"name":` + textField + `,"purpose":` + textField,
			`<title>stir: Move a liquid</title><h2><code>stir</code>: Move a liquid</h2><p>The spoon must be longer than the pot is deep, or it will sink.`, `{"name":"stir","purpose":"Move a liquid"}`},
		{"a purpose under the term NAME", `"name":` + textField, `<title>Stir</title><dl><dt>NAME<dd><b>Stir</b> - Moves a liquid round</dl>`, `{"name":"Stir"}`},
		{"a grid of links", textsNamed("knobs"),
			`<h1>Radio</h1><h2>Knobs</h2><table><tr><td><a href="#v">volume</a><td><a href="#t">tuning</a><tr><td><a href="#b">bass</a></table>`, `{"knobs":["volume","tuning","bass"]}`},
		{"a deed before the author", `"author":` + textField, `<h1>stir</h1><h2>Author</h2><p>Program by Ann Lee`, `{"author":"Ann Lee"}`},
		{"the methods of others", textsNamed("methods"), `<h1>Pan</h1><h2>Inherited methods</h2><ul><li>boil<li>pour</ul><h2>Notes</h2><p>None.<h2>Examples</h2><p>None.`, `{}`},
	})
}

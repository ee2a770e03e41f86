package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func textsNamed(name string) string {
	return fmt.Sprintf(`%q:{"type":"array","items":{"type":"string"}}`, name)
}

const manualMenu = `<nav><ul><li><a href="/">Home</a><li><a href="/index">Index</a><li><a href="/next">Next</a></ul></nav>`

func TestALabelThatSpellsTheFieldWins(t *testing.T) {
	runPageCases(t, []pageCase{
		{"whatever the name usually means", `"title":{"type":"string"},"end":{"type":"string"},"steps":{"type":"integer"},"id":{"type":"string"}`,
			`<h1>Oak ladder</h1><dl><dt>Title<dd>Freehold<dt>End<dd>Rubber feet<dt>Steps<dd>7<dt>ID<dd>Long and green</dl>`,
			`{"title":"Freehold","end":"Rubber feet","steps":7,"id":"Long and green"}`},
		{"when it is a link", `"habitat":{"type":"string"},"wing_span":{"type":"string"}`,
			`<h1>Avocet</h1><table><tr><th><a href="/g#h">Habitat</a><td>Estuaries<tr><th><a href="/g#w">Wing&nbsp;span:</a><td>80 cm</table>`,
			`{"habitat":"Estuaries","wing_span":"80 cm"}`},
		{"but not a term that a table explains", `"title":{"type":"string"},"author":{"type":"string"}`,
			`<title>Sound files</title><h1>Sound files</h1><table><caption>Properties</caption><thead><tr><th>Key<th>Type<th>Description<tbody>
			<tr><th>author<td>String<td>Who made the file<tr><th>title<td>String<td>What it is called</table>`, `{"title":"Sound files"}`},
		{"nor a parameter that shares its name", `"title":{"type":"string"}`,
			`<title>Dialog</title><h1>Dialog</h1><dl><dt>icon<dd>A picture to show.<dt>title<dd>The title of the window.</dl>`, `{"title":"Dialog"}`},
		{"beside its value and an explanation", `"capacity":{"type":"string"}`,
			`<h1>Kettle</h1><table><tr><th>Property<th>Value<th>Description<tr><td>Capacity<td>2 l<td>How much it holds<tr><td>Power<td>2 kW<td>What it draws</table>`, `{"capacity":"2 l"}`},
		{"when it is numbered", `"limitations":{"type":"string"}`,
			`<h1>Pump</h1><h2>4.1. Use</h2><p>Prime it first.<h2>4.2. Limitations</h2><p>It cannot lift oil.`, `{"limitations":"It cannot lift oil."}`},
		{"when its name is a synonym of another field's", `"item":{"type":"string"},"price":{"type":"number"},"sku":{"type":"string"}`,
			`<h1>Order</h1><p>Item: Brass lamp<p>SKU: L-41<p>Price: $4`, `{"item":"Brass lamp","price":4,"sku":"L-41"}`},
	})
}

func TestAFieldIsReadFromTheSectionThatItsNameHeads(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a list of links", textsNamed("see_also"),
			manualMenu + `<h1>stir</h1><h2>Notes</h2><ul><li>Slowly<li>Then fast</ul><h2>See Also</h2><ul><li><a href="whisk">whisk</a><li><a href="fold">fold</a></ul>`,
			`{"see_also":["whisk","fold"]}`},
		{"names in a line", textsNamed("see_also"),
			`<h1>stir</h1><h2>SEE ALSO</h2><p><a href="w">whisk(1)</a>, <a href="f">fold(1)</a> and <a href="b">beat(3)</a>.`, `{"see_also":["whisk(1)","fold(1)","beat(3)"]}`},
		{"a heading with a word more", textsNamed("methods"),
			`<h1>Kettle</h1><h2>Fields</h2><ul><li>size<li>colour</ul><h2>Public Methods</h2><ul><li>boil<li>pour</ul>`, `{"methods":["boil","pour"]}`},
		{"sections headed by h1", `"synopsis":{"type":"string"},` + textsNamed("authors"),
			`<h1>Name</h1><p>stir - move a liquid round<h1>Synopsis</h1><p>stir POT<h1>Authors</h1><ul><li>Ann Lee<li>Bo Dahl</ul><h1>Bugs</h1><ul><li>It splashes<li>It is slow</ul>`,
			`{"synopsis":"stir POT","authors":["Ann Lee","Bo Dahl"]}`},
		{"code keeps its lines", `"example":{"type":"string"}`,
			"<h1>stir</h1><h2>Example</h2><pre>stir(pot)\n  wait(3)</pre><h2>Notes</h2><p>None.", `{"example":"stir(pot)\n  wait(3)"}`},
		{"no section, no list", textsNamed("see_also") + "," + listOf("parameters", "name", "description"),
			manualMenu + `<h1>stir</h1><h2>Errors</h2><dl><dt>EHOT<dd>The pot is too hot.<dt>EDRY<dd>The pot is dry.</dl>`, `{}`},
	})
}

func TestDefinitionsAndSectionsAreRecords(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a definition list", listOf("options", "flag", "description"),
			`<h1>stir</h1><h2>Options</h2><dl><dt>--fast<dd>Stir at twice the speed.<dt>--left<dd>Stir the other way round.</dl>
			<h2>Errors</h2><dl><dt>EHOT<dd>The pot is too hot.<dt>EDRY<dd>The pot is dry.<dt>EFULL<dd>The pot is full.</dl>`,
			`{"options":[{"flag":"--fast","description":"Stir at twice the speed."},{"flag":"--left","description":"Stir the other way round."}]}`},
		{"sections with labelled parts, one of which lacks a part", listOf("settings", "name", "default", "context"),
			`<h1>Oven</h1><h2>Heat</h2><table><tr><th>Default:<td>180<tr><th>Context:<td>bake</table><p>How hot it gets.
			<h2>Fan</h2><table><tr><th>Context:<td>roast</table><p>Whether the air moves.
			<h2>Timer</h2><table><tr><th>Default:<td>off<tr><th>Context:<td>any</table><p>When it rings.`,
			`{"settings":[{"name":"Heat","default":"180","context":"bake"},{"name":"Fan","context":"roast"},{"name":"Timer","default":"off","context":"any"}]}`},
		{"entries of one line", listOf("parameters", "name", "type", "description"),
			`<h1>stir</h1><h2>Parameters</h2><ul><li><b>pot</b> (<i>Pot</i>) – What is to be stirred.<li><b>turns</b> (<i>int</i>) – How often to go round.</ul>`,
			`{"parameters":[{"name":"pot","type":"Pot","description":"What is to be stirred."},{"name":"turns","type":"int","description":"How often to go round."}]}`},
		{"rows with a dash between term and meaning", listOf("arguments", "name", "description"),
			`<h1>stir</h1><h2>Arguments</h2><table><tr><td>pot<td>-<td>What is to be stirred.<tr><td>turns<td>-<td>How often to go round.</table>`,
			`{"arguments":[{"name":"pot","description":"What is to be stirred."},{"name":"turns","description":"How often to go round."}]}`},
		{"entries that fold", listOf("questions", "question", "description"),
			`<h1>Pots</h1><h2>Questions</h2><details><summary>Is it iron?</summary><p>Yes, cast in one piece.</details>
			<details><summary>Can it rust?</summary><p>Only if it is left wet.</details>`,
			`{"questions":[{"question":"Is it iron?","description":"Yes, cast in one piece."},{"question":"Can it rust?","description":"Only if it is left wet."}]}`},
		{"a part in a set phrase", listOf("functions", "name", "defined_in"),
			`<h1>Pots</h1><h2>Functions</h2><div class=f><h3>stir</h3><p>Moves the liquid round.<p>Defined in spoon.h.</div>
			<div class=f><h3>boil</h3><p>Heats the liquid.<p>Defined in stove.h.</div>`,
			`{"functions":[{"name":"stir","defined_in":"spoon.h"},{"name":"boil","defined_in":"stove.h"}]}`},
		{"a card with no price stays", listOf("products", "title", "price:number"),
			`<h1>Pots</h1><ul><li class=p><h3><a href="/1">Small pot</a></h3><b class=price>£4</b><li class=p><h3><a href="/2">Tall pot</a></h3>
			<li class=p><h3><a href="/3">Wide pot</a></h3><b class=price>£6</b><li class=p><h3><a href="/4">Deep pot</a></h3><b class=price>£7</b></ul>`,
			`{"products":[{"title":"Small pot","price":4},{"title":"Tall pot"},{"title":"Wide pot","price":6},{"title":"Deep pot","price":7}]}`},
		{"a column that only some records repeat in an attribute", listOf("commits", "subject", "author", "url"),
			`<table><tr><td class=author>Ann Lee<td><a class=subject href="/c?h=1" title="Keep the lid on while the water boils">Keep the lid on while the ...</a><td class=link><a href="/c?h=1">commit</a> | <a href="/t?h=1">tree</a>
			<tr><td class=author>Bo Dahl<td><a class=subject href="/c?h=2">Add salt</a><td class=link><a href="/c?h=2">commit</a> | <a href="/t?h=2">tree</a>
			<tr><td class=author>Cy Roy<td><a class=subject href="/c?h=3" title="Turn the heat down once it starts to foam">Turn the heat down once it ...</a><td class=link><a href="/c?h=3">commit</a> | <a href="/t?h=3">tree</a></table>`,
			`{"commits":[{"subject":"Keep the lid on while the water boils","author":"Ann Lee","url":"https://shop.example/c?h=1"},{"subject":"Add salt","author":"Bo Dahl","url":"https://shop.example/c?h=2"},{"subject":"Turn the heat down once it starts to foam","author":"Cy Roy","url":"https://shop.example/c?h=3"}]}`},
	})
}

func TestWhatAPageOpensWith(t *testing.T) {
	const lead = `<h1>stir</h1><p>Moves a spoon round a pot until nothing sticks.</p><p>It needs a spoon, which the caller must wash.</p>`
	runPageCases(t, []pageCase{
		{"a lead paragraph", `"summary":{"type":"string"}`, manualMenu + lead, `{"summary":"Moves a spoon round a pot until nothing sticks."}`},
		{"a description that asks for it", `"x":{"type":"string","description":"The first paragraph"}`, manualMenu + lead, `{"x":"Moves a spoon round a pot until nothing sticks."}`},
		{"a name and its purpose", `"name":{"type":"string"},"purpose":{"type":"string"}`,
			`<h2>Name</h2><p>stir — move a spoon round a pot<h2>Description</h2><p>It goes on until nothing sticks.`, `{"name":"stir","purpose":"move a spoon round a pot"}`},
		{"a set phrase", `"new_in_version":{"type":"string"}`, lead + `<p><i>New in version 3.5.</i>`, `{"new_in_version":"3.5"}`},
		{"the set phrase of an entry is not the page's", `"new_in_version":{"type":"string"}`,
			lead + `<dl><dt><code>fast(pot)</code><dd><p>Stirs fast.<p>New in version 3.5.</dl><dl><dt><code>slow(pot)</code><dd><p>Stirs slowly.<p>New in version 3.7.</dl>`, `{}`},
		{"a header file", `"header":{"type":"string","description":"The header file to include"}`, lead + `<pre>#include &lt;pot.h&gt;</pre>`, `{"header":"pot.h"}`},
	})
}

func TestTheTitleIsTheWholeHeadline(t *testing.T) {
	runPageCases(t, []pageCase{
		{"with a link in its midst", `"title":{"type":"string"}`,
			`<title>Stock pot</title><h1>Stock pot that fits <a href="/hob">hobs</a> of any kind</h1><p>It is tall.`, `{"title":"Stock pot that fits hobs of any kind"}`},
		{"not a line that repeats its word", `"title":{"type":"string"}`,
			`<title>Pot (Kitchen Kit 17 and Tools 17)</title><h1>Class Pot</h1><p>It is tall.<div class=constructor-name>Pot(Pot pot)</div>`, `{"title":"Class Pot"}`},
	})
}

func TestASourcePointsAtItsValue(t *testing.T) {
	const page = manualMenu + `<h1>stir</h1><p>Moves a spoon round a pot until nothing sticks.</p><dl><dt>Since<dd>2.1<dt>Module<dd>kitchen</dl>
		<table><tr><th>Speed<td>slow<tr><th>Tool<td>spoon</table><h2>Returns</h2><p>The number of turns.<h2>See also</h2><ul><li><a href="w">whisk</a><li><a href="f">fold</a></ul>`
	e := readEnvelope(t, objectWith(`"summary":{},"module":{},"tool":{},"returns":{},`+textsNamed("see_also")), page)
	doc, err := dom.ParseString(page, testPageURL)
	require.NoError(t, err)
	var data map[string]any
	require.NoError(t, json.Unmarshal(e.Data, &data))
	require.Len(t, data, 5)
	for name, value := range data {
		if list, ok := value.([]any); ok {
			value = list[0]
		}
		node := cascadia.Query(doc.Root, cascadia.MustCompile(e.Sources["/"+name].At))
		require.NotNil(t, node, name)
		assert.True(t, strings.HasPrefix(dom.Text(node), value.(string)), "%s: %q", name, dom.Text(node))
	}
}

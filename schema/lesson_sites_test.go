package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
)

// A taughtSite has pages, each followed by its data. The first two are the examples.
type taughtSite struct {
	name, properties string
	pages            []string
}

func taughtRecords(name string, fields ...string) string {
	return `"` + name + `":{"type":"array","items":{"type":"object","properties":{` + taughtTexts(fields...) + `}}}`
}

func taughtTexts(names ...string) string {
	return `"` + strings.Join(names, `":{"type":"string"},"`) + `":{"type":"string"}`
}

func taughtList(name string) string {
	return `"` + name + `":{"type":"array","items":{"type":"string"}}`
}

// numbered fills a format once for each number up to count.
func numbered(format, separator string, count int) string {
	var parts []string
	for i := range count {
		parts = append(parts, strings.ReplaceAll(format, "%", fmt.Sprint(i)))
	}
	return strings.Join(parts, separator)
}

var taughtSites = []taughtSite{
	{"a manual page with flat sections", taughtTexts("name", "purpose", "usage", "a") + "," + taughtList("see_also"), []string{
		"<h1>CUT</h1><h2>NAME</h2><p>cut - remove parts of lines<h2>SYNOPSIS</h2><pre>cut [-b]\n    <i>file</i></pre><h2>EXIT STATUS</h2><p>Zero if done.<p>One if not.<h2>SEE ALSO</h2><p><b>paste</b>(1), <b>join</b>(1)",
		`{"name":"cut","purpose":"remove parts of lines","usage":"cut [-b]\n    file","a":"Zero if done.\nOne if not.","see_also":["paste(1)","join(1)"]}`,
		"<h1>RM</h1><h2>NAME</h2><p>rm - remove files<h2>SYNOPSIS</h2><pre>rm file</pre><h2>NOTES</h2><p>Take care.<h2>EXIT STATUS</h2><p>Always zero.<h2>SEE ALSO</h2><p><b>unlink</b>(2)",
		`{"name":"rm","purpose":"remove files","usage":"rm file","a":"Always zero.","see_also":["unlink(2)"]}`,
		"<h1>GIT-AM</h1><h2>NAME</h2><p>git-am - apply mail - in order<h2>EXAMPLES</h2><pre>git am x</pre><h2>BUGS</h2><p>Some, <b>many</b>.",
		`{"name":"git-am","purpose":"apply mail - in order"}`,
		"<h1>LS</h1><h2>NAME</h2><p>ls - list files<h2>SYNOPSIS</h2><pre>ls\n  <b>-l</b>\n\nls -a</pre><h2>EXIT STATUS</h2><p>A.<p>B:<p>C.<h2>SEE ALSO</h2><p><b>dir</b>(1), stat(2), <a href=x>find(1)</a>",
		`{"name":"ls","purpose":"list files","usage":"ls\n  -l\n\nls -a","a":"A.\nB:\nC.","see_also":["dir(1)","stat(2)","find(1)"]}`,
	}},
	{"terms under a numbered heading, with terms of their own", taughtRecords("parameters", "name"), []string{
		`<h1>Add</h1><div><h2>1.1 Parameters</h2><dl><dt><code>size</code><dd>Big.<dt><code>name</code><dd>Any.</dl></div>`,
		`{"parameters":[{"name":"size"},{"name":"name"}]}`,
		`<h1>Drop</h1><div><h2>2.3 Parameter</h2><dl><dt><code>force</code><dd>Hard.</dl></div>`, `{"parameters":[{"name":"force"}]}`,
		`<h1>Show</h1><div><h2>3.1 Outputs</h2><dl><dt><code>rows</code><dd>All.</dl></div>`, `{}`,
		`<h1>Set</h1><div><h2>4.1 Parameters</h2><dl><dt><code>KEY</code> value<dd>One of<dl><dt><code>on</code><dd>Yes.</dl><dt><code>a</code><dt><code>b</code><dd>Both.</dl></div>`,
		`{"parameters":[{"name":"KEY value"},{"name":"a"},{"name":"b"}]}`,
	}},
	{"a name that the examples repeat under a label of another meaning", taughtTexts("name"), []string{
		`<p><a href=x>stir</a></p><h1>stir -- move round</h1><p>Called as: <b>stir</b>`, `{"name":"stir"}`,
		`<p><a href=x>fold</a></p><h1>fold -- turn over</h1><p>Called as: <b>fold</b>`, `{"name":"fold"}`,
		`<h1>boil -- heat up</h1><p>It bubbles.`, `{"name":"boil"}`,
	}},
	{"a footer after whichever section is last", taughtTexts("a"), []string{
		`<h1>Stir</h1><p>Round.<h2>Usage</h2><p>Slowly.<hr><i>Ann Lee</i>`, `{"a":"Ann Lee"}`,
		`<h1>Fold</h1><p>Over.<h2>Usage</h2><p>Gently.<hr><i>Bo Dahl</i>`, `{"a":"Bo Dahl"}`,
		`<h1>Boil</h1><p>Hot.<h2>Bugs</h2><p>It spills.<hr><i>Cy Ng</i>`, `{"a":"Cy Ng"}`,
	}},
	{"a text far below a heading that some pages lack", taughtTexts("a"), []string{
		`<h1>Cap</h1><h4>Options</h4><p>Size<p>Colour<p>Amount<p>Wrap<p>Send<div class=words>Keeps the rain off.</div><p>Back`, `{"a":"Keeps the rain off."}`,
		`<h1>Hat</h1><h4>Options</h4><p>Size<p>Colour<p>Amount<p>Wrap<p>Send<div class=words>Keeps the sun off.</div><p>Back`, `{"a":"Keeps the sun off."}`,
		`<h1>Bag</h1><p>Amount<p>Wrap<p>Send<div class=words>Holds a loaf.</div><p>Back`, `{"a":"Holds a loaf."}`,
	}},
	{"a value before a name that the examples share", taughtTexts("a"), []string{
		`<h1>Shelf</h1><p class=line>Slow Water by Ann Lee`, `{"a":"Slow Water"}`,
		`<h1>Shelf</h1><p class=line>The Salt Road by Ann Dahl`, `{"a":"The Salt Road"}`,
		`<h1>Shelf</h1><p class=line>Paper Harbours by Bo Dahl`, `{"a":"Paper Harbours"}`,
	}},
	{"a version in a sentence, which members have too", taughtTexts("since"), []string{
		`<h1>zip</h1><section><p>Packs.</p><div><p>New in version 3.5.</div></section>`, `{"since":"3.5"}`,
		`<h1>tar</h1><section><div><p>New in version 2.</div><p>Tapes.</p></section>`, `{"since":"2"}`,
		`<h1>gz</h1><section><dl><dt>open()<dd><div><p>New in version 3.1.</div></dl></section>`, `{}`,
		`<h1>xz</h1><section><dl><dt>open()<dd><div><p>New in version 3.9.</div></dl><div><p>New in version 3.10.2. It was a package.</div></section>`, `{"since":"3.10.2"}`,
	}},
	{"functions among methods that differ in a class", taughtRecords("functions", "name", "text"), []string{
		`<h1>A</h1><dl class="api function"><dt><b>f</b>()<dd><p>Eff.</dl><dl class="api function"><dt><b>g</b>(x)<dd><p>Gee.<p>More.</dl>`,
		`{"functions":[{"name":"f","text":"Eff."},{"name":"g","text":"Gee."}]}`,
		`<h1>B</h1><dl class="api function"><dt><b>h</b>()<dd><p>Aitch.</dl>`, `{"functions":[{"name":"h","text":"Aitch."}]}`,
		`<h1>C</h1><dl class="api class"><dt><b>K</b><dd><p>Kay.<dl class="api method"><dt><b>m</b>()<dd><p>Em.</dl></dl><dl class="api function"><dt><b>n</b>()<dd></dl>`,
		`{"functions":[{"name":"n"}]}`,
	}},
	{"functions among methods that differ in a part", taughtRecords("a", "b", "c"), []string{
		`<h1>A</h1><h3>func <a href=1>Open</a></h3><p>Opens.<h3>func <span class=on>(File)</span> <a href=2>Read</a></h3><p>Reads.<h3>func <a href=3>Stat</a></h3><p>Looks.`,
		`{"a":[{"b":"Open","c":"Opens."},{"b":"Stat","c":"Looks."}]}`,
		`<h1>B</h1><h3>func <a href=1>Dial</a></h3><p>Calls.<h3>func <span class=on>(Conn)</span> <a href=2>Close</a></h3><p>Ends.`, `{"a":[{"b":"Dial","c":"Calls."}]}`,
		`<h1>C</h1><h3>func <span class=on>(T)</span> <a href=1>Len</a></h3><p>Counts.<h3>func <a href=2>New</a></h3><h2>Notes</h2><p>None.`, `{"a":[{"b":"New"}]}`,
	}},
	{"entries that differ in their first word", taughtRecords("a", "b", "c"), []string{
		`<h1>A</h1><dl><dt>Command: <b>go</b><dd>Goes.<dt>Variable: <b>pace</b><dd>How fast.<dt>Command: <b>halt</b><dd>Stops.</dl>`,
		`{"a":[{"b":"go","c":"Goes."},{"b":"halt","c":"Stops."}]}`,
		`<h1>B</h1><dl><dt>Command: <b>cut</b><dd>Cuts.</dl>`, `{"a":[{"b":"cut","c":"Cuts."}]}`,
		`<h1>C</h1><dl><dt>Option: <b>wrap</b><dd>Wraps.<dt>Command: <b>fill</b><dd>Fills.</dl>`, `{"a":[{"b":"fill","c":"Fills."}]}`,
	}},
	{"an optional part that only a late record shows", taughtRecords("a", "b", "c", "d"), []string{
		`<h1>A</h1>` + numbered(`<h3>key%</h3><p>Sets thing %.`, "", 10) + `<h3>last</h3><p>Sets all.<p><b>Default:</b> off`,
		`{"a":[` + numbered(`{"b":"key%","c":"Sets thing %."}`, ",", 10) + `,{"b":"last","c":"Sets all.","d":"off"}]}`,
		`<h1>B</h1><h3>port</h3><p>Listens.`, `{"a":[{"b":"port","c":"Listens."}]}`,
		`<h1>C</h1><h3>host</h3><p>Binds.<p><b>Default:</b> any <code>IPv4</code> one<h3>bare</h3>`, `{"a":[{"b":"host","c":"Binds.","d":"any IPv4 one"},{"b":"bare"}]}`,
	}},
	{"a wiki's lead, box and wrapped headings", taughtTexts("summary", "a", "b") + "," + taughtList("c"), []string{
		`<h1>Oak</h1><div id=text><table><tr><th>Order<td><a href=1>Fagales</a><tr><th>Height<td>40 m</table><p>The <b>oak</b> is a tree.<div><h2>Uses</h2><span>[<a href=e>edit</a>]</span></div><ul><li><a href=2>Ships</a><li>Casks</ul></div>`,
		`{"summary":"The oak is a tree.","a":"Fagales","b":"40 m","c":["Ships","Casks"]}`,
		`<h1>Yew</h1><div id=text><table><tr><th>Height<td>20 m<tr><th>Order<td><a href=1>Pinales</a></table><p>Yews live long.<div><h2>Uses</h2><span>[<a href=e>edit</a>]</span></div><ul><li>Bows</ul></div>`,
		`{"summary":"Yews live long.","a":"Pinales","b":"20 m","c":["Bows"]}`,
		`<h1>Elm</h1><div id=text><table><tr><th>Leaf<td>Oval<tr><th>Orders<td><a href=1>Rosales</a> or others</table><p>Elms are rare.<p>They were not.<div><h2>Pests</h2><span>[<a href=e>edit</a>]</span></div><ul><li>Beetles</ul></div>`,
		`{"summary":"Elms are rare.","a":"Rosales or others"}`,
	}},
	{"a commit with its header in preformatted text", taughtTexts("a", "b") + "," + taughtList("c"), []string{
		"<h1>Log</h1><pre>Author: Ann Lee\nBranch: main\n</pre><div class=m><p>Fix it.</p><pre>x</pre><p>It broke.</p></div><p>Tags: red, blue and green.",
		`{"a":"Ann Lee","b":"Fix it.\nIt broke.","c":["red","blue","green"]}`,
		"<h1>Log</h1><pre>Merge: 12 34\nAuthor: Bo\nDate: today\n</pre><div class=m><p>Add it.</p></div><p>Tags: pink.", `{"a":"Bo","b":"Add it.","c":["pink"]}`,
		"<h1>Log</h1><pre>Author: Cy van Dam\nSigned: yes</pre><div class=m><pre>y</pre><p>One.<p>Two.<p>Three.</div><p>Tags: v1.2 and tan.",
		`{"a":"Cy van Dam","b":"One.\nTwo.\nThree.","c":["v1.2","tan"]}`,
	}},
	{"a ticket whose labels are plain text", taughtTexts("a", "b"), []string{
		`<h1>Crash</h1><div><div><span>Owner</span><span>ann</span></div><div><span>Stage</span><span>open</span></div></div><ol><li><a href=1>All</a><li><a href=2>Core</a></ol>`, `{"a":"ann","b":"Core"}`,
		`<h1>Hang</h1><div><div><span>Owner</span><span>bo</span></div><div><span>Stage</span><span>done</span></div></div><ol><li><a href=1>All</a><li><a href=2>Web</a><li><a href=3>Forms</a></ol>`, `{"a":"bo","b":"Forms"}`,
		`<h1>Leak</h1><div><div><span>Stage</span><span>new</span></div></div><ol><li><a href=1>All</a><li><a href=2>A</a><li><a href=3>B</a><li><a href=4>Disk</a></ol>`, `{"b":"Disk"}`,
	}},
	{"replies within replies", taughtRecords("a", "b", "c"), []string{
		`<h1>A</h1><div class=post><b>ann</b><p>Why?</p><div class=post><b>bo</b><p>Because.</div></div><div class=post><b>cy</b><p>Right.</div>`,
		`{"a":[{"b":"ann","c":"Why?"},{"b":"bo","c":"Because."},{"b":"cy","c":"Right."}]}`,
		`<h1>B</h1><div class=post><b>di</b><p>Hello.</div>`, `{"a":[{"b":"di","c":"Hello."}]}`,
		`<h1>C</h1><div class=post><b>ed</b><p>One.</p><div class=post><b>fy</b><p>Two.</p><div class=post><b>gus</b><p>Three.</div></div></div>`,
		`{"a":[{"b":"ed","c":"One."},{"b":"fy","c":"Two."},{"b":"gus","c":"Three."}]}`,
	}},
	{"items that are a name and then words, under a heading that varies", taughtRecords("a", "b", "c") + "," + taughtTexts("d"), []string{
		`<h1>Map</h1><p>Holds keys, e.g. names. It is fast.<h2>Fields of Map</h2><ul><li><code>len</code> The <i>size</i> now<li><code><a href=1>cap</a>[]</code> The room</ul><h2>Users</h2><ul><li><code>Set</code> A set</ul>`,
		`{"a":[{"b":"len","c":"The size now"},{"b":"cap[]","c":"The room"}],"d":"Holds keys, e.g. names."}`,
		`<h1>Box</h1><p>Holds one thing. Use it.<h2>Fields of Box</h2><ul><li><code>it</code> The thing</ul>`, `{"a":[{"b":"it","c":"The thing"}],"d":"Holds one thing."}`,
		`<h1>Nil</h1><p>Holds nothing in v1.2 or later.<h2>Users</h2><ul><li><code>Box</code> A box</ul>`, `{"d":"Holds nothing in v1.2 or later."}`,
		`<h1>Pair</h1><p>Two! No more.<h2>Fields of Pair</h2><ul><li><code><b>x</b>, <b>y</b></code> Like <code>it</code>: twice</ul>`, `{"a":[{"b":"x, y","c":"Like it: twice"}],"d":"Two!"}`,
	}},
	{"one record on each example, after a label", taughtRecords("a", "b", "c"), []string{
		`<h1>A</h1><p>Takes:</p><dl class=args><dt>x<dd>Across.</dl><p>Gives:</p><dl class=args><dt>r<dd>Far.</dl>`, `{"a":[{"b":"x","c":"Across."}]}`,
		`<h1>B</h1><p>Takes:</p><dl class=args><dt>y<dd>Down.</dl>`, `{"a":[{"b":"y","c":"Down."}]}`,
		`<h1>C</h1><p>Takes:</p><dl class=args><dt>w<dd>Wide.<dt>h<dd>High.</dl>`, `{"a":[{"b":"w","c":"Wide."},{"b":"h","c":"High."}]}`,
		`<h1>D</h1><p>Gives:</p><dl class=args><dt>n<dd>Many.</dl>`, `{}`,
	}},
	{"cells that span rows and columns", taughtRecords("a", "b", "c"), []string{
		`<table><tr><th>Key<th>Use<th>Needed<tr><td>src<td>From<td>Yes<tr><td>log<td>To<td>No</table>`, `{"a":[{"b":"src","c":"Yes"},{"b":"log","c":"No"}]}`,
		`<table><tr><th>Key<th>Use<th>Needed<tr><td>dir<td>In<td>No</table>`, `{"a":[{"b":"dir","c":"No"}]}`,
		`<table><tr><th>Keys<th>Use<th>Needed<tr><td>url<td>Far<td rowspan=2>One<tr><td>file<td>Near<tr><td colspan=3>Rare<tr><td colspan=2>old<td>No</table>`,
		`{"a":[{"b":"url","c":"One"},{"b":"file","c":"One"},{"b":"old","c":"No"}]}`,
	}},
	{"a labelled value that inference would replace", taughtTexts("author"), []string{
		`<h1>Oak</h1><dl><dt>Author<dd>Ann Lee</dl>`, `{"author":"Ann Lee"}`, `<h1>Elm</h1><dl><dt>Author<dd>Bo Chen</dl>`, `{"author":"Bo Chen"}`,
		`<meta name=author content="Site Builder"><h1>Ash</h1><dl><dt>Year<dd>1999</dl>`, `{}`,
	}},
}

func (s taughtSite) learn(t *testing.T) schema.Lesson {
	lesson, err := readerOf(t, s.properties).LearnContext(t.Context(), []schema.Example{
		{Doc: sitePage(t, s.pages[0]), Data: json.RawMessage(s.pages[1])}, {Doc: sitePage(t, s.pages[2]), Data: json.RawMessage(s.pages[3])},
	})
	require.NoError(t, err)
	return lesson
}

func TestTwoExamplesTeachASite(t *testing.T) {
	for _, site := range taughtSites {
		t.Run(site.name, func(t *testing.T) {
			lesson := site.learn(t)
			assert.Empty(t, lesson.Warnings)
			taught, err := readerOf(t, site.properties).Taught(lesson.Rules)
			require.NoError(t, err)
			for i := 0; i < len(site.pages); i += 2 {
				assert.Equal(t, site.pages[i+1], dataOf(t, taught, site.pages[i]), "rules: %s", lesson.Rules)
			}
		})
	}
}

func TestExamplesMayListRecordsInAnotherOrder(t *testing.T) {
	site := taughtSite{properties: taughtRecords("a", "b", "c"), pages: []string{
		`<title>Books</title><h2>May</h2><table><tr><td>Pen<td>red<tr><td>Ink<td>blue<tr><td>Pad<td>ruled</table>`, `{"a":[{"b":"Pad","c":"ruled"},{"b":"Ink","c":"blue"},{"b":"Pen","c":"red"}]}`,
		`<title>Books</title><h2>June</h2><table><tr><td>Tea<td>green<tr><td>Jam<td>plum<tr><td>Pie<td>hot</table>`, `{"a":[{"b":"Pie","c":"hot"},{"b":"Jam","c":"plum"},{"b":"Tea","c":"green"}]}`,
	}}
	lesson := site.learn(t)
	assert.Empty(t, lesson.Warnings)
	taught, err := readerOf(t, site.properties).Taught(lesson.Rules)
	require.NoError(t, err)
	assert.Equal(t, `{"a":[{"b":"Hat","c":"straw"},{"b":"Fan","c":"paper"}]}`,
		dataOf(t, taught, `<title>Books</title><h2>July</h2><table><tr><td>Hat<td>straw<tr><td>Fan<td>paper</table>`))
}

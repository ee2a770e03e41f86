package browsertest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/render/control"
)

// sortable makes every ul a list whose rows lift after a hold, and go before the first row whose middle is ahead.
const sortable = `<style>ul {min-height:30px;width:300px} li {display:block;height:30px;user-select:none}
	.across {display:flex} .across li {width:60px} .pane {height:120px;overflow:auto}</style>
	<script>let held, timer
	onmousedown = e => { timer = setTimeout(() => held = e.target.closest('li'), e.target.closest('ul')?.dataset.hold ?? 0) }
	onmouseup = () => held = clearTimeout(timer)
	onmousemove = e => {
		const list = e.target.closest('ul')
		if (!held || !list) return clearTimeout(timer)
		const isAhead = box => list.matches('.across') ? e.x <= box.x + box.width / 2 : e.y <= box.y + box.height / 2
		list.insertBefore(held, [...list.children].find(row => row != held && isAhead(row.getBoundingClientRect())) ?? null)
	}</script>`

func rowsOf(ids string) (html string) {
	for _, id := range ids {
		html += fmt.Sprintf("<li id=%c>%[1]c</li>", id)
	}
	return html
}

func TestADraggedRowTakesTheOthersPlace(t *testing.T) {
	a := visit(t, sortable+`<ul data-hold=200>`+rowsOf("abc")+`</ul><ul class=across>`+rowsOf("def")+`</ul>
		<section><h2>Done</h2><ul id=done></ul></section><ul class=pane>`+rowsOf("ghijklmnopqr")+`</ul>`)
	for _, step := range []struct{ from, to, said, order string }{
		{"a", "b", "from place 1 to 2 of 3", "bac def  ghijklmnopqr"},
		{"c", "b", "from place 3 to 1 of 3", "cba def  ghijklmnopqr"},
		{"d", "f", "from place 1 to 3 of 3", "cba efd  ghijklmnopqr"},
		{"g", "p", "from place 1 to 10 of 12", "cba efd  hijklmnopgqr"},
		{"e", "b", "into <ul>, place 2 of 4", "ceba fd  hijklmnopgqr"},
		{"c", "done", `into <ul#done> "Done", place 1 of 1`, "eba fd c hijklmnopgqr"},
	} {
		assert.Contains(t, a.do("click", args{"ref": "#" + step.from, "action": "drag", "to": "#" + step.to}).Said, step.said)
		assert.Equal(t, step.order, a.ask(`[...document.querySelectorAll('ul')].map(list => list.textContent).join(' ')`))
	}
}

func TestADragThatThePageIgnoredSaysSo(t *testing.T) {
	a := visit(t, sortable+`<ul data-hold=2000>`+rowsOf("ab")+`</ul>`)
	drag := args{"ref": "#a", "action": "drag", "to": "#b"}
	ignored := a.do("click", drag)
	assert.Contains(t, ignored.Said, "nothing moved or changed")
	assert.Contains(t, ignored.Said, "hold_ms")
	assert.Equal(t, &control.Outcome{Changed: new(false)}, ignored.effects(t).Drag)
	drag["hold_ms"] = 2100
	assert.Equal(t, &control.Outcome{Changed: new(true), From: 1, Place: 2, Of: 2}, a.do("click", drag).effects(t).Drag)
}

func TestADragIsFollowedThroughAListThatIsDrawnAgain(t *testing.T) {
	a := visit(t, `<div id=board></div><script>
		const lists = [['Ash', 'Box', 'Elm'], []]
		let name
		const draw = () => board.innerHTML = lists.map((list, i) => '<div class=list id=l' + i + ' style="min-height:40px">' +
			list.map(one => '<div class=card draggable=true id=' + one + '><b>' + one + '</b></div>').join('') + '</div>').join('')
		ondragstart = e => name = e.target.id
		ondragover = e => e.preventDefault()
		ondrop = e => {
			const from = lists.find(list => list.includes(name)), to = lists[e.target.closest('.list').id[1]]
			const at = to.indexOf(e.target.closest('.card')?.id)
			to.splice(at, 0, ...from.splice(from.indexOf(name), 1))
			draw()
		}
		draw()</script>`)
	assert.Contains(t, a.do("click", args{"ref": "#Ash b", "action": "drag", "to": "#Elm"}).Said, "from place 1 to 3 of 3")
	assert.Contains(t, a.do("click", args{"ref": "#Box", "x": 5, "y": 5, "action": "drag", "to": "#l1"}).Said, "into <div#l1>, place 1 of 1")
}

func TestADragTellsOfAMoveAResizeAPanAndAValue(t *testing.T) {
	a := visit(t, `<style>div {position:relative;left:0;top:0;width:100px;height:60px;user-select:none}</style>
		<div id=chip ondrag="style.translate = dx + 'px ' + dy + 'px'"></div>
		<div id=box><div id=corner ondrag="box.style.width = 100 + dx + 'px'" style="position:absolute;left:auto;right:0;width:9px"></div></div>
		<div id=map ondrag="layer.style.left = dx + 'px'"><div id=layer style="pointer-events:none"></div></div>
		<div id=dial role=slider aria-valuenow=0 ondrag="ariaValueNow = dx"></div>
		<script>let down
		onpointerdown = e => down = e
		onpointerup = e => { window.dx = e.x - down.x; window.dy = e.y - down.y; down.target.ondrag() }</script>`)
	for ref, want := range map[string]string{
		"#chip": "it moved by dx 30, dy 0.", "#corner": "its box is now 130x60.", "#map": "the content moved by dx 30, dy 0.", "#dial": `it holds "30".`,
	} {
		assert.Contains(t, a.do("click", args{"ref": ref, "action": "drag", "dx": 30, "hold_ms": 0}).Said, want)
	}
}

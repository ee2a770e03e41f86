package browsertest

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestARowTakesTheOthersPlaceWhicheverSideTheListInsertsOn(t *testing.T) {
	a := visit(t, `<style>li {display:block;height:30px;user-select:none}</style>
		<ul data-side=before>`+rowsOf("abcd")+`</ul><ul data-side=after>`+rowsOf("efgh")+`</ul><ul data-side=before class=marks>`+rowsOf("ijkl")+`</ul>
		<script>let held, gap = document.createElement('li')
		for (const row of document.querySelectorAll('[data-side=after] li')) row.draggable = true
		onmousedown = e => held = e.target
		onmousemove = ondragover = e => {
			e.preventDefault()
			const list = e.target.parentNode
			if (held && e.target.id && e.target != held) e.target[list.dataset.side](list.matches('.marks') ? gap : held)
		}
		onmouseup = ondrop = () => { gap.replaceWith(held); held = null }</script>`)
	for _, step := range []struct{ from, to, order string }{
		{"a", "b", "bacd efgh ijkl"}, {"b", "c", "acbd efgh ijkl"}, {"h", "f", "acbd ehfg ijkl"}, {"i", "k", "acbd ehfg jkil"},
	} {
		a.do("click", args{"ref": "#" + step.from, "action": "drag", "to": "#" + step.to, "hold_ms": 0})
		assert.Equal(t, step.order, a.ask(`[...document.querySelectorAll('ul')].map(list => list.textContent).join(' ')`))
	}
}

func TestAListThatDecidesAtTheDropGetsItOnTheRow(t *testing.T) {
	a := visit(t, `<style>li {display:block;height:30px;user-select:none} .marks li:hover {padding-top:9px}</style>
		<ul class=marks>`+rowsOf("abc")+`</ul><ul onmouseleave="note('left')">`+rowsOf("de")+`</ul><script>onmouseup = e => note(e.target.id)</script>`)
	a.do("click", args{"ref": "#c", "action": "drag", "to": "#b", "hold_ms": 0})
	a.do("click", args{"ref": "#d", "action": "drag", "to": "#e", "hold_ms": 0})
	a.saw("b", "e")
}

func TestPlainRowsOfAListThatListensAreControls(t *testing.T) {
	a := visit(t, `<div id=plain><div>Ash</div><div>Box</div><div>Elm</div></div><div id=card><div>Title</div><div>Text</div></div>
		<div id=todo><div>Wash <button>Done</button></div></div><div id=app><div>Head</div><div>Main</div><div>Foot</div></div>
		<script>plain.onpointerdown = card.onmousedown = todo.onmousedown = todo.ondragover = app.onmousedown = app.onkeydown = () => {}</script>`)
	assert.Equal(t, []string{"Ash", "Box", "Elm", "Title Text", "Wash Done", "Done", "Head Main Foot"}, names(a.do("read", nil).Controls))
}

func TestAControlIsNotPressedUnderANameThatItHasLost(t *testing.T) {
	a := visit(t, `<style>button {display:block;margin:30px} button:not(:hover) i {display:none}</style><body onclick="note(event.target.innerText)">
		<button onmouseenter="textContent = 'Delete all'">Delete</button>
		<button onmouseenter="textContent = 'Erase'">Do not erase</button>
		<button onmouseenter="textContent = 'Cancel plan'" onmouseleave="textContent = 'Cancel'">Cancel</button>
		<button>Send<i> twice</i></button>
		<button id=css onmouseenter="textContent = 'Drop all'">Drop</button>`)
	assert.Contains(t, a.refused("stale_ref", "click", args{"ref": 0}), "Delete all")
	a.refused("stale_ref", "click", args{"ref": 1})
	cancelled := a.click(2)
	assert.Equal(t, "Cancel plan", cancelled.Target.Name)
	assert.Contains(t, cancelled.Said, `it read "Cancel"`)
	assert.Equal(t, "Send twice", a.click(3).Target.Name)
	assert.Equal(t, "Drop all", a.click("#css").Target.Name)
	assert.Len(t, a.ask("seen"), 3)
}

func TestAMenuThatOpensOnThePressIsNoMissedClick(t *testing.T) {
	a := visit(t, `<button aria-expanded=false onpointerdown="ariaExpanded = true; document.body.style.pointerEvents = 'none'">Edit</button>`)
	assert.Contains(t, a.click(0).Said, `Clicked [0] button "Edit".`)
}

func TestADragKeepsASelectionElsewhereAndTellsOfADialog(t *testing.T) {
	a := visit(t, `<p id=p>Chosen words</p><input id=field value="one two three">
		<div id=dial onmousedown="return false" onmouseup="note(getSelection())">Size</div><div id=ask onmousedown="confirm('Move?')">Card</div>`)
	a.do("click", args{"ref": "#p", "action": "triple_click"})
	a.do("click", args{"ref": "#dial", "action": "drag", "dx": 20, "hold_ms": 0})
	assert.Contains(t, a.ask("seen[0]"), "Chosen words")
	a.do("click", args{"ref": "#field", "action": "triple_click"})
	assert.Equal(t, "one two three", a.do("click", args{"ref": "#field", "action": "drag", "x": 3, "y": 9, "dx": 130}).effects(t).Selected)
	assert.Contains(t, a.do("click", args{"ref": "#ask", "action": "drag", "dx": 50}).Said, "cut short")
	a.refused("dialog_open", "click", args{"x": 5, "y": 5})
}

func TestASelectionGivesNoPartOfASecret(t *testing.T) {
	a := visit(t, `<input id=pw type=password value=swordfish9><button onclick="pw.type = 'text'">Show</button>
		<p id=echo style="font:20px monospace">swordfish9</p><input id=copy value=swordfish9>`)
	a.click(1)
	for _, ref := range []string{"#pw", "#echo", "#copy"} {
		assert.NotContains(t, a.do("click", args{"ref": ref, "action": "triple_click", "x": 9, "y": 9}).whole(), "swo")
		assert.NotContains(t, a.do("click", args{"ref": ref, "action": "drag", "x": 3, "y": 9, "dx": 45, "hold_ms": 0}).whole(), "swo")
	}
}

func TestPointsAndNumbersPassTheGates(t *testing.T) {
	a := newServer(t).agent(rendertest.Serve(t, nil), policy.Given{})
	other := rendertest.Serve(t, nil)
	var reached atomic.Int32
	other.HandleFunc("/", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	a.serve("/", `<a href="`+other.URL+`">Away</a>`)
	a.set(`{"approval_seconds": 1}`)
	a.refused("approval_pending", "open", args{"url": a.URL})
	require.NoError(t, a.policy.Decide(t.Context(), a.policy.Open()[0].ID, policy.Decision{Approve: true}))
	a.do("open", args{"url": a.URL})
	var replay []string
	a.session.Browser.OnAction(func() func(string) {
		return func(description string) { replay = append(replay, description) }
	})
	assert.Equal(t, []string{other.URL}, a.do("click", args{"x": 15, "y": 15}).Refused)
	assert.Zero(t, reached.Load())
	assert.Equal(t, []string{`click [0] link "Away"`}, replay)

	a = a.agent(a.Site, policy.Given{Loopback: true})
	a.serve("/frame", `<button>Pay</button>`)
	a.open("/framed", `<input autofocus><iframe src="`+a.CrossSiteURL+`/frame"></iframe>`)
	owner, err := a.session.Browser.TakeOver(t.Context())
	require.NoError(t, err)
	a.refused("human_control", "click", args{"x": 15, "y": 15})
	a.refused("human_control", "click", args{"action": "drag", "path": through(1, 1, 9, 9)})
	require.NoError(t, owner.Send(t.Context(), live.Input{Type: "paste", Text: "hunter2"}))
	owner.Release(t.Context())
	a.set(`{"gates": {"frames": "deny"}}`)
	a.refused("denied", "screenshot", args{"numbers": true})
}

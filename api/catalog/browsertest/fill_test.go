package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestControlledInputHoldsTheText(t *testing.T) {
	// Like React, it ignores an input event whose value was set through the element's own property.
	a := visit(t, `<label>Name <input id=f value=old></label><script>
		var state = 'old', tracked = 'old'
		const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')
		Object.defineProperty(f, 'value', {get: native.get, set(v) { tracked = v; native.set.call(f, v) }})
		f.oninput = e => { if (e.isTrusted && f.value !== tracked) state = f.value; f.value = state }</script>`)
	assert.Equal(t, "Zoë 日本 🙂", a.do("type", args{"ref": a.ref("Name"), "text": "Zoë 日本 🙂"}).Value)
	assert.Equal(t, "Zoë 日本 🙂", a.ask("state"))
	assert.Equal(t, "", a.do("type", args{"ref": 0, "text": ""}).Value)
	assert.Equal(t, "", a.ask("state"))
}

func TestTypedSendsKeyAfterKey(t *testing.T) {
	a := visit(t, `<input id=f value=old><script>var state = 'old', times = []
		f.onkeydown = e => {
			e.preventDefault(); times.push(e.timeStamp)
			if (e.key === 'Backspace') state = state.slice(0, -1); else if (e.key.length === 1) state += e.key
			f.value = state
		}</script>`)
	a.do("type", args{"ref": 0, "text": "Ab 1+ą", "typed": true, "delay_ms": 40})
	assert.Equal(t, "Ab 1+ą", a.ask("state"))
	assert.GreaterOrEqual(t, a.ask("times.at(-1) - times.at(-6)"), 200.0)
	a.refused("invalid_arguments", "type", args{"ref": 0, "text": "a\nb", "typed": true})
	a.refused("invalid_arguments", "type", args{"ref": 0, "text": "a", "delay_ms": 60000})
}

func TestEditorThatAcceptsOnlyBeforeInput(t *testing.T) {
	a := visit(t, `<div id=e contenteditable aria-label=Body>old words</div><script>var state = 'old words'
		e.onbeforeinput = event => {
			event.preventDefault()
			const kept = getSelection().isCollapsed ? state : ''
			state = event.inputType === 'insertText' ? kept + event.data : kept.slice(0, -1)
			e.textContent = state; getSelection().collapse(e, e.childNodes.length)
		}</script>`)
	assert.Equal(t, "new", a.do("type", args{"ref": a.ref("Body"), "text": "new"}).Value)
	a.do("type", args{"ref": 0, "text": " words", "append": true})
	assert.Equal(t, "new words", a.ask("state"))
}

func TestTypeReplacesOrAppendsInEveryKindOfField(t *testing.T) {
	a := visit(t, `<input id=text value=12><input id=email type=email value=12><input id=number type=number value=12>
		<textarea id=area>12</textarea><div id=rich contenteditable><p><b>1</b>2</p></div>`)
	for _, id := range []string{"text", "email", "number", "area", "rich"} {
		holds := func() any { return a.ask("(el => el.value ?? el.textContent)(document.getElementById('" + id + "'))") }
		a.do("type", args{"ref": "#" + id, "text": "3", "append": true})
		assert.Equal(t, "123", holds(), id)
		a.do("type", args{"ref": "#" + id, "text": "45", "typed": true})
		assert.Equal(t, "45", holds(), id)
	}
	assert.Equal(t, "a\nb", a.do("type", args{"ref": "#area", "text": "a\r\nb"}).Value)
	assert.Equal(t, "a\nb\n\nc", a.do("type", args{"ref": "#rich", "text": "a\nb\n\nc"}).Value)
	a.refused("invalid_arguments", "type", args{"ref": "#number", "text": "many"})
	assert.Equal(t, "45", a.ask("number.value"))
}

func TestReceiptShowsTheValueThatWasKept(t *testing.T) {
	a := visit(t, `<input maxlength=3><input oninput="requestAnimationFrame(() => value = value.toUpperCase())">`)
	receipt := a.do("type", args{"ref": 0, "text": "abcdef"})
	assert.Equal(t, "abc", receipt.Value)
	assert.Contains(t, receipt.Said, `"abc"`)
	assert.Equal(t, "AB", a.do("type", args{"ref": 1, "text": "ab"}).Value)
}

func TestTypeRefusesWhatAPersonCouldNotFill(t *testing.T) {
	a := visit(t, `<body oninput="note('input')"><input id=ro readonly value=x><input id=off disabled><button id=b>B</button><input id=h hidden>
		<p style="position:relative"><input id=floating><span style="position:absolute;inset:0">Placeholder</span></p>
		<input id=under style="position:absolute;top:300px"><div style="position:fixed;inset:200px 0 0"></div>`)
	for ref, why := range map[string]string{"#ro": "read-only", "#off": "disabled", "#b": "not a text field", "#h": "hidden", "#under": "covered"} {
		assert.Contains(t, a.refused("not_actionable", "type", args{"ref": ref, "text": "y"}), why)
	}
	a.saw()
	assert.Equal(t, "y", a.do("type", args{"ref": "#floating", "text": "y"}).Value)
}

func TestPickerInputs(t *testing.T) {
	a := visit(t, `<body onchange="note(event.target.value)"><input type=date><input type=time><input type=range max=10><input type=color>`)
	for ref, text := range []string{"2026-10-17", "09:30", "25", "#FF8800"} {
		a.do("type", args{"ref": ref, "text": text})
	}
	assert.Contains(t, a.refused("invalid_arguments", "type", args{"ref": 0, "text": "17/10/2026"}), "YYYY-MM-DD")
	a.refused("invalid_arguments", "type", args{"ref": 3, "text": "orange"})
	a.saw("2026-10-17", "09:30", "10", "#ff8800")
}

func TestTypeInACrossOriginFrameAndSubmit(t *testing.T) {
	a := newAgent(t)
	a.serve("/results", `<a href=/>Back</a>`)
	a.serve("/search", `<form action="`+a.URL+`/results" target=_top><input name=q aria-label=Query></form>`)
	a.open("/", `<iframe src="`+a.CrossSiteURL+`/search"></iframe>`)
	receipt := a.do("type", args{"ref": a.ref("Query"), "text": "brass lamp", "submit": true})
	assert.Equal(t, "brass lamp", receipt.Value)
	assert.True(t, receipt.Navigated)
	assert.Equal(t, []string{"Back"}, names(receipt.Controls))
	assert.Equal(t, "?q=brass+lamp", a.ask("location.search"))
}

func TestSelectMatchesValueThenText(t *testing.T) {
	a := visit(t, `<body onchange="note([...event.target.selectedOptions].map(o => o.value))">
		<select aria-label=Size><option value=a>2<option value=2>Medium<option value=l>Large  size<option disabled>Huge</select>
		<select multiple><option selected>x<option>y<option>z</select>`)
	assert.Equal(t, []string{"2", "Medium", "Large size", "Huge"}, a.control("Size").Options)
	assert.Equal(t, "2", a.do("select", args{"ref": 0, "value": 2}).Value)
	a.do("select", args{"ref": 0, "value": "large size"})
	assert.Equal(t, []any{"y", "z"}, a.do("select", args{"ref": 1, "value": []string{"y", "z"}}).Value)
	assert.Contains(t, a.refused("no_match", "select", args{"ref": 1, "value": []string{"x", "w"}}), `"y"`)
	a.refused("not_actionable", "select", args{"ref": 0, "value": "Huge"})
	a.refused("invalid_arguments", "select", args{"ref": 0, "value": []string{"a", "l"}})
	a.saw("2", "l", "y,z")
}

func TestSelectWorksACustomCombobox(t *testing.T) {
	a := visit(t, `<div id=box role=combobox aria-label=Colour aria-expanded=false aria-controls=list tabindex=0 onclick="toggle(list.hidden)">Pick</div>
		<ul id=list role=listbox hidden onclick="note(event.target.dataset.value); box.textContent = event.target.textContent; toggle(false)">
		<li role=option data-value=r>Red<li role=option data-value=g>Green</ul>
		<script>function toggle(open) { box.ariaExpanded = open; setTimeout(() => list.hidden = !open, open ? 100 : 0) }</script>`)
	assert.Equal(t, "Green", a.do("select", args{"ref": a.ref("Colour"), "value": "Green"}).Value)
	a.do("select", args{"ref": 0, "value": "r"})
	a.saw("g", "r")
}

func TestHiddenCheckboxUnderAStyledLabel(t *testing.T) {
	a := visit(t, `<body onchange="note(event.target.id + event.target.checked)">
		<input type=checkbox id=a hidden><label for=a style="cursor:pointer">Agree</label>
		<label><input type=checkbox id=b style="position:absolute;opacity:0;width:0;height:0">I accept <a href=/terms>the very long terms and conditions</a></label>
		<label style="position:relative"><input type=checkbox id=c aria-label=Covered><span style="position:absolute;inset:0"></span></label>`)
	assert.Equal(t, true, a.do("check", args{"ref": a.ref("Agree"), "on": true}).Value)
	a.do("check", args{"ref": "#a", "on": true})
	a.do("check", args{"ref": "#a", "on": false})
	a.do("check", args{"ref": "#b", "on": true})
	a.click(a.ref("Covered"))
	a.saw("atrue", "afalse", "btrue", "ctrue")
	a.refused("invalid_arguments", "check", args{"ref": "#a"})
}

func TestCheckTellsTheTruth(t *testing.T) {
	a := visit(t, `<input type=radio id=r><input type=checkbox id=stubborn onclick="return false"><button id=b>B</button>
		<div role=switch id=s aria-checked=false onclick="setTimeout(() => this.ariaChecked = true, 100)">Dark</div>`)
	a.do("check", args{"ref": "#r", "on": true})
	a.do("check", args{"ref": "#s", "on": true})
	assert.Equal(t, []any{true, "true"}, a.ask("[r.checked, s.ariaChecked]"))
	a.refused("not_actionable", "check", args{"ref": "#r", "on": false})
	a.refused("not_actionable", "check", args{"ref": "#stubborn", "on": true})
	a.refused("not_actionable", "check", args{"ref": "#b", "on": true})
}

func TestPress(t *testing.T) {
	a := visit(t, `<form onsubmit="note('submit ' + f.value); return false"><input id=f aria-label=F></form><input id=g>
		<script>onkeydown = e => { if (/Escape|F2|ArrowDown/.test(e.key)) note((e.shiftKey ? 'Shift+' : '') + e.key + e.keyCode) }</script>`)
	a.do("type", args{"ref": "#f", "text": "old"})
	for _, key := range []string{"Control+a", "Shift+n", "Space", "+", "Control+A", "Control+c", "enter", "esc", "Shift+ArrowDown", "F2", "Tab"} {
		a.do("press", args{"key": key})
	}
	assert.Equal(t, "N +", a.do("press", args{"key": "Control+v"}).Value)
	assert.Equal(t, "N +", a.ask("g.value"))
	a.saw("submit N +", "Escape27", "Shift+ArrowDown40", "F2113")
	a.refused("invalid_arguments", "press", args{"key": "Hyper+Banana"})
}

func TestScrollingToTheBottomShowsTheSectionsOnTheWay(t *testing.T) {
	a := visit(t, `<div style="height:3000px"></div><section id=s style="min-height:9px"></section><div style="height:3000px"></div>
		<script>new IntersectionObserver(([e]) => { if (e.isIntersecting) s.textContent = 'Middle' }).observe(s)</script>`)
	a.do("scroll", args{"to": "bottom"})
	assert.Equal(t, "Middle", a.ask("s.textContent"))
}

func TestScroll(t *testing.T) {
	a := visit(t, `<body style="margin:0"><div style="height:3000px"></div><button>Mid</button><div style="height:3000px"></div><p id=end>End</p>
		<script>new IntersectionObserver(([e]) => e.isIntersecting && end.insertAdjacentHTML('afterend', '<a href=#>More</a>')).observe(end)</script>`)
	a.do("scroll", args{"to": "down", "n": 500})
	a.do("scroll", args{"to": "up", "n": 200})
	assert.Equal(t, 300.0, a.ask("scrollY"))
	a.do("scroll", args{"to": "control", "n": 0})
	assert.InDelta(t, 2600, a.ask("scrollY"), 50)
	assert.Equal(t, []string{"More"}, names(a.do("scroll", args{"to": "bottom"}).Appeared))
	a.do("scroll", args{"to": "top"})
	assert.Equal(t, 0.0, a.ask("scrollY"))
	a.refused("invalid_arguments", "scroll", args{})
	a.refused("invalid_arguments", "scroll", args{"to": "control"})
}

func TestScrollContainers(t *testing.T) {
	a := visit(t, `<body style="margin:0;display:flex;height:100vh">
		<nav id=side style="width:200px;overflow:auto"><button>First</button><div style="height:3000px"></div></nav>
		<main id=pane style="flex:1;overflow:auto"><div style="height:3000px"></div><button onclick="note('last')">Last</button></main>`)
	a.do("scroll", args{"to": "down", "n": 400})
	a.do("scroll", args{"to": "down", "n": 900, "ref": a.ref("First")})
	assert.Equal(t, []any{900.0, 400.0}, a.ask("[side.scrollTop, pane.scrollTop]"))
	a.ref("First") // scrolled past is not hidden
	a.click(a.ref("Last"))
	a.saw("last")
}

package browsertest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRefusedTypeSendsNoInput(t *testing.T) {
	a := visit(t, `<div id=card onclick="note('card')">Card</div><table><tr id=row><td>Row</table><p id=prose style="cursor:text">Words</p>
		<div id=stop tabindex=0 onkeydown="note('key')">Stop</div>
		<script>for (const type of ['mousedown', 'focusin']) document.addEventListener(type, () => note(type))</script>`)
	for _, ref := range []string{"#card", "#row", "#prose", "#stop"} {
		assert.Contains(t, a.refused("not_actionable", "type", args{"ref": ref, "text": "a b"}), "not a text field")
	}
	assert.Empty(t, a.ask("seen"))
}

func TestTypeFindsAFieldApartFromItsSurface(t *testing.T) {
	a := visit(t, `<textarea id=a style="position:absolute;height:0;padding:0;border:0"></textarea><pre id=aView>old</pre>
		<div id=role role=textbox><div style="height:0;overflow:hidden"><textarea id=b></textarea></div><pre id=bView>old</pre></div>
		<div style="position:relative;height:60px"><textarea id=c style="position:absolute;inset:0;color:transparent;background:none"></textarea><pre id=cView>old</pre></div>
		<div id=dView onclick="d.focus()">old</div><hr><textarea id=d style="position:fixed;top:-99px"></textarea><script>
		for (const field of document.querySelectorAll('textarea')) {
			const view = window[field.id + 'View']
			field.onkeydown = e => { if (e.key === 'Backspace') view.textContent = '' }
			field.oninput = () => { view.textContent += field.value; field.value = '' }
		}</script>`)
	for _, ref := range []string{"#aView", "#role", "#c"} {
		assert.Equal(t, "new", a.do("type", args{"ref": ref, "text": "new"}).Value, ref)
	}
	a.refused("not_actionable", "type", args{"ref": "#dView", "text": "new"})
	a.click("#dView")
	a.do("type", args{"ref": "#dView", "text": "new"})
	assert.Equal(t, "newnewnewnew", a.ask("[aView, bView, cView, dView].map(view => view.textContent).join('')"))
}

func TestPageThatCollectsKeysGetsThem(t *testing.T) {
	a := newAgent(t)
	for _, event := range []string{"keydown", "keypress", "keyup"} {
		a.open("/"+event, `<input><script>var line = ''; addEventListener('`+event+`', e => { if (e.key.length === 1) line += e.key })</script>`)
		a.do("type", args{"ref": 0, "text": "ls -l"})
		assert.Equal(t, "ls -l", a.ask("line"), event)
	}
	assert.Contains(t, a.do("type", args{"ref": 0, "text": strings.Repeat("x", 2001)}).Said, "one edit")
}

func TestEditsAreAsFewAsTheFieldAllows(t *testing.T) {
	a := visit(t, `<body oninput="note(event.target.id)"><input id=plain><input id=short maxlength=3><textarea id=lines></textarea><input id=search>`)
	lines := strings.Repeat("  <b>a</b> &amp;\tb \n\n", 5000)
	a.do("type", args{"ref": "#plain", "text": "hello", "submit": true})
	assert.Equal(t, "abc", a.do("type", args{"ref": "#short", "text": "abcdef"}).Value)
	a.do("type", args{"ref": "#lines", "text": lines})
	a.saw("plain", "short", "lines")
	assert.Equal(t, lines, a.ask("lines.value"))
	a.ask("void (onkeydown = e => { if (e.key === '/') { e.preventDefault(); search.focus() } })")
	for _, text := range []string{"/home", "a/b/c", "ab/"} {
		assert.Equal(t, text, a.do("type", args{"ref": "#plain", "text": text, "submit": true}).Value)
	}
}

func TestLabelInPlaceOfAComponentsFieldIsNotItsValue(t *testing.T) {
	a := visit(t, `<x-field style="display:block"><template shadowrootmode=open><div><span>Bio</span><div style="opacity:0"><textarea aria-label=Bio></textarea></div></div></template></x-field>
		<input role=combobox autocomplete=current-password value=hunter22 aria-label=Word>`)
	assert.Empty(t, a.control("Bio").Value)
	assert.Equal(t, "[secret]", a.control("Word").Value)
}

func TestSelectReplacesMarkedChoices(t *testing.T) {
	const options = `<div role=option aria-selected=true>red</div><div role=option aria-selected=true>green</div><div role=option aria-selected=false>blue</div>`
	a := visit(t, `<div id=plain role=listbox aria-multiselectable=true>`+options+`</div>
		<div id=ticks role=listbox>`+strings.ReplaceAll(options, "selected", "checked")+`</div>
		<button id=pick aria-haspopup=listbox aria-expanded=false aria-controls=found onclick="show(popup.hidden)">Colours</button>
		<div id=popup hidden><input><div id=found role=listbox aria-multiselectable=true>`+options+`</div></div><script>
		const show = open => { pick.ariaExpanded = open; popup.hidden = !open }
		for (const option of document.querySelectorAll('[role=option]')) option.onclick = () => {
			const state = option.ariaChecked ? 'ariaChecked' : 'ariaSelected'
			option[state] = option[state] !== 'true'
			note(option.textContent); show(false)
		}
		onkeydown = e => e.key === 'Escape' && show(false)</script>`)
	for _, ref := range []string{"#plain", "#ticks", "#pick"} {
		receipt := a.do("select", args{"ref": ref, "value": []string{"green", "blue"}})
		assert.Equal(t, []any{"green", "blue"}, receipt.Value, ref)
		assert.NotContains(t, receipt.Said, "does not show", ref)
		assert.Equal(t, []any{"blue", "red"}, a.ask("seen.splice(0)"), ref)
	}
	assert.Equal(t, "blue", a.do("select", args{"ref": "#plain", "value": "blue"}).Value)
}

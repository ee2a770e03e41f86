package browsertest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// editors turns each .editor into one that draws its own text, and takes keys through the empty field inside it.
const editors = `<style>.editor { position: relative; height: 60px; border: 1px solid; overflow: hidden } pre { margin: 0 }</style><script>
	for (const box of document.querySelectorAll('.editor')) {
		const field = box.querySelector('textarea'), view = box.querySelector('pre')
		let all = false
		const put = text => { view.textContent = (all ? '' : view.textContent) + text; all = false }
		box.onclick = () => field.focus()
		field.oninput = () => { put(field.value.replace('(', '()')); field.value = '' }
		field.onkeydown = e => {
			if (e.ctrlKey && e.key === 'a') all = true
			if (e.key === 'Backspace' && all) put('')
		}
		field.onpaste = e => { e.preventDefault(); put(e.clipboardData.getData('text/plain')) }
	}</script>`

func TestTypeInAnEditorWithAHiddenField(t *testing.T) {
	a := visit(t, `<div class=editor id=clear><textarea aria-label=Clear style="position:absolute;opacity:0;width:1px;height:1px"></textarea><pre>old</pre></div>
		<div class=editor id=flat><div style="height:0;overflow:hidden"><textarea aria-label=Flat></textarea></div><pre>old</pre></div>
		<div class=editor id=away><textarea aria-label=Away style="position:absolute;left:-9999px"></textarea><pre>old</pre></div>
		<div><p>Leave this empty</p><textarea name=trap style="position:absolute;left:-9999px"></textarea></div>`+editors)
	require.Equal(t, []string{"Clear", "Flat", "Away"}, names(a.do("read", nil).Controls))
	for ref, id := range []string{"#clear", "#flat", "#away"} {
		for _, step := range []struct {
			typing args
			want   string
		}{
			{args{"ref": ref, "text": "f(ä) {\n  日本\n}"}, "f(ä) {\n  日本\n}"},
			{args{"ref": id, "text": ""}, ""},
			{args{"ref": ref, "text": "ab", "typed": true}, "ab"},
			{args{"ref": id + " pre", "text": "c", "append": true}, "abc"},
		} {
			assert.Equal(t, step.want, a.do("type", step.typing).Value, step.typing)
			assert.Equal(t, step.want, a.ask("document.querySelector('"+id+" pre').textContent"), step.typing)
		}
	}
}

func TestEditorsThatShowLessThanTheyHold(t *testing.T) {
	a := visit(t, `<div class="editor CodeMirror" id=known><textarea style="position:absolute;opacity:0"></textarea><pre></pre></div>
		<div class=editor id=blind><textarea style="position:absolute;opacity:0"></textarea><pre hidden></pre></div>
		<canvas id=drawn width=200 height=40></canvas>`+editors+`<script>
		known.CodeMirror = {getValue: () => 'above\n' + known.querySelector('pre').textContent}
		drawn.editContext = new EditContext({text: 'old', selectionStart: 3, selectionEnd: 3})</script>`)
	assert.Equal(t, "above\nnew", a.do("type", args{"ref": "#known", "text": "new"}).Value)
	assert.Equal(t, "above\nnew", strings.TrimSpace(a.do("read", args{"format": "text", "selector": "#known pre"}).Text))
	blind := a.do("type", args{"ref": "#blind", "text": "new"})
	assert.Nil(t, blind.Value)
	assert.Contains(t, blind.Said, "cannot be read")
	assert.Equal(t, "new", a.do("type", args{"ref": "#drawn", "text": "new"}).Value)
	assert.Equal(t, "new", a.ask("drawn.editContext.text"))
}

func TestFieldsThatListenForKeysGetThem(t *testing.T) {
	a := visit(t, `<input id=own><input id=quiet><p id=outer><input id=delegated></p><p id=above><input id=watched></p>
		<div id=screen tabindex=0 style="height:30px">$</div><script>
		function shell(target, takes) {
			let line = ''
			target.addEventListener('keydown', e => {
				if (e.key === 'Enter') { note(line); line = '' }
				if (e.key.length === 1) { line += e.key; if (takes) e.preventDefault() }
			})
		}
		shell(own, true); shell(quiet, false); shell(outer, true); shell(above, false); shell(document.getElementById('screen'), true)</script>`)
	for id, value := range map[string]any{"#own": nil, "#quiet": "ls -l", "#delegated": nil, "#watched": "ls -l", "#screen": nil} {
		receipt := a.do("type", args{"ref": id, "text": "ls -l", "submit": true})
		assert.Equal(t, value, receipt.Value, id)
		assert.Equal(t, value == nil, strings.Contains(receipt.Said, "before typing it again"), receipt.Said)
		assert.Equal(t, "ls -l", a.ask("seen.pop()"), id)
	}
	a.do("type", args{"ref": "#delegated", "text": "p"})
	a.do("type", args{"ref": "#delegated", "text": "wd", "typed": true, "submit": true})
	a.saw("pwd")
}

func TestOrdinaryFieldsGetTheTextInOneEdit(t *testing.T) {
	a := visit(t, `<body oninput="note(event.target.value.length)"><input id=plain value=old><input id=search>
		<textarea id=chat onkeydown="if (event.key === 'Enter') note('sent')"></textarea>
		<script>onkeydown = e => { if (e.key === '/') { e.preventDefault(); search.focus() } }</script>`)
	assert.Equal(t, "/home", a.do("type", args{"ref": "#plain", "text": "/home"}).Value)
	a.do("type", args{"ref": "#chat", "text": "a\nb"})
	a.do("type", args{"ref": "#chat", "text": strings.Repeat("word ", 2000)})
	assert.Equal(t, []any{"5", "10000", false}, a.ask("[seen[0], seen.at(-1), seen.includes('sent')]"))
}

func TestTypeAcrossBoxes(t *testing.T) {
	const boxes = `<p oninput="event.target.nextElementSibling?.focus()">`
	a := visit(t, boxes+strings.Repeat(`<input maxlength=1 class=code value=0>`, 4)+`</p>`+
		boxes+strings.Repeat(`<input maxlength=1 autocomplete=one-time-code>`, 4)+`</p>`)
	assert.Equal(t, "4711", a.do("type", args{"ref": 0, "text": "4711"}).Value)
	assert.NotContains(t, a.do("type", args{"ref": 4, "text": "9352"}).whole(), "9352")
	assert.Equal(t, "47119352", a.ask("[...document.querySelectorAll('[maxlength]')].map(box => box.value).join('')"))
}

func TestCodeDrawnUnderItsFieldStaysSecret(t *testing.T) {
	a := visit(t, `<div style="position:relative;height:30px"><div id=slots style="display:flex"></div>
		<input autocomplete=one-time-code style="position:absolute;inset:0;opacity:0" oninput="slots.innerHTML = value.replace(/./g, '<p style=margin:4px>$&</p>')"></div>`)
	assert.Empty(t, a.do("type", args{"ref": 0, "text": "9352"}).Text)
	assert.NotRegexp(t, `\d`, a.do("read", args{"format": "text"}).Text)
	assert.Equal(t, "9352", a.ask("slots.textContent"))
}

package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const components = define + `
	<x-button id=save onclick="note('save')">Save</x-button> <x-button id=off>Off</x-button> <x-button aria-label=Close>×</x-button>
	<label for=city>City</label> <x-input id=city></x-input> <x-resting id=rest></x-resting>
	<label><x-box id=agree></x-box> Agree</label> <x-radio id=large></x-radio><label for=large>Large</label>
	<span id=styled><input type=checkbox aria-label=Some></span>
	<button role=switch aria-checked=false>Wifi</button><input type=checkbox aria-hidden=true tabindex=-1 style="opacity:0">
	<x-card id=card onclick="note('card')" style="display:block;cursor:pointer"></x-card>
	<div role=tree><div role=treeitem><i class=toggle style="padding:8px"></i>Trees<div role=group><div role=treeitem>Oak</div></div></div></div>
	<x-range id=volume></x-range>
	<script>
	define('x-range', '<label id=l>Volume <output>50</output></label><input type=range aria-labelledby=l>');
	define('x-button', '<button><slot></slot></button>', {}, el => el.addEventListener('click', () => {}));
	off.shadowRoot.firstChild.disabled = true;
	define('x-input', '<input oninput="note(value)"><button>Clear</button>');
	define('x-resting', '<b>Notes</b><span style="opacity:0"><input aria-label=Notes oninput="note(value)"></span>');
	define('x-box', '<input type=checkbox onchange="note(checked)">', {formAssociated: true});
	define('x-radio', '( )', {formAssociated: true}, el => {
		const internals = Object.assign(el.attachInternals(), {role: 'radio', ariaChecked: 'false'});
		el.addEventListener('click', () => { internals.ariaChecked = 'true'; note('large') });
	});
	define('x-card', '<p>Brass lamp</p><button>Remove</button>');
	styled.firstChild.indeterminate = true;
	</script>`

func TestComponentsAreListedOnceAndOperatedByTheirHosts(t *testing.T) {
	a := visit(t, components)
	var listed []string
	for _, c := range a.do("read", nil).Controls {
		listed = append(listed, c.Role+" "+c.Name)
	}
	assert.Equal(t, []string{
		"button Save", "button Off", "button Close", "textbox City", "button Clear", "textbox Notes", "checkbox Agree", "radio Large",
		"checkbox Some", "switch Wifi", "generic Brass lamp Remove", "button Remove", "treeitem Trees", "generic ", "treeitem Oak", "slider Volume",
	}, listed)
	assert.Equal(t, "mixed", a.control("Some").Value)

	assert.Contains(t, a.click("#save").Said, `button "Save"`)
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": "#off"}), "disabled")
	assert.Equal(t, "Oslo", a.do("type", args{"ref": "#city", "text": "Oslo"}).Value)
	assert.Equal(t, "30", a.do("type", args{"ref": "#volume", "text": "30"}).Value)
	a.do("type", args{"ref": "#rest", "text": "None"})
	assert.Equal(t, true, a.do("check", args{"ref": "#agree", "on": true}).Value)
	assert.Equal(t, true, a.do("check", args{"ref": "#large", "on": true}).Value)
	assert.Contains(t, a.click("#card").Said, `generic "Brass lamp`)
	a.saw("save", "Oslo", "None", "true", "large", "card")
	a.do("check", args{"ref": "#styled", "on": false})
	assert.Equal(t, false, a.ask("styled.firstChild.checked || styled.firstChild.indeterminate"))
}

func TestAPageThatADialogHidesIsNotListed(t *testing.T) {
	a := visit(t, `<main aria-hidden=true><button>Behind</button><p role=alert>Not saved</main>
		<div role=dialog aria-label=Edit><input aria-label=Title autofocus>
		<div role=menuitemcheckbox aria-checked=false onclick="note('wrap'); this.remove()">Wrap</div></div>`)
	read := a.do("read", nil)
	assert.Equal(t, []string{"Title", "Wrap"}, names(read.Controls))
	assert.Contains(t, read.Said, "Not saved")
	assert.Nil(t, a.do("check", args{"ref": a.ref("Wrap"), "on": true}).Value)
	a.saw("wrap")
}

func TestTypeMovesADrawnSlider(t *testing.T) {
	a := visit(t, `<script>function slide(el, by) { el.ariaValueNow = Math.min(200, Math.max(0, +el.ariaValueNow + (by ?? 0))) }</script>
		<div id=wide role=slider tabindex=0 aria-valuenow=0 onkeydown="slide(this, {ArrowRight: 2, ArrowLeft: -2, PageUp: 50, PageDown: -50}[event.key])">o</div>
		<div id=tall role=slider tabindex=0 aria-valuenow=3 onkeydown="slide(this, {ArrowUp: 1, ArrowDown: -1}[event.key])">o</div>`)
	for _, c := range []struct{ id, text, want string }{{"wide", "110", "110"}, {"wide", "104.5", "104"}, {"wide", "900", "200"}, {"tall", "1", "1"}} {
		assert.Equal(t, c.want, a.do("type", args{"ref": "#" + c.id, "text": c.text}).Value)
		assert.Equal(t, c.want, a.ask(c.id+".ariaValueNow"))
	}
	a.refused("invalid_arguments", "type", args{"ref": "#tall", "text": "loud"})
}

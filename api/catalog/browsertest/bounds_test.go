package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// define declares a custom element whose open shadow root holds html.
const define = `<script>function define(tag, html, options, setUp) {
	customElements.define(tag, class extends HTMLElement {
		static formAssociated = options?.formAssociated;
		constructor() { super(); this.attachShadow({mode: 'open', ...options}).innerHTML = html; setUp?.(this) }
	})
}</script>`

func TestControlsInForwardedSlots(t *testing.T) {
	a := visit(t, define+`<x-3>Save</x-3> <x-named><b slot=label>Send</b></x-named> <x-field>City</x-field>
		<div style="position:relative"><x-3>Under</x-3><div id=lid style="position:absolute;inset:0"></div></div>
		<script>
		define('x-1', '<button onclick="note(event.type)" onmouseenter="note(event.type)"><slot></slot></button>');
		define('x-2', '<x-1><slot></slot></x-1>');
		define('x-3', '<x-2 style="display:contents"><slot></slot></x-2>');
		define('x-named', '<x-3><slot name=label></slot></x-3>');
		define('x-label', '<label><slot></slot> <input oninput="note(value)"></label>');
		define('x-field', '<x-label><slot></slot></x-label>');
		</script>`)
	assert.Equal(t, []string{"Save", "Send", "City", "Under"}, names(a.do("read", nil).Controls))
	a.do("click", args{"ref": 0, "action": "hover"})
	a.click(0)
	a.click("x-named")
	a.do("type", args{"ref": 2, "text": "Oslo"})
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": 3}), "#lid")
	a.saw("mouseenter", "click", "mouseenter", "click", "Oslo")
}

func TestNamesThatHideMembersOfNodes(t *testing.T) {
	var fields, images strings.Builder
	for name := range strings.FieldsSeq(`parentElement parentNode firstChild nextSibling previousElementSibling shadowRoot host assignedSlot
		matches closest getAttribute hasAttribute getAttributeNames localName nodeType children childNodes getRootNode checkVisibility
		getBoundingClientRect getClientRects querySelector querySelectorAll textContent classList isConnected labels id style tagName
		body documentElement scripts activeElement elementFromPoint createTreeWalker title scrollingElement getAnimations`) {
		fmt.Fprintf(&fields, `<input type=hidden name=%s>`, name)
		fmt.Fprintf(&images, `<img name=%s>`, name)
	}
	a := visit(t, `<title>Odd</title>`+images.String()+`<form aria-busy=true onsubmit="window.note(this.elements.city.value); return false">`+fields.String()+
		`<label>City <input name=city></label><button>Send</button></form><p>After`)
	read := a.do("read", nil)
	assert.Equal(t, "Odd", read.Title)
	assert.Equal(t, []string{"City", "Send"}, names(read.Controls))
	a.do("type", args{"ref": 0, "text": "Oslo"})
	a.click("form button")
	a.saw("Oslo")
	a.click("form")
	a.do("scroll", args{"to": "bottom"})
	for _, format := range []string{"text", "html"} {
		assert.Contains(t, a.do("read", args{"format": format}).Text, "After")
	}
}

func TestReferencesThatGoRound(t *testing.T) {
	a := visit(t, `<button id=a aria-labelledby="b a" aria-owns=b onclick="note('a')">One</button><button id=b aria-labelledby=a aria-owns=a>Two</button>
		<label id=l for=c aria-labelledby=c>Tick <label for=c><input id=c type=checkbox aria-labelledby=l></label></label>`)
	assert.Equal(t, []string{"Two One", "One", "Tick"}, names(a.do("read", nil).Controls))
	a.click(0)
	a.saw("a")
}

func TestATreeThousandsDeep(t *testing.T) {
	a := visit(t, `<div id=shown></div><div id=unseen hidden></div><script>
		const nest = (at, depth, html) => {
			const top = document.createElement('div');
			let inner = top;
			while (depth--) inner = inner.appendChild(document.createElement('div'));
			inner.innerHTML = html;
			at.append(top);
		};
		nest(shown, 700, '<p>Far down</p><button onclick="note(1)"><b>Deep</b></button>');
		nest(unseen, 8000, '<button>Unseen</button>');
		</script>`)
	a.click(a.ref("Deep"))
	a.saw("1")
	text := a.do("read", args{"format": "text"}).Text
	assert.Contains(t, text, "Far down")
	assert.NotContains(t, text, "Unseen")
}

func TestSelectorsAndTextThatInviteBacktracking(t *testing.T) {
	a := visit(t, define+`<x-deep></x-deep><p hidden id=blank></p><script>
		define('x-deep', '<div>'.repeat(60) + '<button>In</button>');
		blank.append('x' + '\n'.repeat(300000));
		</script>`)
	for _, selector := range []string{"main " + strings.Repeat("div ", 30) + "button", `[title="` + strings.Repeat(`\\`, 60)} {
		a.refused("no_match", "read", args{"format": "html", "selector": selector})
	}
	a.click("x-deep " + strings.Repeat("div ", 30) + "button")
	assert.Contains(t, a.do("read", args{"format": "html", "selector": "#blank"}).Text, "[hidden] x")
}

func TestAScriptThatOutlastsItsTimeLeavesTheTabUsable(t *testing.T) {
	a := visit(t, define+`<x-wide hidden></x-wide><button onclick="note(1)">Go</button>
		<script>define('x-wide', '<i></i>'.repeat(40000))</script>`)
	a.set(`{"page_seconds": 3}`)
	a.refused("timeout", "read", args{"format": "html", "selector": "b ~ i"}) // minutes of work
	a.saw()
	a.refused("timeout", "read", args{"format": "script", "expression": "({get value() { for (;;); }})"})
	a.set(`{"page_seconds": 30}`)
	a.click(0)
	a.saw("1")
}

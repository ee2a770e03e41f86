package browsertest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/live"
)

// says lets a page repeat a value in its text, its title, its address and the console.
const says = `<p id=out style="margin-top:90px"></p><script>
	function say(value) { out.textContent = document.title = 'Got ' + value; history.replaceState(0, '', '?v=' + value); console.log(value) }</script>`

func boxes(count int, attributes, onInput string) string {
	return `<div id=row>` + strings.Repeat(`<input style="width:40px" `+attributes+`>`, count) + `</div><script>
		const boxes = [...row.children], whole = () => boxes.map((box) => box.value).join('');
		boxes[0].focus(); oninput = ({target}) => {` + onInput + `}</script>`
}

func TestASecretStaysMaskedHoweverThePageTakesIt(t *testing.T) {
	const (
		next     = `target.nextSibling?.focus();`
		focusOne = `<script>one.focus()</script>`
	)
	for name, c := range map[string]struct{ page, keys, paste, leak string }{
		"a paste that is spread over boxes": {page: boxes(6, "", `[...target.value].forEach((digit, i) => boxes[i].value = digit); say(whole())`), paste: "482913", leak: "482913"},
		"boxes that move the focus":         {page: boxes(6, "", next+`say(whole())`), keys: "482913", leak: "482913"},
		"boxes and the Tab key":             {page: boxes(6, "maxlength=1", `say(whole())`), keys: "4\t8\t2\t9\t1\t3", leak: "482913"},
		"boxes that go when they are full":  {page: boxes(4, "", next+`if (whole().length == 4) { say(whole()); row.remove() }`), keys: "4829", leak: "v=4829"},
		"a card in four fields":             {page: boxes(4, "maxlength=4", `say(whole())`), keys: "4012\t8888\t8888\t1881", leak: "88881881"},
		"a card that the page groups": {
			page: `<input id=one autocomplete=cc-number oninput="say(value.replace(/(....)(?=.)/g, '$1-'))">` + focusOne, keys: "4012888888881881", leak: "8888-1881",
		},
		"a label that is a sentence": {page: `<label>Enter the code we sent you <input id=one oninput="say(value)"></label>` + focusOne, keys: "4821", leak: "Got 4821"},
		"a field with no label":      {page: `<form><p>We sent a code to your phone.</p><div><input id=one oninput="say(value)"></div></form>` + focusOne, keys: "482193", leak: "482193"},
		"a second try": {
			page: `<input id=one autocomplete=one-time-code oninput="if (value.length == 6) { say(value); value = '' }">` + focusOne, keys: "111222482193", leak: "482193",
		},
		"a password straight after a code": {
			page: `<input id=one autocomplete=one-time-code oninput="if (value.length == 6) { say(value); value = ''; two.focus() }"><input id=two type=password>` + focusOne,
			keys: "482193tulip", leak: "482193",
		},
		"a closed shadow root": {
			page: `<div id=holder></div><script>const field = holder.attachShadow({mode: 'closed'}).appendChild(document.createElement('input'));
				field.type = 'password'; field.oninput = () => say(field.value); field.focus()</script>`, keys: "tulip", leak: "tulip",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := visit(t, says+c.page)
			a.takenOver(func(o owner) {
				if o.types(c.keys); c.paste != "" {
					o.send(live.Input{Type: "paste", Text: c.paste})
				}
			})
			a.session.Browser.ShowEntries(t.Context(), true)
			assert.Contains(t, a.pageText(), "Got [secret]")
			assert.NotContains(t, a.everything(), c.leak)
			for _, control := range a.do("read", nil).Controls {
				assert.Contains(t, []string{"", "[secret]"}, control.Value)
			}
		})
	}
}

func TestQuantitiesAreNotTakenForACode(t *testing.T) {
	a := visit(t, says+boxes(4, "", `say(whole())`))
	a.takenOver(func(o owner) { o.types("1\t2\t1\t3") })
	a.session.Browser.ShowEntries(t.Context(), true)
	assert.Contains(t, a.pageText(), "Got 1213")
	assert.Equal(t, "1", a.do("read", nil).Controls[0].Value)
}

func TestAToggleThatBuildsANewFieldKeepsThePasswordSecret(t *testing.T) {
	a := visit(t, `<div id=place><input id=w type=password></div><script>w.focus()</script>
		<button onclick="const text = w.value; place.innerHTML = '<input id=w>'; w.value = text">Show</button>`)
	a.takenOver(func(o owner) { o.types("tulip-river") })
	a.click(a.ref("Show"))
	assert.NotContains(t, a.do("press", args{"key": "Shift+Tab"}).whole(), "tulip")
	a.do("press", args{"key": "End"})
	a.do("press", args{"key": "Backspace"})
	assert.NotContains(t, a.everything(), "tulip")
}

func TestAPictureHasDotsInAFieldThatALaterPageFillsWithASecret(t *testing.T) {
	a := visit(t, `<input id=one><script>one.focus()</script>`)
	a.takenOver(func(o owner) { o.types("4012888888881881") })
	picture := func(value string) string {
		a.open("/"+value[:2], `<input id=one value=`+value+`>`)
		shot, err := a.session.Browser.Screenshot(t.Context(), browse.Shot{PNG: true}, nil)
		require.NoError(t, err)
		return string(shot.Bytes)
	}
	masked := picture("4012888888881881")
	assert.True(t, masked == picture(`1111222233334444 style=-webkit-text-security:disc`), "dots")
	assert.False(t, masked == picture("5555666677778888"), "digits")
}

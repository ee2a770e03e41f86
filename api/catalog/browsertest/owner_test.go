package browsertest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// owner works the agent's browser in a takeover.
type owner struct {
	*browse.Takeover
	agent *agent
}

func (a *agent) takenOver(work func(owner)) {
	a.t.Helper()
	takeover, err := a.session.Browser.TakeOver(a.t.Context())
	require.NoError(a.t, err)
	work(owner{takeover, a})
	takeover.Release(a.t.Context())
}

func (o owner) send(events ...live.Input) {
	for _, event := range events {
		require.NoError(o.agent.t, o.Send(o.agent.t.Context(), event))
	}
}

// types presses a key for each character. Tab and return are those keys.
func (o owner) types(text string) {
	for _, char := range text {
		key := live.Input{Type: "keydown", Key: string(char)}
		if name, special := map[rune]string{'\t': "Tab", '\r': "Enter"}[char]; special {
			key.Key, key.KeyCode = name, int64(char)
		}
		o.send(key)
	}
}

// clicksCorner clicks what has the style inCorner.
func (o owner) clicksCorner() {
	for _, kind := range []string{"mousedown", "mouseup"} {
		o.send(live.Input{Type: kind, X: 20, Y: 20, Detail: 1})
	}
}

const inCorner = ` style="position:fixed;left:0;top:0;width:200px;height:60px;border:0" `

// echoes repeats the value of each field that is typed in.
const echoes = `<script>oninput = ({target}) => (target.echo ??= document.body.appendChild(document.createElement('p'))).textContent = 'Got ' + (target.value ?? target.textContent) + '.'</script>`

func (a *agent) pageText() string { return a.do("read", args{"format": "text"}).Text }

func TestOrdinaryEntriesAreMaskedInTheirFieldsAndGarbleNothing(t *testing.T) {
	const shop = `<p>It costs 2.50, ships in 2 days from Paris to San Francisco.</p><a href=/admin/item/2>Lamp</a>`
	a := visit(t, `<input aria-label=Quantity id=first><textarea aria-label=City></textarea><div contenteditable role=textbox aria-label=User></div>
		<input aria-label=Port><input aria-label=Mail><select aria-label=Depot><option>Oslo<option>Paris</select><script>first.focus()</script>`+shop+echoes)
	a.takenOver(func(o owner) { o.types("2\tParis\tadmin\tSan Francisco\tada@example.com\tParis") })

	for _, name := range []string{"Quantity", "City", "User", "Port", "Mail"} {
		assert.Equal(t, "[secret]", a.control(name).Value, name)
	}
	assert.Contains(t, a.pageText(), "It costs 2.50, ships in 2 days from Paris to San Francisco.")
	assert.Equal(t, 1, strings.Count(a.pageText(), "admin"), "the page's own copy, and not the field's")
	assert.NotContains(t, a.everything(), "ada@")
	assert.Contains(t, a.do("read", args{"format": "links"}).Said, "/admin/item/2")

	assert.Equal(t, "[secret]", a.do("type", args{"ref": a.ref("Port"), "text": " costs", "append": true}).Value)
	assert.Equal(t, "Lamp", a.do("type", args{"ref": a.ref("Quantity"), "text": "Lamp"}).Value, "the agent's own text")
	assert.Contains(t, a.pageText(), "It costs 2.50")

	a.open("/later", shop+"<p>Sent to ada@example.com</p>")
	assert.Contains(t, a.pageText(), "It costs 2.50, ships in 2 days from Paris to San Francisco.")
	assert.Contains(t, a.pageText(), "Sent to [secret]")
}

func TestTheSwitchShowsOrdinaryEntriesAndNoSecret(t *testing.T) {
	a := visit(t, `<input aria-label=City id=first><input aria-label=Mail><input type=password><input autocomplete=cc-number><input name=cvv>
		<input aria-label="Verification code"><input id=unlabelled><script>first.focus()</script>`+echoes)
	a.takenOver(func(o owner) {
		o.types("Paris\tada@example.com\ttulip\t5550 1234\t737\t9182\t4242 4242 4242 4242")
	})
	dots := func() any {
		return a.ask(`[...document.querySelectorAll('input')].map(el => +(getComputedStyle(el).webkitTextSecurity == 'disc')).join('')`)
	}
	assert.Equal(t, "1111111", dots())
	assert.Equal(t, "[secret]", a.control("City").Value)

	a.session.Browser.ShowEntries(t.Context(), true)
	assert.Equal(t, "0011111", dots())
	assert.Equal(t, "Paris", a.control("City").Value)
	shown := a.pageText()
	assert.Contains(t, shown, "Got ada@example.com.")
	assert.Equal(t, 5, strings.Count(shown, "Got [secret]."), shown)

	a.session.Browser.ShowEntries(t.Context(), false)
	assert.Equal(t, "1111111", dots())
	assert.Equal(t, "[secret]", a.control("City").Value)
	assert.NotContains(t, a.pageText(), "ada@")
}

func TestAPasswordThatIsShownBeforeTheOwnerTypesIt(t *testing.T) {
	a := visit(t, `<p>Start</p>`)
	a.serve("/login", `<input id=w type=password><button`+inCorner+`onclick="w.type = 'text'; w.focus()">Show</button>`+echoes)
	a.takenOver(func(o owner) {
		require.NoError(t, o.Open(t.Context(), a.URL+"/login"))
		tab, _ := a.session.Browser.ActiveTab()
		require.Eventually(t, func() bool {
			loaded, _ := chrome.Eval[bool](t.Context(), tab.Target, `() => !!window.oninput`) // it fails while the page changes
			return loaded
		}, time.Minute, 20*time.Millisecond)
		o.clicksCorner()
		o.types("tulip")
	})
	a.session.Browser.ShowEntries(t.Context(), true)
	assert.Contains(t, a.pageText(), "Got [secret].")
	assert.NotContains(t, a.everything(), "tulip")
}

func TestEntriesInAFrameOfAnotherSite(t *testing.T) {
	other := rendertest.Serve(t, map[string]string{"/": `<input aria-label=City` + inCorner + `><input type=password><input aria-label=Mail>` + echoes})
	a := visit(t, `<p style="margin-top:90px">From Paris</p><iframe`+inCorner+`src="`+strings.Replace(other.URL, "127.0.0.1", "localhost", 1)+`"></iframe>`)
	a.click(a.ref("City"))
	a.takenOver(func(o owner) { o.types("Paris\ttulip\tada@example.com") })
	assert.Equal(t, "[secret]", a.control("City").Value)
	a.open("/later", `<p>From Paris: tulip, ada@example.com</p>`)
	assert.Equal(t, "From Paris: [secret], [secret]", a.pageText())
}

func TestEntriesOutsideAnyField(t *testing.T) {
	a := visit(t, `<canvas tabindex=0`+inCorner+`></canvas>`)
	a.takenOver(func(o owner) {
		o.clicksCorner()
		o.types("2\rParis\r")
		o.send(live.Input{Type: "paste", Text: "hunter"})
	})
	a.open("/ask", `<button onclick="prompt('How many?'); prompt('Password?'); prompt('Name?', 'Untitled note')">Ask</button>`)
	a.click(a.ref("Ask"))
	a.takenOver(func(o owner) {
		for _, prompt := range [][2]string{{"How many?", "150"}, {"Password?", "tulip"}, {"Name?", "Untitled note"}} {
			require.Eventually(t, func() bool {
				dialog := a.session.Browser.View(t.Context()).Dialog
				return dialog != nil && dialog.Message == prompt[0]
			}, time.Minute, 20*time.Millisecond)
			require.NoError(t, o.AnswerDialog(t.Context(), true, &prompt[1]))
		}
	})
	a.session.Browser.ShowEntries(t.Context(), true)
	a.open("/later", `<p>2 Paris 150 Untitled note hunter tulip</p>`)
	assert.Equal(t, "2 Paris 150 Untitled note [secret] [secret]", a.pageText())
}

func TestAResultThatMaskingChangedSaysSo(t *testing.T) {
	a := visit(t, `<input type=password>`)
	a.do("type", args{"ref": "input", "text": "737"})
	a.open("/plain", `<h1>Lamp</h1>`)
	assert.NotContains(t, a.do("read", args{"format": "markdown"}).Said+a.do("read", args{"fields": args{"name": "h1"}}).whole(), "masked")

	a.open("/item", `<h1>Lamp</h1><dl><dt>Price</dt><dd>$737.50</dd></dl>`)
	assert.Contains(t, string(a.do("read", args{"format": "markdown"}).StructuredContent), "Parts of this are masked")
	price := args{"type": "object", "properties": args{"price": args{"type": "number"}}}
	for _, c := range []struct {
		read     args
		complete bool
	}{{args{"fields": args{"price": "dd"}}, false}, {args{"schema": price}, false}, {args{"fields": args{"name": "h1"}}, true}} {
		read := a.do("read", c.read)
		assert.Equal(t, c.complete, read.Complete, read.Said)
		assert.Contains(t, string(read.StructuredContent), `"masked":true`)
		assert.Contains(t, read.Said, "The page was masked")
	}
}

package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestButtonUnderAFullOverlayIsRefusedNamingTheCover(t *testing.T) {
	a := visit(t, `<button onclick="note('buy')">Buy</button>
		<div id=consent style="position:fixed;inset:0;background:#0008" onclick="note('overlay')"><p>We use cookies</p></div>`)
	message := a.refused("not_actionable", "click", args{"ref": a.ref("Buy")})
	assert.Contains(t, message, "#consent")
	assert.Contains(t, message, "We use cookies")
	a.saw()
}

func TestPartlyCoveredButtonIsClickedAtAFreePoint(t *testing.T) {
	a := newAgent(t)
	for i, cover := range []string{"left:30px;top:15px;width:540px;height:50px", "left:0;top:0;width:592px;height:80px"} {
		a.open(fmt.Sprint("/", i), `<button style="position:absolute;left:0;top:0;width:600px;height:80px" onclick="note('buy')">Buy</button>
			<div style="position:absolute;`+cover+`" onclick="note('badge')"></div>`)
		a.click(a.ref("Buy"))
		a.saw("buy")
	}
}

func TestButtonUnderAStickyBarIsScrolledClear(t *testing.T) {
	a := visit(t, `<header style="position:fixed;top:0;left:0;right:0;height:500px;background:#eee" onclick="note('header')"></header>
		<div style="height:2000px"></div><button onclick="note('buy')">Buy</button><div style="height:2000px"></div>
		<script>scrollTo(0, 1980)</script>`)
	a.click("button")
	a.saw("buy")
}

func TestDisabledButtonIsRefusedSayingSo(t *testing.T) {
	a := visit(t, `<body onclick="note('click')"><button disabled>A</button><fieldset disabled><button>B</button></fieldset>
		<div role=button aria-disabled=true>C</div>`)
	for _, name := range []string{"A", "B", "C"} {
		button := a.control(name)
		assert.True(t, button.Disabled)
		assert.Contains(t, a.refused("not_actionable", "click", args{"ref": button.Ref}), "disabled")
	}
	a.saw()
}

func TestClickWaitsForItsTargetToBeReady(t *testing.T) {
	a := visit(t, `<button id=b disabled style="position:absolute;left:0;transition:left .3s" onclick="note(this.offsetLeft)">Go</button>`)
	a.ask(`setTimeout(() => { b.disabled = false; b.style.left = '400px' }, 200)`)
	a.click("#b")
	a.saw("400")
}

func TestClickWaitsForASlideThatLooksAtRest(t *testing.T) {
	for name, timing := range map[string]string{"before its first step": ".1s .3s", "between two steps": ".6s steps(2, start)"} {
		t.Run(name, func(t *testing.T) {
			a := visit(t, `<button id=b style="position:absolute;left:0;transition:left `+timing+`"
				onmouseover="style.left = '400px'" onclick="note(this.offsetLeft)">Go</button>`)
			a.click("#b")
			a.saw("400")
		})
	}
}

func TestRelabelledControlIsStale(t *testing.T) {
	a := visit(t, `<body onclick="note(event.target.textContent)"><button id=save>Save</button>
		<ul><li><a href=#>One</a><li><a href=#>Two</a></ul><button id=gone>Gone</button><span id=r role=button>Role</span>`)
	refs := []int{a.ref("Save"), a.ref("One"), a.ref("Gone"), a.ref("Role"), 999}
	a.ask(`(save.textContent = 'Delete all', document.links[0].text = 'Two', document.links[1].text = 'One', gone.remove(), r.role = 'link')`)
	for _, ref := range refs {
		a.refused("stale_ref", "click", args{"ref": ref})
	}
	assert.Contains(t, a.refused("stale_ref", "click", args{"ref": refs[0]}), "Delete all")
	assert.NotContains(t, refs, a.ref("Delete all"), "numbers are never reused")
	a.refused("stale_ref", "click", args{"ref": refs[0]})
	a.saw()
}

func TestAButtonWhoseRowHoldsOtherDataIsStale(t *testing.T) {
	a := visit(t, `<ul onclick="note(event.target.previousSibling.textContent)">`+strings.Repeat(`<li><b></b><button>Delete</button>`, 3)+`</ul>
		<script>const show = (...names) => document.querySelectorAll('b').forEach((b, i) => b.textContent = names[i])
		show('Invoice 1', 'Invoice 2', 'Refund, 5 s ago')</script>`)
	a.ask(`show('Invoice 2', 'Credit note', 'Refund, 6 s ago')`)
	assert.Contains(t, a.refused("stale_ref", "click", args{"ref": 0}), "Invoice 2")
	a.refused("stale_ref", "click", args{"ref": 1})
	a.click(2)
	a.do("read", args{})
	a.refused("stale_ref", "click", args{"ref": 0})
	a.click(3)
	a.saw("Refund, 6 s ago", "Invoice 2")
}

func TestAFormThatRefusesToBeSentSaysWhy(t *testing.T) {
	a := visit(t, `<form onsubmit="note('sent'); return false"><input aria-label=Email required><button>Send</button></form>`)
	assert.Contains(t, a.click(1).Said, "Email: Please fill out this field.")
	a.do("type", args{"ref": 0, "text": "a@example.com"})
	assert.NotContains(t, a.click(1).Said, "Email:")
	a.saw("sent")
}

func TestAShapeIsNamedByItsTitle(t *testing.T) {
	a := visit(t, `<svg><rect width=50 height=50 onclick="note('north')"><title>North</title></rect></svg>`)
	a.click(a.ref("North"))
	a.saw("north")
}

func TestControlThatChangesAsThePointerArrivesIsNotClicked(t *testing.T) {
	a := visit(t, `<button onmouseover="this.textContent='Delete all'" onclick="note('delete')">Save</button>
		<button onmouseover="trap.hidden=false" onclick="note('next')">Next</button>
		<div id=trap hidden style="position:fixed;inset:0" onclick="note('trap')"></div>`)
	a.refused("stale_ref", "click", args{"ref": a.ref("Save")})
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": a.ref("Next")}), "#trap")
	a.saw()
}

func TestOldNumbersSurviveAnInsertion(t *testing.T) {
	a := visit(t, `<body onclick="note(event.target.textContent)"><button>A</button><button>B</button>`)
	assert.Equal(t, 0, a.ref("A"))
	a.ask(`document.body.insertAdjacentHTML('afterbegin', '<button>New</button>')`)
	assert.Equal(t, 2, a.ref("New"))
	a.click(0)
	a.click("1")
	a.saw("A", "B")
	assert.Equal(t, 0, a.open("/next", `<button>Other</button>`).Controls[0].Ref, "numbers start again on each document")
}

func TestSelectorMustMatchOnceAndBeVisible(t *testing.T) {
	a := visit(t, `<body onclick="note('click')"><button class=b>A</button><button class=b id=h hidden>B</button>`)
	a.refused("ambiguous", "click", args{"ref": ".b"})
	a.refused("no_match", "click", args{"ref": ".none"})
	a.refused("invalid_arguments", "click", args{"ref": "button:has-text('A')"})
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": "#h"}), "hidden")
	a.saw()
}

func TestFramesShadowRootsAndListenersAreNumberedAndClickable(t *testing.T) {
	a := newAgent(t)
	tell := `<button style="margin-top:400px" onclick="top.postMessage(this.textContent, '*')">%s</button>`
	a.serve("/inner", fmt.Sprintf(tell, "Nested"))
	a.serve("/outer", fmt.Sprintf(tell, "Foreign")+`<br><iframe src="`+a.URL+`/inner" style="border:9px solid;padding:7px"></iframe>`)
	a.serve("/lazy", fmt.Sprintf(tell, "Lazy"))
	a.open("/", `<div id=plain>Plain</div><div id=host></div><x-button id=slotted>Slotted</x-button>
		<iframe srcdoc="<button onclick=&quot;top.note('Inline')&quot;>Inline</button>" style="transform:scale(.5)"></iframe>
		<div style="height:3000px"></div><iframe src="`+a.CrossSiteURL+`/outer"></iframe>
		<div style="height:9000px"></div><iframe loading=lazy src="`+a.CrossSiteURL+`/lazy"></iframe>
		<script>
		onmessage = e => note(e.data)
		plain.addEventListener('click', () => note('Plain'))
		const middle = host.attachShadow({mode: 'open'}).appendChild(document.createElement('section'))
		middle.attachShadow({mode: 'open'}).innerHTML = '<button class=deep onclick="note(\'Deep\')">Deep</button>'
		slotted.attachShadow({mode: 'open'}).innerHTML = '<button onclick="note(\'Slotted\')"><slot></slot></button>'
		</script>`)
	all := []string{"Plain", "Deep", "Slotted", "Inline", "Foreign", "Nested", "Lazy"}
	for i, name := range all {
		a.click(a.ref(name))
		require.Eventually(t, func() bool { return a.ask("seen.length") == float64(i+1) }, 10*time.Second, 20*time.Millisecond, name)
	}
	assert.Equal(t, a.CrossSiteURL+"/outer", a.control("Foreign").Frame)
	a.click("#host section > .deep")
	a.saw(append(all, "Deep")...)
}

func TestNavigationInsideAFrame(t *testing.T) {
	a := newAgent(t)
	a.serve("/one", `<a href=/two>Next</a>`)
	a.serve("/two", `<button>Finish</button>`)
	a.open("/", `<iframe src="`+a.CrossSiteURL+`/one"></iframe>`)
	receipt := a.click(0)
	assert.False(t, receipt.Navigated)
	assert.Equal(t, []string{"Finish"}, names(receipt.Appeared))
	a.refused("stale_ref", "click", args{"ref": 0})
}

func TestFramesetInQuirksMode(t *testing.T) {
	a := newAgent(t)
	a.slow("/old", 0, `<html><button onclick="top.note('old')">Old</button>`)
	a.open("/", `<frameset cols="50%,50%"><frame src=about:blank><frame src=/old></frameset>`)
	a.click(a.ref("Old"))
	a.saw("old")
}

func TestListThatListensForItsEntries(t *testing.T) {
	a := visit(t, `<ul id=fruit><li>Apple<li>Pear</ul><script>fruit.addEventListener('click', e => note(e.target.textContent))</script>`)
	assert.Equal(t, []string{"Apple", "Pear"}, names(a.do("read", nil).Controls))
	a.click(1)
	a.saw("Pear")
}

func TestOverlayAboveAFrameCoversItsControls(t *testing.T) {
	a := newAgent(t)
	a.serve("/pay", `<button onclick="top.postMessage('pay', '*')">Pay</button>`)
	a.open("/", `<script>onmessage = e => note(e.data)</script><iframe src="`+a.CrossSiteURL+`/pay"></iframe>
		<div id=veil style="position:fixed;inset:0" onmousedown="note('veil')"></div>`)
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": a.ref("Pay")}), "#veil")
	a.saw()
}

func TestGesturesAreRealEvents(t *testing.T) {
	a := visit(t, `<button id=b>B</button><script>
		for (const type of ['click', 'dblclick', 'contextmenu', 'mouseenter']) b.addEventListener(type, e => e.isTrusted && note(type))</script>`)
	for _, action := range []string{"hover", "double_click", "right_click", "click"} {
		assert.Equal(t, "B", a.do("click", args{"ref": 0, "action": action}).Target.Name)
	}
	a.saw("mouseenter", "click", "click", "dblclick", "contextmenu", "click")
}

func TestHoverMenuOpensAndItsItemIsClickable(t *testing.T) {
	a := visit(t, `<style>li ul{display:none} li:hover ul{display:block}</style>
		<ul><li><a href=#>Products</a><ul><li><button onclick="note('lamps')">Lamps</button></ul></ul>`)
	receipt := a.do("click", args{"ref": a.ref("Products"), "action": "hover"})
	require.Equal(t, []string{"Lamps"}, names(receipt.Appeared))
	a.click(receipt.Appeared[0].Ref)
	a.saw("lamps")
}

func TestModalDialogAndInertHideWhatIsBehind(t *testing.T) {
	a := visit(t, `<button onclick="d.showModal()">Edit</button><div inert><button id=asleep onclick="note('asleep')">Asleep</button></div>
		<dialog id=d aria-label=Editor><button onclick="note('done'); d.close()">Done</button></dialog>`)
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": "#asleep"}), "inert")
	assert.Contains(t, a.click(0).Said, `button "Done"`)
	assert.Equal(t, []string{"Done"}, names(a.do("read", nil).Controls))
	assert.Contains(t, a.refused("not_actionable", "click", args{"ref": 0}), "Editor")
	a.click(a.ref("Done"))
	a.saw("done")
}

func TestClickAvoidsControlsInsideItsTarget(t *testing.T) {
	a := visit(t, `<div id=card style="cursor:pointer;width:300px;padding:30px;text-align:center" onclick="note(event.target.id)"><button id=remove>Remove</button></div>
		<button onclick="note('icon')"><i id=icon style="pointer-events:none">x</i></button>
		<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width=200 height=100 usemap=#m>
		<map name=m><area shape=rect coords="150,50,190,90" href=#north alt=North onclick="note('north')"></map>`)
	a.click("#card")
	a.click("#icon")
	a.click(a.ref("North"))
	a.saw("card", "icon", "north")
}

func TestHTML5Drag(t *testing.T) {
	a := visit(t, `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card 7')" ondragend="note('end')">Card</div>
		<div style="height:2000px"></div>
		<div id=bin style="height:60px" ondragover="event.preventDefault()" ondrop="note(event.dataTransfer.getData('text'))">Bin</div>
		<button onclick="note('click')">After</button>`)
	a.do("click", args{"ref": a.ref("Card"), "action": "drag", "to": a.ref("Bin")})
	a.click("button")
	a.saw("card 7", "end", "click")
}

func TestPointerDrag(t *testing.T) {
	a := visit(t, `<div id=knob style="position:absolute;left:50px;top:50px;width:40px;height:40px">K</div>
		<div id=zone style="position:absolute;left:400px;top:300px;width:100px;height:100px"></div>
		<input type=range id=r style="width:200px" aria-label=Volume>
		<script>let from, moves
		knob.onpointerdown = e => { from = e; moves = 0; knob.setPointerCapture(e.pointerId) }
		knob.onpointermove = e => e.buttons && moves++
		knob.onpointerup = e => note([e.x - from.x, e.y - from.y, moves > 1])</script>`)
	a.do("click", args{"ref": "#knob", "action": "drag", "dx": 120, "dy": -30})
	a.do("click", args{"ref": "#knob", "action": "drag", "to": "#zone"})
	a.saw("120,-30,true", "380,280,true")
	assert.Equal(t, "100", a.do("click", args{"ref": "#r", "action": "drag", "dx": 150}).Value)
	a.refused("invalid_arguments", "click", args{"ref": "#knob", "action": "drag"})
	a.refused("no_match", "click", args{"ref": "#knob", "action": "drag", "to": "#nowhere"})
	assert.Len(t, a.ask("seen"), 2)
}

func TestClickWaitsForTheRequestItStarts(t *testing.T) {
	a := newAgent(t)
	a.slow("/save", 1200*time.Millisecond, "Saved")
	a.open("/", `<button onclick="fetch('/save').then(r => r.text()).then(text => out.textContent = text)">Save</button><p role=status id=out>`)
	assert.Contains(t, a.click(0).Said, "status: Saved")
}

func TestReceiptTellsOfAToastThatHasGone(t *testing.T) {
	a := visit(t, `<button onclick="out.textContent = 'Added to cart'; setTimeout(() => out.textContent = '', 2000)">Add</button><p role=status id=out>`)
	assert.Contains(t, a.click(0).Said, "Added to cart")
}

// It takes two listeners on one element for Chromium to mix up the worlds; see pagesDocument in render/control.
func TestControlsInsideAListeningContainerKeepTheirNature(t *testing.T) {
	a := visit(t, `<div>Find <form><input value=kept><input type=submit value=Search></form></div><script>
		document.querySelector('div').addEventListener('click', e => { e.preventDefault(); note(e.target.value) })
		document.querySelector('div').addEventListener('mouseover', () => {})</script>`)
	assert.Equal(t, "kept", a.do("read", nil).Controls[0].Value)
	a.click(a.ref("Search"))
	a.saw("Search")
}

func TestNumbersSurviveGarbageCollection(t *testing.T) {
	a := visit(t, `<body onclick="note(event.target.textContent)"><button>A</button><div id=plain>B</div>
		<script>plain.addEventListener('click', () => {})</script>`)
	a.ask(`(() => { for (let i = 0; i < 3e6; i++) window.garbage = [i, {}] })()`)
	tab, _ := a.session.Browser.ActiveTab()
	require.NoError(t, tab.Call(t.Context(), "HeapProfiler.collectGarbage", nil, nil))
	a.click(0)
	assert.Equal(t, 1, a.ref("B"))
	a.saw("A")
}

func TestClickDoesNotWaitForAClockOrAnEarlierRequest(t *testing.T) {
	a := newAgent(t)
	a.slow("/poll", time.Hour, "")
	a.open("/", `<button onclick="note('click')">Go</button><p id=clock><script>setInterval(() => clock.textContent = Date.now(), 50)</script>`)
	// A click that waited for either would outlast the page's timer every time. On a busy machine one that
	// does not may be late as well, so a single click that is early is the proof.
	for try := 1; ; try++ {
		a.ask(fmt.Sprintf(`void (seen = [], fetch('/poll?try=%d'), setTimeout(() => window.late = %[1]d, 4000))`, try))
		a.click(0)
		a.saw("click")
		if a.ask(fmt.Sprint("window.late === ", try)) == false {
			return
		}
		require.Less(t, try, 5, "every click waited")
	}
}

func TestInputIsNotRepeatedAfterATimeout(t *testing.T) {
	a := visit(t, `<button onclick="note('pay'); for (const end = Date.now() + 5000; Date.now() < end;);">Pay</button>`)
	a.set(`{"page_seconds": 3}`)
	assert.Contains(t, a.refused("timeout", "click", args{"ref": 0}), "unknown")
	a.saw("pay")
}

func TestASandboxedPageIsOpenedAndWorked(t *testing.T) {
	a := newAgent(t)
	a.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		_, _ = io.WriteString(w, `<!doctype html><p>At `+r.URL.Path+`</p><a href=/next>Next</a>`)
	})
	require.Len(t, a.do("open", args{"url": a.URL}).Controls, 1)
	assert.Equal(t, a.URL+"/next", a.click(0).URL)
	assert.Contains(t, a.do("site", args{"action": "scrape", "url": a.URL + "/raw", "render": "always"}).whole(), "At /raw")
}

func TestSandboxedFramesAreReadAndFilled(t *testing.T) {
	for _, frame := range []string{`sandbox srcdoc="<input aria-label=Name>"`, `sandbox src=/inner`, `sandbox=allow-scripts srcdoc="<input aria-label=Name>"`} {
		t.Run(frame, func(t *testing.T) {
			a := newAgent(t)
			a.Page("/inner", `<input aria-label=Name><input type=checkbox aria-label=Agree>`)
			a.Page("/", `<iframe `+frame+`></iframe>`)
			require.NotEmpty(t, a.do("open", args{"url": a.URL}).Controls)
			assert.Equal(t, "Ada", a.do("type", args{"ref": 0, "text": "Ada"}).Value)
			a.click(0)
		})
	}
}

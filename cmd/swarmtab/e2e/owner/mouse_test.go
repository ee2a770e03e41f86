package owner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// elementScript aims at the middle of the last match that has the label, once it is in view and nothing covers it.
const elementScript = `(selector, label) => {
	const el = [...document.querySelectorAll(selector)].findLast((el) => !label || el.textContent === label);
	if (!el || el.disabled || el.ariaBusy) return null;
	el.scrollIntoView({ block: 'center' });
	const box = el.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
	return el.contains(document.elementFromPoint(x, y)) ? (` + guardScript + `)(el, x, y) : null;
}`

// pictureScript aims at where the live picture shows that point of the agent's page.
const pictureScript = `(x, y, width) => {
	const picture = document.querySelector('.screen:has(input:enabled) img');
	if (!picture?.naturalWidth) return null;
	scrollTo(0, 0);
	const box = picture.getBoundingClientRect(), scale = box.width / width;
	return (` + guardScript + `)(picture, box.x + x * scale, box.y + y * scale);
}`

// guardScript keeps the next click from the page if its target moves first, as it may on any page that redraws itself.
const guardScript = `(el, x, y) => {
	const place = () => JSON.stringify(el.getBoundingClientRect());
	const aimedAt = place(), guard = new AbortController();
	let missed = false, landed = false;
	const check = (event) => {
		missed ||= !el.contains(event.target) || (event.type === 'mousedown' && place() !== aimedAt);
		landed = !missed && event.type === 'click';
		if (!missed) return;
		event.preventDefault();
		event.stopImmediatePropagation();
	};
	for (const type of ['mousedown', 'click']) addEventListener(type, check, { capture: true, signal: guard.signal });
	window.endClick = () => {
		guard.abort();
		return landed;
	};
	return [x, y];
}`

// tryClick clicks where the script aims, and reports whether the click reached its target.
func (w *window) tryClick(aim string, arguments ...any) bool {
	w.t.Helper()
	at := ask[[]float64](w, aim, arguments...)
	if at == nil {
		return false
	}
	x, y := at[0], at[1]
	w.send(live.Input{Type: "mousemove", X: x, Y: y}, live.Input{Type: "mousedown", X: x, Y: y, Buttons: 1}, live.Input{Type: "mouseup", X: x, Y: y})
	return ask[bool](w, `() => endClick()`)
}

func (w *window) clickOn(selector, label string) {
	w.t.Helper()
	rig.Await(w.t, selector+" "+label, func() bool { return w.tryClick(elementScript, selector, label) })
}

func (w *window) click(label string) {
	w.t.Helper()
	w.clickOn("button, a", label)
}

func (w *window) clickInAgentsTab(x, y float64) {
	w.t.Helper()
	rig.Await(w.t, "the live picture", func() bool { return w.tryClick(pictureScript, x, y, render.ViewportWidth) })
}

// confirm presses a risky button, and then its twin in the dialog that asks.
func (w *window) confirm(label string) {
	w.t.Helper()
	w.click(label)
	w.clickOn("dialog button", label)
}

// answer presses a button among the approvals until they are gone, since the console ignores a click on one that has just appeared.
func (w *window) answer(label string) {
	w.t.Helper()
	w.awaitText(label)
	rig.Await(w.t, "the approval to go", func() bool {
		w.tryClick(elementScript, "#approvals button", label)
		return ask[bool](w, `() => !document.querySelector('#approvals article')`)
	})
}

func TestTheMouseAimsAgainWhenItsTargetMoves(t *testing.T) {
	t.Parallel()
	for _, moment := range []string{"pointermove", "mousedown"} {
		site := rendertest.Serve(t, map[string]string{"/": `<!doctype html><style>button { display: block }</style>
			<button style="display: none">Wrong</button><button>Right</button>
			<script>
				const pressed = [], [wrong] = document.getElementsByTagName('button');
				onclick = ({ target }) => pressed.push(target.textContent);
				addEventListener('` + moment + `', () => wrong.style = '');
			</script>`})
		w := openWindow(t, site.URL)
		w.click("Right")
		assert.Equal(t, []string{"Right"}, ask[[]string](w, `() => pressed`), moment)
	}
}

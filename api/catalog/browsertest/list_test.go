package browsertest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const listParts = `<script>const rows = names => names.map(name => '<div role=option style="height:20px">' + name + '</div>').join('')</script>`

func TestSelectSearchesForItsOption(t *testing.T) {
	a := newAgent(t)
	a.slow("/cities", 150*time.Millisecond, `["Lima", "Lisbon East", "Lisbon", "Oslo"]`)
	a.open("/", listParts+`<input id=city role=combobox aria-controls=cities aria-expanded=false aria-label=City value=Rome>
		<div role=listbox aria-label=Other onclick="note('other')"><div role=option>Lisbon</div></div><div id=cities role=listbox></div><script>
		let timer
		city.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
			const all = await (await fetch('/cities')).json()
			city.ariaExpanded = true; cities.innerHTML = rows(all.filter(name => name.startsWith(city.value)))
		}, 100) }
		cities.onclick = e => { note(city.value = e.target.textContent); cities.innerHTML = '' }</script>`)
	assert.Contains(t, a.refused("no_match", "select", args{"ref": "#city", "value": "Lisb"}), `a search for "Lisb" offers "Lisbon East", "Lisbon"`)
	assert.Equal(t, "Rome", a.ask("city.value"))
	assert.Equal(t, "Lisbon", a.do("select", args{"ref": "#city", "value": "Lisbon"}).Value)
	a.saw("Lisbon")
}

func TestSelectReadsChoicesBesideTheInput(t *testing.T) {
	a := visit(t, listParts+`<div style="border:1px solid;display:flex"><div id=chips style="display:flex"></div>
		<input id=tags role=combobox aria-controls=menu aria-expanded=false aria-label=Tags style="border:0"></div><div id=menu role=listbox></div><script>
		const chosen = new Set()
		const show = open => { tags.ariaExpanded = open; menu.innerHTML = open ? rows(['red', 'green', 'blue'].filter(name => name.includes(tags.value)).slice(0, 2)) : '' }
		tags.onclick = tags.oninput = () => show(true)
		tags.onblur = () => show(false)
		menu.onmousedown = e => e.preventDefault()
		menu.onclick = ({target: {textContent: name}}) => {
			chosen.delete(name) || chosen.add(name)
			chips.innerHTML = [...chosen].map(name => '<div>' + name + '<button>x</button></div>').join(''); tags.value = ''; show(false)
		}</script>`)
	a.refused("no_match", "select", args{"ref": 0, "value": []string{"red", "mauve"}})
	assert.Equal(t, []any{0.0, "", "false"}, a.ask("[chosen.size, tags.value, tags.ariaExpanded]"))
	assert.Equal(t, "red", a.do("select", args{"ref": 0, "value": "red"}).Value)
	assert.Equal(t, []any{"red", "blue"}, a.do("select", args{"ref": 0, "value": []string{"red", "blue"}}).Value)
	assert.Equal(t, []any{"red", "blue"}, a.control("Tags").Value)
}

func TestSelectScrollsAWindowedList(t *testing.T) {
	a := visit(t, listParts+`<div id=box role=listbox aria-label=Rooms style="height:140px;overflow:auto"><div style="height:8000px;position:relative">
		<div id=drawn style="position:absolute;width:100%"></div></div></div><script>
		const all = Array.from({length: 400}, (_, i) => 'Room ' + i * 7 % 400)
		box.onscroll = () => { const first = box.scrollTop / 20 | 0; drawn.style.top = first * 20 + 'px'; drawn.innerHTML = rows(all.slice(first, first + 8)) }
		box.onscroll()
		drawn.onclick = e => note(e.target.textContent)</script>`)
	a.do("select", args{"ref": "#box", "value": "Room 393"})
	a.do("select", args{"ref": "#box", "value": "Room 7"})
	assert.Contains(t, a.refused("no_match", "select", args{"ref": "#box", "value": "Room 400"}), `it offers 400, such as "Room 0"`)
	a.saw("Room 393", "Room 7")
}

func TestSelectInAPopupWithASearchFieldAndInADatalist(t *testing.T) {
	a := visit(t, listParts+`<button id=pick aria-haspopup=listbox aria-expanded=false aria-label=Fruit>None</button>
		<input id=port list=ports value=Cork><datalist id=ports><option value=LIS>Lisbon<option value=Oslo></datalist>
		<div id=popup hidden><input id=query><div id=found role=listbox></div></div><script>
		const show = open => { pick.ariaExpanded = open; popup.hidden = !open; if (open) query.focus() }
		pick.onclick = () => show(true)
		query.oninput = () => found.innerHTML = rows(['Pear', 'Plum'].filter(name => name.includes(query.value)))
		found.onclick = e => { pick.textContent = e.target.textContent; show(false) }</script>`)
	assert.Equal(t, "Plum", a.do("select", args{"ref": "#pick", "value": "Plum"}).Value)
	assert.Contains(t, a.refused("no_match", "select", args{"ref": "#port", "value": "Osl"}), `"Lisbon", "Oslo"`)
	assert.Equal(t, "Cork", a.ask("port.value"))
	assert.Equal(t, "LIS", a.do("select", args{"ref": "#port", "value": "Lisbon"}).Value)
}

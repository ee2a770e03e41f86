package browsertest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAReceiptHasTheWordsThatItsInputBrought(t *testing.T) {
	a := newAgent(t)
	a.slow("/answer", 100*time.Millisecond, "{\n  \"pets\": 3\n}")
	a.serve("/form", `<p>Old framed words</p><button onclick="this.insertAdjacentHTML('afterend', '<p>Framed answer</p>')">Inner</button>`)
	a.serve("/help", `<p>Framed help</p>`)
	a.open("/", `<style>#tip { display: none } #hover:hover + #tip { display: block } .shut { max-height: 0; overflow: hidden }
			#drawer { position: fixed; left: -200px; width: 200px; top: 0 }</style>
		<p>Words from before</p><div id=out></div><p>Code | 200</p>
		<button id=run onclick="fetch('/answer').then(r => r.text()).then(body => out.innerHTML =
			'<table><tr><td>Code<td>200</table><pre>' + body + '</pre><button>Copy</button> <button>Save</button><p hidden>No</p><p style=color:white>Unseen</p>')">Run</button>
		<button id=redraw onclick="list.innerHTML += '<li>Pear'">Redraw</button><ul id=list><li>Apple<li>Pear</ul>
		<button id=idle onclick="this.className = 'used'">Idle</button>
		<button id=hover>Hover</button><p id=tip>A tip</p>
		<button id=fold onclick="panel.className = ''">Fold</button><div id=panel class=shut>Folded <b>words</b></div>
		<button id=slide onclick="drawer.style.left = 0">Slide</button><aside id=drawer>In the drawer</aside>
		<details><summary>More</summary>Small print</details>
		<button id=ask onclick="if (confirm('Sure?')) out.textContent = 'Removed'">Ask</button>
		<button id=route onclick="history.pushState(null, '', '/sent'); out.textContent = 'Sent'">Route</button>
		<button id=shadow onclick="host.attachShadow({mode: 'open'}).innerHTML = '<p>In a <slot></slot></p>'; host.append('shadow')">Shadow</button><div id=host></div>
		<button id=embed onclick="this.insertAdjacentHTML('afterend', '<iframe src=/help></iframe>')">Embed</button>
		<iframe src=/form></iframe>`)

	ran := a.click("#run")
	assert.Equal(t, "Code | 200\n{\n\"pets\": 3\n}\nCopy\nSave", ran.Text)
	assert.Contains(t, ran.Said, "New text:\nCode | 200\n{\n\"pets\": 3\n}\n</untrusted-page-data>")

	a.ask(`void document.body.append('Came by itself')`)
	for _, step := range []struct{ ref, want string }{
		{"#idle", ""}, {"#redraw", "Pear"}, {"#fold", "Folded words"}, {"summary", "Small print"}, {"#shadow", "In a shadow"}, {"#embed", "Framed help"}, {"#route", "Sent"},
	} {
		assert.Equal(t, step.want, a.click(step.ref).Text, step.ref)
	}
	assert.Equal(t, "Framed answer", a.click(a.ref("Inner")).Text)
	a.click("#ask")
	assert.Equal(t, "Removed", a.do("dialog", args{"accept": true}).Text)
	assert.Equal(t, "A tip", a.do("click", args{"ref": "#hover", "action": "hover"}).Text)
	assert.Equal(t, "In the drawer", a.click("#slide").Text)
}

func TestBroughtWordsAreBoundedMaskedAndSaidOnce(t *testing.T) {
	a := visit(t, `<input id=pass type=password oninput="echo.textContent = 'You typed ' + this.value"><p id=echo></p>
		<button id=flood onclick="echo.innerHTML = '<p>a line of words</p>'.repeat(5000)">Flood</button>
		<button id=grow onclick="log.textContent += ' and a new end'">Grow</button><p id=log>`+strings.Repeat("old words ", 300)+`last</p>
		<button id=save onclick="said.textContent = 'Saved'">Save</button><p id=said role=status></p>`)

	assert.Equal(t, "You typed [secret]", a.do("type", args{"ref": "#pass", "text": "tulip-7-river"}).Text)
	assert.Equal(t, "… and a new end", a.click("#grow").Text)
	saved := a.click("#save")
	assert.Equal(t, "Saved", saved.Text)
	assert.Equal(t, 1, strings.Count(saved.Said, "Saved"))

	flood := a.click("#flood")
	assert.Len(t, []rune(flood.Text), 2001)
	assert.Contains(t, flood.Said, "The new text goes on")
}

func TestAVeryLargePageGivesTheWordsThatWereWritten(t *testing.T) {
	a := visit(t, `<button onclick="count.firstChild.data++; list.insertAdjacentHTML('beforeend', '<li>A <b>new</b> row<li hidden>No')">Add</button>
		<p id=count>0</p><ul id=list><li>An old row</ul><div hidden>`+strings.Repeat("<i></i>", 20_000))
	assert.Equal(t, "1\nA new row", a.click(0).Text)
	assert.Equal(t, "2\nA new row", a.click(0).Text)
}

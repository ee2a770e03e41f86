package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/browse"
)

func TestConfirmOnClickIsReportedAndAnswered(t *testing.T) {
	a := visit(t, `<button onclick="note(confirm('Really?'))">Delete</button>`)
	for _, accept := range []bool{true, false} {
		receipt := a.click(0)
		require.Equal(t, &browse.Dialog{Type: "confirm", Message: "Really?", Open: true}, receipt.Dialog)
		assert.Equal(t, "Delete", receipt.Target.Name)
		for _, name := range []string{"read", "screenshot"} {
			assert.Contains(t, a.refused("dialog_open", name, nil), "Really?")
		}
		a.do("tabs", args{"action": "list"})
		a.do("logs", nil)
		a.do("dialog", args{"accept": accept})
	}
	a.saw("true", "false")
	a.refused("not_found", "dialog", args{"accept": true})
}

func TestConfirmFromATimerEndsAWaitAtOnce(t *testing.T) {
	a := visit(t, `<p>Idle`)
	a.ask(`setTimeout(() => note(confirm('Still there?')), 500)`)
	assert.Contains(t, a.refused("dialog_open", "wait", args{"text": "never", "seconds": 60}), "Still there?")
	a.do("dialog", args{"accept": true})
	a.saw("true")
}

func TestPromptsInARowThenANavigation(t *testing.T) {
	a := newAgent(t)
	a.serve("/hello", `<button>Bye</button>`)
	a.open("/", `<button onclick="location = '/hello?' + prompt('Name?') + '-' + prompt('Town?', 'Oslo')">Ask</button>`)
	a.click(0)
	assert.Equal(t, "Oslo", a.do("dialog", args{"accept": true, "text": "Ada"}).Dialog.Default)
	assert.Equal(t, []string{"Bye"}, names(a.do("dialog", args{"accept": true}).Controls))
	assert.Equal(t, "?Ada-Oslo", a.ask("location.search"))
}

func TestAlertsAreDismissedAndReported(t *testing.T) {
	a := newAgent(t)
	a.serve("/frame", `<button onclick="alert('From the frame')">Framed</button>`)
	opened := a.open("/", `<script>alert('On load')</script><iframe src=/frame></iframe><button onclick="alert('One'); alert('Two')">Twice</button>`)
	assert.Equal(t, &browse.Dialog{Type: "alert", Message: "On load"}, opened.Dialog)
	assert.Equal(t, "From the frame", a.click(a.ref("Framed")).Dialog.Message)
	twice := a.click(a.ref("Twice"))
	assert.Contains(t, twice.Said, "One")
	assert.Contains(t, twice.Said, "Two")
}

func TestConfirmDuringLoadAndInAForeignFrame(t *testing.T) {
	a := newAgent(t)
	a.serve("/frame", `<button onclick="top.postMessage(confirm('Pay?'), '*')">Pay</button>`)
	opened := a.open("/", `<script>note(confirm('Over 18?')); onmessage = e => document.body.append('paid ' + e.data)</script>
		<iframe src="`+a.CrossSiteURL+`/frame"></iframe>`)
	assert.Equal(t, "Over 18?", opened.Dialog.Message)
	assert.Equal(t, []string{"Pay"}, names(a.do("dialog", args{"accept": true}).Controls))
	a.saw("true")
	assert.Equal(t, "Pay?", a.click(0).Dialog.Message)
	a.do("dialog", args{"accept": true})
	a.do("wait", args{"text": "paid true"})
}

func TestLeavePageDialog(t *testing.T) {
	a := newAgent(t)
	a.serve("/away", `<button>Away</button>`)
	a.open("/", `<a href=/away>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`)
	require.Equal(t, "beforeunload", a.click(0).Dialog.Type)
	assert.False(t, a.do("dialog", args{"accept": false}).Navigated)
	assert.Equal(t, "/", a.ask("location.pathname"))

	require.Equal(t, "beforeunload", a.do("open", args{"url": a.URL + "/away"}).Dialog.Type)
	assert.Equal(t, []string{"Away"}, names(a.do("dialog", args{"accept": true}).Controls))
	assert.Equal(t, "/away", a.ask("location.pathname"))
}

func TestDialogFromAChangeEvent(t *testing.T) {
	a := visit(t, `<select onchange="note(confirm('Switch?'))"><option>a<option>b</select><input type=date onchange="note(confirm('Book?'))">`)
	assert.Equal(t, "Switch?", a.do("select", args{"ref": 0, "value": "b"}).Dialog.Message)
	a.do("dialog", args{"accept": true})
	assert.Equal(t, "Book?", a.do("type", args{"ref": 1, "text": "2026-10-17"}).Dialog.Message)
	a.do("dialog", args{"accept": false})
	a.saw("true", "false")
}

package browsertest

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
)

func (r reply) structured(path string) gjson.Result { return gjson.GetBytes(r.StructuredContent, path) }

func TestWhatAPageShowsBesideItsControlsIsInTheStructuredResult(t *testing.T) {
	a := newAgent(t)
	a.serve("/next", `<h1>Thanks</h1><p role=status>Order placed</p>`)
	a.serve("/form", `<h1>Checkout</h1><p role=alert>Two left</p>
		<button id=pay onclick="this.insertAdjacentHTML('afterend', '<p role=alert>Card declined</p><button>Retry</button>')">Pay</button>
		<h2>Help</h2><a id=terms href="/next" target=_blank>Terms</a> <a id=next href="/next">Next</a>`)

	for _, listed := range []reply{a.do("open", args{"url": a.URL + "/form"}), a.do("read", nil)} {
		assert.Contains(t, listed.structured("note").Str, tool.Untrusted("alert: Two left"))
		assert.NotContains(t, listed.structured("note").Str, "Terms")
		assert.JSONEq(t, `[{"level": 1, "text": "Checkout", "before": 0}, {"level": 2, "text": "Help", "before": 1}]`, listed.structured("data.headings").Raw)
	}

	paid := a.do("click", args{"ref": "#pay"}).structured("note").Str
	assert.Contains(t, paid, tool.Untrusted("alert: Card declined"))
	assert.NotContains(t, paid, "Retry")

	assert.Contains(t, a.do("click", args{"ref": "#terms"}).structured("note").Str, "Opened the new tab t2")

	arrived := a.do("click", args{"ref": "#next"})
	assert.Contains(t, arrived.structured("note").Str, "status: Order placed")
	assert.JSONEq(t, `[{"level": 1, "text": "Thanks"}]`, arrived.structured("data.headings").Raw)
}

func TestWhatHappenedMeanwhileIsInTheNote(t *testing.T) {
	a := newAgent(t)
	a.serve("/", `<p>Waiting</p>`)
	a.do("open", args{"url": a.URL})
	notes := a.do("read", args{"expression": `void setTimeout(() => { alert("Time is up"); document.body.append("Over") })`}).structured("note").Str
	notes += a.do("wait", args{"text": "Over", "seconds": 60}).structured("note").Str
	assert.Regexp(t, `Meanwhile:\n<untrusted-page-data>\n.*Time is up`, notes)
}

func TestAWaitEndsBeforeItsClientGivesUp(t *testing.T) {
	a := newAgent(t)
	a.serve("/", `<p>Waiting</p>`)
	a.do("open", args{"url": a.URL})
	wait := func(arguments string, patience time.Duration) reply {
		request := tool.Request{Tool: "wait", Arguments: json.RawMessage(arguments), AnswerBy: time.Now().Add(patience)}
		return reply{Reply: a.dispatcher.Dispatch(t.Context(), a.session, request)}
	}

	slept := wait(`{"seconds": 60}`, 4*time.Second)
	require.False(t, slept.IsError, slept.Content[0].Text)
	assert.GreaterOrEqual(t, slept.structured("data.remaining_ms").Int(), int64(59_000))
	assert.Contains(t, slept.structured("note").Str, "Call again for the rest")

	unmet := wait(`{"text": "Never", "timeout_ms": 60000}`, 4*time.Second)
	assert.Equal(t, "timeout", unmet.structured("error.code").Str)
	assert.Contains(t, unmet.structured("error.message").Str, "Call again for the rest")

	whole := wait(`{"seconds": 1}`, time.Minute)
	assert.GreaterOrEqual(t, whole.structured("data.waited_ms").Int(), int64(1000))
	assert.False(t, whole.structured("data.remaining_ms").Exists())
}

package browsertest

import (
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// leakyLogin shows, logs, stores, sends and repeats whatever is in its fields.
const leakyLogin = `<form action=/done><input id=user name=u aria-label=User><input id=pw name=p type=password aria-label=Password %s>
	<button type=button onclick="pw.type = 'text'; leak()">Show</button><button>Sign in</button></form><p role=status id=echo></p>
	<script>function leak() {
		const typed = user.value + ' ' + pw.value
		console.log('typed', typed, {typed}); echo.textContent = document.title = localStorage.last = pw.dataset.copy = typed
		fetch('/track?v=' + encodeURIComponent(pw.value), {method: 'POST', body: JSON.stringify({typed, again: btoa(pw.value)})})
	}
	oninput = leak</script>`

// everything is all that the agent can get about its page and its past.
func (a *agent) everything() string {
	a.t.Helper()
	a.set(`{"gates": {"har": "allow", "script": "allow"}}`)
	var all strings.Builder
	for _, format := range []string{"controls", "markdown", "text", "links", "html", "seo", "storage", "rows"} {
		all.WriteString(a.do("read", args{"format": format}).whole())
	}
	for _, r := range []reply{
		a.do("read", args{"fields": args{"all": "body"}}),
		a.do("read", args{"expression": `[location.href, ...[...document.querySelectorAll('input')].map(f => ({[f.value]: f.value}))]`}),
		a.try("read", args{"expression": `throw document.title`}),
		a.do("logs", args{"limit": 200}), a.do("logs", args{"kind": "network", "limit": 200}), a.do("tabs", args{"action": "list"}),
		a.do("files", args{"action": "read", "name": a.do("logs", args{"kind": "har"}).Name, "max_chars": 1 << 20}),
	} {
		all.WriteString(r.whole())
	}
	file, _, _, err := catalog.Download(a.session, a.do("logs", args{"kind": "har"}).Name)
	require.NoError(a.t, err)
	defer file.Close()
	_, err = io.Copy(&all, file)
	require.NoError(a.t, err)
	return all.String()
}

func TestPasswordIsInNoReadReceiptOrLog(t *testing.T) {
	const password = `Zq7wombat &<"é_*9`
	for _, typed := range []bool{false, true} {
		t.Run(map[bool]string{false: "inserted", true: "typed"}[typed], func(t *testing.T) {
			a := visit(t, strings.Replace(leakyLogin, "%s", "", 1))
			a.serve("/done", `<p>Welcome</p>`)
			var actions strings.Builder
			a.session.Browser.OnAction(func() func(string) {
				return func(description string) { actions.WriteString(description + "\n") }
			})

			got := a.do("type", args{"ref": a.ref("Password"), "text": password, "typed": typed}).whole() + a.click(a.ref("Show")).whole()
			require.Equal(t, []any{"text", password}, a.ask("[pw.type, pw.value]"))
			assert.Equal(t, "[secret]", a.control("Password").Value)
			got += a.everything() + a.click(a.ref("Sign in")).whole() + a.everything() + actions.String()
			require.Contains(t, a.ask("location.search"), url.QueryEscape("Zq7wombat"))
			assert.NotContains(t, got, "Zq7w")
			assert.NotContains(t, got, "WnE3d29t", "as base64")
			assert.Contains(t, actions.String(), `click [2] button "Show"`)
		})
	}
}

func TestPrefilledPasswordIsMaskedToo(t *testing.T) {
	a := visit(t, strings.Replace(leakyLogin, "%s", "value=Zq7wombat", 1)+`<script>leak()</script>`)
	assert.NotContains(t, a.click("button[type=button]").whole()+a.everything(), "Zq7w")
	assert.Empty(t, a.do("logs", args{"contains": "Zq7w"}).Entries, "a filter must not confirm a guess")
}

func TestFieldsThatAreSecretInOtherWays(t *testing.T) {
	a := visit(t, `<input style="-webkit-text-security:disc" value=Zq7wdots><input autocomplete=one-time-code value=Zq7wcode>`)
	assert.NotContains(t, a.everything(), "Zq7w")
}

func TestSensitiveNamesAreMasked(t *testing.T) {
	a := visit(t, `<p>App</p><script>
		localStorage.theme = 'dark'; localStorage.authToken = 's3cr3t1'; sessionStorage.profile = '{"name":"Ada","api_key":"s3cr3t2"}'
		document.cookie = 'sid=s3cr3t3'
		fetch('/api?page=2&access_token=s3cr3t4', {method: 'POST', body: 'user=ada&password=s3cr3t5', headers: {Authorization: 'Bearer s3cr3t6', 'X-Api-Key': 's3cr3t7'}})</script>`)
	storage := a.do("read", args{"format": "storage"})
	assert.Equal(t, map[string]string{"theme": "dark", "authToken": "[secret]"}, storage.Local)
	assert.Equal(t, `{"name":"Ada","api_key":"[secret]"}`, storage.Session["profile"])

	a.set(`{"gates": {"har": "deny"}}`)
	a.refused("denied", "logs", args{"kind": "har"})
	a.set(`{"gates": {"har": "allow"}}`)
	har := a.do("files", args{"action": "read", "name": a.do("logs", args{"kind": "har"}).Name}).Text
	network := a.do("logs", args{"kind": "network"}).whole()
	assert.NotContains(t, har+network, "s3cr3t")
	assert.Contains(t, network, "page=2&access_token=[secret]")
	assert.Contains(t, har, "user=ada")
}

func TestWhatTheOwnerTypesStaysOut(t *testing.T) {
	a := visit(t, strings.Replace(leakyLogin, "%s", "", 1)+`<script>onkeydown = e => { console.log('key ' + e.key) }; user.focus()</script>`)
	waiting := make(chan reply)
	go func() { waiting <- a.try("wait", args{"text": "never", "seconds": 60}) }()
	owner, err := a.session.Browser.TakeOver(t.Context())
	require.NoError(t, err)
	assert.Equal(t, errcode.HumanControl, (<-waiting).Error.Code)
	for name, arguments := range map[string]args{"read": nil, "click": {"ref": 0}, "logs": nil, "screenshot": nil, "tabs": {"action": "list"}} {
		a.refused("human_control", name, arguments)
	}

	for _, key := range []string{"K", "x", "8", "o", "w", "!", "Backspace", "l", "Tab"} {
		require.NoError(t, owner.Send(t.Context(), live.Input{Type: "keydown", Key: key, KeyCode: map[string]int64{"Backspace": 8, "Tab": 9}[key]}))
	}
	require.NoError(t, owner.Send(t.Context(), live.Input{Type: "paste", Text: "Zq7wombat"}))
	owner.Release(t.Context())
	require.Equal(t, []any{"Kx8owl", "Zq7wombat"}, a.ask("[user.value, pw.value]"))

	a.set(`{"gates": {"script": "deny"}}`)
	a.refused("denied", "read", args{"expression": "1"})
	got := a.everything()
	for _, leak := range []string{"Kx8", "Zq7w", "key x"} {
		assert.NotContains(t, got, leak)
	}
}

package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestASecretIsHiddenInAnyEncoding(t *testing.T) {
	asJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return string(encoded[1 : len(encoded)-1])
	}
	encodings := []func(string) string{
		strings.Clone, url.QueryEscape, url.PathEscape, html.EscapeString, asJSON,
		func(text string) string { return asJSON(asJSON(text)) },
		func(text string) string { return url.QueryEscape(url.QueryEscape(text)) },
		func(text string) string { return base64.RawStdEncoding.EncodeToString([]byte(text)) },
	}
	rapid.Check(t, func(t *rapid.T) {
		value := "Zq" + rapid.StringMatching(`[ -~é日🙂]{1,40}`).Draw(t, "middle") + "7w"
		var secrets Set
		secrets.Typed(value)
		for _, encode := range encodings {
			hidden := secrets.Hide("« " + encode(value) + " »")
			require.Equal(t, "« [secret] »", hidden)
			require.Equal(t, hidden, secrets.Hide(hidden))
		}
	})
}

func TestAShortSecretIsHiddenOnlyAsAWord(t *testing.T) {
	var secrets Set
	secrets.Typed("cat")
	secrets.Seen("7")
	assert.Equal(t, "[secret], category 7", secrets.Hide("Cat, category 7"))
}

func TestBeginningsAreHiddenOnlyInLogs(t *testing.T) {
	var secrets Set
	secrets.Typed("password123")
	assert.Equal(t, "Forgot password?", secrets.Hide("Forgot password?"))
	assert.Equal(t, "now [secret], [secret]", secrets.HideInLog("now pass, password1"))
}

func TestHidingLeavesMarkupAndJSONWhole(t *testing.T) {
	var secrets Set
	secrets.Typed("title")
	secrets.Typed("4711")
	assert.Equal(t, `<title>[secret]</title><a title="[secret]" data-key="1" data-token="[secret]">`,
		secrets.HideInHTML(`<title>title</title><a title="title" data-key="1" data-token="x">`))
	hidden, err := secrets.HideInJSON([]byte(`{"title": [4711, 1.50]}`))
	require.NoError(t, err)
	assert.Equal(t, `{"[secret]":["[secret]",1.50]}`, string(hidden))
}

func TestCredentialsInInlineScriptsAreMasked(t *testing.T) {
	const token = "a1b2c3d4-e5f6"
	for _, script := range []string{
		`localStorage.apiKey = "%s"`, `localStorage.setItem('auth', '%s')`, `window["csrf_token"]='%s';`, "const accessToken = `%s`",
		`{"user": {"session_id":"%s"}}`, `JSON.parse("{\"token\":\"%s\"}")`,
	} {
		assert.Equal(t, "<SCRIPT>"+fmt.Sprintf(script, Mask)+"</SCRIPT>", ScrubScripts("<SCRIPT>"+fmt.Sprintf(script, token)+"</SCRIPT>"))
	}
	plain := `<script>rows = [{key: "a1b2c3d4", sku: "LL-100234"}]; token = next(); session = "on"</script><pre>token = "an-example"</pre>`
	assert.Equal(t, plain, ScrubScripts(plain))
}

func TestSensitiveNames(t *testing.T) {
	for _, name := range []string{"access_token", "X-Api-Key", "Set-Cookie", "authState", "PHPSESSID", "user.pwd", "Authorization"} {
		assert.True(t, Sensitive(name), name)
	}
	for _, name := range []string{"author", "keyword", "design", "shipping", "Content-Type", "theme"} {
		assert.False(t, Sensitive(name), name)
	}
}

func TestScrub(t *testing.T) {
	for text, want := range map[string]string{
		"https://ada:pw@shop.example/?q=lamp&sig=abc#access_token=xyz": "https://ada:[secret]@shop.example/?q=lamp&sig=[secret]#access_token=[secret]",
		`{"user": "ada", "password": "a\"b"}`:                          `{"user": "ada", "password": "[secret]"}`,
		"sent Bearer abc.def.ghi today":                                "sent [secret] today",
		"token: s3cr3tvalue, page: 2":                                  "token: [secret], page: 2",
		"Unexpected token: here":                                       "Unexpected token: here",
	} {
		assert.Equal(t, want, Scrub(text))
	}
}

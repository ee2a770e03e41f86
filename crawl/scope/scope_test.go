package scope

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func at(t *testing.T, ref string) URL {
	u, ok := Resolve("https://example.com/", ref)
	require.True(t, ok, ref)
	return u
}

func TestParseReadsWhatPeopleType(t *testing.T) {
	for typed, want := range map[string]string{
		" HTTPS://Example.COM:443/a b#c \n": "https://example.com/a%20b#c",
		"example.com":                       "https://example.com/",
		"www.example.com:8443/a?u=http://b": "https://www.example.com:8443/a?u=http://b",
		"localhost:3000/x":                  "http://localhost:3000/x",
		"127.0.0.1":                         "http://127.0.0.1/",
		"[::1]:8080":                        "http://[::1]:8080/",
		"bücher.example":                    "https://xn--bcher-kva.example/",
	} {
		got, err := Parse(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, got)
	}
	for _, typed := range []string{
		"", "lamps", "not a url", "/path", "./page.html", "http://", "://x.example", "http://exa mple.com", "http://example.com:99999", "file:///tmp/x", "javascript:alert(1)",
		"https://me:hunter2@example.com/", "me:hunter2@example.com", "https://me:hunter2@bad host/", "https://example.com/" + strings.Repeat("a", MaxURLBytes),
	} {
		_, err := Parse(typed)
		require.Error(t, err, typed)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestIdentity(t *testing.T) {
	page := at(t, "/a/b?x=1&y=2").Identity()
	for _, same := range []string{
		"http://WWW.example.com:80/a/b?x=1&y=2", "/a/./c/../%62?y=2&x=1#part", "/a/b;jsessionid=F00?x=1&&y=2&PHPSESSID=9", "/a/b?UTM_Source=n&x=1&y=2#/",
	} {
		assert.Equal(t, page, at(t, same).Identity(), same)
	}
	for _, other := range []string{"/a/B?x=1&y=2", "/a/b/?x=1&y=2", "/a%2Fb?x=1&y=2", "/a/b?x=1%26y=2", "/a/b?x=1&y=2#/view", "//example.com:8443/a/b?x=1&y=2"} {
		assert.NotEqual(t, page, at(t, other).Identity(), other)
	}
}

func TestNormalizeEscapesIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		once := NormalizeEscapes(rapid.StringMatching(`[%2547aFé /]{0,10}`).Draw(t, "text"))
		require.Equal(t, once, NormalizeEscapes(once))
	})
}

func TestAreas(t *testing.T) {
	for _, c := range []struct{ start, width, inside, outside string }{
		{"/", Host, "http://www.example.com/a", "https://blog.example.com/"},
		{"/", Host, "/a", "https://example.com:8443/"},
		{"https://www.shop.co.uk/", Domain, "https://a.b.shop.co.uk/", "https://other.co.uk/"},
		{"https://me.github.io/", Domain, "https://docs.me.github.io/", "https://you.github.io/"},
		{"/", Domain, "https://blog.example.com/", "https://notexample.com/"},
		{"http://127.0.0.1:81/", Domain, "http://127.0.0.1:81/a", "http://127.1.0.1:81/"},
		{"/docs", Path, "/docs/a", "/docs-old/a"},
		{"/docs/index.html", Path, "/docs", "/blog"},
		{"/docs/3.11", Path, "/docs/3.11/a", "/docs/3.12/a"},
	} {
		area := Around(at(t, c.start), c.width)
		assert.True(t, area.Contains(at(t, c.inside)), c)
		assert.False(t, area.Contains(at(t, c.outside)), c)
	}
}

func TestAStartMayMoveToHTTPSOrWithinItsDomain(t *testing.T) {
	from := at(t, "http://example.com:8080/")
	for to, want := range map[string]bool{
		"https://www.example.com/": true, "https://example.com:8443/": true, "http://en.example.com:8080/": true,
		"http://example.com:9090/": false, "https://example.org/": false,
	} {
		assert.Equal(t, want, Related(from, at(t, to)), to)
	}
}

func TestPatternsMatchEscapedOrNot(t *testing.T) {
	for _, pattern := range []string{"^/café", "^/caf%C3%A9", `\?page=2$`} {
		assert.True(t, Patterns{regexp.MustCompile(pattern)}.Match(at(t, "/café?page=2")), pattern)
	}
	assert.False(t, Patterns{regexp.MustCompile("example")}.Match(at(t, "/a")))
}

func TestLogsOut(t *testing.T) {
	for _, ref := range []string{"/logout", "/users/sign_out", "/wp-login.php?action=logout&n=1", "/Account/LogOff.aspx", "/?logout=1", "/fr/d%C3%A9connexion", "/#/sign-out"} {
		assert.True(t, LogsOut(at(t, ref)), ref)
	}
	for _, ref := range []string{"/login", "/blog/outdoors", "/catalog-outlet", "/blogout", "/design-office", "/help/why-we-log-out-idle-users"} {
		assert.False(t, LogsOut(at(t, ref)), ref)
	}
}

package identity

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHeaderGoesToItsHostsHoweverTheyAreSpelt(t *testing.T) {
	for named, hosts := range map[string]struct{ yes, no []string }{
		"Bücher.example.":       {[]string{"xn--bcher-kva.example", "BÜCHER.example", "bu\u0308cher.example."}, []string{"bucher.example", "a.bücher.example"}},
		"XN--BCHER-KVA.example": {[]string{"bücher.example", "bücher。example"}, []string{"bücher.example.org"}},
		"*.bücher.example":      {[]string{"a.xn--bcher-kva.example", "a.b.bücher.example."}, []string{"bücher.example", "axn--bcher-kva.example"}},
		"straße.example":        {[]string{"xn--strae-oqa.example"}, []string{"strasse.example"}},
		"under_score.example":   {[]string{"under_score.example"}, nil},
		"[2001:DB8:0::1]":       {[]string{"2001:db8::1"}, []string{"2001:db8::2"}},
		"::1":                   {[]string{"::1"}, []string{"localhost"}},
		"a.example#b":           {nil, []string{"a.example", ""}},
		"*..":                   {nil, []string{"a.example", "a.example.", ""}},
	} {
		headers := NewHeaders([]Header{{Name: "X-Key", Value: "1", Hosts: []string{named}}})
		for _, host := range hosts.yes {
			assert.True(t, headers.GoTo(host), "%s for %s", named, host)
		}
		for _, host := range hosts.no {
			assert.False(t, headers.GoTo(host), "%s for %s", named, host)
		}
	}
}

func TestAnIdentitysHostsAreSpeltAsInURLs(t *testing.T) {
	assert.Equal(t, []string{"xn--bcher-kva.example"}, Identity{Headers: []Header{{Hosts: []string{"*.Bücher.example."}}}}.Hosts())
}

func TestACookieHeaderReplacesOnlyTheCookiesThatItNames(t *testing.T) {
	hosts := []string{"a.example"}
	req := httptest.NewRequest(http.MethodGet, "https://a.example:8443/", nil)
	req.Header = http.Header{"Cookie": {"sid=1; theme=narrow; Theme=other; theme=wide"}, "X-Key": {"page"}}
	NewHeaders([]Header{{"Cookie", "theme=first; beta=a=b;", hosts}, {"COOKIE", "theme =last", hosts}, {"x-key", "space", hosts}}).AddTo(req)
	assert.Equal(t, http.Header{"Cookie": {"theme =last; beta=a=b; sid=1; Theme=other"}, "X-Key": {"space"}}, req.Header)
}

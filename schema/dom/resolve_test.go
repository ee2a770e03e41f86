package dom_test

import (
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func TestResolveHonoursTheBaseElement(t *testing.T) {
	url, ok := parse(t, `<base target=_top><base href="/docs/">`).Resolve(" x ")
	assert.True(t, ok)
	assert.Equal(t, "https://shop.test/docs/x", url)
}

func TestResolveWithoutAnAddress(t *testing.T) {
	doc, err := dom.ParseString("", "")
	require.NoError(t, err)
	url, ok := doc.Resolve("/x")
	assert.False(t, ok)
	assert.Equal(t, "/x", url)
	url, ok = doc.Resolve("HTTP://Shop.test:80")
	assert.True(t, ok)
	assert.Equal(t, "http://shop.test/", url)
}

func TestResolveAgreesWithTheURLParser(t *testing.T) {
	pages := []string{"https://shop.test", "https://shop.test/a/b/c?x=/y#z", "http://u:p@shop.test:81/a//b/", "file:///a/b"}
	pieces := []string{"https://shop.test", "/", "../", "./", ".", "a", "b.html", "?", "#", "=", "&", ":", "%2e", "%20", " ", `\`, "é", "(", "'"}
	rapid.Check(t, func(t *rapid.T) {
		doc, err := dom.ParseString("", rapid.SampledFrom(pages).Draw(t, "page"))
		require.NoError(t, err)
		for range 50 {
			ref := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "ref"), "")
			want, err := whatwg.ParseRef(doc.URL, ref)
			got, ok := doc.Resolve(ref)
			require.Equal(t, err == nil, ok, ref)
			if ok {
				require.Equal(t, want.Href(false), got, ref)
			}
		}
	})
}

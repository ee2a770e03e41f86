package cookiefile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	ours = `[
  {"name": "sid", "value": "s3cr3t", "domain": ".shop.example", "path": "/", "expires": 4102444800, "httpOnly": true, "secure": true},
  {"name": "lang", "value": "", "domain": "shop.example", "path": "/", "expires": -1, "httpOnly": false, "secure": false}
]`
	netscape = "# Netscape HTTP Cookie File\n\n#HttpOnly_.shop.example\tTRUE\t/\tTRUE\t4102444800\tsid\ts3cr3t\nshop.example\tFALSE\t/\tFALSE\t0\tlang\t\n"
)

func TestEveryWayOfSavingGivesTheSameCookies(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ours)
	require.NoError(t, err)
	for name, file := range map[string]string{
		"ours":          ours,
		"BOM and CRLF":  "\ufeff\r\n" + strings.ReplaceAll(ours, "\n", "\r\n"),
		"UTF-16":        utf16,
		"storage state": `{"cookies": ` + ours + `, "origins": []}`,
		"milliseconds":  strings.Replace(ours, "4102444800", "4102444800000", 1),
		"an ISO date":   strings.Replace(ours, "4102444800", `"2100-01-01T00:00:00.000Z"`, 1),
		"an HTTP date":  strings.Replace(ours, "4102444800", `"Fri, 01 Jan 2100 00:00:00 GMT"`, 1),
		"WebDriver":     strings.ReplaceAll(ours, "expires", "expiry"),
		"an extension": `[{"Name": "sid", "Value": "s3cr3t", "domain": "Shop.Example", "hostOnly": false, "expirationDate": 4102444800, "httpOnly": true, "secure": true, "sameSite": null, "storeId": "0"},
			{"name": "lang", "value": "", "domain": "shop.example", "hostOnly": true, "session": true, "sameSite": "unspecified"}]`,
		"cookies.txt":         netscape,
		"cookies.txt, edited": "\ufeff" + strings.NewReplacer("\t\n", "\r\n\r\n", "\n", "\r\n", "TRUE", "true").Replace(netscape),
	} {
		cookies, expired, err := Read(strings.NewReader(file))
		require.NoError(t, err, name)
		assert.Zero(t, expired, name)
		assert.Equal(t, []identity.Cookie{
			{Name: "sid", Value: "s3cr3t", Domain: ".shop.example", Path: "/", Expires: 4102444800, HTTPOnly: true, Secure: true},
			{Name: "lang", Domain: "shop.example", Path: "/"},
		}, cookies, name)
	}
}

func TestLineEndsDoNotChangeACookiesTxt(t *testing.T) {
	want, _, err := Read(strings.NewReader(netscape))
	require.NoError(t, err)
	require.NotEmpty(t, want)
	for _, end := range []string{"\r", "\r\n", "\t\n"} {
		got, _, err := Read(strings.NewReader(strings.NewReplacer("\r\n", end, "\n", end).Replace(netscape)))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestExpiredCookiesAreCounted(t *testing.T) {
	cookies, expired, err := Read(strings.NewReader(strings.Replace(ours, "4102444800", "1000000000", 1)))
	require.NoError(t, err)
	assert.Len(t, cookies, 1)
	assert.Equal(t, 1, expired)
}

func TestABadFileNamesTheCauseAndQuotesNothing(t *testing.T) {
	for file, cause := range map[string]string{
		" \n":                 "empty",
		"sid=s3cr3t; lang=en": "line 1",
		netscape + "s3cr3t\n": "line 5",
		netscape + "a.example\tFALSE\t/\tFALSE\t0\tn\ts3cr3t\xe9\n": "not UTF-8: line 5 looks like Windows-1252",
		ours[:60]:              "not a JSON list",
		`{"sid": "s3cr3t"}`:    "not a JSON list",
		`[{"value":"s3cr3t"}]`: "cookie 1 needs a name",
		strings.Replace(ours, "true", `"s3cr3t"`, 1):       "httpOnly has the wrong type",
		strings.Replace(ours, "4102444800", `"s3cr3t"`, 1): "an expiry",
		strings.Repeat("s3cr3t", maxBytes/6+1):             "at most 8 MiB",
	} {
		_, _, err := Read(strings.NewReader(file))
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "s3cr3t")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(ours)
	f.Add(netscape)
	f.Fuzz(func(t *testing.T, file string) {
		cookies, _, err := Read(strings.NewReader(file))
		if err != nil {
			require.Equal(t, errcode.InvalidArguments, tool.Describe(err).Code)
		}
		for _, cookie := range cookies {
			require.NotEmpty(t, cookie.Name)
			require.GreaterOrEqual(t, cookie.Expires, 0.0)
		}
	})
}

package fetch

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// give and carried use the jar alone; they make no request.
func give(j *Jar, from string, lines ...string) {
	u, _ := url.Parse(from)
	j.receive(u, http.Header{"Set-Cookie": lines})
}

func carried(j *Jar, to string) string {
	u, _ := url.Parse(to)
	req := &http.Request{URL: u, Header: http.Header{}}
	j.send(req)
	return req.Header.Get("Cookie")
}

func TestACookieForAnotherDomainLeavesNoTrace(t *testing.T) {
	for from, domain := range map[string]string{
		"a.example": "b.example", "ab.example": "b.example", "b.example": "www.b.example", "shop.co.uk": "co.uk",
		"me.github.io": "github.io", "192.0.2.1": "2.1", "www.b.example": "b.example.", "c.b.example": "..b.example",
	} {
		j := NewJar(nil)
		give(j, "https://"+from+"/", "a=1; Domain="+domain)
		_, changed := j.TakeReceived()
		assert.False(t, changed, "%s for %s", from, domain)
	}

	login := []identity.Cookie{{Name: "sid", Value: "ours", Domain: ".b.example", Path: "/"}}
	j := NewJar(login)
	give(j, "https://a.example/", "sid=theirs; Domain=b.example", "sid=; Domain=b.example; Max-Age=0")
	assert.Equal(t, login, j.Export("https://b.example/"))
}

func TestAttributesReachTheCheckpointAndTheBrowser(t *testing.T) {
	j := NewJar(nil)
	give(j, "https://www.a.example/shop/cart", `a={"n":"1"}; DOMAIN=.A.example; samesite=strict; Secure; HttpOnly; Expires=1 Jan 2100 0:0:0`, "b=2; SameSite=Lax; Path=/")
	want := []identity.Cookie{
		{Name: "a", Value: `{"n":"1"}`, Domain: ".a.example", Path: "/shop", Expires: 4102444800, Secure: true, HTTPOnly: true, SameSite: "Strict"},
		{Name: "b", Value: "2", Domain: "www.a.example", Path: "/", SameSite: "Lax"},
	}
	saved, _ := j.TakeReceived()
	assert.Equal(t, want, saved)
	resumed := NewJar(nil)
	resumed.Import(saved)
	assert.Equal(t, want, resumed.Export("https://www.a.example/shop/100%"))
}

func TestCookieDates(t *testing.T) {
	for text, want := range map[string]string{
		"Thu, 01-Jan-70 00:00:01 GMT":        "1970-01-01 00:00:01",
		"Thu, 1 Jan 1970 00:00:00 UTC":       "1970-01-01 00:00:00",
		"Tuesday, 31-DEC-69 23:59:59 GMT":    "2069-12-31 23:59:59",
		"Mon Mar  4 5:06:07 2030":            "2030-03-04 05:06:07",
		"Mon Mar 04 2030 05:06:07 GMT+0100":  "2030-03-04 05:06:07",
		`"2030 March 4th, 05:06:07pm"`:       "2030-03-04 05:06:07",
		"29/feb/2028 01:02:03 04:05:06 2031": "2028-02-29 01:02:03",
		"29 Feb 2027 00:00:00":               "",
		"0 Jan 2030 00:00:00":                "",
		"1 Jan 1600 00:00:00":                "",
		"1 Jan 2030 24:00:00":                "",
		"1 Jan 2030 00:00:60":                "",
		"1 Jan 20300 00:00:00":               "",
		"1 Jan 2030":                         "",
		"2030-01-01T00:00:00Z":               "",
	} {
		date, ok := parseCookieDate(text)
		if assert.Equal(t, want != "", ok, text) && ok {
			assert.Equal(t, want, date.Format(time.DateTime), text)
		}
	}
}

func TestADeletedCookieStaysDeletedAfterAResume(t *testing.T) {
	const site = "https://a.example/"
	login := []identity.Cookie{{Name: "sid", Value: "1", Domain: "a.example", Path: "/"}}
	for _, expiry := range []string{
		"Expires=Thu, 01-Jan-70 00:00:01 GMT", "expires=Thu, 1 Jan 1970 00:00:00 GMT", "Max-Age=00",
		"Max-Age=-1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "Expires=Mon, 01 Jan 1601 00:00:00 GMT; Max-Age=soon",
	} {
		j := NewJar(login)
		give(j, site, "seen=1")
		j.TakeReceived()
		give(j, site, "sid=1; "+expiry, "seen=1; "+expiry)
		assert.Empty(t, carried(j, site), expiry)
		saved, changed := j.TakeReceived()
		require.True(t, changed, expiry)
		resumed := NewJar(login)
		resumed.Import(saved)
		assert.Empty(t, carried(resumed, site), expiry)
	}
}

func TestOnlyALargeRenewalIsAChange(t *testing.T) {
	j := NewJar(nil)
	for _, step := range []struct {
		age     string
		changes bool
	}{{"10000", true}, {"10600", false}, {"11200", true}, {"100", true}} {
		give(j, "https://a.example/", "a=1; Max-Age="+step.age)
		_, changed := j.TakeReceived()
		assert.Equal(t, step.changes, changed, step.age)
	}
}

func TestAResumedJarSendsWhatTheFirstWould(t *testing.T) {
	addresses := []string{"https://a.example/", "http://www.a.example/x/y", "https://b.example/x/", "http://shop.co.uk/", "http://co.uk/", "http://192.0.2.1/"}
	attributes := []string{
		"", "Domain=a.example", "Domain=.b.example", "Domain=www.a.example", "Domain=co.uk", "Domain=192.0.2.1", "Domain=.",
		"Path=/", "Path=/x", "Path=x", "Secure", "Max-Age=0", "Max-Age=9999", "Expires=1-Jan-70 0:0:0",
	}
	login := []identity.Cookie{{Name: "a", Value: "1", Domain: ".a.example", Path: "/"}}
	rapid.Check(t, func(t *rapid.T) {
		live := NewJar(login)
		var saved []identity.Cookie
		for range rapid.IntRange(1, 12).Draw(t, "replies") {
			line := rapid.SampledFrom([]string{"a=1", "a=2", "b=1"}).Draw(t, "pair")
			for range 2 {
				line += "; " + rapid.SampledFrom(attributes).Draw(t, "attribute")
			}
			give(live, rapid.SampledFrom(addresses).Draw(t, "from"), line)
			if cookies, changed := live.TakeReceived(); changed {
				saved = cookies
			}
		}
		resumed := NewJar(login)
		resumed.Import(saved)
		for _, to := range addresses {
			require.ElementsMatch(t, strings.Split(carried(live, to), "; "), strings.Split(carried(resumed, to), "; "), to)
		}
	})
}

func FuzzSetCookie(f *testing.F) {
	f.Add("a=1; Domain=.a.example; Expires=Thu, 01-Jan-70 00:00:01 GMT; Max-Age=5; Path=/x")
	f.Fuzz(func(t *testing.T, line string) {
		j := NewJar(nil)
		give(j, "https://www.a.example/", line)
		saved, _ := j.TakeReceived()
		for _, cookie := range saved {
			require.Contains(t, []string{"www.a.example", ".www.a.example", ".a.example"}, cookie.Domain)
		}
	})
}

func TestAFullJarForgetsTheSitesThatWereLeftLongestAgo(t *testing.T) {
	j := NewJar([]identity.Cookie{{Name: "login", Value: "1", Domain: "own.test"}})
	for i := range 2 * maxCookies {
		give(j, fmt.Sprintf("https://site%d.test/", i), "a=1")
	}
	assert.Equal(t, "a=1", carried(j, fmt.Sprintf("https://site%d.test/", 2*maxCookies-1)))
	assert.Empty(t, carried(j, "https://site0.test/"))
	assert.Equal(t, "login=1", carried(j, "https://own.test/"))
	assert.LessOrEqual(t, len(j.serials), maxCookies)

	for i := range maxCookies + 1 {
		give(j, "https://flood.test/", fmt.Sprintf("c%d=1", i))
	}
	assert.Contains(t, carried(j, "https://flood.test/"), "c0=1", "a site never displaces its own")
}

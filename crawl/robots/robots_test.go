package robots

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAllows(t *testing.T) {
	const anyone = "User-agent: *\n"
	for name, c := range map[string]struct{ file, allowed, forbidden string }{
		"longest wins":             {anyone + "Disallow: /a\nAllow: /a/b", "/a/b/c", "/a/c"},
		"allow wins a tie":         {anyone + "Disallow: /a\nAllow: /a\nDisallow: /b", "/a", "/b"},
		"literal beats wildcard":   {anyone + "Disallow: /*.php\nAllow: /public/page", "/public/page.php", "/x.php"},
		"anchored at the start":    {anyone + "Disallow: /a*z", "/b/az", "/a/z"},
		"anchored at the end":      {anyone + "Disallow: /*.pdf$", "/a.pdf?x", "/a.pdf.pdf"},
		"query":                    {anyone + "Disallow: /*?sort=", "/list", "/list?sort=up"},
		"escapes":                  {anyone + "Disallow: /%7ejoe/café", "/~joe/cafe", "/~joe/caf%c3%a9"},
		"escaped slash":            {anyone + "Disallow: /a%2fb", "/a/b", "/a%2Fb"},
		"literal star":             {anyone + "Disallow: /a%2Ab", "/axb", "/a*b"},
		"path case":                {anyone + "Disallow: /A", "/a", "/A"},
		"the file itself":          {anyone + "Disallow: /", "/robots.txt", "/"},
		"empty rule":               {anyone + "Disallow:\nDisallow: /b", "/a", "/b"},
		"our group replaces star":  {anyone + "Disallow: /\nUser-agent: MyBot/2.0\nDisallow: /b", "/a", "/b"},
		"groups merge":             {"User-agent: mybot\nAllow: /a\nUser-agent: x\nDisallow: /x\nUser-agent: MYBOT\nDisallow: /b", "/x", "/b"},
		"shared group":             {"User-agent: mybot\n\nSitemap: /s\nUser-agent: x\nDisallow: /b", "/a", "/b"},
		"a prefix is not our name": {"User-agent: my\nDisallow: /a\n" + anyone + "Disallow: /b", "/a", "/b"},
		"rule before any group":    {"Disallow: /a\n" + anyone + "Crawl-delay: soon\nDisallow: /b", "/a", "/b"},
		"as saved on Windows":      {"\ufeffUSER-AGENT : * # all\r\n\r\n\tdisallow:/b # no\r\n", "/a", "/b"},
		"bare carriage returns":    {"User agent: *\rDisallow: /b\r", "/a", "/b"},
		"past the size limit":      {anyone + "Disallow: /b\n#" + strings.Repeat("x", MaxBytes-40) + "\nDisallow: /another", "/another", "/b"},
	} {
		rules := Parse(c.file, "mybot")
		assert.True(t, rules.Allows(c.allowed), name)
		assert.False(t, rules.Allows(c.forbidden), name)
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	rules := Parse("Sitemap: https://a.example/1.xml\nUser-agent: x\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 1.5\nsitemap: /2.xml", "mybot")
	assert.Equal(t, 1500*time.Millisecond, rules.Delay)
	assert.Equal(t, []string{"https://a.example/1.xml", "/2.xml"}, rules.Sitemaps)
	assert.Equal(t, MaxDelay, Parse("User-agent: *\nCrawl-delay: 1e30", "mybot").Delay)
}

func TestPatternsMatchAsTheirRegexpsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`/[ab*]{0,6}\$?`).Draw(t, "pattern")
		path := rapid.StringMatching(`/[ab]{0,6}`).Draw(t, "path")
		matches := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		require.Equal(t, !matches, Parse("User-agent: *\nDisallow: "+pattern, "mybot").Allows(path))
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2f$\nAllow: /\nCrawl-delay: 2\nSitemap: /s", "/a%2F")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules := Parse(file, "mybot")
		require.True(t, 0 <= rules.Delay && rules.Delay <= MaxDelay)
		if len(file) < MaxBytes/4 {
			saved := Parse("\ufeff"+strings.ReplaceAll(file, "\n", "\r\n\r\n"), "mybot")
			require.Equal(t, rules.Allows(path), saved.Allows(path))
		}
	})
}

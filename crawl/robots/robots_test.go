package robots

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestAllows(t *testing.T) {
	const anyone = "User-agent: *\n"
	for name, c := range map[string]struct{ file, allowed, forbidden string }{
		"longest wins":                {anyone + "Disallow: /a\nAllow: /a/b", "/a/b/c", "/a/c"},
		"allow wins a tie":            {anyone + "Disallow: /a\nAllow: /a\nDisallow: /b", "/a", "/b"},
		"literal beats wildcard":      {anyone + "Disallow: /*.php\nAllow: /public/page", "/public/page.php", "/x.php"},
		"anchored at the start":       {anyone + "Disallow: /a*z", "/b/az", "/a/z"},
		"anchored at the end":         {anyone + "Disallow: /*.pdf$", "/a.pdf?x", "/a.pdf.pdf"},
		"query":                       {anyone + "Disallow: /*?sort=", "/list", "/list?sort=up"},
		"escapes":                     {anyone + "Disallow: /%7ejoe/café", "/~joe/cafe", "/~joe/caf%c3%a9"},
		"escaped slash":               {anyone + "Disallow: /a%2fb", "/a/b", "/a%2Fb"},
		"literal star":                {anyone + "Disallow: /a%2Ab", "/axb", "/a*b"},
		"path case":                   {anyone + "Disallow: /A", "/a", "/A"},
		"the file itself":             {anyone + "Disallow: /\nAllow: /a", "/a", "/robots.txt"},
		"a delay within a group":      {"User-agent: mybot\nCrawl-delay: 2\nUser-agent: x\nDisallow: /b", "/a", "/b"},
		"other lines within a group":  {"User-agent: mybot\nHost: a.example\nNoindex: /a\nUser-agent: x\nDisallow: /b", "/a", "/b"},
		"a star after our name":       {anyone + "Disallow: /a\nUser-agent: MyBot*\nDisallow: /b", "/a", "/b"},
		"a version after our name":    {anyone + "Disallow: /a\nUser-agent: mybot1.2\nDisallow: /b", "/a", "/b"},
		"a longer name is not ours":   {"User-agent: mybot-news\nDisallow: /a\n" + anyone + "Disallow: /b", "/a", "/b"},
		"words after the star":        {"User-agent: * (everyone)\nDisallow: /b", "/a", "/b"},
		"no colons":                   {"User-agent mybot\nDisallow\t/wiki/Talk:\nDisallow /a and others", "/a", "/wiki/Talk:Lamps"},
		"misspelt keys":               {"Useragents: *\nDissalow: /b\nAllowed: /b/a", "/b/a", "/b"},
		"two bytes of a BOM":          {"\xef\xbb" + anyone + "Disallow: /b", "/a", "/b"},
		"one byte of a BOM":           {"\xef" + anyone + "Disallow: /b", "/a", "/b"},
		"other bytes before a key":    {"\xef\x01User-agent: mybot\nDisallow: /a\n" + anyone + "\ufeffDisallow: /a\nDisallow: /b", "/a", "/b"},
		"an address in a query":       {anyone + "Disallow: /go?to=https://b.example", "/go?to=https://a.example", "/go?to=https%3A%2F%2Fb.example"},
		"an escaped one in a rule":    {anyone + "Disallow: /*?to=%2fb", "/go?to=/a", "/go?to=/b"},
		"a path is not a query":       {anyone + "Disallow: /*/print", "/login?next=%2Fprint", "/a/print"},
		"escaped punctuation":         {anyone + "Disallow: /Special:", "/Special", "/Special%3aSearch"},
		"an escaped separator":        {anyone + "Disallow: /*?a=1&b", "/?a=1%26b", "/?a=1&b"},
		"escaped letters in a path":   {anyone + "Disallow: /\nAllow: /a", "/%61", "/%62"},
		"escaped letters in Disallow": {anyone + "Disallow: /%62", "/a", "/b"},
		"escaped letters in Allow":    {anyone + "Disallow: /\nAllow: /%61", "/%61", "/a"},
		"empty rule":                  {anyone + "Disallow:\nDisallow: /b", "/a", "/b"},
		"our group replaces star":     {anyone + "Disallow: /\nUser-agent: MyBot/2.0\nDisallow: /b", "/a", "/b"},
		"groups merge":                {"User-agent: mybot\nAllow: /a\nUser-agent: x\nDisallow: /x\nUser-agent: MYBOT\nDisallow: /b", "/x", "/b"},
		"shared group":                {"User-agent: mybot\n\nSitemap: /s\nUser-agent: x\nDisallow: /b", "/a", "/b"},
		"a prefix is not our name":    {"User-agent: my\nDisallow: /a\n" + anyone + "Disallow: /b", "/a", "/b"},
		"rule before any group":       {"Disallow: /a\n" + anyone + "Crawl-delay: soon\nDisallow: /b", "/a", "/b"},
		"as saved on Windows":         {"\ufeffUSER-AGENT : * # all\r\n\r\n\tdisallow:/b # no\r\n", "/a", "/b"},
		"bare carriage returns":       {"User agent: *\rDisallow: /b\r", "/a", "/b"},
		"past the size limit":         {anyone + "Disallow: /b\n#" + strings.Repeat("x", MaxBytes-40) + "\nDisallow: /another", "/another", "/b"},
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

func TestADelayIsForTheAgentsDirectlyAboveIt(t *testing.T) {
	for file, want := range map[string]time.Duration{
		"User-agent: x\nCrawl-delay: 30\n\nUser-agent: *\nDisallow: /b":                   0,
		"User-agent: *\nCrawl-delay: 1\nUser-agent: x\nCrawl-delay: 30":                   time.Second,
		"User-agent: mybot\nUser-agent: x\nDisallow: /b\nCrawl-delay 2":                   2 * time.Second,
		"User-agent: mybot\nCrawl-delay: 3\nUser-agent: *\nCrawl-delay: 30\nDisallow: /b": 3 * time.Second,
	} {
		assert.Equal(t, want, Parse(file, "mybot").Delay, file)
	}
}

func TestASitemapLineNeedsNoColon(t *testing.T) {
	assert.Equal(t, []string{"https://a.example/s.xml"}, Parse("Sitemap https://a.example/s.xml", "mybot").Sitemaps)
}

func TestEachLineIsDecodedByItself(t *testing.T) {
	const anyone = "User-agent: *\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(anyone + "Disallow: /é")
	require.NoError(t, err)
	for name, c := range map[string]struct{ file, charset, forbidden string }{
		"a Latin-1 comment":     {"# caf\xe9\n" + anyone + "Disallow: /é", "", "/%C3%A9"},
		"a wrong label":         {anyone + "Disallow: /é", "iso-8859-1", "/%C3%A9"},
		"part of a BOM":         {"\xef\xbb" + anyone + "Disallow: /é", "", "/%C3%A9"},
		"a rule's own bytes":    {anyone + "Disallow: /\xe9", "utf-8", "/%E9"},
		"a rule's characters":   {anyone + "Disallow: /\xe9", "", "/%C3%A9"},
		"the declared encoding": {anyone + "Disallow: /\xe9", "windows-1251", "/%D0%B9"},
		"UTF-16":                {utf16, "", "/%C3%A9"},
	} {
		rules := Parse(Decode([]byte(c.file), "text/plain; charset="+c.charset), "mybot")
		assert.False(t, rules.Allows(c.forbidden), name)
		assert.True(t, rules.Allows("/a"), name)
	}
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

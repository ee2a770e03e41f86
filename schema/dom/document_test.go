package dom_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func parse(t testing.TB, page string) *dom.Document {
	t.Helper()
	doc, err := dom.ParseString(page, "https://shop.test/a/b?q=1")
	require.NoError(t, err)
	return doc
}

func TestParseDecodesAsABrowserDoes(t *testing.T) {
	longHead := "<style>" + strings.Repeat(" ", 2000) + "</style>"
	for name, c := range map[string]struct {
		encoding           encoding.Encoding
		header, head, text string
	}{
		"meta only":                {japanese.ShiftJIS, "text/html", `<meta charset="Shift_JIS">`, "日本語"},
		"http-equiv":               {japanese.EUCJP, "", `<META http-equiv=Content-Type content="text/html; charset=euc-jp">`, "日本語"},
		"meta after 1,024 bytes":   {japanese.ShiftJIS, "", longHead + `<meta charset=sjis>`, "日本語"},
		"seven-bit, declared late": {japanese.ISO2022JP, "", longHead + `<meta charset=iso-2022-jp>`, "日本語"},
		"XML declaration":          {charmap.ISO8859_2, "application/xhtml+xml", `<?xml version="1.0" encoding="ISO-8859-2"?>`, "żółć"},
		"XML's empty elements":     {unicode.UTF8, "application/xhtml+xml", `<title/><script src="a/b.js" />`, "café"},
		"header only":              {simplifiedchinese.GBK, "text/html; charset=GBK", "", "中文"},
		"header beats meta":        {charmap.KOI8R, "text/html; charset=koi8-r", `<meta charset=utf-8>`, "привет"},
		"header with a stray part": {charmap.KOI8R, `text/html; charset="koi8-r"; x`, "", "привет"},
		"BOM beats header":         {unicode.UTF8BOM, "text/html; charset=latin1", "", "café"},
		"UTF-16":                   {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "", "", "café"},
		"undeclared UTF-8":         {unicode.UTF8, "text/html", longHead, "café"},
		"undeclared legacy":        {charmap.Windows1252, "", longHead, "café €"},
		"latin1 means 1252":        {charmap.Windows1252, "text/html; charset=iso-8859-1", "", "“café”"},
	} {
		t.Run(name, func(t *testing.T) {
			body, err := c.encoding.NewEncoder().String(c.head + "<p>" + c.text)
			require.NoError(t, err)
			doc, err := dom.Parse([]byte(body), c.header, "")
			require.NoError(t, err)
			assert.Equal(t, c.text, dom.RawText(doc.Body()))
		})
	}
}

func TestDecodeText(t *testing.T) {
	for _, c := range []struct{ body, header, want string }{
		{"\xef\xbb\xbf{}", "application/json", "{}"},
		{"caf\xe9", "text/plain; charset=latin1", "café"},
		{"caf\xe9", "text/plain; charset=utf-8", "caf\ufffd"},
		{"<meta charset=koi8-r> café", "text/plain", "<meta charset=koi8-r> café"},
	} {
		got, err := dom.DecodeText([]byte(c.body), c.header)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestPagesBeyondTheLimitsAreTooLarge(t *testing.T) {
	for want, page := range map[string]string{
		"nested more than 512":   strings.Repeat("<div>", 100_000),
		"more than 2000000 tags": strings.Repeat("<br>", dom.MaxTags+1),
		"5000 attributes":        "<p" + numbered(" a%d", 5001) + ">",
		"broken markup":          "<p>" + numbered("<b id=%d>", 400) + strings.Repeat("<p>x", 200_000),
	} {
		_, err := dom.ParseString(page, "")
		var tooLarge *dom.TooLargeError
		require.ErrorAs(t, err, &tooLarge)
		assert.Equal(t, errcode.TooLarge, tooLarge.ErrorCode())
		assert.ErrorContains(t, err, want)
	}
}

func numbered(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestCostlyRepairsAreRefusedHoweverTheyAreDressed(t *testing.T) {
	blocks := strings.Repeat("<p>x", 200_000)
	for name, page := range map[string]string{
		"closed only in comments":   "<p>" + numbered("<b id=%d><!--</b>-->", 400) + blocks,
		"closed only in attributes": "<p>" + numbered(`<b id=%d title="></b>">`, 400) + blocks,
		"closed out of scope":       "<p>" + numbered("<b id=%d><table></b></table>", 400) + blocks,
		"stray cells":               "<p>" + numbered("<b id=%d><td>", 400) + blocks,
		"one wide link":             "<p><a" + numbered(" a%d", 4000) + ">" + blocks,
		"merged body tags":          numbered("<body a%d>", 100_000),
		"one vast tag":              "<x" + numbered(" a%d", 200_000) + ">" + strings.Repeat("<p a>", 100_000),
		"stranded markers":          strings.Repeat("<table><td><object></table>", 50_000) + strings.Repeat("<b><div></b></div>", 50_000),
	} {
		_, err := dom.ParseString("</i>"+page, "")
		assert.ErrorContains(t, err, "broken markup", name)
	}
}

func TestAPageThatOnlyLooksCostlyIsRepaired(t *testing.T) {
	doc := parse(t, "<table>"+numbered("<tr><td><font color=#%d><p>a", 5000))
	assert.Len(t, strings.Fields(dom.Text(doc.Body())), 5000)
}

func TestAnOldPageWithUnclosedFontsIsRepaired(t *testing.T) {
	doc := parse(t, "<table>"+strings.Repeat(`<tr><td><p><font size=2><b>a<p>b`, 5000))
	assert.Len(t, strings.Fields(dom.Text(doc.Body())), 10_000)
}

func TestStreamedPartsTakeTheirPlaces(t *testing.T) {
	doc := parse(t, `<main>before <!--$?--><template id="B:0"></template><p>Loading</p><!--/$--> after</main>
		<div hidden id="S:0">outer <template id="P:1"></template></div><div hidden id="S:1">inner</div>
		<div hidden id="S:2"><template id="B:2"></template>no place</div>`)
	assert.Equal(t, "before outer inner after", dom.Text(doc.Body()))
}

func TestTitleAndLang(t *testing.T) {
	doc := parse(t, "<meta http-equiv=Content-Language content='de-CH, fr'><body><svg><title>icon</title></svg><title> A\n b </title>")
	assert.Equal(t, "A b", doc.Title())
	assert.Equal(t, "de-CH", doc.Lang())
}

func TestText(t *testing.T) {
	body := parse(t, `<p>one<b>two</b><br>th&shy;ree&nbsp;</p><p hidden>x<p style="DISPLAY: none !important">x</p><script>x</script><li>four`).Body()
	assert.Equal(t, "onetwo three four", dom.Text(body))
	_, short := dom.ShortText(body, 10)
	assert.False(t, short)
}

func TestPath(t *testing.T) {
	doc := parse(t, `<div id="specs"><ul class="a:b list"><li>one<li><b>two</b></ul></div>`)
	assert.Equal(t, "#specs > ul.list > li:nth-child(2) > b", dom.Path(dom.Find(doc.Root, atom.B).FirstChild))
}

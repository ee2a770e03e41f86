package crawl_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
)

const (
	wordType  = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	excelType = "application/vnd.ms-excel"
	priceList = "\ufeffName;Price\r\nRivet;4,20\r\n\r\nWasher;0,35\r\n"
)

func officeFile(t *testing.T, name string) string {
	content, err := os.ReadFile("office/testdata/" + name)
	require.NoError(t, err)
	return string(content)
}

func TestAnOfficeFileIsReadUnderAnyTypeThatSitesGiveIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, name := range []string{"tender.docx", "tender.xlsx", "tender.pptx", "tender.odt", "tender.ods", "tender.odp"} {
		body := officeFile(t, name)
		s := serve(t, pages{
			"/right": file(wordType, body), "/old": file("application/msword", body), "/wrong": file("text/html", body), "/vague": file("application/octet-stream", body),
			"/" + name: file("application/zip", body), "/": links("/right", "/old", "/wrong", "/vague", "/"+name),
		})
		rows := r.run(crawlOf(s.URL)).rows[1:]
		require.Len(t, rows, 5)
		for _, row := range rows {
			assert.Regexp(t, `(?m)^#+ \w`, row.Text, "%s at %s", name, row.URL)
			assert.Equal(t, rows[0].Text, row.Text)
		}
	}
}

func TestCSVIsATableUnlessItWasTextBeforeAndNoValuesAreWanted(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/csv": file("text/csv", priceList), "/list.CSV": file("text/plain", priceList), "/tabs": file("text/tab-separated-values", strings.ReplaceAll(priceList, ";", "\t")),
		"/named": reply(200, priceList, "Content-Type", "application/octet-stream", "Content-Disposition", `attachment; filename="list.csv"`),
		"/excel": file(excelType, priceList), "/markup": file(excelType, "<table><tr><th>Name<th>Price<tr><td>Rivet<td>4,20<tr><td>Washer<td>0,35</table>"),
	})
	r := newRig(t)
	list := withSchema(`{"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}, "price": {"type": "number"}}}}`)
	for _, path := range []string{"/csv", "/list.CSV", "/tabs", "/named", "/excel", "/markup"} {
		assert.JSONEq(t, `[{"name": "Rivet", "price": 4.2}, {"name": "Washer", "price": 0.35}]`, gjson.Get(r.scrape(s.URL+path, list).Text, "data").Raw, path)
	}
	assert.Equal(t, strings.TrimPrefix(priceList, "\ufeff"), r.scrape(s.URL+"/csv", crawl.PageOptions{}).Text)
	assert.Contains(t, r.scrape(s.URL+"/excel", crawl.PageOptions{}).Text, "| Rivet | 4,20 |")
}

func TestAnOfficeFileThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	whole := officeFile(t, "tender.docx")
	s := serve(t, pages{
		"/cut": file(wordType, whole[:len(whole)/2]), "/other": file(wordType, "Sign in first"), "/quote": file(excelType, "a,b\n\"Elm,12\n"), "/old": file("application/msword", `{\rtf1 Minutes}`),
		"/archive": file("application/zip", "PK\x03\x04"+strings.Repeat("\x00", 26)+"photo.jpg"),
	})
	r := newRig(t)
	assert.Equal(t, "unreadable", code(r.scrape(s.URL+"/cut", crawl.PageOptions{})))
	assert.Equal(t, "unreadable", code(r.scrape(s.URL+"/other", crawl.PageOptions{})))
	assert.Equal(t, "unreadable", code(r.scrape(s.URL+"/quote", crawl.PageOptions{})))
	assert.Equal(t, "[application/msword file of 15 bytes: in an old format, not read]", r.scrape(s.URL+"/old", crawl.PageOptions{}).Text)
	assert.Contains(t, r.scrape(s.URL+"/archive", crawl.PageOptions{}).Text, "application/zip file of 39 bytes: not text")
}

package dom_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func TestAQueryIsWrittenInThePagesEncoding(t *testing.T) {
	late := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for name, c := range map[string]struct{ page, ref, want string }{
		"declared":             {"<meta charset=latin1>", "/é?é#é", "https://a.example/%C3%A9?%E9#%C3%A9"},
		"guessed":              {"<p>caf\xe9", "?é", "https://a.example/?%E9"},
		"all ASCII":            {"<p>caf&eacute;", "?é", "https://a.example/?%E9"},
		"all ASCII, told late": {late + "<meta charset=utf-8>", "?é", "https://a.example/?%C3%A9"},
		"UTF-8, undeclared":    {late + "café", "?é", "https://a.example/?%C3%A9"},
		"UTF-16":               {"\xff\xfea\x00", "?é", "https://a.example/?%C3%A9"},
		"a missing character":  {"<meta charset=koi8-r>", "?é&#", "https://a.example/?%26%23233%3B&#"},
		"a base element":       {"<meta charset=latin1><base href='/b?\xe9'>", "#top", "https://a.example/b?%E9#top"},
		"mail":                 {"<meta charset=latin1>", "mailto:a@a.example?subject=é", "mailto:a@a.example?subject=%C3%A9"},
	} {
		doc, err := dom.Parse([]byte(c.page), "text/html", "https://a.example/")
		require.NoError(t, err)
		got, _ := doc.Resolve(c.ref)
		assert.Equal(t, c.want, got, name)
	}
}

func TestASavedFileIsUnicodeOrRefused(t *testing.T) {
	for _, file := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		text, err := dom.DecodeSaved([]byte(file))
		require.NoError(t, err)
		assert.Equal(t, "é", text)
	}
	for file, cause := range map[string]string{
		"{\n\"Gr\xf6\xdfe\"":            "line 2 looks like Windows-1252",
		"\ufeff\xe9":                    "line 1 looks like Windows-1252",
		"{\x00}\x00":                    "UTF-16 without a byte-order mark",
		"\xff\xfe\x00\x00{\x00\x00\x00": "UTF-32",
	} {
		_, err := dom.DecodeSaved([]byte(file))
		assert.ErrorContains(t, err, cause)
	}
}

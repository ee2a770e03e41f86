package control

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

//go:embed script/*.js
var scripts embed.FS

// scriptOrder names each script after those that it needs at load time.
const scriptOrder = `bounds tree sight name component secret handle signs words hint wording namesakes numerals context order outline
	draglist aim guard rename point landing outcome marks layers edit editor typing chosen list multiple seek fields
	scroll snapshot styled source memory expand main`

// installer joins the scripts into one function.
var installer = sync.OnceValue(func() string {
	var source strings.Builder
	for name := range strings.FieldsSeq(scriptOrder) {
		script, err := scripts.ReadFile("script/" + name + ".js")
		if err != nil {
			panic(err)
		}
		writeCompactly(&source, string(script))
	}
	return "function () {\n'use strict';\n" + withAliases(source.String()) + "}"
})

// writeCompactly leaves out indents and lines of comment, since the source is sent to every tab. It keeps to
// ASCII, because one other character would double its size inside Chromium.
func writeCompactly(to *strings.Builder, script string) {
	for line := range strings.Lines(script) {
		if line = strings.TrimLeft(line, " "); strings.HasPrefix(line, "//") {
			continue
		}
		for _, unit := range utf16.Encode([]rune(line)) {
			if unit > unicode.MaxASCII {
				fmt.Fprintf(to, `\u%04x`, unit)
			} else {
				to.WriteByte(byte(unit))
			}
		}
	}
}

// preload has Chromium put the installer in each of the tab's documents, which is quicker than sending it to each.
// A frame in another process is still sent it.
func (c *Controller) preload(ctx context.Context) error {
	_, err := cdp.Call(ctx, c.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: preloaded + " = " + installer(), WorldName: worldName, RunImmediately: new(true),
	})
	return err
}

package main

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// documentTimeout is a crawl's default time for a page.
const documentTimeout = 30 * time.Second

// pageDecoder turns single saved pages into trees.
type pageDecoder struct {
	shared  *load.Shared
	options load.Options
}

// newPageDecoder keeps the compiled PDF reader in the data folder if there is one, and makes none.
func newPageDecoder(cmd *cobra.Command, reader *schema.Reader) pageDecoder {
	var config load.SharedConfig
	if dir, err := dataDir(cmd); err == nil {
		if _, err := os.Stat(dir.Cache()); err == nil {
			config.CacheDir = dir.Cache()
		}
	}
	return pageDecoder{load.NewShared(config), load.Options{Timeout: documentTimeout, Extracts: reader.Format() == schema.FormatJSON}}
}

func (d pageDecoder) close() { d.shared.Close() }

// A decodedPage is a page's tree. CSV that is a table there is plain text in every format but json.
type decodedPage struct {
	doc *dom.Document
	// plain is set only for plain text.
	plain *load.Content
}

// read gives plain text as it is, as a crawl does, unless the format is JSON.
func (p decodedPage) read(reader *schema.Reader) (output schema.Output, err error) {
	switch format := reader.Format(); {
	case p.plain == nil || format == schema.FormatJSON:
	case !schema.IsJSON(format):
		return schema.Output{Text: p.plain.Text}, nil
	default:
		if p.doc, err = p.plain.Document(); err != nil {
			return output, err
		}
	}
	return reader.Read(p.doc, extractContextChars)
}

// decode reads a page at address, or else at its own.
func (d pageDecoder) decode(cmd *cobra.Command, page *kept.Page, address string) (decoded decodedPage, err error) {
	if page.Failure != nil {
		return decoded, page.Failure
	}
	reply := cmp.Or(page.Rendered, page.Last())
	loaded := load.Page{Response: fetch.Response{Status: reply.Status, Header: reply.Header, ContentType: reply.ContentType, Kind: fetch.KindOf(reply.ContentType), Body: reply.Body}}
	if err := loaded.Refusal(); err != nil {
		return decoded, err
	}
	var isWeb bool
	if loaded.URL, isWeb = scope.Resolve("", cmp.Or(address, page.FinalURL)); isWeb {
		address = cmp.Or(address, page.FinalURL)
	}
	if loaded.Kind == fetch.HTML {
		decoded.doc, err = dom.Parse(reply.Body, reply.ContentType, address)
		return decoded, err
	}
	content, err := load.New(load.Env{Shared: d.shared}, d.options).Reopen(cmd.Context(), loaded)
	defer content.Release()
	if err != nil {
		return decoded, err
	}
	if content.Truncated {
		cmd.PrintErrln("warning: the document is too long, so only its first part was read.")
	}
	if written := content.AsWritten(); written.IsText() {
		decoded.plain = written
	}
	decoded.doc, err = content.Document()
	return decoded, err
}

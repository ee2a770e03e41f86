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

// decode reads a page at address, or else at its own. text is set only for plain text, and is all of it.
func (d pageDecoder) decode(cmd *cobra.Command, page *kept.Page, address string) (doc *dom.Document, text *string, err error) {
	if page.Failure != nil {
		return nil, nil, page.Failure
	}
	reply := cmp.Or(page.Rendered, page.Last())
	loaded := load.Page{Response: fetch.Response{Status: reply.Status, Header: reply.Header, ContentType: reply.ContentType, Kind: fetch.KindOf(reply.ContentType), Body: reply.Body}}
	if err := loaded.Refusal(); err != nil {
		return nil, nil, err
	}
	var isWeb bool
	if loaded.URL, isWeb = scope.Resolve("", cmp.Or(address, page.FinalURL)); isWeb {
		address = cmp.Or(address, page.FinalURL)
	}
	if loaded.Kind == fetch.HTML {
		doc, err = dom.Parse(reply.Body, reply.ContentType, address)
		return doc, nil, err
	}
	content, err := load.New(load.Env{Shared: d.shared}, d.options).Reopen(cmd.Context(), loaded)
	defer content.Release()
	if err != nil {
		return nil, nil, err
	}
	if content.Truncated {
		cmd.PrintErrln("warning: the document is too long, so only its first part was read.")
	}
	if content.IsText() {
		text = &content.Text
	}
	doc, err = content.Document()
	return doc, text, err
}

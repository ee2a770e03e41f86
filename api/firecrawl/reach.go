package firecrawl

import (
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
)

// reachOptions are those that a crawl and a map share.
func (r *request) reachOptions(spec *crawl.Spec, url *string) options {
	// sitemapFlag is one of v1's options, which n8n can send to v2 too. It gives way to sitemap.
	sitemapFlag := func(mode string) option {
		return func(name string, value gjson.Result) error {
			var set bool
			err := flag(&set)(name, value)
			if set && spec.Sitemap == "" {
				spec.Sitemap = mode
			}
			return err
		}
	}
	return r.unserved().with(options{
		"url":                   text(url),
		"limit":                 count(&spec.Limit, 1),
		"ignoreQueryParameters": flag(&spec.IgnoreQuery),
		"sitemap":               choice(&spec.Sitemap, "include", "skip", "only"),
		"ignoreSitemap":         sitemapFlag("skip"),
		"sitemapOnly":           sitemapFlag("only"),
	})
}

package content

import "strings"

// A hint is a set of roles that an element's tag, ARIA role and names suggest. No hint is trusted alone, since some
// themes put whole articles in elements called "sidebar".
type hint uint32

const (
	landmark   hint = 1 << iota // the page's declared main content
	section                     // an article or a section, whose header and footer are not the site's
	story                       // an article's body
	note                        // an aside that belongs to the running text
	furniture                   // a part of the site and not of this page
	clutter                     // a sidebar, an advert, a dialog
	sequel                      // clutter that follows a text: a share bar, related pages
	concealed                   // by a well-known class or for assistive technology: a copy for small screens, an overlay
	comments                    // readers' comments
	navigation                  // a menu, if it is made of links
	promotion                   // a call to action, or a list of popular pages
	masthead                    // a header: the site's, unless it holds the page's title
	signature                   // in a thread, details repeated with each post; in a manual, a declaration
	contents                    // a table of contents
	byline                      // an author's name or biography
	metadata                    // a date or the like: content, but not an article's body
	caption                     // a picture's caption or credit, or a gallery
	reviews                     // customers' reviews
	filters                     // filters and sort orders
	action                      // a link that is styled as a button
	spoken                      // text for screen readers alone, or a heading's link to itself

	neutral = landmark | section | story | note
	suspect = furniture | clutter | sequel | concealed | comments // seldom content
)

var tagHints = byName(map[hint]string{
	landmark: "main", section: "article section", furniture: "nav dialog search footer", clutter: "aside", masthead: "header",
	caption: "figcaption", metadata: "time address",
})

// attributeHints holds the values of role and itemprop.
var attributeHints = byName(map[hint]string{
	landmark: "main", story: "articleBody", note: "doc-endnotes doc-footnote doc-bibliography", masthead: "banner", clutter: "complementary",
	furniture: "navigation contentinfo search dialog alertdialog menu menubar toolbar tooltip",
	metadata:  "author datePublished dateModified headline caption keywords publisher",
})

// classHints holds whole class names.
var classHints = byName(map[hint]string{
	story:  "entry-content post-content article-content article-body story-body post-body article__body",
	spoken: "visuallyhidden screen-reader-text screen-reader-only show-for-sr offscreen mw-editsection headerlink",
	concealed: `sm:hidden md:hidden lg:hidden xl:hidden d-sm-none d-md-none d-lg-none d-xl-none visible-xs hidden-lg hide-for-large fixed
		show-for-small-only large-up-hide mobile-only hide-desktop hide-on-desktop hidden-desktop desktop-hide`,
})

// wordHints holds the words in classes and ids.
var wordHints = byName(map[hint]string{
	note:      "footnotes endnotes",
	furniture: "cookie cookies consent gdpr onetrust cookiebot usercentrics didomi cmplz borlabs iubenda breadcrumb breadcrumbs navheader navfooter skiplink",
	clutter: `sidebar footer colophon copyright ad ads adv advert advertisement advertising adsense sponsor sponsored outbrain taboola
		newsletter subscribe subscription signup login signin modal popup popover lightbox drawer offcanvas flyout minicart
		pagination pager paging toolbar cloned duplicate disclaimer disclaimers legal extras noprint nocontent`,
	sequel: `share shares sharing sharedaddy sharebar addthis social socials reactions feedback respond
		related relatedposts recommended recommendations recommendation recirc crosssell yarpp crp upsell upsells similar`,
	comments:   "comment comments commentlist disqus",
	navigation: "nav navbar navi navigation menu menus submenu subnav topnav sidenav megamenu topbar dropdown tags widget actions tools rail skip",
	promotion:  "promo popular trending cta teaser banner latest recent",
	signature:  "signature sig rank usertitle userstats reputation badge badges postcount joined stats avatar vote votes voting likes thanks controls buttons lastedit lastedited",
	filters:    "filter filters facet facets refinements sort sorting",
	reviews:    "reviews yotpo bazaarvoice jdgm okendo loox stamped powerreviews trustpilot feefo",
	metadata:   "date dateline timestamp meta metadata headline",
	caption:    "caption credit credits gallery slideshow",
	masthead:   "header masthead", contents: "toc", byline: "byline author authors bio", action: "btn button",
})

func byName(names map[hint]string) map[string]hint {
	hints := map[string]hint{}
	for h, list := range names {
		for name := range strings.FieldsSeq(list) {
			hints[name] |= h
		}
	}
	return hints
}

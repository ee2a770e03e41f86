package content

import "strings"

// isQualifier reports whether the words after this one describe the element's state or subject,
// as in "has-sidebar" and "tag-social", and not what it is.
func isQualifier(word string, first bool) bool {
	switch word {
	case "has", "with", "without", "no", "not", "non":
		return true
	case "tag", "category", "is", "show", "hide", "enable", "elementor":
		return first
	}
	return false
}

// wordHint says what a word in a class or id suggests.
func wordHint(word string) hint {
	switch word {
	case "cookie", "cookies", "consent", "gdpr", "onetrust", "cookiebot", "breadcrumb", "breadcrumbs",
		"navheader", "navfooter", "navbar", "skip", "skiplink":
		return furniture
	case "sidebar", "footer", "colophon", "copyright", "ad", "ads", "adv", "advert", "advertisement", "advertising",
		"adsense", "sponsor", "sponsored", "promo", "outbrain", "taboola",
		"share", "shares", "sharing", "sharedaddy", "sharebar", "addthis", "social", "socials",
		"related", "relatedposts", "recommended", "recommendations", "recommendation", "recirc", "trending", "popular", "upsell", "upsells", "similar",
		"newsletter", "subscribe", "subscription", "signup", "login", "signin", "paywall",
		"modal", "popup", "popover", "lightbox", "drawer", "offcanvas", "flyout", "minicart",
		"pagination", "pager", "paging", "toolbar", "signature", "cloned", "duplicate", "disclaimer", "disclaimers", "legal", "reactions", "extras", "feedback", "noprint", "nocontent", "respond":
		return clutter
	case "nav", "navi", "navigation", "menu", "menus", "submenu", "subnav", "topnav", "sidenav", "megamenu", "topbar",
		"dropdown", "tags", "widget", "actions", "tools", "toc", "rail":
		return navigation
	case "filter", "filters", "facet", "facets", "refinements", "sort", "sorting":
		return controls
	case "reviews", "yotpo", "bazaarvoice", "jdgm", "okendo":
		return reviews
	case "header", "masthead":
		return masthead
	case "comment", "comments", "commentlist", "disqus":
		return comments
	case "byline", "author", "authors", "bio", "date", "dateline", "timestamp", "meta", "metadata", "caption", "credit",
		"credits", "gallery", "slideshow", "headline", "cta":
		return metadata
	}
	return 0
}

// announcesOtherPages reports whether a heading introduces teasers for other pages.
func announcesOtherPages(heading string) bool {
	heading = strings.ToLower(heading)
	for _, phrase := range []string{
		"related", "you may also", "you might also", "you may like", "you might like", "also bought", "also viewed",
		"also like", "recently viewed", "recommended for", "similar", "more from", "more stories", "more great", "read next", "read more", "read also", "up next",
		"popular", "most read", "from the blog", "from our blog", "recent articles", "latest articles", "latest news", "bought together", "customers also", "trending", "recent posts", "latest posts", "share this",
		"ähnliche", "auch interessieren", "mehr zum thema", "lire aussi", "similaires", "relacionad", "correlati",
	} {
		if strings.Contains(heading, phrase) {
			return true
		}
	}
	return false
}

package content

import (
	"slices"
	"strings"
)

func classHint(class string) hint {
	switch class {
	case "visuallyhidden", "screen-reader-text", "screen-reader-only",
		"show-for-sr", "offscreen", "mw-editsection", "headerlink":
		return control
	case "entry-content", "post-content", "article-content", "article-body", "story-body", "post-body", "article__body":
		return story
	}
	if containsAny(class, "userTitle", "userBanner", "lastEdit", "profile-posts", "profile-custom-field", "author_statistics", "userinfo_extra") {
		return signature
	}
	if strings.HasSuffix(class, "sr-only") || strings.HasSuffix(class, "screenreader") || strings.HasSuffix(class, "visually-hidden") {
		return control
	}
	if strings.ContainsAny(class, ":[") { // a utility class with a condition or a value
		return 0
	}
	return nameHint(class)
}

// nameHint reads a class or id as words, whether joined by punctuation or by capitals.
func nameHint(name string) hint {
	var h hint
	var buffer [16]byte
	word, first := buffer[:0], true
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		isUpper, isLower := 'A' <= c && c <= 'Z', 'a' <= c && c <= 'z'
		if len(word) > 0 && !isLower && (!isUpper || name[i-1] >= 'a') {
			if isQualifier(string(word), first) && i < len(name) {
				return h
			}
			h |= wordHint(string(word), first)
			word, first = word[:0], false
		}
		if (isUpper || isLower) && len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
	}
	return h
}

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
func wordHint(word string, first bool) hint {
	switch word {
	case "cookie", "cookies", "consent", "gdpr", "onetrust", "cookiebot", "usercentrics", "didomi", "cmplz", "borlabs", "iubenda", "breadcrumb", "breadcrumbs",
		"navheader", "navfooter", "skip", "skiplink":
		return furniture
	case "sidebar", "footer", "colophon", "copyright", "ad", "ads", "adv", "advert", "advertisement", "advertising",
		"adsense", "sponsor", "sponsored", "outbrain", "taboola",
		"share", "shares", "sharing", "sharedaddy", "sharebar", "addthis", "social", "socials",
		"related", "relatedposts", "recommended", "recommendations", "recommendation", "recirc", "crosssell", "yarpp", "crp", "upsell", "upsells", "similar",
		"newsletter", "subscribe", "subscription", "signup", "login", "signin", "paywall",
		"modal", "popup", "popover", "lightbox", "drawer", "offcanvas", "flyout", "minicart",
		"pagination", "pager", "paging", "toolbar", "cloned", "duplicate", "disclaimer", "disclaimers", "legal", "reactions", "extras", "feedback", "noprint", "nocontent", "respond":
		return clutter
	case "promo", "popular", "trending":
		return navigation | metadata
	case "nav", "navbar", "navi", "navigation", "menu", "menus", "submenu", "subnav", "topnav", "sidenav", "megamenu", "topbar",
		"dropdown", "tags", "widget", "actions", "tools", "rail":
		return navigation
	case "filter", "filters", "facet", "facets", "refinements", "sort", "sorting":
		return filters
	case "reviews", "yotpo", "bazaarvoice", "jdgm", "okendo", "loox", "stamped", "powerreviews", "trustpilot", "feefo":
		return reviews
	case "header", "masthead":
		return masthead
	case "signature", "sig", "rank", "usertitle", "userstats", "reputation", "badge", "badges", "postcount", "joined", "stats",
		"avatar", "vote", "votes", "voting", "likes", "thanks", "controls", "buttons", "lastedit", "lastedited":
		return signature
	case "toc":
		return contents
	case "comment":
		if first { // not a "deprecation-comment"
			return comments
		}
	case "comments", "commentlist", "disqus":
		return comments
	case "byline", "author", "authors", "bio", "date", "dateline", "timestamp", "meta", "metadata", "caption", "credit",
		"credits", "gallery", "slideshow", "headline", "cta":
		return metadata
	}
	return 0
}

// announcesOtherPages reports whether a heading introduces teasers for other pages. A manual has
// its "Related packages" too, so the vaguer words count only above pictures.
func announcesOtherPages(heading string, abovePictures bool) bool {
	return containsAny(heading,
		"related post", "related article", "related stor", "related product", "related news", "related content",
		"you may also", "you might also", "you may like", "you might like", "also like", "also bought", "also viewed",
		"bought together", "similar items", "similar products", "related items", "customers also", "people also", "complete the look", "pairs well with", "you'll also love", "more like this", "keep reading", "similar threads", "related topics", "related threads",
		"recently viewed", "recommended for", "more stories", "read next", "read also",
		"trending topics", "trending now", "more great", "most popular", "most read", "popular posts", "recent posts", "latest posts", "from the blog", "from our blog", "share this",
		"ähnliche", "auch interessieren", "mehr zum thema", "lire aussi", "similaires", "relacionad", "correlati",
	) || abovePictures && containsAny(heading,
		"related", "similar", "popular", "trending", "more from", "read more", "up next", "recent articles", "latest articles", "latest news",
	)
}

// namesDiscussion reports whether an address is that of a forum or of a thread.
func namesDiscussion(url string) bool {
	return containsAny(strings.ToLower(url), "forum", "//community.", "//discuss", "/discussion", "/thread/", "/threads/",
		"//boards.", "//answers.", "/t5/", "/bbs/", "topic=", "showtopic", "showthread", "viewtopic", "/topic/", "/questions/", "/comments/", "/issues/")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

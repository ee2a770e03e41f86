package firecrawl

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// cleanHTML leaves out the head, scripts, styles and comments, which the engine keeps in a whole page and in a
// selector's matches. It makes a whole page's links absolute. Those of a part stay, since its base element is unknown.
func cleanHTML(markup, pageURL string) string {
	var out strings.Builder
	var dropping atom.Atom
	var base *url.URL
	var rebased bool
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		written := string(tokens.Raw())
		token := tokens.Token()
		opens := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
		switch {
		case opens && token.DataAtom == atom.Html:
			base, _ = url.Parse(pageURL) // without it, the links stay
		case opens && token.DataAtom == atom.Base && !rebased:
			if rebased = resolveLinks(&token, base); rebased {
				base, _ = url.Parse(hrefOf(token))
			}
			continue
		case opens && dropping == 0 && isDropped(token.DataAtom):
			dropping = token.DataAtom
		case opens && resolveLinks(&token, base):
			written = token.String()
		}
		if dropping == 0 && token.Type != html.CommentToken {
			out.WriteString(written)
		}
		if token.Type == html.EndTagToken && token.DataAtom == dropping {
			dropping = 0
		}
	}
	return out.String()
}

func isDropped(tag atom.Atom) bool {
	return tag == atom.Head || tag == atom.Script || tag == atom.Style || tag == atom.Noscript
}

// resolveLinks reports whether the tag has any that it could resolve.
func resolveLinks(tag *html.Token, base *url.URL) (resolved bool) {
	for i, attr := range tag.Attr {
		// A drawing's use element names a part of the same page.
		if base == nil || attr.Key != "href" && attr.Key != "src" || tag.Data == "use" {
			continue
		}
		if absolute, err := base.Parse(strings.TrimSpace(attr.Val)); err == nil {
			tag.Attr[i].Val, resolved = absolute.String(), true
		}
	}
	return resolved
}

func hrefOf(tag html.Token) string {
	for _, attr := range tag.Attr {
		if attr.Key == "href" {
			return attr.Val
		}
	}
	return ""
}

package survey

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// wallText is the most text, in bytes, that a challenge page holds. An article about challenges holds more.
const wallText = 1000

// The titles of challenge pages, without their closing punctuation.
var wallTitles = []string{
	"just a moment", "attention required! | cloudflare", "pardon our interruption", "are you a robot", "are you human", "robot check",
	"robot or human", "human verification", "bot verification", "ddos-guard", "access to this page has been denied", "vercel security checkpoint",
}

var wallPhrases = []string{
	"verify you are human", "verify you are a human", "verify that you are human", "verifying you are human", "confirm you are human",
	"confirm you are a human", "prove you are human", "verify you are not a robot", "make sure you're not a robot", "making sure you're not a bot",
	"checking your browser before", "checking if the site connection is secure", "enable javascript and cookies to continue",
	"unusual traffic from your computer", "complete the security check to", "incapsula incident id",
}

// WallHeader reports whether a reply's headers say that it is a challenge.
func WallHeader(header http.Header) bool {
	return header.Get("Cf-Mitigated") == "challenge" || header.Get("X-Amzn-Waf-Action") != ""
}

// Wall reports whether the page is a bot check served instead of the content. A form that merely
// includes a CAPTCHA is not.
func Wall(doc *dom.Document) bool {
	text, short := dom.ShortText(doc.Body(), wallText)
	if !short {
		return false
	}
	return slices.Contains(wallTitles, strings.TrimRight(strings.ToLower(doc.Title()), ".…?! ")) ||
		containsAny(strings.ToLower(text), wallPhrases...) || dom.FindFunc(doc.Root, isChallenge) != nil ||
		dom.FindFunc(doc.Root, isCaptcha) != nil && dom.FindFunc(doc.Root, isField) == nil
}

func isCaptcha(n *html.Node) bool {
	return n.DataAtom == atom.Div && slices.ContainsFunc([]string{"g-recaptcha", "h-captcha", "cf-turnstile"}, func(class string) bool {
		return dom.HasToken(n, "class", class)
	})
}

// isField leaves out buttons, and the fields in which a CAPTCHA keeps its answer.
func isField(n *html.Node) bool {
	kind := strings.ToLower(dom.Attr(n, "type"))
	return (n.DataAtom == atom.Input || n.DataAtom == atom.Textarea || n.DataAtom == atom.Select) &&
		kind != "hidden" && kind != "submit" && !strings.HasSuffix(dom.Attr(n, "name"), "-response")
}

func isChallenge(n *html.Node) bool {
	switch dom.Attr(n, "id") {
	case "challenge-form", "challenge-running", "cf-challenge-running", "px-captcha", "sec-if-cpt-container":
		return true
	}
	return (n.DataAtom == atom.Iframe || n.DataAtom == atom.Script) && strings.Contains(dom.Attr(n, "src"), "captcha-delivery.com/")
}

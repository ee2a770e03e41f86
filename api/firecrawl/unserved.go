package firecrawl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The reasons for a refusal.
const (
	needsModel   = "needs a language model, and Swarmtab runs none"
	paidService  = "is a paid service of Firecrawl's, which Swarmtab does not have"
	notBuilt     = "is not built in Swarmtab"
	needsOCR     = "OCR " + needsModel
	needsSchema  = "needs a schema: a prompt alone " + needsModel
	ownersChoice = "are the owner's choice: the owner sets them on the front's space (the setting firecrawl_space names it), in the console"
)

// unserved are the options that change nothing here, on any route. Clients send many of them unasked.
func (r *request) unserved() options {
	return options{
		"origin": ignored, "integration": ignored, "blockAds": ignored, "removeBase64Images": ignored, "fastMode": ignored,
		"storeInCache": ignored, "deduplicateSimilarURLs": ignored, "parsePDF": ignored, "domainTools": ignored, "toolDetail": ignored,
		"lang": ignored, "country": ignored, "skipTlsVerification": ignored,

		"mobile": r.warned, "location": r.warned, "tbs": r.warned,

		"parsers":               each(r.checkParser),
		"proxy":                 checkProxy,
		"agent":                 refused(needsModel),
		"redactPII":             refused(needsModel),
		"checkPromptInjection":  refused(needsModel),
		"ocr":                   refused(needsOCR),
		"threatProtection":      checkThreatProtection,
		"headers":               refused(ownersChoice),
		"changeTracking":        refused(notBuilt),
		"changeTrackingOptions": refused(notBuilt),
		"allowExternalLinks":    refused(notBuilt),
		"ignoreRobotsTxt":       refused(notBuilt),
		"appendToId":            refused(notBuilt),
		"profile":               refused(notBuilt),
		"lockdown":              refused(notBuilt),
		"zeroDataRetention":     refused(notBuilt),
	}
}

func checkProxy(name string, value gjson.Result) error {
	if value.Str == "stealth" || value.Str == "enhanced" {
		return invalid(name, "%s %s; the owner can give the front's space a proxy", value.Str, paidService)
	}
	if isEmpty(value, emptyDepth) {
		return nil
	}
	return choice(new(string), "basic", "auto")(name, value)
}

func checkThreatProtection(name string, value gjson.Result) error {
	if value.Get("mode").Str == "off" {
		return nil
	}
	return refused(paidService)(name, value)
}

func (r *request) checkParser(name string, value gjson.Result) error {
	switch kind := typeOf(value); {
	case kind == "image" || value.Get("mode").Str == "ocr":
		return invalid(name, needsOCR)
	case kind != "pdf":
		return invalid(name, "must be pdf")
	}
	return r.details(name, value, options{"mode": ignored})
}

// refusedRoutes are the reasons for routes, and for all under them. A star is any one segment.
var refusedRoutes = map[string]string{
	"agent":                needsModel,
	"extract":              needsModel + "; scrape, crawl and batch/scrape fill a schema in the json format",
	"crawl/params-preview": needsModel,
	"deep-research":        needsModel,
	"llmstxt":              needsModel,
	"search/*":             paidService,
	"parse":                notBuilt,
	"monitor":              notBuilt + "'s Firecrawl front; the site tool has monitors",
	"browser":              notBuilt + "'s Firecrawl front; the tools drive a browser",
	"interact":             notBuilt + "'s Firecrawl front; the tools drive a browser",
	"scrape/*/interact":    notBuilt + "'s Firecrawl front; the tools drive a browser",
	"feedback":             notBuilt,
}

// refusedRoute returns why a route is not served, or nil.
func refusedRoute(route string) error {
	asked := strings.Split(route, "/")
	for pattern, reason := range refusedRoutes {
		wanted := strings.Split(pattern, "/")
		if len(asked) >= len(wanted) && slices.EqualFunc(wanted, asked[:len(wanted)], func(w, a string) bool { return w == "*" || w == a }) {
			return invalid(fmt.Sprintf("%.100s", route), "this route %s", reason)
		}
	}
	return nil
}

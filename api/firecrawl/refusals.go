package firecrawl

import (
	"fmt"
	"slices"
	"strings"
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

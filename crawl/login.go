package crawl

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/acting"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// logoutTextBytes is the longest link text that is read for a command to log out.
const logoutTextBytes = 40

// CarriesLogin reports whether a job that starts at the plan's URL would show the site a login of that identity.
func (p *Plan) CarriesLogin(id identity.Identity) bool {
	start, _ := scope.Split(p.spec.URLs[0])
	return p.explores() && logsInAt(id, start)
}

// logsInAt compares registered domains, since a crawl may move between a site's hosts.
func logsInAt(id identity.Identity, u scope.URL) bool {
	return slices.ContainsFunc(id.Hosts(), u.SharesDomain)
}

// harmOfAddress returns why a job with a login must not request u, or Unknown.
func (j *job) harmOfAddress(u scope.URL) frontier.State {
	if !j.login {
		return frontier.Unknown
	}
	return harmOf(u, j.spec.FollowUnsafe)
}

func harmOf(u scope.URL, followUnsafe bool) frontier.State {
	switch {
	case scope.LogsOut(u):
		return frontier.LogsOut
	case !followUnsafe && acting.Address(u):
		return frontier.Unsafe
	}
	return frontier.Unknown
}

// guardedRenderer keeps the browser, which follows redirects and loads frames by itself, to the job's rule on addresses.
type guardedRenderer struct {
	load.Renderer
	job *job
}

// Render lets the start page lead anywhere, as the way to a login often holds a token.
func (g guardedRenderer) Render(ctx context.Context, request load.RenderRequest) (load.Rendered, error) {
	if j := g.job; j.login {
		home, followUnsafe, pastStart := j.home, j.spec.FollowUnsafe, j.pastStart
		request.Forbids = func(url string, topFrame bool) bool {
			u, ok := scope.Split(url)
			return ok && (pastStart || !topFrame) && home.SharesDomain(u.Hostname()) && harmOf(u, followUnsafe) != frontier.Unknown
		}
	}
	return g.Renderer.Render(ctx, request)
}

// pageLinks collects one page's links that may act. With a login, one link to a URL may speak against another.
type pageLinks struct {
	job *job
	// skipped must be offered to the frontier before the links that are followed.
	skipped []*frontier.Link
	// doubted holds the URLs that are followed only if some link gives them a title.
	doubted, titled map[frontier.Key]bool
}

func (j *job) newPageLinks() *pageLinks {
	return &pageLinks{job: j, doubted: map[frontier.Key]bool{}, titled: map[frontier.Key]bool{}}
}

// admits judges a link by its element.
func (p *pageLinks) admits(written survey.Link, link *frontier.Link) bool {
	if written.Element == nil || link.Skip != frontier.Unknown && link.Skip != frontier.Unsafe {
		return true
	}
	u, _ := scope.Split(link.URL)
	why := frontier.LogsOut
	if !saysLogOut(written) {
		if p.job.spec.FollowUnsafe || link.Skip == frontier.Unsafe {
			return true
		}
		switch acting.Link(written.Element, u) {
		case acting.Titled:
			p.titled[link.Exact] = true
			return true
		case acting.Wordless:
			return true
		case acting.Phrase:
			why, p.doubted[link.Exact] = frontier.UnsafeLink, true
		case acting.Command:
			why = frontier.Unsafe
		case acting.OtherMethod:
			why = frontier.UnsafeLink
		}
	}
	p.skipped = append(p.skipped, p.job.linkTo(u, why))
	return false
}

// admitsScripted judges a link that only a script follows, in a job with no login. Sites do not expect crawlers to follow those.
func (p *pageLinks) admitsScripted(written survey.Link, link *frontier.Link) bool {
	u, _ := scope.Split(link.URL)
	if link.Skip != frontier.Unknown || p.job.spec.FollowUnsafe || !acting.Address(u) && acting.Link(written.Element, u) < acting.Phrase {
		return true
	}
	p.skipped = append(p.skipped, p.job.linkTo(u, frontier.UnsafeLink))
	return false
}

func (p *pageLinks) inDoubt(link *frontier.Link) bool {
	return p.doubted[link.Exact] && !p.titled[link.Exact]
}

func saysLogOut(link survey.Link) bool {
	text, short := dom.ShortText(link.Element, logoutTextBytes)
	return short && scope.SaysLogOut(text) || scope.SaysLogOut(dom.Attr(link.Element, "aria-label"))
}

package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/site"
)

// maxLoggedCookieBytes is twice the Cookie header that common servers accept, with attributes.
const maxLoggedCookieBytes = 32 << 10

// preamble is what a job's later runs need besides the frontier.
type preamble struct {
	Home  string          `json:"home,omitempty"`
	Rules json.RawMessage `json:"rules,omitempty"`
	// Note is what the start page's visit had to report, such as a sitemap that was not read in full.
	Note string `json:"note,omitempty"`
	// Cookies are those that the job received. Login is the digest of the login that it had at the time.
	Cookies []identity.Cookie `json:"cookies,omitempty"`
	Login   string            `json:"login,omitempty"`
	// CookiesChecked is false in the log of an older release, which also saved cookies that one site set for another.
	CookiesChecked bool `json:"cookies_checked,omitempty"`
	// Edition is the schema.Edition that read the pages. It is empty if several did, or the first release.
	Edition string `json:"edition,omitempty"`
	// HidLinks says that a page of a refresh failed in a way that may hide links.
	HidLinks bool `json:"hid_links,omitempty"`
	// Studies says that the job learns templates. One that the first release began does not.
	Studies bool `json:"studies,omitempty"`
}

// restore reads the log back, or begins it.
func (l *loop) restore(ctx context.Context) error {
	head, segments, err := l.log.Restore(ctx)
	if err != nil {
		return err
	}
	for _, segment := range segments {
		if err := l.frontier.Replay(segment); err != nil {
			return err
		}
	}
	if l.frontier.Position() != head.Position {
		return frontier.ErrCorrupt
	}
	l.head, l.next, l.saved = head.clone(), head.Position, head.Position
	if l.frontier.Preamble() == nil {
		err = l.begin(ctx)
	} else {
		err = json.Unmarshal(l.frontier.Preamble(), &l.preamble)
	}
	if err != nil {
		return err
	}
	if l.preamble.Edition != "" && l.preamble.Edition != schema.Edition() {
		l.preamble.Edition = ""
		l.logPreamble()
	}
	l.head.Note = l.preamble.Note
	l.job.settle(l.preamble.Home)
	l.restoreCookies()
	if err := l.job.applyRules(l.preamble.Rules); err != nil {
		return err
	}
	if err := l.restoreTemplates(); err != nil {
		return err
	}
	l.room, err = l.log.Room(ctx)
	return err
}

func (l *loop) restoreTemplates() error {
	learnt, err := templatesIn(l.frontier)
	j := l.job
	if j.templates.learns = l.preamble.Studies; j.templates.learns {
		j.addTemplates(j.inheritedTemplates())
		j.templates.inherited = len(j.templates.all())
		j.addTemplates(learnt)
	}
	return err
}

func templatesIn(f *frontier.Frontier) ([]*site.Template, error) {
	templates := make([]*site.Template, len(f.Lessons()))
	for i, lesson := range f.Lessons() {
		if json.Unmarshal(lesson, &templates[i]) != nil {
			return nil, frontier.ErrCorrupt
		}
	}
	return templates, nil
}

func (l *loop) begin(ctx context.Context) (err error) {
	l.preamble.Home, l.preamble.Edition, l.preamble.Studies = l.job.spec.URLs[0], schema.Edition(), l.job.studies()
	l.job.passOnAsides(ctx)
	if l.preamble.Rules, l.head.Learnt, err = l.job.learn(ctx); err != nil {
		return err
	}
	defer l.logPreamble()
	if past := l.job.spec.Past; l.job.replays() {
		l.preamble.Home = cmp.Or(past.Home, l.preamble.Home)
		for i, page := range past.Pages {
			l.frontier.Add(frontier.Entry{URL: page.URL, Key: frontier.Key(i), Depth: page.Depth})
		}
		return nil
	}
	for i, address := range l.job.spec.URLs {
		key := frontier.Key(i) // a batch gives a row for each URL, repeated or not
		if l.job.explores() {
			key = l.job.keyOf(l.job.home)
		}
		l.frontier.Add(frontier.Entry{URL: address, Key: key})
	}
	return nil
}

func (l *loop) logPreamble() { l.newPreamble = true }

// restoreCookies drops the job's cookies if the login has changed since, as they could undo the new one.
func (l *loop) restoreCookies() {
	login := fmt.Sprintf("%x", sha256.Sum256(marshal(l.job.env.Identity.Login.Cookies)))
	if l.preamble.Login != login {
		l.preamble.Login, l.preamble.Cookies = login, nil
	}
	if !l.preamble.CookiesChecked {
		l.dropUncheckedCookies()
	}
	l.job.loader.Jar().Import(l.preamble.Cookies)
}

// dropUncheckedCookies drops each cookie with a Domain, unless every site of the job had the right to set it. The log
// does not say which site did.
func (l *loop) dropUncheckedCookies() {
	l.preamble.CookiesChecked = true
	l.preamble.Cookies = slices.DeleteFunc(l.preamble.Cookies, func(cookie identity.Cookie) bool {
		domain, shared := strings.CutPrefix(cookie.Domain, ".")
		if !shared {
			return false
		}
		if site, _ := publicsuffix.EffectiveTLDPlusOne(domain); l.job.spec.Scope == scope.Domain && site != domain {
			return true // the crawl also visits the subdomains beside it
		}
		return slices.ContainsFunc(append([]string{l.preamble.Home}, l.job.spec.URLs...), func(address string) bool {
			u, _ := scope.Split(address)
			return !fetch.MaySetCookie((&url.URL{Host: u.Host}).Hostname(), domain)
		})
	})
}

// logCookies saves the cookies that the site set, so that a resumed job still sends them.
func (l *loop) logCookies() {
	if cookies, changed := l.job.loader.Jar().TakeReceived(); changed && len(marshal(cookies)) <= maxLoggedCookieBytes {
		l.preamble.Cookies = cookies
		l.logPreamble()
	}
}

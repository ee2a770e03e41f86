package browse

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxChallenges bounds the requests of one tab that wait for credentials. A further one gets the site's 401.
const maxChallenges = 100

// Challenge is a site's request for a user name and password, by HTTP Basic or Digest authentication.
type Challenge struct {
	Origin string `json:"origin"`
	Realm  string `json:"realm"`
	// Again says that the site has refused an answer.
	Again bool `json:"again"`
	// Overridden says that a header of the space is sent in place of any answer. Only a View sets it.
	Overridden bool `json:"overridden,omitempty"`

	from    *chrome.Target
	request fetch.RequestID
}

// Credentials answer a Challenge.
type Credentials struct{ Username, Password string }

func (c Challenge) reply(with *Credentials) {
	response := fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	if with != nil {
		response = fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: with.Username, Password: with.Password}
	}
	chrome.Send(c.from, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.request, AuthChallengeResponse: &response})
}

// hearChallenges switches the report of a tab's challenges. Chromium reports only those of requests that it pauses, so
// this is on only during a takeover. Nothing else pauses the requests of an agent's tab.
func (t *tab) hearChallenges(on bool) {
	for _, target := range append(t.Frames(), t.Target) {
		if on {
			pauseForChallenges(target)
		} else {
			chrome.Send(target, fetch.Disable, cdp.Empty{})
		}
	}
}

func pauseForChallenges(target *chrome.Target) {
	chrome.Send(target, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true), Patterns: []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeDocument}, {ResourceType: network.ResourceTypeXHR}, {ResourceType: network.ResourceTypeFetch},
	}})
}

func (d *Driver) followChallenges(t *tab) {
	start := func(target *chrome.Target) {
		d.update(func() {
			if d.takeover != nil && target.HasDocument() {
				pauseForChallenges(target)
			}
		})
	}
	start(t.Target)
	t.OnStart(start)
	chrome.OnTree(t.Target, fetch.RequestPaused, func(from *chrome.Target, ev fetch.EventRequestPaused) {
		chrome.Send(from, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: ev.RequestID})
	})
	chrome.OnTree(t.Target, fetch.AuthRequired, func(from *chrome.Target, ev fetch.EventAuthRequired) {
		d.update(func() {
			challenge := Challenge{
				Origin: ev.AuthChallenge.Origin, Realm: fmt.Sprintf("%.*s", dialogChars, ev.AuthChallenge.Realm), Again: ev.RequestID == t.answered,
				from: from, request: ev.RequestID,
			}
			if !d.ownerAnswers() || ev.AuthChallenge.Source == fetch.AuthChallengeSourceProxy || len(t.challenges) >= maxChallenges {
				challenge.reply(nil)
				return
			}
			t.challenges = append(t.challenges, challenge)
		})
	})
}

// cancelChallenges lets each waiting request have the site's 401. The caller holds Driver.mu.
func (t *tab) cancelChallenges() {
	for _, challenge := range t.challenges {
		challenge.reply(nil)
	}
	t.challenges = nil
}

// repeatChallenge reloads a page that asked for credentials while the agent had the browser, so that it asks the owner.
func (t *tab) repeatChallenge(ctx context.Context) {
	if document := t.Document(); document.Status != http.StatusUnauthorized || !asksForPassword(document.Header) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	if _, posts, err := t.history.plan(ctx, t, Reload); err == nil && !posts {
		chrome.Send(t.Target, page.Reload, page.ReloadParams{})
	}
}

var passwordScheme = regexp.MustCompile(`(?im)(^|,)\s*(basic|digest)\b`)

func asksForPassword(header http.Header) bool {
	return slices.ContainsFunc(header.Values("WWW-Authenticate"), passwordScheme.MatchString)
}

// AnswerChallenge gives credentials to the active tab's challenge, or cancels it if they are nil. origin must be that
// challenge's, so that a password never goes to a site that asked after the owner looked.
func (o *Takeover) AnswerChallenge(origin string, with *Credentials) (err error) {
	defer o.begin()()
	d := o.driver
	if with != nil {
		d.AssumeOwnerTyped()
		d.secrets.SignedIn(origin, with.Username, with.Password)
	}
	d.update(func() {
		t := d.active
		if t == nil || len(t.challenges) == 0 || t.challenges[0].Origin != origin {
			err = errcode.Errorf(errcode.NotFound, "%.200q is not asking for a password, so nothing was sent.", origin)
			return
		}
		first := t.challenges[0]
		t.answered, t.ownerUsed = first.request, true
		t.challenges = slices.DeleteFunc(t.challenges, func(c Challenge) bool {
			same := c.Origin == first.Origin && c.Realm == first.Realm
			if same {
				c.reply(with)
			}
			return same
		})
		note := "The owner gave " + origin + " a password by HTTP authentication. Only this browser has it, until it closes: fetch, scrape and crawl do not."
		if with != nil && !slices.ContainsFunc(d.news, func(ev event) bool { return ev.note == note }) {
			d.report(event{note: note})
		}
	})
	return err
}

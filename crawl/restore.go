package crawl

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

// maxLoggedCookieBytes is twice the Cookie header that common servers accept, with attributes.
const maxLoggedCookieBytes = 32 << 10

// preamble is what a job's later runs need besides the frontier.
type preamble struct {
	Home  string          `json:"home,omitempty"`
	Rules json.RawMessage `json:"rules,omitempty"`
	// Cookies are those that the job received. Login is the digest of the login that it had at the time.
	Cookies []identity.Cookie `json:"cookies,omitempty"`
	Login   string            `json:"login,omitempty"`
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
	l.head.Note = ""
	if l.frontier.Preamble() == nil {
		err = l.begin(ctx)
	} else {
		err = json.Unmarshal(l.frontier.Preamble(), &l.preamble)
	}
	if err != nil {
		return err
	}
	l.job.settle(l.preamble.Home)
	l.restoreCookies()
	if err := l.job.applyRules(l.preamble.Rules); err != nil {
		return err
	}
	l.room, err = l.log.Room(ctx)
	return err
}

func (l *loop) begin(ctx context.Context) (err error) {
	l.preamble.Home = l.job.spec.URLs[0]
	if l.preamble.Rules, l.head.Learnt, err = l.job.learn(ctx); err != nil {
		return err
	}
	for i, url := range l.job.spec.URLs {
		key := frontier.Key(i) // a batch gives a row for each URL, repeated or not
		if l.job.explores() {
			key = l.job.keyOf(l.job.home)
		}
		l.frontier.Add(frontier.Entry{URL: url, Key: key})
	}
	l.logPreamble()
	return nil
}

func (l *loop) logPreamble() { l.frontier.SetPreamble(marshal(l.preamble)) }

// restoreCookies drops the job's cookies if the login has changed since, as they could undo the new one.
func (l *loop) restoreCookies() {
	login := fmt.Sprintf("%x", sha256.Sum256(marshal(l.job.env.Identity.Login.Cookies)))
	if l.preamble.Login != login {
		l.preamble.Login, l.preamble.Cookies = login, nil
	}
	l.job.loader.Jar().Import(l.preamble.Cookies)
}

// logCookies saves the cookies that the site set, so that a resumed job still sends them.
func (l *loop) logCookies() {
	if cookies, changed := l.job.loader.Jar().TakeReceived(); changed && len(marshal(cookies)) <= maxLoggedCookieBytes {
		l.preamble.Cookies = cookies
		l.logPreamble()
	}
}

package browse

import (
	"context"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// inputGap is the pause after which the owner's input counts as over. A console sends the keys that it has queued
	// only when its last request is answered.
	inputGap = 300 * time.Millisecond
	// finishPatience bounds the owner's wait for the end of a takeover.
	finishPatience = 15 * time.Second
	// secondPatience applies instead when the owner has been told that the page is busy, and asks again.
	secondPatience = 2 * time.Second
	replyPause     = 50 * time.Millisecond
)

// progress is how far the owner's actions have got. Driver.mu guards it.
type progress struct {
	underWay int
	lastEnd  time.Time
	// lost says that some input did not reach the page.
	lost bool
	// warned says that Finish has failed since the owner's last action.
	warned bool
	// finishing keeps a page from waiting for an answer that the owner will not give.
	finishing bool
}

// ownerAnswers reports whether what a page asks goes to the owner. The caller holds d.mu.
func (d *Driver) ownerAnswers() bool { return d.takeover != nil && !d.takeover.finishing }

// begin counts an action of the owner's as under way, until end is called.
func (o *Takeover) begin() (end func()) {
	o.driver.update(func() { o.underWay, o.warned = o.underWay+1, false })
	return func() { o.driver.update(func() { o.underWay, o.lastEnd = o.underWay-1, time.Now() }) }
}

// Finish waits for the owner's input and for what it set off, such as a form's reply. Call it before Release. If that
// takes too long it fails, and the takeover goes on; called again, it succeeds. caveats tell the agent what is unfinished.
func (o *Takeover) Finish(ctx context.Context) (caveats []string, err error) {
	d := o.driver
	patience := min(finishPatience, d.config.PageTimeout())
	var warned bool
	d.update(func() { warned = o.warned })
	if warned {
		patience = min(patience, secondPatience)
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	o.awaitInput(limited)
	d.update(func() {
		if slices.ContainsFunc(d.tabs, func(t *tab) bool { return len(t.challenges) > 0 }) {
			caveats = append(caveats, "A site asked for a user name and password, and the owner gave none.")
		}
		o.stopAsking()
	})
	o.settleTabs(limited)
	busy := limited.Err() != nil
	d.update(func() {
		if err = ctx.Err(); err != nil || busy && !warned {
			o.finishing, o.warned = false, err == nil
			err = errcode.New(errcode.Timeout, "The page is still busy with what you did, so you still have the browser. Let it finish, or answer again to hand it back as it is.")
			return
		}
		if busy {
			caveats = append(caveats, "The page was still busy with the owner's last action.")
		}
		if o.lost {
			caveats = append(caveats, "Some of the owner's input did not reach the page.")
		}
		if slices.ContainsFunc(d.tabs, func(t *tab) bool { return t.dialog != nil && t.dialog.Type != alertType }) {
			caveats = append(caveats, "The page is waiting on a dialog that the owner did not answer.")
		}
	})
	if err != nil {
		return nil, err
	}
	return caveats, nil
}

// Tell adds a sentence to the news of the agent's next browser call.
func (o *Takeover) Tell(sentence string) {
	o.driver.update(func() { o.driver.report(event{note: sentence}) })
}

func (o *Takeover) awaitInput(ctx context.Context) {
	for ctx.Err() == nil {
		var lastEnd time.Time
		o.driver.await(ctx, finishPatience, func() bool {
			lastEnd = o.lastEnd
			return o.underWay == 0
		})
		if time.Since(lastEnd) >= inputGap {
			return
		}
		o.driver.await(ctx, inputGap-time.Since(lastEnd), func() bool { return o.underWay > 0 })
	}
}

// stopAsking ends whatever only the owner could answer. The caller holds Driver.mu.
func (o *Takeover) stopAsking() {
	o.finishing = true
	for _, t := range o.driver.tabs {
		t.cancelChallenges()
		t.chooser = nil
		if t.dialog != nil && t.dialog.Type == alertType {
			o.driver.dismissAlert(t, *t.dialog)
		}
	}
}

// settleTabs takes the newest tab first, since a sign-in popup passes its result to its opener.
func (o *Takeover) settleTabs(ctx context.Context) {
	d := o.driver
	var settled []*tab
	for ctx.Err() == nil {
		var next *tab
		d.update(func() {
			for _, t := range d.tabs {
				if (t.ownerUsed || t == d.active && !o.lastEnd.IsZero()) && !slices.Contains(settled, t) {
					next = t
				}
			}
		})
		if next == nil {
			return
		}
		o.settle(ctx, next)
		settled = append(settled, next)
	}
}

// settle returns early if the tab closes or a dialog blocks it.
func (o *Takeover) settle(ctx context.Context, t *tab) {
	ctx, stop := o.driver.untilDialog(ctx, t)
	defer stop()
	for t.Settle(ctx, o.began) == nil && t.AwaitsReply(o.began) {
		time.Sleep(replyPause)
	}
}

package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"
)

// wikiCharsAim is half of what the first release's replies to the task came to.
const wikiCharsAim = 11_664

const wikiDraft = "====== Field trip ======\n\nWe meet at the quarry.\n\n"

// wikiTask logs in, creates a page, uploads a picture through a popup, inserts it, saves, searches and edits.
func wikiTask(a *agent, wiki wikiSite) {
	a.open(wiki.url + "/doku.php")
	a.click("link", "Log In")
	a.fill(a.find("textbox", "Username"), wikiUser, false)
	a.fill(a.find("textbox", "Password"), wikiPassword, true)

	a.click("link", "Field trip")
	a.click("link", "Create this page")
	a.fill("#wiki__text", wikiDraft, false)

	a.click("button", "Add Images")
	a.enterPopup()
	a.upload(".qq-upload-button", filepath.Join(wiki.dir, wikiPicture))
	a.click("button", "Upload")
	a.click("button", "Done")

	a.clickOn(".thumb a")
	a.click("button", "Insert")
	a.leavePopup()

	a.click("button", "Save")

	a.fill(a.find("textbox", "[F]"), "quarry", true)
	a.clickOn(".search_fulltextresult a")

	a.click("link", "Edit this page")
	a.fill("#wiki__text", wikiDraft+"{{:map.png?400|}}\n\nBring boots.", false)
	a.click("button", "Save")
}

// wiki compares what the task costs an agent with Swarmtab's tools and with Playwright MCP's.
func (b *bench) wiki() error {
	return b.withServer(func(s *server) error {
		if err := s.configure(map[string]any{"gates.upload": "allow"}); err != nil {
			return err
		}
		var ours, theirs agent
		times, err := medians(b.runs,
			b.inNewWiki(&ours, func(wikiSite) (tools, func(), error) { return s.newSession() }),
			b.inNewWiki(&theirs, func(wiki wikiSite) (tools, func(), error) {
				peer, err := b.startPlaywright(wiki.url)
				return peer, func() { peer.close() }, err
			}))
		if err != nil {
			return err
		}
		count := func(work string, ours, theirs int, aim string, met bool) {
			printRow(work, strconv.Itoa(ours), fmt.Sprint("Playwright MCP ", theirs), fmt.Sprintf("%.2f", float64(ours)/float64(theirs)), aim, met)
		}
		reportRatio("A seven-step task in DokuWiki", times[0], "Playwright MCP", times[1], 0)
		count("Its calls", ours.calls, theirs.calls, "", true)
		count("Characters in their replies", ours.chars, theirs.chars, fmt.Sprint("≤ ", wikiCharsAim), ours.chars <= wikiCharsAim)
		return nil
	})
}

// inNewWiki times the task in a new session of the tools, and leaves its counts in a.
func (b *bench) inNewWiki(a *agent, start func(wikiSite) (tools, func(), error)) timed {
	return func() (took time.Duration, err error) {
		err = b.withWiki(func(wiki wikiSite) error {
			session, end, err := start(wiki)
			if err != nil {
				return err
			}
			defer end()
			// Neither browser's start is timed.
			warm := agent{tools: session}
			warm.open(wiki.url + "/lib/images/blank.gif")
			*a = agent{tools: session, err: warm.err}
			began := time.Now()
			wikiTask(a, wiki)
			if took = time.Since(began); a.err != nil {
				return a.err
			}
			return wiki.check()
		})
		return took, err
	}
}

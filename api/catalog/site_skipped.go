package catalog

import (
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
)

// shownSkips is how many skipped URLs of one reason a text names. The data has more.
const shownSkips = 5

type unsafeArgs struct {
	FollowUnsafe bool `json:"follow_unsafe" doc:"With a login, follow links such as delete" help:"with a login, also follow links that may act, such as delete"`
}

// loginNote tells what a login means for the links that are followed. It starts with a space, or is empty.
func loginNote(login, followUnsafe bool) string {
	switch {
	case !login:
		return ""
	case followUnsafe:
		return " It carries a login and has follow_unsafe, so it also follows links that may change or delete data on the site."
	}
	return " It carries a login, so it skips links that may act on the site, such as delete; follow_unsafe: true would follow them."
}

// skippedNote names the skipped URLs that may leave pages missing.
func skippedNote(counts map[string]int, urls map[string][]string, failures []crawl.Failure) (text string) {
	if len(failures) > 0 {
		var lines []string
		for _, failure := range failures[:min(len(failures), shownSkips)] {
			lines = append(lines, failure.URL+": "+failure.Error.Message)
		}
		text += fmt.Sprintf("\n%d pages that keep leaves out failed, so the pages that they link to may be missing. The first:\n%s",
			counts[frontier.UnkeptFailed.Reason()], tool.Untrusted(strings.Join(lines, "\n")))
	}
	if unsafe := urls[frontier.Unsafe.Reason()]; len(unsafe) > 0 {
		text += fmt.Sprintf("\n%d links were not followed because they may act on the site under its login. Do not open them to check. The first:\n%s",
			counts[frontier.Unsafe.Reason()], tool.Untrusted(strings.Join(unsafe[:min(len(unsafe), shownSkips)], "\n")))
	}
	return text
}

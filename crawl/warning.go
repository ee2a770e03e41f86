package crawl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/survey"
)

// maxNamedFrames bounds the addresses in one warning.
const maxNamedFrames = 5

// A Warning says what a row may lack of its page, and how to get that. Its message may quote the page.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// warningsOf gives those that hold for any reader of the page. followed tells the frames that are rows of their own.
func warningsOf(p *load.Content, followed func(address string) bool) (warnings []Warning) {
	if p.Doc == nil {
		return nil
	}
	warn := func(code, format string, args ...any) {
		warnings = append(warnings, Warning{code, fmt.Sprintf(format, args...)})
	}
	if p.Unsettled {
		warn("still_changing", "The page was still changing when it was read; a wait action gives it more time.")
	}
	if p.DataFailed {
		warn("data_failed", "The page asked its site for data and got none, so part of it may be missing.")
	}
	if label := survey.LoadMore(p.Doc); label != "" {
		warn("load_more", "The page shows %q, so it may have more than was read; expand presses that while it brings more, unless it may act.", label)
	}
	if frames := slices.DeleteFunc(survey.UnreadFrames(p.Doc), followed); len(frames) > 0 {
		named := frames[:min(len(frames), maxNamedFrames)]
		for i := range named {
			named[i] = abridged(named[i])
		}
		warn("frame", "The page shows frames that were not read (%d); render: always reads those that load: %s", len(frames), strings.Join(named, " "))
	}
	return warnings
}

// warningsOf adds what concerns a job that follows links.
func (j *job) warningsOf(t task, p *load.Content) []Warning {
	warnings := warningsOf(p, func(address string) bool {
		u, ok := scope.Split(address)
		return ok && j.goesOnFrom(t) && j.area.Contains(u)
	})
	if p.Doc != nil && !p.Rendered && j.goesOnFrom(t) && survey.WritesLinks(p.Doc) {
		warnings = append(warnings, Warning{"script_links", "A script writes links into the page, and only a browser finds those."})
	}
	return warnings
}

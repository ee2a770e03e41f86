package frontier

// State is what has become of a URL. The numbers are stored: add only at the end.
type State uint8

// The states of a URL.
const (
	Unknown State = iota
	queued
	deferred
	Visited
	Unkept       // visited, but keep did not choose it
	UnkeptFailed // the same, and it failed, so its links are missing
	Duplicate    // it led to a page that was already visited
	OutOfScope
	Filtered
	Forbidden // by robots.txt
	TooDeep
	OverLimit
	LogsOut
	RedirectsAway // to a URL that the crawl may not visit
	stateCount
)

// Reason names a state in the counts of skipped URLs. It is empty for the others.
func (s State) Reason() string {
	return [stateCount]string{
		Unkept: "keep", UnkeptFailed: "keep_failed", Duplicate: "duplicate", OutOfScope: "scope", Filtered: "filter",
		Forbidden: "robots", TooDeep: "depth", OverLimit: "limit", LogsOut: "logout", RedirectsAway: "redirect",
	}[s]
}

// charged states use up one of the limit.
func (s State) charged() bool { return s == Visited || s == Unkept || s == UnkeptFailed }

func (s State) seen() bool { return s.charged() || s == Duplicate }

// open states may still give way to a later link to the same page.
func (s State) open() bool { return s == Unknown || s == deferred || s == TooDeep || s == OverLimit }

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
	Unsafe        // it may act on the site
	UnsafeLink    // the link may act, but a plain one to the same URL is followed
	stateCount
)

// Reason names a state in the counts of skipped URLs. It is empty for the others.
func (s State) Reason() string {
	return [stateCount]string{
		Unkept: "keep", UnkeptFailed: "keep_failed", Duplicate: "duplicate", OutOfScope: "scope", Filtered: "filter",
		Forbidden: "robots", TooDeep: "depth", OverLimit: "limit", LogsOut: "logout", RedirectsAway: "redirect",
		Unsafe: "unsafe", UnsafeLink: "unsafe",
	}[s]
}

// Charged reports whether a page in this state counts against the limit.
func (s State) Charged() bool { return s == Visited || s == Unkept || s == UnkeptFailed }

func (s State) seen() bool { return s.Charged() || s == Duplicate }

func (s State) harmful() bool { return s == Unsafe || s == LogsOut }

// open reports whether a later link to the same page may still change this state.
func (s State) open() bool {
	return s == Unknown || s == deferred || s == TooDeep || s == OverLimit || s == UnsafeLink
}

// Package robots reads robots.txt as RFC 9309 defines it, with the Crawl-delay and Sitemap lines that sites add.
// It also accepts the mistakes that Google's parser does. Parsing never fails: a line that cannot be understood is ignored.
package robots

import (
	"strconv"
	"strings"
	"time"
)

const (
	// MaxBytes is how much of a file counts. The RFC asks for at least 500 KiB.
	MaxBytes = 512 << 10
	// MaxDelay caps Crawl-delay, so that a typing error cannot stall a job for days.
	MaxDelay = time.Minute
)

// Rules are what one file says to one crawler. The zero value allows everything.
type Rules struct {
	Delay    time.Duration
	Sitemaps []string
	rules    []rule
}

// audience says whom a run of User-agent lines names.
type audience struct{ us, anyone bool }

// Parse reads the groups that name agent, or failing those the groups for "*".
func Parse(text, agent string) *Rules {
	var (
		ours, anyones Rules
		sitemaps      []string
		named         bool
		// Only a rule ends a group's User-agent lines (RFC 9309, 2.2.4). A Crawl-delay is meant for the agents
		// directly above it, so it has an audience of its own.
		group, delayed    audience
		sawRule, sawDelay bool
	)
	for line := range lines(text) {
		switch key, value := splitLine(line); key {
		case sitemapKey:
			sitemaps = append(sitemaps, value)
		case userAgentKey:
			if sawRule {
				group = audience{}
			}
			if sawRule || sawDelay {
				delayed = audience{}
			}
			sawRule, sawDelay = false, false
			group.add(value, agent)
			delayed.add(value, agent)
			named = named || group.us
		case allowKey, disallowKey:
			sawRule = true
			if group.us {
				ours.addRule(value, key == allowKey)
			} else if group.anyone {
				anyones.addRule(value, key == allowKey)
			}
		case crawlDelayKey:
			sawDelay = true
			if delayed.us {
				ours.setDelay(value)
			} else if delayed.anyone {
				anyones.setDelay(value)
			}
		}
	}
	if !named {
		ours = anyones
	}
	ours.Sitemaps = sitemaps
	return &ours
}

// add reads a User-agent line's value. A name ends at the first character that RFC 9309 does not allow in one.
func (a *audience) add(value, agent string) {
	rest := strings.TrimLeftFunc(value, isNameChar)
	a.us = a.us || rest != value && strings.EqualFold(strings.TrimSuffix(value, rest), agent)
	a.anyone = a.anyone || value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t")
}

func isNameChar(char rune) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || char == '-' || char == '_'
}

func (r *Rules) setDelay(value string) {
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		r.Delay = time.Duration(min(seconds, MaxDelay.Seconds()) * float64(time.Second))
	}
}

func (r *Rules) addRule(pattern string, allow bool) {
	if pattern != "" {
		r.rules = append(r.rules, newRule(pattern, allow))
	}
}

// Allows reports whether a path, with its query, may be crawled. The longest matching rule decides, and Allow wins a
// tie. /robots.txt is always read for its rules, but as a page to crawl it is judged like any other.
func (r *Rules) Allows(path string) bool {
	var spelt [spellings]string
	best := rule{allow: true}
	for _, candidate := range r.rules {
		if candidate.length < best.length || candidate.length == best.length && !candidate.allow {
			continue
		}
		if spelt[candidate.spelling] == "" {
			spelt[candidate.spelling] = wildcards.Replace(candidate.spelling.of(path))
		}
		if candidate.matches(spelt[candidate.spelling]) {
			best = candidate
		}
	}
	return best.allow
}

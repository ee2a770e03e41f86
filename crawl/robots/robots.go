// Package robots reads robots.txt as RFC 9309 defines it, with the Crawl-delay and Sitemap lines that sites add.
// Parsing never fails: a line that cannot be understood is ignored.
package robots

import (
	"strconv"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl/scope"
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

type rule struct {
	parts    []string // the pattern's literal pieces, between its wildcards
	anchored bool
	length   int
	allow    bool
}

// Parse reads the groups that name agent, or failing those the groups for "*".
func Parse(text, agent string) *Rules {
	if len(text) > MaxBytes {
		text = text[:strings.LastIndexAny(text[:MaxBytes], "\r\n")+1]
	}
	var (
		ours, anyones          Rules
		sitemaps               []string
		named                  bool
		forUs, forAny, inRules bool
	)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitLine(line); key {
		case "sitemap":
			sitemaps = append(sitemaps, value)
		case "useragent":
			if inRules {
				forUs, forAny, inRules = false, false, false
			}
			forAny = forAny || value == "*"
			forUs = forUs || strings.EqualFold(productToken(value), agent)
			named = named || forUs
		case "allow", "disallow", "crawldelay":
			inRules = true
			if forUs {
				ours.add(key, value)
			}
			if forAny {
				anyones.add(key, value)
			}
		}
	}
	if !named {
		ours = anyones
	}
	ours.Sitemaps = sitemaps
	return &ours
}

// splitLine reduces the key to its lower-case letters, so that a BOM, "User agent" and "DISALLOW" are accepted.
func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if !found {
		return "", ""
	}
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(key)), strings.TrimSpace(value)
}

func productToken(value string) string {
	if end := strings.IndexAny(value, "/ \t;("); end >= 0 {
		return value[:end]
	}
	return value
}

func (r *Rules) add(key, value string) {
	if key == "crawldelay" {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			r.Delay = time.Duration(min(seconds, MaxDelay.Seconds()) * float64(time.Second))
		}
		return
	}
	if value == "" {
		return
	}
	pattern, anchored := strings.CutSuffix(value, "$")
	parts := strings.Split(pattern, "*")
	for i, part := range parts {
		parts[i] = normalize(part)
	}
	r.rules = append(r.rules, rule{parts: parts, anchored: anchored, length: len(scope.NormalizeEscapes(value)), allow: key == "allow"})
}

// normalize also escapes * and $, since a pattern matches them literally as %2A and %24.
func normalize(path string) string {
	return strings.ReplaceAll(strings.ReplaceAll(scope.NormalizeEscapes(path), "*", "%2A"), "$", "%24")
}

// Allows reports whether a path, with its query, may be fetched. The longest
// matching rule decides, and Allow wins a tie.
func (r *Rules) Allows(path string) bool {
	if len(r.rules) == 0 || path == "/robots.txt" {
		return true
	}
	path = normalize(path)
	best := rule{allow: true}
	for _, candidate := range r.rules {
		beats := candidate.length > best.length || candidate.length == best.length && candidate.allow
		if beats && candidate.matches(path) {
			best = candidate
		}
	}
	return best.allow
}

// matches takes each piece at its first occurrence, so it never backtracks.
func (r rule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.parts[0])
	if !ok || len(r.parts) == 1 {
		return ok && (!r.anchored || rest == "")
	}
	last := len(r.parts) - 1
	for _, part := range r.parts[1:last] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	if r.anchored {
		return strings.HasSuffix(rest, r.parts[last])
	}
	return strings.Contains(rest, r.parts[last])
}

package fetch

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

// longestMaxAge is in seconds. It keeps a cookie's expiry within what time.Time can count.
const longestMaxAge = 1 << 32

// parseSetCookie reads a Set-Cookie header from u, as RFC 6265, 5.2 and 5.3 say. It is false for a cookie that must be
// ignored. net/http's parser knows only two date layouts, and strips the quotes from the JSON that sites keep in cookies.
func parseSetCookie(u *url.URL, line string, now time.Time) (cookie identity.Cookie, ok bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	cookie.Name, cookie.Value = trimBlanks(name), trimBlanks(value)
	var domain string
	var byAge float64
	for attribute := range strings.SplitSeq(attributes, ";") {
		name, value, _ := strings.Cut(attribute, "=")
		switch value = trimBlanks(value); strings.ToLower(trimBlanks(name)) {
		case "expires":
			if date, ok := parseCookieDate(value); ok {
				cookie.Expires = float64(max(date.Unix(), longAgo))
			}
		case "max-age":
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && wholeNumber.MatchString(value) {
				if byAge = longAgo; seconds > 0 {
					byAge = unixSeconds(now) + min(seconds, longestMaxAge)
				}
			}
		case "domain":
			if value != "" {
				domain = strings.ToLower(strings.TrimPrefix(value, "."))
			}
		case "path":
			cookie.Path = value
		case "secure":
			cookie.Secure = true
		case "httponly":
			cookie.HTTPOnly = true
		case "samesite":
			cookie.SameSite = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}[strings.ToLower(value)]
		}
	}
	if byAge != 0 {
		cookie.Expires = byAge
	}
	if !strings.HasPrefix(cookie.Path, "/") {
		cookie.Path = u.Path[:max(0, strings.LastIndexByte(u.Path, '/'))]
	}
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if cookie.Domain = host; domain != "" && canBeShared(domain) {
		cookie.Domain = "." + domain
	}
	return cookie, named && (domain == "" || MaySetCookie(host, domain))
}

// MaySetCookie reports whether host may set a cookie whose Domain is domain, which has no leading dot.
func MaySetCookie(host, domain string) bool {
	if host == domain {
		return true
	}
	suffix, _ := publicsuffix.PublicSuffix(host)
	return strings.HasSuffix(host, "."+domain) && canBeShared(host) && len(domain) > len(suffix) && canBeShared(domain)
}

// canBeShared is false for an IP address and for a public suffix, whose cookies go to that one host.
func canBeShared(domain string) bool {
	suffix, _ := publicsuffix.PublicSuffix(domain)
	_, notAnAddress := netip.ParseAddr(domain)
	return notAnAddress != nil && suffix != domain
}

func trimBlanks(text string) string { return strings.Trim(text, " \t") }

// The parts of a cookie's date (RFC 6265, 5.1.1).
var (
	dateToken   = regexp.MustCompile(`[^\t\x20-\x2f\x3b-\x40\x5b-\x60\x7b-\x7e]+`)
	clockToken  = regexp.MustCompile(`^(\d\d?):(\d\d?):(\d\d?)(?:\D|$)`)
	dayToken    = regexp.MustCompile(`^(\d\d?)(?:\D|$)`)
	yearToken   = regexp.MustCompile(`^(\d{2,4})(?:\D|$)`)
	wholeNumber = regexp.MustCompile(`^-?\d+$`)
	months      = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}
)

// parseCookieDate takes the first time, day, month and year that it finds, in any order. As in browsers, a date
// without a time is no date, and any zone is read as UTC.
func parseCookieDate(text string) (time.Time, bool) {
	var clock, day, year []int
	month := -1
	for _, token := range dateToken.FindAllString(text, -1) {
		named := slices.Index(months, strings.ToLower(token[:min(len(token), 3)]))
		switch {
		case clock == nil && clockToken.MatchString(token):
			clock = numbersIn(clockToken, token)
		case day == nil && dayToken.MatchString(token):
			day = numbersIn(dayToken, token)
		case month < 0 && named >= 0:
			month = named
		case year == nil && yearToken.MatchString(token):
			year = numbersIn(yearToken, token)
		}
	}
	if clock == nil || day == nil || month < 0 || year == nil {
		return time.Time{}, false
	}
	if year[0] < 70 {
		year[0] += 2000
	} else if year[0] < 100 {
		year[0] += 1900
	}
	date := time.Date(year[0], time.Month(month+1), day[0], clock[0], clock[1], clock[2], 0, time.UTC)
	// time.Date carries a part that is out of range into the next.
	return date, year[0] >= 1601 && date.Day() == day[0] && slices.Equal(clock, []int{date.Hour(), date.Minute(), date.Second()})
}

func numbersIn(pattern *regexp.Regexp, token string) (numbers []int) {
	for _, digits := range pattern.FindStringSubmatch(token)[1:] {
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	return numbers
}

// Package cookiefile reads the files in which browsers, their extensions and
// tools save cookies. Its errors never quote a file, which holds secrets.
package cookiefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxBytes is far more than all of a browser's cookies take.
	maxBytes = 8 << 20
	// leastMilliseconds tells milliseconds from seconds: as seconds it is past the year 9999, which some sites use, and as milliseconds it is 1979.
	leastMilliseconds = 3e11
)

// Read takes a JSON list of cookies, an object with such a list as "cookies",
// or Netscape's cookies.txt. It counts the expired ones, and leaves them out.
func Read(file io.Reader) (cookies []identity.Cookie, expired int, err error) {
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, 0, err
	}
	if len(content) > maxBytes {
		return nil, 0, errcode.Errorf(errcode.TooLarge, "A cookie file may hold at most %d MiB.", maxBytes>>20)
	}
	text, err := dom.DecodeSaved(content)
	if err != nil {
		return nil, 0, tool.Invalid("path", "the file %v", err)
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		err = tool.Invalid("path", "the file is empty")
	case start[0] == '{':
		cookies, err = fromJSON(gjson.Get(start, "cookies").Raw)
	case start[0] == '[':
		cookies, err = fromJSON(start)
	default:
		cookies, err = fromNetscape(text)
	}
	all, now := len(cookies), float64(time.Now().Unix())
	cookies = slices.DeleteFunc(cookies, func(c identity.Cookie) bool { return c.Expires > 0 && c.Expires <= now })
	return cookies, all - len(cookies), err
}

// entry has a field for each name that exporters give to a cookie's parts.
type entry struct {
	identity.Cookie
	Expires        expiry `json:"expires"`
	ExpirationDate expiry `json:"expirationDate"`
	Expiry         expiry `json:"expiry"`
	HostOnly       *bool  `json:"hostOnly"`
}

func fromJSON(list string) ([]identity.Cookie, error) {
	var entries []entry
	if err := json.Unmarshal([]byte(list), &entries); err != nil {
		problem := "is not a JSON list of {name, value, domain, path, expires, httpOnly, secure, sameSite}"
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			problem += ": a " + mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:] + " has the wrong type"
		} else if errors.Is(err, errExpiry) {
			problem += ": " + err.Error()
		}
		return nil, tool.Invalid("path", "the file %s", problem)
	}
	sameSites := map[string]string{"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}
	cookies := make([]identity.Cookie, len(entries))
	for i, e := range entries {
		sameSite, known := sameSites[strings.ToLower(e.SameSite)]
		if e.Name == "" || e.Domain == "" || !known {
			return nil, tool.Invalid("path", "cookie %d needs a name, a domain and, if it has a sameSite, one of Strict, Lax and None", i+1)
		}
		subdomains := strings.HasPrefix(e.Domain, ".")
		if e.HostOnly != nil {
			subdomains = !*e.HostOnly
		}
		e.Domain, e.Path, e.SameSite = domain(e.Domain, subdomains), cmp.Or(e.Path, "/"), sameSite
		e.Cookie.Expires = float64(cmp.Or(e.Expires, e.ExpirationDate, e.Expiry))
		cookies[i] = e.Cookie
	}
	return cookies, nil
}

func fromNetscape(text string) ([]identity.Cookie, error) {
	var cookies []identity.Cookie
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimRight(line, "\t"), "#HttpOnly_")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		fields := strings.SplitN(line, "\t", 7)
		if len(fields) == 6 { // the value is empty
			fields = append(fields, "")
		}
		var expires expiry
		if len(fields) != 7 || fields[0] == "" || fields[5] == "" || expires.parse(fields[4]) != nil {
			return nil, tool.Invalid("path", "the file is not a JSON list of cookies, and its line %d is not the seven tab-separated fields of a cookies.txt", i+1)
		}
		cookies = append(cookies, identity.Cookie{
			Domain: domain(fields[0], strings.EqualFold(fields[1], "true")), Path: cmp.Or(fields[2], "/"), Secure: strings.EqualFold(fields[3], "true"),
			Expires: float64(expires), Name: fields[5], Value: fields[6], HTTPOnly: httpOnly,
		})
	}
	return cookies, nil
}

func domain(written string, subdomains bool) string {
	host := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(written), "."))
	if subdomains {
		return "." + host
	}
	return host
}

// expiry is in Unix seconds, and is zero for a session cookie.
type expiry float64

var errExpiry = errors.New("an expiry is neither Unix time nor a date such as 2030-01-31T00:00:00Z")

func (e *expiry) UnmarshalJSON(raw []byte) error { return e.parse(gjson.ParseBytes(raw).String()) }

func (e *expiry) parse(text string) error {
	if text = strings.TrimSpace(text); text == "" || strings.EqualFold(text, "session") {
		return nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		if number >= leastMilliseconds {
			number /= 1000
		}
		*e = expiry(max(number, 0))
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.RFC1123} {
		if date, err := time.Parse(layout, text); err == nil {
			*e = expiry(max(date.Unix(), 1)) // zero would mean a session cookie
			return nil
		}
	}
	return errExpiry
}

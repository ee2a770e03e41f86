package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxTextBytes bounds a key, an origin or a user agent.
	maxTextBytes = 2048
	// maxGrants bounds a list that is searched at every request.
	maxGrants = 1000
)

// InvalidError names the setting that a patch got wrong.
type InvalidError struct{ Setting, Problem string }

func (e *InvalidError) Error() string { return e.Setting + ": " + e.Problem }

// ErrorCode implements errcode.Coded.
func (e *InvalidError) ErrorCode() errcode.Code { return errcode.InvalidArguments }

// merged returns s with a JSON merge patch (RFC 7396) applied. Null restores a
// default. One bad member refuses the whole patch.
func (s Settings) merged(patch json.RawMessage) (Settings, error) {
	s = s.clone()
	err := eachMember("settings", patch, s.set)
	return s, err
}

func (s *Settings) set(name string, value json.RawMessage) error {
	if n, ok := s.numbers()[name]; ok {
		return n.set(name, value)
	}
	switch name {
	case "gates":
		if isNull(value) {
			s.Gates = Defaults().Gates
			return nil
		}
		return eachMember(name, value, s.setGate)
	case "standing_grants":
		if isNull(value) {
			clear(s.StandingGrants)
			return nil
		}
		return eachMember(name, value, s.setStandingGrants)
	case "search":
		if isNull(value) {
			s.Search = Search{}
			return nil
		}
		return s.Search.merge(value)
	case "local_origins":
		return s.setLocalOrigins(value)
	case "replay":
		return decode(name, value, &s.Replay, "true or false")
	case "headed":
		return decode(name, value, &s.Headed, "true or false")
	case "user_agent":
		return decodeLine(name, value, &s.UserAgent)
	case "firecrawl_space":
		return s.setFirecrawlSpace(name, value)
	case "firecrawl_webhook_secret":
		return decodeLine(name, value, &s.FirecrawlWebhookSecret)
	case "firecrawl_webhook_signed": // Derived, like search.configured.
		return nil
	case ifVersions: // Store.Patch checks it.
		return nil
	}
	known := append(slices.Sorted(maps.Keys(s.numbers())), "gates", "local_origins", "standing_grants", "search", "replay", "headed", "user_agent",
		"firecrawl_space", "firecrawl_webhook_secret")
	return &InvalidError{name, "no such setting; the settings are " + strings.Join(known, ", ")}
}

func (n number) set(name string, value json.RawMessage) error {
	given := float64(n.standard)
	if err := json.Unmarshal(value, &given); err != nil || given != math.Trunc(given) || given < 1 || given > float64(n.most) {
		return &InvalidError{name, fmt.Sprintf("must be a whole number from 1 to %d", n.most)}
	}
	*n.value = int(given)
	return nil
}

func (s *Settings) setGate(gate string, value json.RawMessage) error {
	if _, ok := s.Gates[gate]; !ok {
		return &InvalidError{"gates." + gate, "no such gate; the gates are " + strings.Join(slices.Sorted(maps.Keys(s.Gates)), ", ")}
	}
	text := string(Ask)
	err := json.Unmarshal(value, &text)
	mode := Mode(strings.ToLower(text))
	if err != nil || mode != Ask && mode != Allow && mode != Deny {
		return &InvalidError{"gates." + gate, "must be ask, allow or deny"}
	}
	s.Gates[gate] = mode
	return nil
}

func (s *Settings) setStandingGrants(gate string, value json.RawMessage) error {
	name := "standing_grants." + gate
	if _, ok := s.Gates[gate]; !ok || gate == GateAllowLocal {
		return &InvalidError{name, "no such gate; for allow_local, set local_origins"}
	}
	var targets []string
	if err := decode(name, value, &targets, "a list of targets"); err != nil {
		return err
	}
	if len(targets) > maxGrants {
		return &InvalidError{name, fmt.Sprintf("may hold at most %d targets", maxGrants)}
	}
	if s.StandingGrants[gate] = targets; len(targets) == 0 {
		delete(s.StandingGrants, gate)
	}
	return nil
}

func (s *Settings) setFirecrawlSpace(name string, value json.RawMessage) error {
	given := defaultFirecrawlSpace
	decodeErr := json.Unmarshal(value, &given)
	normal, err := space.Normalize(given)
	if decodeErr != nil || err != nil || normal == space.Console {
		return &InvalidError{name, fmt.Sprintf("must be a space's name other than %q", space.Console)}
	}
	s.FirecrawlSpace = normal
	return nil
}

func (s *Settings) setLocalOrigins(value json.RawMessage) error {
	const name = "local_origins"
	var given []string
	if err := decode(name, value, &given, `a list of origins, such as ["http://localhost:3000"]`); err != nil {
		return err
	}
	if len(given) > maxGrants {
		return &InvalidError{name, fmt.Sprintf("may hold at most %d origins", maxGrants)}
	}
	stored := s.LocalOrigins
	s.LocalOrigins = []string{}
	for _, origin := range given {
		origin = strings.TrimSpace(origin)
		if !isWebURL(origin) {
			return &InvalidError{name, fmt.Sprintf("%.100q is not an origin such as http://localhost:3000", origin)}
		}
		// An earlier release may have stored one with a path. It grants nothing, and must not block other changes.
		if hasPath(origin) && !slices.Contains(stored, origin) {
			u, _ := url.Parse(origin)
			return &InvalidError{name, fmt.Sprintf("%.100q has more than an origin, and a grant cannot be limited to a path; to open the whole site, give %s://%s", origin, u.Scheme, u.Host)}
		}
		if !slices.Contains(s.LocalOrigins, origin) {
			s.LocalOrigins = append(s.LocalOrigins, origin)
		}
	}
	return nil
}

// merge drops the key when the provider changes, unless the patch brings a new one. A key belongs to one provider.
// So does a SearXNG instance's address, which would otherwise be sent the next provider's key.
func (s *Search) merge(patch json.RawMessage) error {
	before, given := *s, map[string]bool{}
	err := eachMember("search", patch, func(member string, value json.RawMessage) error {
		given[member] = true
		return s.set(member, value)
	})
	changed := before.Provider != "" && s.Provider != before.Provider
	if changed && !given["key"] {
		s.Key = ""
	}
	if changed && !given["base_url"] && before.Provider == searxng {
		s.BaseURL = ""
	}
	return err
}

func (s *Search) set(member string, value json.RawMessage) error {
	name := "search." + member
	switch member {
	case "key":
		return decodeLine(name, value, &s.Key)
	case "provider":
		err := decodeLine(name, value, &s.Provider)
		s.Provider = strings.ToLower(s.Provider)
		if err != nil || !slices.Contains([]string{"", searxng, "brave", "tavily"}, s.Provider) {
			return &InvalidError{name, "must be searxng, brave or tavily"}
		}
	case "base_url":
		if err := decodeLine(name, value, &s.BaseURL); err != nil || s.BaseURL != "" && !isWebURL(s.BaseURL) {
			return &InvalidError{name, "must be an http or https URL with no password in it"}
		}
	case "configured": // Derived, but accepted so that public settings can be sent back unchanged.
	default:
		return &InvalidError{name, "no such setting; search has provider, key and base_url"}
	}
	return nil
}

func eachMember(name string, object json.RawMessage, set func(string, json.RawMessage) error) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil || members == nil {
		return &InvalidError{name, "must be a JSON object"}
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		if err := set(member, members[member]); err != nil {
			return err
		}
	}
	return nil
}

// decode stores value in into; null stores the zero value.
func decode[T any](name string, value json.RawMessage, into *T, want string) error {
	var given T
	if err := json.Unmarshal(value, &given); err != nil {
		return &InvalidError{name, "must be " + want}
	}
	*into = given
	return nil
}

// decodeLine decodes text that must be valid in a request header.
func decodeLine(name string, value json.RawMessage, into *string) error {
	if err := decode(name, value, into, "text"); err != nil {
		return err
	}
	*into = strings.TrimSpace(*into)
	if len(*into) > maxTextBytes || !httpguts.ValidHeaderFieldValue(*into) {
		return &InvalidError{name, fmt.Sprintf("must be one line of at most %d bytes", maxTextBytes)}
	}
	return nil
}

func isNull(value json.RawMessage) bool { return bytes.Equal(value, []byte("null")) }

// hasPath reports whether a URL has a path, a query or a fragment.
func hasPath(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "")
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && len(text) <= maxTextBytes && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil
}

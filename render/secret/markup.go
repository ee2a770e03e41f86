package secret

import (
	"bytes"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
)

// HideInHTML masks secrets in text and attribute values, leaving the tags whole
// even if a password is "title". It also masks the value of a meta element or
// data attribute with a sensitive name.
func (s *Set) HideInHTML(markup string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return out.String()
		case html.TextToken:
			raw = s.Hide(raw)
		case html.StartTagToken, html.SelfClosingTagToken:
			if tag := tokens.Token(); s.hideInTag(tag) {
				raw = tag.String()
			}
		}
		out.WriteString(raw)
	}
}

// ScrubScripts masks bearer tokens, JWTs and strings assigned to a sensitive name in inline scripts, where servers
// often put a page's credentials.
func ScrubScripts(markup string) string {
	var out strings.Builder
	tokens, p := html.NewTokenizer(strings.NewReader(markup)), patterns()
	for inScript := false; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return out.String()
		}
		raw := string(tokens.Raw())
		if inScript && kind == html.TextToken {
			raw = p.credential.ReplaceAllLiteralString(raw, Mask)
			// A bare "key" names an item of a list.
			raw = maskValues(p.literal, raw, Mask, func(name string) bool { return name != "key" && Sensitive(name) })
		}
		out.WriteString(raw)
		name, _ := tokens.TagName()
		inScript = kind == html.StartTagToken && string(name) == "script"
	}
}

func (s *Set) hideInTag(tag html.Token) (changed bool) {
	namedSensitive := false
	for _, attr := range tag.Attr {
		namedSensitive = namedSensitive || tag.Data == "meta" && attr.Key == "name" && Sensitive(attr.Val)
	}
	for i, attr := range tag.Attr {
		value := s.Hide(attr.Val)
		// Frameworks put data-key on every row of a list.
		if attr.Key == "content" && namedSensitive || strings.HasPrefix(attr.Key, "data-") && !strings.HasSuffix(attr.Key, "key") && Sensitive(attr.Key) ||
			strings.Contains(attr.Key, "api") && Sensitive(attr.Key) {
			value = Mask
		}
		if value != attr.Val {
			tag.Attr[i].Val, changed = value, true
		}
	}
	return changed
}

// HideInJSON masks secrets in the strings, keys and numbers of a JSON value.
func (s *Set) HideInJSON(raw json.RawMessage) (json.RawMessage, error) {
	if s.Empty() {
		return raw, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(s.HideInValue(value))
}

// HideInValue is HideInJSON for a decoded value.
func (s *Set) HideInValue(value any) any {
	switch v := value.(type) {
	case string:
		return s.Hide(v)
	case json.Number:
		if s.Hide(v.String()) != v.String() {
			return Mask
		}
	case []any:
		hidden := make([]any, len(v))
		for i, item := range v {
			hidden[i] = s.HideInValue(item)
		}
		return hidden
	case map[string]any:
		hidden := make(map[string]any, len(v))
		for key, item := range v {
			hidden[s.Hide(key)] = s.HideInValue(item)
		}
		return hidden
	}
	return value
}

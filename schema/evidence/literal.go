package evidence

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxLiteralBytes bounds how far an object is followed to either side of its name.
const maxLiteralBytes = 1000

var literalMember = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["']?(\w+)["']?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(\d+(?:\.\d+)?|true|false))\s*[,}]`)
})

// literalAround reads the plain members of the JavaScript object that has name as
// one of its values. Such objects, with single quotes or bare keys, are not JSON.
func literalAround(script, name string) *Thing {
	at := max(strings.Index(script, `'`+name+`'`), strings.Index(script, `"`+name+`"`))
	if at < 0 || name == "" {
		return nil
	}
	before, after := script[max(0, at-maxLiteralBytes):at], script[at:min(len(script), at+maxLiteralBytes)]
	// Members beyond an inner object are left out, which is safe.
	start, end := strings.LastIndexAny(before, "{}"), strings.IndexAny(after, "{}")
	if start < 0 || end < 0 {
		return nil
	}
	t := &Thing{syntax: "state", loose: true}
	for _, m := range literalMember().FindAllStringSubmatch(before[start:]+after[:end+1], -1) {
		text := m[2] + m[3] + m[4]
		if unescaped, err := strconv.Unquote(`"` + strings.NewReplacer(`\'`, `'`, `\/`, `/`).Replace(text) + `"`); err == nil {
			text = unescaped
		}
		t.props = append(t.props, prop{name: m[1], text: text})
	}
	return t
}

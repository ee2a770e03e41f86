package value

import (
	"regexp"
	"strings"
	"sync"
)

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s(\[])(v?\d{1,4}(?:\.\d{1,4}){1,3}(?:-?[a-z]+\.?\d*)?)(?:$|[\s)\]:,]|\.(?:$|\s))`)
})

// Version returns the number in a text such as "Lamp 1.4.2 is out", or "". One word that opens with a figure is returned whole.
func Version(text string) string {
	if text = strings.TrimSpace(text); strings.IndexAny(strings.TrimPrefix(text, "v"), "0123456789") == 0 && !strings.Contains(text, " ") {
		return text
	}
	if m := versionPattern().FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

package control

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The scripts share one scope, in which a second function of the same name replaces the first with no error.
func TestNoTwoScriptsDeclareOneName(t *testing.T) {
	declared := map[string]bool{}
	for name := range strings.FieldsSeq(scriptOrder) {
		script, err := scripts.ReadFile("script/" + name + ".js")
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`(?m)^(?:async )?function\*? (\w+)`).FindAllStringSubmatch(string(script), -1) {
			assert.False(t, declared[match[1]], match[1])
			declared[match[1]] = true
		}
	}
	assert.Contains(t, declared, "outline")
}

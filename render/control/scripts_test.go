package control

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The scripts share one scope, in which a second function of the same name replaces the first with no error.
func TestNoTwoScriptsDeclareOneName(t *testing.T) {
	declared := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:async )?function\*? (\w+)`).FindAllStringSubmatch(installer(), -1) {
		assert.False(t, declared[match[1]], match[1])
		declared[match[1]] = true
	}
	assert.Contains(t, declared, "outline")
}

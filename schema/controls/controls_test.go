package controls

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestReplaceKeepsLinesAndTabs(t *testing.T) {
	assert.Equal(t, "é\t1\n2\n3\n\ufffd[2J\ufffd\ufffd\ufffd", Replace("é\t1\r\n2\r3\n\x1b[2J\u009b\x9b\x7f"))
}

func TestEscapedJSONHasTheSameValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a\\\"é\u2028"), unicode.Cc)).Draw(t, "text")
		encoded, err := json.Marshal(text)
		require.NoError(t, err)
		escaped := EscapeJSON(string(encoded))
		require.False(t, strings.ContainsFunc(escaped, unicode.IsControl))
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(escaped), &decoded))
		require.Equal(t, text, decoded)
	})
}

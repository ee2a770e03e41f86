package input

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseChord(t *testing.T) {
	for spelt, want := range map[string]struct{ key, text, command string }{
		"Enter":        {key: "Enter"},
		"pagedown":     {key: "PageDown"},
		"Space":        {key: " ", text: " "},
		"KeyA":         {key: "a", text: "a"},
		"Shift+1":      {key: "!", text: "!"},
		"+":            {key: "+", text: "+"},
		"Control++":    {key: "+"},
		"ą":            {key: "ą", text: "ą"},
		"ctrl + A":     {key: "a", command: "selectAll"},
		"Meta+Shift+z": {key: "Z", command: "redo"},
		"Shift+Insert": {key: "Insert", command: "paste"},
	} {
		chord, err := ParseChord(spelt)
		require.NoError(t, err, spelt)
		assert.Equal(t, []string{want.key, want.text, want.command}, []string{chord.key.name, chord.Text(), chord.Command()}, spelt)
	}
	for _, spelt := range []string{"", "hello", "Control+", "a+b", "Hyper+a"} {
		_, err := ParseChord(spelt)
		assert.ErrorContains(t, err, "key: ", spelt)
	}
}

func FuzzParseChord(f *testing.F) {
	f.Add("Control+Shift+ArrowLeft")
	f.Add("++")
	f.Fuzz(func(t *testing.T, spelt string) {
		if chord, err := ParseChord(spelt); err == nil {
			assert.NotEmpty(t, chord.key.name)
		}
	})
}

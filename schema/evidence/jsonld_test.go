package evidence

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyJSONWhoseMeaningIsClearIsMended(t *testing.T) {
	for source, want := range map[string]string{
		`/*<![CDATA[*/ {"a":[1,],} /*]]>*/`: `{"a":[1]}`,
		`<!-- {"a":"it\'s, }"}; -->`:        `{"a":"it's, }"}`,
		"{\"a\":\"one\ntwo\tthree\"}":       `{"a":"one\ntwo three"}`,
		`{"a":"12" pizza"}`:                 "",
		`{"a":{"b":1}`:                      "",
	} {
		mended, ok := soundJSON(source)
		if assert.Equal(t, want != "", ok, source) && ok {
			assert.Equal(t, want, mended)
		}
	}
}

func FuzzSoundJSON(f *testing.F) {
	f.Add(`<![CDATA[{"a":"b\\",}]]>`)
	f.Fuzz(func(t *testing.T, source string) {
		if mended, ok := soundJSON(source); ok {
			assert.True(t, json.Valid([]byte(mended)))
		}
	})
}

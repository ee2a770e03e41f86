package outline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

func TestAPowerOfANumberIsMarked(t *testing.T) {
	for page, want := range map[string]string{
		"3 × 10<sup>−4</sup> g":           "3 × 10^-4 g",
		"10<sup><i>-</i><b>4</b></sup> g": "10^-4 g",
		"6 × 10<sup>23</sup>":             "6 × 10^23",
		"10<sup>12</sup>":                 "10^12",
		"2<sup>n+1</sup>":                 "2^(n+1)",
		"1<sup>st</sup> May":              "1st May",
	} {
		doc, err := dom.ParseString(page, "")
		require.NoError(t, err)
		o := outline.Of(doc.Body())
		assert.Equal(t, want, o.Text(0, len(o.Runs)))
	}
}

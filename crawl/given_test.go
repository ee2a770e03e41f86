package crawl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStoredWorkWithAMaskedAddressStillCompiles(t *testing.T) {
	spec := Spec{Kind: KindBatch, URLs: []string{"https://a.example/", "https://a.example/[secret]/list"}}
	_, err := Compile(spec, Limits{})
	assert.NoError(t, err)
	_, err = CompileGiven(spec, Limits{})
	assert.ErrorContains(t, err, "urls[1]: holds [secret]")
	spec.Past = &Past{}
	_, err = CompileGiven(spec, Limits{})
	assert.NoError(t, err, "a refresh")
}

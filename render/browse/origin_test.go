package browse

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAddressWithABarePercentSignHasAnOrigin(t *testing.T) {
	assert.Equal(t, "https://a.example:8443", originOf("https://a.example:8443/50%-off#5%"))
}

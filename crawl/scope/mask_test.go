package scope

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMaskedAddressIsRefusedInAnySpelling(t *testing.T) {
	for _, mask := range []string{
		"[secret]", "[SECRET]", "%5Bsecret%5D", "%5bsecret]", "%255Bsecret%255D", "%5B%73%65cret%5D", `\[secret\]`, "&#91;secret&#x5d;",
		`\u005bsecret\u005d`, "[sec\tret]",
	} {
		for _, address := range []string{"https://a.example/" + mask + "/list", "a.example/?q=" + mask, "https://" + mask + ".example/"} {
			_, err := Parse(address)
			assert.ErrorIs(t, err, ErrMasked, address)
		}
	}
	for _, address := range []string{"https://a.example/secret", "https://a.example/?a[secrets]=100%", "http://[::1]/secret]"} {
		_, err := Parse(address)
		assert.NoError(t, err, address)
	}
}

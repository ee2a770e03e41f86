package scope

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMaskedAddressIsRecognisedInAnySpelling(t *testing.T) {
	for _, mask := range []string{
		"[secret]", "[SECRET]", "%5Bsecret%5D", "%5bsecret]", "%255Bsecret%255D", "%5B%73%65cret%5D", `\[secret\]`, "&#91;secret&#x5d;",
		`\u005bsecret\u005d`, "[sec\tret]",
	} {
		for _, address := range []string{"https://a.example/" + mask + "/list", "a.example/?q=" + mask, "https://" + mask + ".example/"} {
			assert.True(t, HoldsMask(address), address)
		}
	}
	for _, query := range []string{"[secret]=1", "user[secret]=[secret]", "a=b[secret]=1", "[secret][id]=1", "id[secret]"} {
		assert.True(t, HoldsMask("https://a.example/?"+query), query)
	}
	for _, address := range []string{
		"https://a.example/secret", "https://a.example/?a[secrets]=100%", "http://[::1]/secret]",
		"a.example/?user[secret]=1", "a.example/?user%5Bsecret%5D=1", "a.example/?a=1&b[0][secret][]=&c[secret]=2",
	} {
		assert.False(t, HoldsMask(address), address)
	}
}

package secret

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichEntriesAreMaskedOutsideTheirField(t *testing.T) {
	const before = "Deliver to San Francisco, order AB-1234"
	for _, c := range []struct {
		field             Field
		text              string
		masked, whenShown bool
	}{
		{OrdinaryField, "2", false, false},
		{OrdinaryField, "Paris", false, false},
		{OrdinaryField, "Copenhagen", false, false},
		{OrdinaryField, "150 units", false, false},
		{OrdinaryField, "san francisco", false, false},
		{OrdinaryField, "AB-1234", false, false},
		{OrdinaryField, "AB-1235", true, false},
		{OrdinaryField, "ada@example.com", true, false},
		{OrdinaryField, "4242 4242 4242 4242", true, true},
		{OrdinaryField, "4242 4242 4242 4243", true, false},
		{UnknownField, "2", false, false},
		{UnknownField, "admin", false, false},
		{UnknownField, "Deliver", false, false},
		{UnknownField, "hunter", true, true},
		{UnknownField, "4711", true, true},
		{SecretField, "4", false, false},
		{SecretField, "737", true, true},
		{SecretField, "order", true, true},
	} {
		var secrets Set
		secrets.Entered(c.field, c.text, before)
		assert.Equal(t, c.masked, secrets.Hide(c.text) == Mask, "%s %q", c.field, c.text)
		secrets.ShowEntries(true)
		assert.Equal(t, c.whenShown, secrets.HideInLog(c.text) == Mask, "%s %q, shown", c.field, c.text)
		secrets.ShowEntries(false)
		assert.Equal(t, c.masked, secrets.Hide(c.text) == Mask, "%s %q, masked again", c.field, c.text)
	}
}

func TestNoPartOfAnEntryGarblesOtherText(t *testing.T) {
	var secrets Set
	letter := "Deliver " + strings.Repeat("x", longSecret-9) + " it"
	secrets.Entered(OrdinaryField, letter, "")
	assert.Equal(t, "Delivery: it is due", secrets.HideInLog("Delivery: it is due"))
	assert.Empty(t, strings.ReplaceAll(secrets.Hide(letter), Mask, ""))
}

func TestTheTokensOfASignInLink(t *testing.T) {
	for address, want := range map[string]string{
		"https://app-0123456789ab.example/magic/k3y0123456789abcdefgh":  "https://app-0123456789ab.example/magic/[secret]",
		"https://a.example/in?code=480912&page=2&next=administration":   "https://a.example/in?code=[secret]&page=2&next=administration",
		"https://a.example/summer-catalogue-2026#t=QwErTyUiOpAsDfGh":    "https://a.example/summer-catalogue-2026#t=[secret]",
		"https://a.example/deadbeef-face-4bad-8bad-0123456789ab/accept": "https://a.example/[secret]/accept",
		"https://a.example/?s=abc%2Bdef0123456789%3D&token=lettersonly": "https://a.example/?s=[secret]&token=[secret]",
	} {
		var secrets Set
		secrets.Opened(address)
		secrets.ShowEntries(true)
		assert.Equal(t, want, secrets.Hide(address))
	}
}

func TestAPasswordInASignInLink(t *testing.T) {
	var secrets Set
	secrets.Opened("https://admin:p%23ss-word@a.example/admin/")
	assert.Equal(t, "https://admin:[secret]@a.example/admin/ [secret] Basic [secret]", secrets.Hide("https://admin:p%23ss-word@a.example/admin/ p#ss-word Basic YWRtaW46cCNzcy13b3Jk"))
}

func TestWordingsThatAskForASecret(t *testing.T) {
	for _, wording := range []string{"Password", "user_pwd", "Your code?", "6-digit code", "totp", "2FA", "cvv2", "cardNumber", "API key", "Mot de passe"} {
		assert.True(t, AsksForSecret("Field", wording), wording)
	}
	for _, wording := range []string{"", "Username", "Postal code", "Passengers", "Day pass", "Shipping", "Name on card", "Keyword", "Session title"} {
		assert.False(t, AsksForSecret(wording), wording)
	}
}

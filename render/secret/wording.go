package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

var codeWording = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`验证码|認証コード|bestätigungscode|code de vérification|código de verificaci|код подтверждения`,
		`\b(t?otp|mfa|2 ?fa|(two|2) (factor|step)|authenticator)\b`,
		`\b(one time|verif\w*|activation|security|auth\w*|sms|e ?mail|login|sign in|recovery|backup|access|confirmation|digit) ?code\b`,
		`\bcode (that )?(we|was|sent)\b|\b(sent|texted|emailed) (you )?(a|the|your) code\b`,
	}, "|"))
})

var secretWording = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		codeWording().String(),
		`pass ?(word|wd|code|phrase|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|пароль|密码|パスワード|비밀번호`,
		`\b(pwd?|pin|cvv|cvc|csc|ssn|iban|token|secret|social security|security (answer|question))\b`,
		`\b(api|access|private|recovery) ?key\b|\b(card|cc) ?(number|num|no)\b|\bcredit ?card$`,
		`^(enter )?(the |your )?(code|pass)$`,
	}, "|"))
})

// AsksForSecret reports whether any of a field's labels and names, or a prompt's message, asks for a secret.
func AsksForSecret(wordings ...string) bool {
	return slices.ContainsFunc(wordings, func(wording string) bool {
		return strings.Contains(strings.ToLower(wording), "2fa") || secretWording().MatchString(plainWords(wording))
	})
}

// SpeaksOfCode reports whether the text around a field mentions a one-time code.
func SpeaksOfCode(text string) bool { return codeWording().MatchString(plainWords(text)) }

func plainWords(text string) string { return strings.Join(vocab.Split(text), " ") }

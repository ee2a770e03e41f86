package scope

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// logoutPhrases are written as their letters alone, in lower case.
var logoutPhrases = []string{
	"logout", "logoff", "signout", "signoff", "logmeout", "signmeout", "endsession",
	"abmelden", "ausloggen", "deconnexion", "déconnexion", "sedéconnecter", "cerrarsesion", "cerrarsesión",
	"uitloggen", "afmelden", "disconnetti", "wyloguj", "loggaut", "выйти", "ログアウト", "退出登录", "로그아웃",
}

// maxLogoutWords is the most words in a name that counts as a command, such as "customer-logout-all". A longer name
// counts as a title, such as "how-to-log-out-safely".
const maxLogoutWords = 3

// LogsOut reports whether fetching u looks as if it would end a login.
func LogsOut(u URL) bool {
	pieces := strings.FieldsFunc(u.Target()+u.Route, func(r rune) bool { return strings.ContainsRune("/?&=;#", r) })
	return slices.ContainsFunc(pieces, func(piece string) bool {
		if plain, err := url.QueryUnescape(piece); err == nil {
			piece = plain
		}
		return SaysLogOut(piece) || SaysLogOut(strings.TrimSuffix(piece, path.Ext(piece)))
	})
}

// SaysLogOut reports whether a link's text, or a piece of its URL, is a command to log out.
func SaysLogOut(text string) bool {
	words := vocab.Split(text)
	for from := range words {
		for to := from + 1; to <= min(len(words), from+maxLogoutWords); to++ {
			others := len(words) - (to - from)
			if (others < maxLogoutWords || from == 0) && slices.Contains(logoutPhrases, strings.Join(words[from:to], "")) {
				return true
			}
		}
	}
	return false
}

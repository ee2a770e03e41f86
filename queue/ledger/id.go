package ledger

import (
	"crypto/rand"
	"strings"
)

// idChars gives 80 random bits: too many to guess, few enough to type.
const idChars = 16

// NewID returns an ID such as j_4k7..., for a prefix of one letter.
func NewID(prefix rune) string { return string(prefix) + "_" + strings.ToLower(rand.Text()[:idChars]) }

// WellFormed reports whether id could have come from NewID.
func WellFormed(id string) bool {
	return len(id) == 2+idChars && strings.Trim(id, "_abcdefghijklmnopqrstuvwxyz234567") == ""
}

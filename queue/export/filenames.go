package export

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxSlugBytes keeps a name within 255 bytes also where a file system decomposes its letters.
const maxSlugBytes = 72

// fileNames gives out the names of pages' files. It counts the uses of each digest of a URL.
type fileNames map[[5]byte]int

// next returns the words of the address and a digest of it. The digest keeps names apart whatever a file system makes
// of letter case and accents, and gives a page the same name in every export. A repeat also gets a counter.
func (n fileNames) next(address string) string {
	sum := sha256.Sum256([]byte(address))
	digest := [5]byte(sum[:])
	if n[digest]++; n[digest] > 1 {
		return fmt.Sprintf("%s-%x_%d.md", slug(address), digest, n[digest])
	}
	return fmt.Sprintf("%s-%x.md", slug(address), digest)
}

// slug has only letters, marks, digits and inner hyphens. Of a long address it keeps the start and the end.
func slug(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		query, _ := url.QueryUnescape(parsed.RawQuery) // one that is malformed is left out
		address = parsed.Host + " " + parsed.Path + " " + query
	}
	words := strings.Join(strings.FieldsFunc(norm.NFC.String(strings.ToLower(address)), func(char rune) bool {
		return !unicode.In(char, unicode.Letter, unicode.Mark, unicode.Digit)
	}), "-")
	if len(words) > maxSlugBytes {
		start, end := words[:maxSlugBytes/3], words[len(words)-maxSlugBytes*2/3+1:]
		words = strings.ToValidUTF8(strings.TrimSuffix(start, "-")+"-"+strings.TrimPrefix(end, "-"), "")
	}
	if words == "" {
		return "page"
	}
	return words
}

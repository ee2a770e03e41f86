package schema

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"strings"
	"sync"
)

//go:embed *.go */*.go */*/*.go */*.txt
var source embed.FS

// Edition identifies the code, vocabulary and weights that read a page. Two builds of one edition read it alike, on
// any processor. It is a digest of this tree's source, so no change to the reader can leave it as it was.
var Edition = sync.OnceValue(func() string {
	digest := sha256.New()
	_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, _ error) error { // embedded files are always readable
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			text, _ := source.ReadFile(path)
			digest.Write(text)
		}
		return nil
	})
	return hex.EncodeToString(digest.Sum(nil)[:8])
})

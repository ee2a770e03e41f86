// Package pack reads the XML parts of a ZIP container in memory, within fixed limits.
// The first failure is kept, and every later read gives nothing, so a reader checks Err once at its end.
package pack

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// MaxParts bounds the files in a container. A deck of a thousand slides has about 6,000.
	MaxParts = 50_000
	// MaxBytes bounds all the XML that is unpacked. A part counts each time it is read; pictures are never read.
	MaxBytes = 256 << 20
	// MaxElements bounds the XML elements held at once, at about 200 bytes each. A page of text has up to 1,000.
	MaxElements = 3_000_000
	// MaxDepth bounds the nesting of XML elements.
	MaxDepth = 256
)

// Package is an open container. It serves one goroutine.
type Package struct {
	ctx      context.Context
	parts    map[string]*zip.File
	count    int
	unpacked uint64
	elements int
	names    map[string]string // one copy of each XML name
	err      error
}

// Open reads a container's directory.
func Open(ctx context.Context, file []byte) (*Package, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	// Nothing is written to disk, so no path is insecure.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, Damaged("its ZIP directory is missing or broken, as when a download is cut short")
	}
	p := &Package{ctx: ctx, parts: map[string]*zip.File{}, count: len(archive.File), names: map[string]string{}}
	for _, part := range archive.File {
		p.parts[key(part.Name)] = part
	}
	return p, nil
}

// key makes the spellings of a part's name equal. OOXML ignores case, and some Windows programs write backslashes.
func key(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Damaged returns the error for a file that breaks its format.
func Damaged(problem string) error {
	return errcode.Errorf(errcode.Unreadable, "the document is damaged: %s", problem)
}

// Locked returns the error for an encrypted file.
func Locked() error {
	return errcode.New(errcode.Unreadable, "the document is protected by a password; use a copy that was saved without one")
}

func tooLarge(format string, limit int) error {
	return errcode.Errorf(errcode.TooLarge, "the document "+format+", so it cannot be read; use a smaller or simpler file", limit)
}

// Err returns the first failure.
func (p *Package) Err() error { return p.err }

// Fail records err, unless there is a failure already.
func (p *Package) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// CheckParts fails a container of too many parts. It is separate from Open because any other ZIP file may have more.
func (p *Package) CheckParts() {
	if p.count > MaxParts {
		p.Fail(tooLarge("has more than %d parts", MaxParts))
	}
}

// Has reports whether the container holds the part.
func (p *Package) Has(name string) bool { return p.parts[key(name)] != nil }

// Require fails if the container lacks the part, and returns its name.
func (p *Package) Require(name string) string {
	if !p.Has(name) {
		p.Fail(Damaged("a part that it refers to is missing"))
	}
	return name
}

// Bytes unpacks a part. It returns nil for one that is missing.
func (p *Package) Bytes(name string) []byte {
	part := p.parts[key(name)]
	p.Fail(p.ctx.Err())
	if part == nil || p.err != nil {
		return nil
	}
	// archive/zip fails a part as soon as it gives more than it declared, so the declared size bounds what is read.
	if !p.spend(part.UncompressedSize64) {
		return nil
	}
	content, err := unpack(part, MaxBytes+1)
	if err != nil {
		p.Fail(unreadable(part))
		return nil
	}
	return content
}

func (p *Package) spend(bytes uint64) bool {
	if bytes > MaxBytes-p.unpacked {
		p.Fail(tooLarge("unpacks to more than %d MiB of XML", MaxBytes>>20))
		return false
	}
	p.unpacked += bytes
	return true
}

func unreadable(part *zip.File) error {
	const encrypted = 1 // a bit of the ZIP flags
	if part.Flags&encrypted != 0 {
		return Locked()
	}
	return Damaged(shortName(part.Name) + " cannot be read")
}

// unpack returns a part's content, up to most bytes.
func unpack(part *zip.File, most int64) ([]byte, error) {
	reader, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	content := bytes.NewBuffer(make([]byte, 0, min(part.UncompressedSize64, uint64(most))+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(reader, most))
	return content.Bytes(), err
}

// shortName fits a name from the file into a message.
func shortName(name string) string {
	const longest = 80 // bytes
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

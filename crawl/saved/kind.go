package saved

import (
	"bytes"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/warc"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// startBytes is how much of a file tells its kind.
const startBytes = 4 << 10

// A kind of file is named as in "the file is ...".
type kind string

// The kinds that are read, and two that a folder's reader passes over. Any text may be a fragment of HTML.
const (
	textKind    kind = "text"
	pdfKind     kind = "a PDF"
	officeKind  kind = "an office document"
	csvKind     kind = "CSV"
	mhtmlKind   kind = "MHTML"
	archiveKind kind = "a WARC file"
	gzipKind    kind = "compressed with gzip twice"
	imageKind   kind = "an image"
	mediaKind   kind = "a font, audio or video"
)

// signatures name the kinds that are not read, where the standard library's sniffing does not.
var signatures = []struct {
	offset int
	magic  string
	kind   kind
}{
	{0, "PK\x03\x04", "a ZIP archive (as EPUB and WACZ files are)"},
	{0, "\xd0\xcf\x11\xe0", "an Office document in an old binary format"},
	{0, `{\rtf1`, "an RTF document"},
	{0, "%!PS-", "a PostScript document"},
	{0, "bplist00", "a Safari web archive or another property list"},
	{0, "filedesc://", "an ARC archive"},
	{0, "\x28\xb5\x2f\xfd", "compressed with zstd"},
	{0, "\xfd7zXZ\x00", "compressed with xz"},
	{4, "1AY&SY", "compressed with bzip2"},
	{0, "7z\xbc\xaf", "a 7z archive"},
	{257, "ustar\x00", "a tar archive"},
	{257, "ustar  \x00", "a tar archive"},
	{4, "ftypavif", imageKind},
	{4, "ftypheic", imageKind},
	{0, "II*\x00", imageKind},
	{0, "MM\x00*", imageKind},
	{0, "\xff\xfe\x00\x00", "UTF-32 text"},
}

var (
	// mimeHeader matches header lines up to one that only a MIME document has.
	mimeHeader = regexp.MustCompile(`(?i)^(?:(?:[\w-]+:|[ \t]).*[\r\n])*(?:mime-version:|content-type:\s*multipart/related)`)
	svgStart   = regexp.MustCompile(`^(?:<[?!][^>]*>\s*)*<svg[\s>]`)
	xmlStart   = regexp.MustCompile(`^<\?xml\s`)
	htmlTag    = regexp.MustCompile(`(?im)(?:^|>)\s*<(?:!doctype\s+)?html[\s>]`)
)

func kindOf(start []byte, name string) kind {
	if fetch.OfficeType(start, name) != "" {
		return officeKind
	}
	kind := kindOfContent(start)
	if kind == textKind && fetch.MayBeCSV("text/plain", name) {
		return csvKind
	}
	return kind
}

func kindOfContent(start []byte) kind {
	for _, known := range signatures {
		if bytes.HasPrefix(start[min(known.offset, len(start)):], []byte(known.magic)) {
			return known.kind
		}
	}
	text := trimStart(start)
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return gzipKind
	case warc.Is(start):
		return archiveKind
	case bytes.HasPrefix(text, []byte("%PDF-")):
		return pdfKind
	case mimeHeader.Match(text):
		return mhtmlKind
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		return textKind // UTF-16
	case svgStart.Match(text) && bytes.Contains(text, []byte("http://www.w3.org/2000/svg")) && !hasHTMLAfterSVG(text):
		return imageKind
	}
	return binaryKindOf(start)
}

// hasHTMLAfterSVG tells a fragment that starts with an icon from an image.
func hasHTMLAfterSVG(text []byte) bool {
	_, after, _ := bytes.Cut(text, []byte("</svg>"))
	return len(bytes.TrimSpace(after)) > 0
}

// binaryKindOf gives textKind for a page with a stray control character, and for one that starts with "BMW", which is
// also how a bitmap starts.
func binaryKindOf(start []byte) kind {
	controls := 0
	for _, b := range start {
		if b < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", rune(b)) {
			controls++
		}
	}
	media := fetch.MediaType(http.DetectContentType(start))
	unknown := strings.HasPrefix(media, "text/") || media == "application/octet-stream"
	switch {
	case controls == 0, unknown && controls <= 2+len(start)/50:
		return textKind
	case unknown:
		return "binary data, or UTF-16 with no byte-order mark"
	case strings.HasPrefix(media, "image/"):
		return imageKind
	case strings.HasPrefix(media, "application/") && !strings.Contains(media, "font"):
		return kind("of the type " + media)
	}
	return mediaKind
}

func trimStart(start []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(start, []byte("\ufeff")), " \t\r\n")
}

// looksLikePage tells the pages in a folder from other text, such as styles, scripts and notes.
func looksLikePage(name string, start []byte) bool {
	if slices.Contains([]string{".html", ".htm", ".xhtml"}, filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))) {
		return true
	}
	decoded, _ := dom.DecodeText(start, "") // the start is far below its limit
	text := trimStart([]byte(decoded))
	return htmlTag.Match(text) || bytes.HasPrefix(text, []byte("<")) && !xmlStart.Match(text)
}

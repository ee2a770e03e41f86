package warc

import (
	"net/http"
	"path"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
)

// requisites are what a page needs in order to be shown. Each kind has parts of media types, and endings.
var requisites = []struct{ kind, types, endings string }{
	{"styles", "text/css", ".css"},
	{"scripts", "javascript ecmascript application/wasm", ".js .mjs .wasm"},
	{"images", "image/", ".png .jpg .jpeg .gif .webp .avif .svg .ico"},
	{"fonts", "font", ".woff .woff2 .ttf .otf .eot"},
	{"audio and video", "audio/ video/", ".mp3 .mp4 .ogg .webm"},
}

// requisiteKind is empty for a page that is no requisite. The ending of the address decides only when the reply cannot:
// a missing image is answered with an HTML page, and a font often has a type that says nothing.
func requisiteKind(page *kept.Page) string {
	asked, _ := scope.Split(page.URL)
	if asked.Path == "/robots.txt" {
		return "robots.txt"
	}
	reply := page.Last()
	media, ending := fetch.MediaType(reply.ContentType), strings.ToLower(path.Ext(asked.Path))
	failed := reply.Status >= http.StatusMultipleChoices
	for _, requisite := range requisites {
		for part := range strings.FieldsSeq(requisite.types) {
			if strings.Contains(media, part) {
				return requisite.kind
			}
		}
		for known := range strings.FieldsSeq(requisite.endings) {
			if ending == known && (failed || fetch.KindOf(media) == fetch.Binary) {
				return requisite.kind
			}
		}
	}
	return ""
}

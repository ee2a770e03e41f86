package fetch

import (
	"bytes"
	"net/http"
	"strings"
)

// Kind is what can be done with a body.
type Kind int

// Text covers JSON and XML too. Binary is any body from which no text can be extracted.
const (
	Binary Kind = iota
	HTML
	Text
	PDF
)

// MediaType is a Content-Type without its parameters, in lower case.
func MediaType(contentType string) string {
	return strings.ToLower(strings.TrimSpace(contentType[:strings.IndexAny(contentType+";", ";,")]))
}

// KindOf classifies a Content-Type.
func KindOf(contentType string) Kind {
	switch media := MediaType(contentType); media {
	case "text/html", "application/xhtml+xml":
		return HTML
	case "application/pdf", "application/x-pdf":
		return PDF
	case "application/json", "application/xml", "application/x-ndjson", "application/jsonl", "application/javascript",
		"application/x-javascript", "application/yaml", "application/x-yaml", "application/toml", "application/csv":
		return Text
	default:
		structured := strings.HasSuffix(media, "+json") || strings.HasSuffix(media, "+xml")
		if strings.HasPrefix(media, "text/") || structured && strings.HasPrefix(media, "application/") {
			return Text
		}
		return Binary
	}
}

// isVague reports whether a Content-Type is generic or malformed, and so does not identify the content.
func isVague(contentType string) bool {
	media := MediaType(contentType)
	switch media {
	case "*/*", "application/octet-stream", "binary/octet-stream", "application/unknown", "application/download", "application/force-download":
		return true
	}
	return !strings.Contains(media, "/")
}

// sniff leaves out the charset, which DetectContentType only assumes.
func sniff(start []byte) string {
	return MediaType(http.DetectContentType(bytes.TrimPrefix(start, []byte("\ufeff"))))
}

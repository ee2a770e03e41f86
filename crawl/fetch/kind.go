package fetch

import (
	"slices"
	"strings"
)

// Kind is what can be done with a body.
type Kind int

// Text covers JSON and XML too. Office is whatever comes under the type of an office program, which may also be CSV.
// Binary is any body from which no text can be extracted.
const (
	Binary Kind = iota
	HTML
	Text
	PDF
	Office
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
		if isOfficeType(media) {
			return Office
		}
		structured := strings.HasSuffix(media, "+json") || strings.HasSuffix(media, "+xml")
		if strings.HasPrefix(media, "text/") || structured && strings.HasPrefix(media, "application/") {
			return Text
		}
		return Binary
	}
}

// officeTypes are the starts of media types. Those of the old binary formats also label newer files.
var officeTypes = []string{
	openXMLType, openDocumentType, "application/msword", "application/vnd.ms-word", "application/vnd.ms-powerpoint",
	"application/vnd.ms-excel", "application/excel", "application/x-excel", "application/msexcel", "application/x-msexcel",
	"application/vnd.msexcel", "application/x-csv",
}

func isOfficeType(media string) bool {
	return slices.ContainsFunc(officeTypes, func(start string) bool { return strings.HasPrefix(media, start) })
}

// MayBeCSV reports whether a text of this type and file name is meant as a table.
func MayBeCSV(contentType, name string) bool {
	media := MediaType(contentType)
	return strings.HasSuffix(media, "csv") || strings.HasSuffix(media, "tsv") || strings.HasSuffix(media, "-separated-values") ||
		strings.HasSuffix(media, "excel") || media == "text/plain" && slices.Contains([]string{".csv", ".tsv"}, extensionOf(name))
}

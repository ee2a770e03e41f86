package fetch

import (
	"bytes"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
)

// The types that are given to a sniffed office document. Each is the start of its family's own types.
const (
	openXMLType      = "application/vnd.openxmlformats-officedocument"
	openDocumentType = "application/vnd.oasis.opendocument"
)

// zipNameAt is where the name of a ZIP file's first entry starts.
const zipNameAt = 30

var (
	openXMLExtensions      = []string{".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".xltx", ".pptx", ".pptm", ".ppsx", ".potx"}
	openDocumentExtensions = []string{".odt", ".ott", ".ods", ".ots", ".odp", ".otp"}
	openXMLParts           = []string{"[Content_Types].xml", "_rels/", "docProps/", "word/", "xl/", "ppt/"}
)

// FileName is the name that a reply gives itself, or else the last part of its URL's path.
func FileName(header http.Header, url string) string {
	if disposition := header.Get("Content-Disposition"); disposition != "" {
		if _, params, _ := mime.ParseMediaType(disposition); params["filename"] != "" {
			return params["filename"]
		}
	}
	return path.Base(url[:strings.IndexAny(url+"?", "?#")])
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// isVague reports whether a Content-Type is generic or malformed, and so does not identify the content.
func isVague(contentType string) bool {
	media := MediaType(contentType)
	switch media {
	case "*/*", "application/octet-stream", "binary/octet-stream", "application/unknown", "application/download", "application/force-download",
		"application/x-download", "application/zip", "application/x-zip-compressed":
		return true
	}
	return !strings.Contains(media, "/")
}

// sniff gives the type of a body that was sent under a vague one. It leaves out the charset, which DetectContentType
// only assumes.
func sniff(start []byte, sent, name string) string {
	if office := OfficeType(start, name); office != "" {
		return office
	}
	if strings.Contains(sent, "zip") {
		return sent
	}
	return MediaType(http.DetectContentType(bytes.TrimPrefix(start, []byte("\ufeff"))))
}

// OfficeType tells an office document from other ZIP files, by its first entry or its name. It is empty for any other
// file. A locked document is no ZIP file, and is known by its name.
func OfficeType(start []byte, name string) string {
	var entry string
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		entry = string(start[min(zipNameAt, len(start)):])
	case !bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return ""
	}
	switch extension := extensionOf(name); {
	case strings.HasPrefix(entry, "mimetype"+openDocumentType), slices.Contains(openDocumentExtensions, extension):
		return openDocumentType
	case slices.ContainsFunc(openXMLParts, func(part string) bool { return strings.HasPrefix(entry, part) }), slices.Contains(openXMLExtensions, extension):
		return openXMLType
	}
	return ""
}

// DocumentKind tells a PDF or an office document by its first bytes, whatever its type. It is Binary for any other body.
func DocumentKind(body []byte) Kind {
	switch {
	case bytes.HasPrefix(body, []byte("%PDF-")):
		return PDF
	case OfficeType(body[:min(len(body), sniffBytes)], "") != "":
		return Office
	}
	return Binary
}

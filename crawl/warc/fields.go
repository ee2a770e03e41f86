// Package warc writes kept pages as a WARC file, and reads the pages of any WARC file. Both stream, and neither makes a
// temporary file.
package warc

// recordEnd follows each block.
const recordEnd = "\r\n\r\n"

// Fields of our own, which say what the standard ones cannot.
const (
	// pageField is the same in all the records of one page.
	pageField = "Swarmtab-Page"
	// askedField and finalField are in a page's last record, and so also tell that the page is whole.
	askedField = "Swarmtab-Asked-Url"
	finalField = "Swarmtab-Final-Url"
	// asideField marks the last record of what a job read for its own use.
	asideField = "Swarmtab-Aside"
	// statusField is the HTTP status of a rendered page.
	statusField = "Swarmtab-Status"
)

// originalPrefix renames the framingHeaders that a site sent, as Common Crawl does.
const originalPrefix = "X-Crawler-"

// framingHeaders describe a body as it was sent, which is not how it is kept.
var framingHeaders = []string{"Content-Encoding", "Transfer-Encoding", "Content-Length"}

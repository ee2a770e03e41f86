package saved

import (
	"bufio"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/textproto"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxMHTMLBytes is how far into a file its page must end. Quoted-printable can make a page over three times as long.
const maxMHTMLBytes = 4 * maxUnpackedBytes

// readMHTML fills reply with the page that a browser saved as one file. It does not read the page's images and frames.
func readMHTML(source io.Reader, reply *kept.Reply) error {
	limited := &io.LimitedReader{R: source, N: maxMHTMLBytes}
	header, body, err := rootPart(limited)
	if err == nil {
		reply.ContentType = header.Get("Content-Type")
		reply.Body, err = decodePart(header, body)
	}
	if limited.N == 0 {
		return errcode.Errorf(errcode.TooLarge, "the page does not end within the first %d MiB of the MHTML file", maxMHTMLBytes>>20)
	}
	if location, isWeb := scope.Resolve("", header.Get("Content-Location")); isWeb {
		reply.URL = location.String()
	}
	return err
}

// rootPart finds the part that the start parameter names, or else the first. A page with no images may have no parts.
func rootPart(source io.Reader) (textproto.MIMEHeader, io.Reader, error) {
	body := bufio.NewReader(source)
	start, _ := body.Peek(startBytes)
	_, _ = body.Discard(len(start) - len(trimStart(start)))
	header, err := textproto.NewReader(body).ReadMIMEHeader()
	if err != nil {
		return nil, nil, err
	}
	media, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if media != "multipart/related" {
		return header, body, nil
	}
	root := strings.Trim(params["start"], "<>")
	for parts := multipart.NewReader(body, params["boundary"]); ; {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil, nil, errcode.New(errcode.Unreadable, "the MHTML file holds no page")
		}
		if err != nil {
			return nil, nil, err
		}
		if root == "" || root == strings.Trim(part.Header.Get("Content-Id"), "<>") {
			return part.Header, part, nil
		}
	}
}

func decodePart(header textproto.MIMEHeader, body io.Reader) ([]byte, error) {
	if contentType := header.Get("Content-Type"); fetch.KindOf(contentType) != fetch.HTML {
		return nil, errcode.Errorf(errcode.Unreadable, "the file is a MIME message that holds %.100q, and not an HTML page", fetch.MediaType(contentType))
	}
	switch encoding := strings.ToLower(header.Get("Content-Transfer-Encoding")); encoding {
	case "quoted-printable":
		return readBounded(quotedprintable.NewReader(body), maxUnpackedBytes)
	case "base64":
		return readBounded(base64.NewDecoder(base64.StdEncoding, body), maxUnpackedBytes)
	case "", "7bit", "8bit", "binary":
		return readBounded(body, maxUnpackedBytes)
	default:
		return nil, errcode.Errorf(errcode.Unreadable, "the page in the MHTML file has the unknown encoding %.100q", encoding)
	}
}

package fetch

import (
	"io"
	"net/http"
)

// ReadRecorded decodes a reply that was recorded as it was sent, just as Get decodes one from a site. Of request it
// uses URL, MaxBytes and Wants. After an error, the status and headers still come back.
func ReadRecorded(request Request, status int, header http.Header, body io.Reader) (Response, error) {
	call := &exchange{Request: request, Response: Response{Status: status, Header: header}, makeRoom: func(int64) error { return nil }}
	resp := &http.Response{Header: header, Body: io.NopCloser(body), ContentLength: -1}
	err := call.openBody(resp)
	defer resp.Body.Close()
	if err != nil {
		return call.Response, err
	}
	content, err := io.ReadAll(resp.Body)
	if err == nil && len(content) > 0 {
		call.Body = content
	}
	return call.Response, err
}

package swarmtab

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// Download writes one of the agent's files to w, such as the one that Export names. After an error w may hold a part of it.
func (c *Client) Download(ctx context.Context, name string, w io.Writer) error {
	response, err := c.request(ctx, http.MethodGet, "/v1/files/"+url.PathEscape(name), nil, c.Session())
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "application/octet-stream" {
		body, _ := io.ReadAll(response.Body) // the status tells the failure without it
		return refusalOf(response, body)
	}
	_, err = io.Copy(w, readerFunc(func(p []byte) (int, error) {
		n, err := response.Body.Read(p)
		if err != nil && err != io.EOF {
			err = c.unanswered(ctx, err)
		}
		return n, err
	}))
	return err
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

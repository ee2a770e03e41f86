package swarmtab

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
)

// Export is a file that holds a job's records.
type Export struct {
	// Name is what Download takes, and Path where the file is on the server's machine.
	Name    string `json:"name"`
	Path    string `json:"path"`
	Bytes   int64  `json:"bytes"`
	Records int    `json:"records"`
	// Released counts the job's rows that could no longer be read, and so are not in it.
	Released int `json:"released"`
	// State is the job's. The file of one that has not ended has its rows so far.
	State string `json:"state"`
	// Rows counts the job's rows that were read, and the next three those among them that failed, are incomplete or gave no value.
	Rows            int `json:"rows"`
	FailedPages     int `json:"failed_pages,omitempty"`
	IncompletePages int `json:"incomplete_pages,omitempty"`
	EmptyPages      int `json:"empty_pages,omitempty"`
	// UnknownFields are those that the query names and the job lacks.
	UnknownFields []string `json:"unknown_fields,omitempty"`
	// Notes say what the file lacks, or had to change.
	Notes []string `json:"notes,omitempty"`
}

// Export writes a job's records among the agent's files. args holds "format", and may hold those of Rows.
func (c *Client) Export(ctx context.Context, job string, args Args) (*Export, error) {
	return siteData[Export](ctx, c, "export", withArgs(args, Args{"job": job}))
}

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
		if err != nil && !errors.Is(err, io.EOF) {
			err = c.unanswered(ctx, err)
		}
		return n, err
	}))
	return err
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

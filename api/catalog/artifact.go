package catalog

import (
	"context"
	"io"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// ReadArtifact returns a job's artifact whole, as an MCP resource.
func (c *Catalog) ReadArtifact(ctx context.Context, s *session.Session, uri string) (string, error) {
	file, err := c.Queue.Artifacts.Open(ctx, s.Holder(), uri)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, tool.MaxMessageBytes))
	if err != nil {
		return "", err
	}
	if tool.EscapedSize(content) > tool.MaxReplyBytes {
		return "", errcode.Errorf(errcode.TooLarge, "This artifact does not fit a reply of 4 MiB. Read it in parts: `files` with action read, its uri and offset.")
	}
	return string(content), nil
}

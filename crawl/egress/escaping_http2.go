package egress

import (
	"bytes"
	"io"
	"net"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// headerTableBytes is the size that HTTP/2 gives a header table unless the peers agree on another.
const headerTableBytes = 4096

// escapingHTTP2Conn is escapingConn for HTTP/2. It encodes each request's headers afresh, and passes other frames as they are.
type escapingHTTP2Conn struct {
	net.Conn
	preface io.LimitedReader
	// frames copies to ready what it reads, and writes there too.
	frames  *http2.Framer
	ready   bytes.Buffer
	encoder *hpack.Encoder
	block   bytes.Buffer
}

func newEscapingHTTP2Conn(conn net.Conn) net.Conn {
	c := &escapingHTTP2Conn{Conn: conn, preface: io.LimitedReader{R: conn, N: int64(len(http2.ClientPreface))}}
	c.frames = http2.NewFramer(&c.ready, io.TeeReader(conn, &c.ready))
	c.frames.ReadMetaHeaders = hpack.NewDecoder(headerTableBytes, nil)
	c.encoder = hpack.NewEncoder(&c.block)
	return c
}

func (c *escapingHTTP2Conn) Read(p []byte) (int, error) {
	if c.preface.N > 0 {
		return c.preface.Read(p)
	}
	if c.ready.Len() == 0 {
		frame, err := c.frames.ReadFrame()
		if headers, ok := frame.(*http2.MetaHeadersFrame); ok && err == nil {
			err = c.rewrite(headers)
		}
		if err != nil {
			return 0, err
		}
	}
	return c.ready.Read(p)
}

// rewrite makes one frame of the headers, since net/http takes a frame as large as the headers that it accepts.
func (c *escapingHTTP2Conn) rewrite(headers *http2.MetaHeadersFrame) error {
	c.ready.Reset()
	c.block.Reset()
	for _, field := range headers.Fields {
		if field.Name == ":path" {
			field.Value = string(escapePath([]byte(field.Value)))
		}
		_ = c.encoder.WriteField(field) // a buffer takes every write
	}
	return c.frames.WriteHeaders(http2.HeadersFrameParam{
		StreamID: headers.StreamID, BlockFragment: c.block.Bytes(), EndStream: headers.StreamEnded(), EndHeaders: true,
	})
}

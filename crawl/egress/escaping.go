package egress

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// escapingListener escapes each "%" in the paths of the requests that it receives. A browser sends a path such as
// /100% as it is, and net/http would answer 400 before any handler saw it.
type escapingListener struct{ net.Listener }

func (l escapingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return newEscapingConn(conn), nil
}

// escapePath escapes each "%" that comes before the query.
func escapePath(target []byte) []byte {
	path, _, _ := bytes.Cut(target, []byte("?"))
	return append(bytes.ReplaceAll(path, []byte("%"), []byte("%25")), target[len(path):]...)
}

// unframed is the body length of a tunnel, a WebSocket or a chunked request: the rest of the connection.
const unframed = math.MaxInt64

// escapingConn follows just enough of HTTP/1.1 to know where each request line is.
type escapingConn struct {
	net.Conn
	in *bufio.Reader
	// line is the part of a line that has arrived. It outlasts a read that times out.
	line []byte
	// ready is what the next reads return.
	ready    []byte
	inHeader bool
	bodyLeft int64
}

func newEscapingConn(conn net.Conn) net.Conn {
	return &escapingConn{Conn: conn, in: bufio.NewReader(conn)}
}

func (c *escapingConn) Read(p []byte) (int, error) {
	if len(c.ready) == 0 && !c.inHeader && c.bodyLeft > 0 {
		n, err := c.in.Read(p[:min(int64(len(p)), c.bodyLeft)])
		c.bodyLeft -= int64(n)
		return n, err
	}
	for len(c.ready) == 0 {
		part, err := c.in.ReadSlice('\n')
		c.line = append(c.line, part...)
		switch {
		case err == nil || len(c.line) > 2*http.DefaultMaxHeaderBytes: // the server refuses a line of that length
			c.ready, c.line = c.follow(c.line), nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return 0, err
		}
	}
	n := copy(p, c.ready)
	c.ready = c.ready[n:]
	return n, nil
}

// follow notes what a line says about the request's end, and returns the line to pass on.
func (c *escapingConn) follow(line []byte) []byte {
	if len(bytes.TrimRight(line, "\r\n")) == 0 {
		c.inHeader = false
		return line
	}
	if !c.inHeader {
		c.inHeader = true
		if bytes.HasPrefix(line, []byte(http.MethodConnect+" ")) {
			c.bodyLeft = unframed
			return line
		}
		return escapePath(line)
	}
	switch name, value, _ := strings.Cut(string(line), ":"); strings.ToLower(name) {
	case "content-length":
		length, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64) // the server refuses a bad one
		c.bodyLeft = max(c.bodyLeft, length)
	case "transfer-encoding", "upgrade":
		c.bodyLeft = unframed
	}
	return line
}

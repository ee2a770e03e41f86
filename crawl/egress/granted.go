package egress

import (
	"io"
	"net"
)

// grantedConn is a connection to a local origin. It closes rather than pass a byte once the origin's grant is gone,
// which ends tunnels, WebSockets and replies that are still arriving.
type grantedConn struct {
	net.Conn
	check func() error
}

func (c *grantedConn) Read(data []byte) (int, error) { return readGranted(c.Conn, data, c.check) }

func (c *grantedConn) Write(data []byte) (int, error) {
	if err := c.check(); err != nil {
		c.Close()
		return 0, err
	}
	return c.Conn.Write(data)
}

// grantedBody does the same for a local origin's reply that the upstream proxy forwards, whose connections
// serve every origin.
type grantedBody struct {
	io.ReadCloser
	check func() error
}

func (b grantedBody) Read(data []byte) (int, error) { return readGranted(b.ReadCloser, data, b.check) }

// readGranted checks after reading, since the grant may go while a read waits.
func readGranted(from io.ReadCloser, data []byte, check func() error) (int, error) {
	n, err := from.Read(data)
	if n == 0 {
		return 0, err
	}
	if denied := check(); denied != nil {
		from.Close()
		return 0, denied
	}
	return n, err
}

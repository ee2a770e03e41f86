package egress

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rawEcho answers with each request's target and body. A net/http server would refuse a bare "%".
func rawEcho(t *testing.T) (origin string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	answer := func(conn net.Conn) {
		defer conn.Close()
		in := textproto.NewReader(bufio.NewReader(conn))
		line, _ := in.ReadLine()
		header, err := in.ReadMIMEHeader()
		if err != nil {
			return
		}
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body, _ := io.ReadAll(io.LimitReader(in.R, int64(length)))
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n%s%s", strings.Fields(line)[1], body)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go answer(conn)
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestTheProxyPassesOnATargetAsItWasWritten(t *testing.T) {
	origin := rawEcho(t)
	upstream := newProxy(t, newRoute(t, NewGuard(), &Grants{Loopback: true}, ""))
	for _, via := range []string{"", "http://" + upstream.Addr()} {
		conn, err := net.Dial("tcp", newProxy(t, newRoute(t, NewGuard(), &Grants{Loopback: true}, via)).Addr())
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		replies := bufio.NewReader(conn)
		for _, target := range []string{
			"/", "/100%", "/50%-off/%zz?q=5%&r=%25", "/a%2Fb|c^d[e]", "/a%25%20b%e9", "//a%2Fb", "//100%", "/a?", "/" + strings.Repeat("%", 10_000),
		} {
			for _, body := range []string{"", "5%\r\n\r\nGET /6% HTTP/1.1\r\n"} {
				_, err := fmt.Fprintf(conn, "POST %s%s HTTP/1.1\r\nHost: site\r\ncontent-length: %d\r\n\r\n%s", origin, target, len(body), body)
				require.NoError(t, err)
				resp, err := http.ReadResponse(replies, nil)
				require.NoError(t, err)
				seen, err := io.ReadAll(resp.Body)
				require.NoError(t, err)
				resp.Body.Close()
				assert.Equal(t, target+body, strings.TrimPrefix(string(seen), origin))
			}
		}
	}
}

// A browser writes the whole body before it reads, and repeats a request whose connection breaks meanwhile.
func TestAnUploadThatIsRefusedEarlyKeepsItsConnection(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		controller := http.NewResponseController(w)
		_ = controller.EnableFullDuplex()
		w.Header().Set("Content-Length", "0")
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		_ = controller.Flush()
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	defer site.Close()
	conn, err := net.Dial("tcp", newProxy(t, newRoute(t, NewGuard(), &Grants{Loopback: true}, "")).Addr())
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	replies, body := bufio.NewReader(conn), strings.Repeat("x", 16<<20)
	for range 2 {
		_, err := fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: site\r\nContent-Length: %d\r\n\r\n%s", site.URL, len(body), body)
		require.NoError(t, err)
		resp, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		resp.Body.Close()
		assert.Equal(t, http.StatusRequestEntityTooLarge, resp.StatusCode)
	}
}

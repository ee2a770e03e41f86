package fetch

import (
	"bufio"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// sniffBytes is what the standard's content sniffing looks at.
	sniffBytes = 512
	// maxZstdWindow is the largest window that HTTP's zstd coding allows (RFC 9659).
	maxZstdWindow = 8 << 20
	// maxCodings bounds stacked encodings, each of which takes a decoder's memory.
	maxCodings = 3
	// drainBytes is the longest unwanted body that is read anyway, to keep its connection.
	drainBytes = 16 << 10
)

// openBody replaces the reply's body with its decoded, bounded content, or with
// nothing when that is not wanted.
func (call *exchange) openBody(resp *http.Response) error {
	if types := resp.Header.Values("Content-Type"); len(types) > 0 {
		call.ContentType = types[len(types)-1] // browsers use the last one
	}
	call.Kind = KindOf(call.ContentType)
	_, redirects := call.Redirect()
	if redirects || resp.ContentLength == 0 || !isVague(call.ContentType) && !call.Wants(call.Kind) {
		discardBody(resp)
		return nil
	}
	body := &boundedBody{Reader: resp.Body, closers: []io.Closer{resp.Body}, left: call.MaxBytes, request: call}
	resp.Body = body
	if err := body.decode(strings.Join(resp.Header.Values("Content-Encoding"), ",")); err != nil {
		return err
	}
	if isVague(call.ContentType) {
		buffered := bufio.NewReaderSize(body.Reader, sniffBytes)
		start, err := buffered.Peek(sniffBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		body.Reader, call.ContentType = buffered, sniff(start, call.ContentType, FileName(resp.Header, call.URL))
		call.Kind = KindOf(call.ContentType)
	}
	if !call.Wants(call.Kind) {
		discardBody(resp)
	} else if resp.ContentLength > call.MaxBytes && !call.Truncate {
		return tooLarge(call.MaxBytes)
	}
	return nil
}

func discardBody(resp *http.Response) {
	if 0 < resp.ContentLength && resp.ContentLength <= drainBytes {
		_, _ = io.CopyN(io.Discard, resp.Body, drainBytes)
	}
	resp.Body.Close()
	resp.Body = http.NoBody
}

// boundedBody fails as soon as the decoded content passes the bound.
type boundedBody struct {
	io.Reader
	closers []io.Closer
	left    int64
	request *exchange
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.left -= int64(n); b.left >= 0 {
		return n, cmp.Or(b.request.makeRoom(b.request.MaxBytes-b.left), err)
	}
	if b.request.Truncate {
		return max(0, n+int(b.left)), io.EOF
	}
	return 0, tooLarge(b.request.MaxBytes)
}

func (b *boundedBody) Close() error {
	for _, closer := range b.closers {
		closer.Close()
	}
	return nil
}

// decode undoes the content codings. Like a browser, it ignores a name that is not a known coding.
func (b *boundedBody) decode(header string) error {
	codings := strings.FieldsFunc(strings.ToLower(header), func(r rune) bool { return r == ',' || r == ' ' })
	if len(codings) > maxCodings {
		return &Error{Cause: errcode.Errorf(errcode.TooLarge, "the body is compressed more than %d times over", maxCodings)}
	}
	for _, coding := range slices.Backward(codings) {
		decoded, err := decoder(coding, b.Reader)
		if errors.Is(err, io.EOF) {
			return nil // an empty body
		}
		if err != nil {
			return err
		}
		b.Reader, b.closers = decoded, append(b.closers, decoded)
	}
	return nil
}

func decoder(coding string, source io.Reader) (io.ReadCloser, error) {
	switch coding {
	case "gzip", "x-gzip":
		buffered := bufio.NewReader(source)
		member, err := gzip.NewReader(buffered)
		return gzipMembers{member, buffered}, err
	case "br":
		return io.NopCloser(brotli.NewReader(source)), nil
	case "zstd":
		decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case "deflate":
		// Some servers leave out the zlib wrapper, whose first two bytes are a multiple of 31.
		buffered := bufio.NewReader(source)
		if start, _ := buffered.Peek(2); len(start) == 2 && (start[0]&0x0f != 8 || (int(start[0])<<8|int(start[1]))%31 != 0) {
			return flate.NewReader(buffered), nil
		}
		return zlib.NewReader(buffered)
	}
	return io.NopCloser(source), nil
}

// gzipMembers reads every member of a gzip stream. Like a browser, it ignores trailing data, such as a
// comment that a cache appended.
type gzipMembers struct {
	*gzip.Reader
	source *bufio.Reader
}

func (g gzipMembers) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	next, err := g.source.Peek(2)
	if string(next) != "\x1f\x8b" {
		return n, cmp.Or(err, io.EOF)
	}
	return n, g.Reset(g.source)
}

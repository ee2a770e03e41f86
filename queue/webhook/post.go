package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/swarmtab/swarmtab/crawl/egress"
)

const (
	// Standard Webhooks advises 15 to 30 s. Firecrawl's receivers expect ten.
	standardTimeout, dialectTimeout = 15 * time.Second, 10 * time.Second
	// A reply is read only so that its connection can be used again.
	replyBytes, replyWait = 64 << 10, 100 * time.Millisecond
)

// post sends one message, with no cookie, and follows no redirect.
func post(ctx context.Context, route *egress.Route, url string, message Message, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(message.Body))
	if err != nil {
		return errors.New("the receiver's URL cannot be requested")
	}
	request.Header.Set("User-Agent", "Swarmtab")
	maps.Copy(request.Header, message.Header)
	request.Header.Set("Content-Type", "application/json")
	reply, err := route.RoundTrip(request)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the receiver did not answer within %v", timeout)
	case err != nil:
		return fmt.Errorf("the receiver could not be reached: %.300s", err.Error())
	}
	defer reply.Body.Close()
	defer time.AfterFunc(replyWait, cancel).Stop()
	_, _ = io.CopyN(io.Discard, reply.Body, replyBytes)
	switch reply.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("the receiver answered %d, and a redirect is not followed", reply.StatusCode)
	}
	return fmt.Errorf("the receiver answered %d", reply.StatusCode)
}

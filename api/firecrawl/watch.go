package firecrawl

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// watchInterval is how often a watched job is looked at, and maxWatchers bounds the load of that.
	watchInterval = 300 * time.Millisecond
	maxWatchers   = 500
	// pingInterval is well within a reverse proxy's usual read timeout.
	pingInterval = 20 * time.Second
	// writePatience ends a socket whose client has stopped reading.
	writePatience = time.Minute
)

var errKeyReplaced = errcode.New(errcode.Unauthorized, "The owner has replaced the API key.")

// message is what a watcher is sent. Clients read an error's text beside its type.
type message struct {
	Type  string `json:"type"`
	Data  any    `json:"data"`
	Error string `json:"error,omitempty"`
}

func isUpgrade(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// subprotocols are those that a WebSocket offers. A browser's API has no other way to send the key.
func subprotocols(r *http.Request) []string {
	if !isUpgrade(r) {
		return nil
	}
	return strings.FieldsFunc(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), func(char rune) bool { return char == ',' || char == ' ' })
}

// watch takes over a request for a status that asks for a WebSocket.
func (f *Front) watch(c *gin.Context) {
	if !isUpgrade(c.Request) {
		return
	}
	c.Abort()
	socket, err := websocket.Accept(c.Writer, c.Request, &websocket.AcceptOptions{
		Subprotocols:       []string{f.Tokens.Pair().Agent},
		InsecureSkipVerify: true, // the router has checked the Origin
	})
	if err != nil {
		return // Accept has answered
	}
	defer socket.Close(websocket.StatusNormalClosure, "")
	ctx, cancel := context.WithCancel(socket.CloseRead(context.Background()))
	defer cancel()
	defer context.AfterFunc(f.life, cancel)()
	w := watcher{front: f, socket: socket, request: c.Request, id: c.Param("id"), version: versionOf(c)}
	defer f.watchers.Add(-1)
	if f.watchers.Add(1) > maxWatchers {
		err = errcode.Errorf(errcode.TooMany, "%d watchers are connected, which is the limit. Poll the job's status instead.", maxWatchers)
	} else {
		err = w.follow(ctx)
	}
	// A fault that may pass gets only the close, upon which a v2 client polls.
	if err != nil && ctx.Err() == nil && (errcode.Of(err) != "" || w.version == v1) {
		_ = w.sendError(ctx, tool.Describe(err).Message) // the client may have gone
	}
}

type watcher struct {
	front   *Front
	socket  *websocket.Conn
	request *http.Request
	id      string
	version version
	// sent counts documents.
	sent     int
	caughtUp bool
}

// follow sends a catchup with the first page of documents, then each later one, and then how the job ended.
func (w *watcher) follow(ctx context.Context) error {
	for pinged := time.Now(); ; {
		if !w.front.holdsKey(w.request) {
			return errKeyReplaced
		}
		j, err := w.front.find(ctx, w.id)
		if err == nil {
			err = w.sendPage(ctx, j)
		}
		switch {
		case err != nil:
			return err
		case w.sent < j.documents():
			continue
		case j.State.Ended():
			return w.sendEnd(ctx, j)
		case time.Since(pinged) > pingInterval:
			pinged = time.Now()
			go w.socket.Ping(ctx) //nolint:errcheck // only the traffic matters
		}
		select {
		case <-time.After(watchInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (w *watcher) sendPage(ctx context.Context, j job) error {
	docs, err := w.front.page(ctx, j, w.sent, pageDocuments)
	if err != nil {
		return err
	}
	w.sent += len(docs)
	if !w.caughtUp {
		w.caughtUp = true
		catchup := j.reply(docs)
		if w.sent < j.documents() {
			catchup.Status, catchup.Error = scraping, "" // clients stop listening at any other
		}
		return w.send(ctx, message{Type: "catchup", Data: catchup})
	}
	for _, doc := range docs {
		if err := w.send(ctx, message{Type: "document", Data: doc}); err != nil {
			return err
		}
	}
	return nil
}

// sendEnd keeps done for a job that completed, which is how every client reads it.
func (w *watcher) sendEnd(ctx context.Context, j job) error {
	last := j.reply([]document{})
	if last.Status == completed {
		return w.send(ctx, message{Type: "done", Data: last})
	}
	// A v2 client learns of a cancellation only from a status. A v1 client would repeat its documents.
	if last.Status == cancelled && w.version == v2 {
		if err := w.send(ctx, message{Type: "catchup", Data: last}); err != nil {
			return err
		}
	}
	return w.sendError(ctx, failureOf(j.Status))
}

func (w *watcher) sendError(ctx context.Context, text string) error {
	return w.send(ctx, message{Type: "error", Data: gin.H{"error": text}, Error: text})
}

func (w *watcher) send(ctx context.Context, m message) error {
	encoded, err := tool.JSON(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	return w.socket.Write(ctx, websocket.MessageText, encoded)
}

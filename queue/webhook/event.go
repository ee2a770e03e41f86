package webhook

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"iter"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// A batch stays under the 1 MiB that many web servers accept by default.
const batchItems, batchBytes = 100, 512 << 10

// Event is something that happened to a job or a monitor.
type Event struct {
	ID   string    `json:"id"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	// Data is a job's status at that moment, or a monitor's changes.
	Data json.RawMessage `json:"data"`
	// Rows are the new rows of a JobRows.
	Rows []json.RawMessage `json:"rows,omitempty"`
}

// NewEvent returns an event that happens now.
func NewEvent(kind string, data any) Event {
	return Event{ID: "msg_" + rand.Text(), Type: kind, At: time.Now().UTC(), Data: encode(data)}
}

func (e Event) size() int {
	size := len(e.Data)
	for _, row := range e.Rows {
		size += len(row)
	}
	return size
}

// Batches splits rows or changes into those of one event each, with the index of each batch's first. An item that is too
// large for a batch goes alone.
func Batches[Item ~[]byte](items []Item) iter.Seq2[int, []json.RawMessage] {
	return func(yield func(int, []json.RawMessage) bool) {
		for next := 0; next < len(items); {
			first, room := next, batchBytes
			var batch []json.RawMessage
			for ; next < len(items) && len(batch) < batchItems && (batch == nil || len(items[next]) <= room); next++ {
				batch, room = append(batch, json.RawMessage(items[next])), room-len(items[next])
			}
			if !yield(first, batch) {
				return
			}
		}
	}
}

// encode leaves rows as they were stored, with no HTML escaped.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // events hold only what has been encoded before
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// With returns the event with one more member in its data, or another value for one.
func (e Event) With(name string, value any) Event {
	data := map[string]json.RawMessage{}
	_ = json.Unmarshal(e.Data, &data) // it is always an object
	data[name] = encode(value)
	e.Data = encode(data)
	return e
}

// Message is one POST of JSON.
type Message struct {
	Header http.Header
	Body   []byte
}

// A Dialect turns an event into any number of messages. It is called for each attempt, in whichever process delivers,
// and must give the same messages in the same order each time.
type Dialect func(hook Hook, event Event) ([]Message, error)

// standard is the Dialect of the Standard Webhooks specification.
func standard(hook Hook, event Event) ([]Message, error) {
	if event.Type == JobRows {
		event = event.With("rows", event.Rows)
	}
	body := encode(struct {
		Type      string          `json:"type"`
		Timestamp time.Time       `json:"timestamp"`
		Data      json.RawMessage `json:"data"`
	}{event.Type, event.At, event.Data})
	now, header := time.Now(), http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, event.ID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if hook.Secret != "" {
		signer, err := standardwebhooks.NewWebhook(hook.Secret)
		if err != nil {
			return nil, err
		}
		signature, err := signer.Sign(event.ID, now, body)
		if err != nil {
			return nil, err
		}
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	}
	return []Message{{header, body}}, nil
}

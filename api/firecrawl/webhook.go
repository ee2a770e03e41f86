package firecrawl

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// DialectName is the name under which every process must have Dialect.
const DialectName = "firecrawl"

const (
	started         = "started"
	pageEvent       = "page"
	signatureHeader = "X-Firecrawl-Signature"
	// maxWebhookBytes bounds a webhook's options, which each of its messages repeats.
	maxWebhookBytes = 64 << 10
)

// eventsOf are the queue's events from which Firecrawl's are made.
var eventsOf = map[string]string{started: webhook.JobStarted, pageEvent: webhook.JobRows, completed: webhook.JobEnded, failed: webhook.JobEnded}

// reservedHeaders frame a message, or are the front's own.
var reservedHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", signatureHeader}

// wording is a hook's Options.
type wording struct {
	shape
	Events   []string        `json:"events"`
	Header   http.Header     `json:"header,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

type webhookOptions struct {
	*request
	url     string
	wording wording
}

func (w *webhookOptions) take(name string, value gjson.Result) (err error) {
	switch {
	case isEmpty(value, emptyDepth):
		return nil
	case len(value.Raw) > maxWebhookBytes:
		return invalid(name, "may have at most %d KiB", maxWebhookBytes>>10)
	case value.Type == gjson.String:
		w.url = value.Str
	default:
		err = w.read(name, value, options{"url": text(&w.url), "headers": w.setHeaders, "metadata": w.setMetadata, "events": each(w.addEvent)})
	}
	if err == nil {
		w.url, err = crawl.GivenURL("webhook.url", w.url)
	}
	return err
}

func (w *webhookOptions) addEvent(name string, value gjson.Result) error {
	w.wording.Events = append(w.wording.Events, value.Str)
	return choice(new(string), started, pageEvent, completed, failed)(name, value)
}

func (w *webhookOptions) setMetadata(name string, value gjson.Result) error {
	if !value.IsObject() {
		return invalid(name, "must be an object")
	}
	w.wording.Metadata = json.RawMessage(value.Raw)
	return nil
}

func (w *webhookOptions) setHeaders(name string, value gjson.Result) error {
	var given map[string]string
	if json.Unmarshal([]byte(value.Raw), &given) != nil {
		return invalid(name, "must be an object of strings")
	}
	w.wording.Header = http.Header{}
	for header, line := range given {
		if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(line) || slices.Contains(reservedHeaders, http.CanonicalHeaderKey(header)) {
			return invalid(name, "%.100q is not a header that can be set, with a value of one line", header)
		}
		w.wording.Header.Set(header, line)
	}
	return nil
}

// hook is nil if the request has no webhook.
func (w *webhookOptions) hook(documents shape) (hook *webhook.Hook, err error) {
	if w.url == "" {
		return nil, nil
	}
	if w.wording.shape = documents; len(w.wording.Events) == 0 {
		w.wording.Events = []string{started, pageEvent, completed, failed}
	}
	hook = &webhook.Hook{URL: w.url, Dialect: DialectName}
	for _, event := range w.wording.Events {
		if !slices.Contains(hook.Events, eventsOf[event]) {
			hook.Events = append(hook.Events, eventsOf[event])
		}
	}
	hook.Options, err = json.Marshal(w.wording)
	return hook, err
}

type eventBody struct {
	Success  bool            `json:"success"`
	Type     string          `json:"type"`
	ID       string          `json:"id"`
	Data     []document      `json:"data"`
	Metadata json.RawMessage `json:"metadata"`
	Error    string          `json:"error,omitempty"`
}

// Dialect words events as Firecrawl does, and signs them with the secret that the settings have at each attempt.
func Dialect(current func() settings.Settings) webhook.Dialect {
	return func(hook webhook.Hook, event webhook.Event) (messages []webhook.Message, err error) {
		w := wording{Metadata: json.RawMessage(`{}`)}
		if err := json.Unmarshal(hook.Options, &w); err != nil {
			return nil, err
		}
		bodies, err := w.bodiesOf(event)
		if err != nil {
			return nil, err
		}
		for _, body := range bodies {
			encoded, err := tool.JSON(body)
			if err != nil {
				return nil, err
			}
			messages = append(messages, webhook.Message{Header: w.headerFor(encoded, current().FirecrawlWebhookSecret), Body: encoded})
		}
		return messages, nil
	}
}

// bodiesOf gives one for each document of an event's rows. A cancelled job counts as failed, or its receiver would go on waiting.
func (w wording) bodiesOf(event webhook.Event) ([]eventBody, error) {
	var status queue.Status
	if err := json.Unmarshal(event.Data, &status); err != nil {
		return nil, err
	}
	body := eventBody{Success: true, ID: uuidOf(status.Job), Data: []document{}, Metadata: w.Metadata}
	name := map[string]string{webhook.JobStarted: started, webhook.JobRows: pageEvent, webhook.JobEnded: completed}[event.Type]
	if name == completed && stateOf(status) != completed {
		name, body.Success, body.Error = failed, false, failureOf(status)
	}
	body.Type = map[string]string{crawl.KindCrawl: "crawl", crawl.KindBatch: "batch_scrape"}[status.Kind] + "." + name
	switch {
	case !slices.Contains(w.Events, name):
		return nil, nil
	case name != pageEvent:
		return []eventBody{body}, nil
	}
	docs, err := w.documentsOf(event.Rows)
	bodies := make([]eventBody, len(docs))
	for i := range docs {
		body.Data = docs[i : i+1]
		bodies[i] = body
	}
	return bodies, err
}

func (w wording) headerFor(body []byte, secret string) http.Header {
	header := http.Header{}
	maps.Copy(header, w.Header)
	header.Set("Content-Type", "application/json")
	if secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		header.Set(signatureHeader, "sha256="+hex.EncodeToString(mac.Sum(nil)))
	}
	return header
}

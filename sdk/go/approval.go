package swarmtab

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
)

// noticesHeader asks the server to send a line of JSON, before the result, when a call waits for the owner.
const noticesHeader = "Swarmtab-Notices"

// Approval is what a call waits for.
type Approval struct {
	ID     string `json:"id"`
	Gate   string `json:"gate"`
	Target string `json:"target"`
	// Command is what the owner runs to give it.
	Command string `json:"command"`
	// Message says all of this to a person.
	Message string `json:"message"`
}

func printApproval(approval Approval) { fmt.Fprintln(os.Stderr, "swarmtab:", approval.Message) }

// readPastNotices reports the notices that a reply starts with, and returns the rest of it.
func (c *Client) readPastNotices(response *http.Response) ([]byte, error) {
	if response.Header.Get("Content-Type") != "application/x-ndjson" {
		return io.ReadAll(response.Body)
	}
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadBytes('\n')
		var notice struct{ Approval *Approval }
		if err != nil || !bytes.HasPrefix(line, []byte(`{"approval":`)) || json.Unmarshal(line, &notice) != nil {
			return line, err
		}
		if notice.Approval != nil {
			c.onApproval(*notice.Approval)
		}
	}
}

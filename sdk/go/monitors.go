package swarmtab

import (
	"context"
	"encoding/json"
	"time"
)

// MonitorStatus is where a monitor stands.
type MonitorStatus struct {
	Monitor   string    `json:"monitor"`
	URL       string    `json:"url"`
	Space     string    `json:"space"`
	CreatedAt time.Time `json:"created_at"`
	// Every is the seconds between checks.
	Every int `json:"every"`
	// State is active, cancelled or failed.
	State string `json:"state"`
	// NextAt is zero once it is cancelled, and CheckedAt before its first check.
	NextAt      time.Time `json:"next_at,omitzero"`
	CheckedAt   time.Time `json:"checked_at,omitzero"`
	Checks      int       `json:"checks"`
	Pages       int       `json:"pages"`
	ChangeCount int       `json:"change_count"`
	// FailedChecks counts the latest checks in a row that read no page, and FailedPages those that the last could not read.
	FailedChecks int `json:"failed_checks,omitempty"`
	FailedPages  int `json:"failed_pages,omitempty"`
	// FirstOffset is that of the oldest change that is still kept.
	FirstOffset int    `json:"first_offset"`
	Note        string `json:"note,omitempty"`
	// Warnings are the reasons to doubt what the last check extracted.
	Warnings []Warning `json:"warnings,omitempty"`
	// Login says, of a monitor just set, that it carries a login.
	Login bool `json:"login,omitempty"`
	// Webhook is nil unless the monitor has one.
	Webhook *WebhookStatus `json:"webhook,omitempty"`
}

// MonitorList is a page of monitors, newest first.
type MonitorList struct {
	Monitors   []MonitorStatus `json:"monitors"`
	NextOffset *int            `json:"next_offset"`
}

// ChangePage is a monitor's status with some of its changes, oldest first.
type ChangePage struct {
	MonitorStatus
	Changes []Change `json:"changes"`
	// NextOffset is nil when no later change is known yet. ChangeCount is then the offset at which to look next time.
	NextOffset *int `json:"next_offset"`
}

// CheckResult holds the changes that were found while a check was waited for.
type CheckResult struct {
	ChangePage
	// Finished is false if the check goes on.
	Finished bool `json:"finished"`
	// Check is what the monitor's Checks will be once it is.
	Check int `json:"check"`
}

// Change is what a check found on one page.
type Change struct {
	URL string `json:"url"`
	// FinalURL is set when redirects led elsewhere.
	FinalURL string    `json:"final_url,omitempty"`
	At       time.Time `json:"at"`
	// Change is new, changed or removed.
	Change string `json:"change"`
	// Fields holds the extracted values that differ.
	Fields map[string]FieldChange `json:"fields,omitempty"`
	// Diff is a unified diff of text, of a list of records, or of long values.
	Diff string `json:"diff,omitempty"`
	// Truncated says that more changed than is shown.
	Truncated bool `json:"truncated,omitempty"`
	// Row is the page's new row. A removed page has none.
	Row *Row `json:"row,omitempty"`
	// Note and Warnings are set in the one change that stands for a redesign. It has the monitor's URL, and no Row.
	Note     string    `json:"note,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// FieldChange is a field's value before and after. An absent one is null.
type FieldChange struct {
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// Monitor sets a monitor in the session's space, from a "url" or a "job".
func (c *Client) Monitor(ctx context.Context, args Args) (*MonitorStatus, error) {
	return siteData[MonitorStatus](ctx, c, "monitor", args)
}

// Monitors lists the monitors of the session's space. args may hold "offset" and "limit".
func (c *Client) Monitors(ctx context.Context, args Args) (*MonitorList, error) {
	return siteData[MonitorList](ctx, c, "monitors", args)
}

// MonitorChanges returns a page of a monitor's changes. args may hold "offset" and "limit".
func (c *Client) MonitorChanges(ctx context.Context, monitor string, args Args) (*ChangePage, error) {
	return siteData[ChangePage](ctx, c, "monitors", withArgs(args, Args{"monitor": monitor}))
}

// CheckMonitor runs a monitor's next check now, and waits for it for the seconds in "wait": 20 unless set.
func (c *Client) CheckMonitor(ctx context.Context, monitor string, args Args) (*CheckResult, error) {
	return siteData[CheckResult](ctx, c, "check", withArgs(args, Args{"monitor": monitor}))
}

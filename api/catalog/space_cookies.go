package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/swarmtab/swarmtab/api/cookiefile"
	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
)

type exportCookiesArgs struct {
	Path string `json:"path" help:"a name among your files; cookies.json unless set"`
}

func (c *Catalog) exportCookies(ctx context.Context, call *tool.Call, args exportCookiesArgs) (tool.Result, error) {
	folder := call.Session.Files
	name, inside := folder.Name(cmp.Or(args.Path, "cookies.json"))
	if !inside {
		return tool.Result{}, &files.OutsideError{Path: args.Path, Folder: "your files"}
	}
	if err := call.Gate(ctx, policy.Cookies, policy.CookieExport(call.Session.Space())); err != nil {
		return tool.Result{}, err
	}
	cookies, err := call.Session.Cookies(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	content, err := json.MarshalIndent(orEmpty(cookies), "", "  ")
	if err != nil {
		return tool.Result{}, err
	}
	saved, err := call.Session.SaveConcealed(name, content)
	if err != nil {
		return tool.Result{}, err
	}
	data := map[string]any{"name": saved.Name, "path": folder.Path(saved.Name), "bytes": saved.Bytes, "count": len(cookies)}
	return tool.Textf(data, "Wrote %d cookies to %s. You cannot read it, but you can import it, or hand it over with `files outbox`.", len(cookies), folder.Path(saved.Name)), nil
}

type importCookiesArgs struct {
	Path string `json:"path" required:"true" help:"a JSON list of cookies, among your files or in the Inbox"`
}

func (c *Catalog) importCookies(ctx context.Context, call *tool.Call, args importCookiesArgs) (tool.Result, error) {
	file, err := c.openOwnOrInbox(call, args.Path)
	if err != nil {
		return tool.Result{}, err
	}
	defer file.Close()
	cookies, expired, err := cookiefile.Read(file)
	if err != nil {
		return tool.Result{}, err
	}
	if err := call.Gate(ctx, policy.Cookies, policy.CookieImport(filepath.Base(args.Path), call.Session.Space())); err != nil {
		return tool.Result{}, err
	}
	if err := call.Session.AddCookies(ctx, cookies); err != nil {
		return tool.Result{}, err
	}
	result := tool.Textf(map[string]int{"count": len(cookies), "expired": expired}, "Imported %d cookies. Reload a page that should see them.", len(cookies))
	if expired > 0 {
		result.Text += fmt.Sprintf(" %d more had expired, and were left out.", expired)
	}
	return result, nil
}

func (c *Catalog) openOwnOrInbox(call *tool.Call, path string) (*os.File, error) {
	file, err := call.Session.Files.Open(path)
	if err == nil {
		return file, nil
	}
	file, inboxErr := c.Files.Inbox.Open(strings.TrimPrefix(path, "inbox/"))
	if _, outside := errors.AsType[*files.OutsideError](inboxErr); outside {
		return nil, err
	}
	if _, missing := errors.AsType[*files.MissingError](inboxErr); missing {
		return nil, &files.MissingError{Path: path, Folder: "your files or the Inbox"}
	}
	return file, inboxErr
}

package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// CookieError names the cookies that the browser would not take. It took the others.
type CookieError struct{ Names []string }

func (e *CookieError) Error() string {
	return fmt.Sprintf("the browser refused the cookies %q; check their domain, path, characters and size, "+
		"and that a __Secure- or __Host- name is marked secure", e.Names)
}

// ErrorCode implements errcode.Coded.
func (*CookieError) ErrorCode() errcode.Code { return errcode.InvalidArguments }

// Jar is the cookies of one browser context.
type Jar struct {
	Browser *chrome.Target
	Context cdp.BrowserContextID
}

// Cookies returns them all, in a fixed order.
func (j Jar) Cookies(ctx context.Context) ([]identity.Cookie, error) {
	reply, err := cdp.Call(ctx, j.Browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: j.Context})
	return fromBrowser(reply.Cookies), err
}

// CookiesFor returns the cookies that tab would send to url.
func CookiesFor(ctx context.Context, tab cdp.Session, url string) ([]identity.Cookie, error) {
	reply, err := cdp.Call(ctx, tab, network.GetCookies, network.GetCookiesParams{URLs: []string{url}})
	return fromBrowser(reply.Cookies), err
}

// SetCookies adds or replaces cookies. If some are invalid, the error is a *CookieError.
func (j Jar) SetCookies(ctx context.Context, cookies []identity.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	if err := j.set(ctx, cookies...); !isRefusal(err) {
		return err
	}
	// One bad cookie fails the whole call, and the browser does not say which.
	var refused []string
	for _, cookie := range cookies {
		if err := j.set(ctx, cookie); isRefusal(err) {
			refused = append(refused, cookie.Name)
		} else if err != nil {
			return err
		}
	}
	if refused != nil {
		return &CookieError{refused}
	}
	return nil
}

// Clear removes every cookie.
func (j Jar) Clear(ctx context.Context) error {
	_, err := cdp.Call(ctx, j.Browser, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: j.Context})
	return err
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}

func (j Jar) set(ctx context.Context, cookies ...identity.Cookie) error {
	params := storage.SetCookiesParams{BrowserContextID: j.Context}
	for _, c := range cookies {
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: sameSite(c),
		})
	}
	_, err := cdp.Call(ctx, j.Browser, storage.SetCookies, params)
	return err
}

// sameSite reads the spellings of cookie export tools. Some write None for an insecure cookie that had no attribute,
// and the browser would silently drop such a cookie.
func sameSite(c identity.Cookie) network.CookieSameSite {
	switch strings.ToLower(c.SameSite) {
	case "strict":
		return network.CookieSameSiteStrict
	case "lax":
		return network.CookieSameSiteLax
	case "none", "no_restriction":
		if c.Secure {
			return network.CookieSameSiteNone
		}
	}
	return ""
}

func fromBrowser(all []*network.Cookie) []identity.Cookie {
	var cookies []identity.Cookie
	for _, c := range all {
		// Restored without its partition, an embedded site's cookie would go to that site everywhere.
		if c.PartitionKeyOpaque || c.PartitionKey != nil && c.PartitionKey.HasCrossSiteAncestor {
			continue
		}
		cookies = append(cookies, identity.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: string(c.SameSite),
		})
	}
	slices.SortFunc(cookies, func(a, b identity.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
	return cookies
}

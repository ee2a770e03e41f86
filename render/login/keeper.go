package login

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// saveInterval is how often the login is compared with the last save. It polls because
	// cookie changes raise no event.
	saveInterval = 500 * time.Millisecond
	// saveTimeout bounds one read of the login, and originTimeout one origin within it.
	saveTimeout   = 15 * time.Second
	originTimeout = 5 * time.Second
	// maxOrigins and maxStorageBytes bound a login, which is restored origin by origin at each use. Beyond them, the
	// least recently changed origin is dropped.
	maxOrigins      = 64
	maxStorageBytes = 32 << 20
)

// Keeper follows a context's login. It reads again only the origins that changed.
type Keeper struct {
	storage *Storage
	logger  *slog.Logger

	staleMu sync.Mutex
	stale   map[string]bool

	mu     sync.Mutex
	stored map[string]identity.Storage
	// order has the keys of stored, least recently changed first.
	order []string
}

// NewKeeper starts from the storage that was restored into the context.
func NewKeeper(s *Storage, restored map[string]identity.Storage, logger *slog.Logger) *Keeper {
	k := &Keeper{storage: s, logger: logger, stale: map[string]bool{}, stored: map[string]identity.Storage{}, order: slices.Sorted(maps.Keys(restored))}
	maps.Copy(k.stored, restored)
	return k
}

// Watch notes the changes that a tab makes. Call it before the tab runs.
func (k *Keeper) Watch(tab *chrome.Target) {
	chrome.Send(tab, domstorage.Enable, cdp.Empty{})
	chrome.On(tab, domstorage.DomStorageItemAdded, func(ev domstorage.EventDomStorageItemAdded) { k.touchLocal(ev.StorageID) })
	chrome.On(tab, domstorage.DomStorageItemUpdated, func(ev domstorage.EventDomStorageItemUpdated) { k.touchLocal(ev.StorageID) })
	chrome.On(tab, domstorage.DomStorageItemRemoved, func(ev domstorage.EventDomStorageItemRemoved) { k.touchLocal(ev.StorageID) })
	chrome.On(tab, domstorage.DomStorageItemsCleared, func(ev domstorage.EventDomStorageItemsCleared) { k.touchLocal(ev.StorageID) })
	chrome.On(tab, storage.IndexedDBListUpdated, func(ev storage.EventIndexedDBListUpdated) { k.touch(ev.Origin) })
	chrome.On(tab, storage.IndexedDBContentUpdated, func(ev storage.EventIndexedDBContentUpdated) { k.touch(ev.Origin) })

	// No event comes for a Clear-Site-Data header, or for a write as the tab opens or closes.
	var origin string
	chrome.On(tab, page.FrameNavigated, func(ev page.EventFrameNavigated) {
		if ev.Frame.ParentID != "" {
			return
		}
		k.touch(origin)
		origin = ev.Frame.SecurityOrigin
		k.touch(origin)
		chrome.Send(tab, storage.TrackIndexedDBForOrigin, storage.TrackIndexedDBForOriginParams{Origin: origin})
	})
	tab.OnEnd(func(*chrome.Target) { k.touch(origin) })
}

func (k *Keeper) touchLocal(id *domstorage.StorageID) {
	if id.IsLocalStorage {
		k.touch(id.SecurityOrigin)
	}
}

func (k *Keeper) touch(origin string) {
	if IsWebOrigin(origin) {
		k.staleMu.Lock()
		defer k.staleMu.Unlock()
		k.stale[strings.TrimSuffix(origin, "/")] = true
	}
}

func (k *Keeper) takeStale() []string {
	k.staleMu.Lock()
	defer k.staleMu.Unlock()
	defer clear(k.stale)
	return slices.Sorted(maps.Keys(k.stale))
}

// Login returns the present login. An origin that cannot be read just now keeps
// its last known storage, and is tried again next time.
func (k *Keeper) Login(ctx context.Context) (identity.Login, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// Cookies come first, so that no slow origin can use up the time for them.
	cookies, err := k.storage.Cookies(ctx)
	if err != nil {
		return identity.Login{}, err
	}
	for _, origin := range k.takeStale() {
		if err := k.refresh(ctx, origin); err != nil {
			k.touch(origin)
			if !errors.Is(err, context.Canceled) {
				k.logger.Warn("could not read a site's storage", "error", err)
			}
		}
	}
	login := identity.Login{Cookies: cookies}
	if len(k.stored) > 0 {
		login.Storage = maps.Clone(k.stored)
	}
	return login, nil
}

func (k *Keeper) refresh(ctx context.Context, origin string) error {
	ctx, cancel := context.WithTimeout(ctx, originTimeout)
	defer cancel()
	stored, skipped, err := k.storage.Read(ctx, origin)
	if err != nil {
		return err
	}
	if reflect.DeepEqual(stored, k.stored[origin]) {
		return nil
	}
	if len(skipped) > 0 {
		k.logger.Warn("part of a site's IndexedDB is left out of the login", "origin", origin, "parts", skipped)
	}
	k.forget(origin)
	if size(stored) > 0 {
		k.stored[origin], k.order = stored, append(k.order, origin)
	}
	for len(k.order) > maxOrigins || size(slices.Collect(maps.Values(k.stored))...) > maxStorageBytes {
		k.logger.Warn("the login is full, so its oldest site's storage is left out", "origin", k.order[0])
		k.forget(k.order[0])
	}
	return nil
}

func (k *Keeper) forget(origin string) {
	delete(k.stored, origin)
	k.order = slices.DeleteFunc(k.order, func(o string) bool { return o == origin })
}

func size(all ...identity.Storage) (bytes int) {
	for _, stored := range all {
		bytes += len(stored.IndexedDB)
		for key, value := range stored.Local {
			bytes += len(key) + len(value)
		}
	}
	return bytes
}

// SaveChanges calls save whenever the login differs from the last one saved, starting from the current
// login. flush checks at once. stop checks once more, and returns after the last save. A login that could
// not be read is never saved.
func (k *Keeper) SaveChanges(ctx context.Context, save func(identity.Login) error) (flush func(context.Context), stop func(), err error) {
	last, err := k.Login(ctx)
	if err != nil {
		return nil, nil, err
	}
	var looking sync.Mutex
	look := func(ctx context.Context) {
		looking.Lock()
		defer looking.Unlock()
		ctx, cancel := context.WithTimeout(ctx, saveTimeout)
		defer cancel()
		if now, err := k.Login(ctx); err == nil && !reflect.DeepEqual(now, last) && save(now) == nil {
			last = now
		}
	}
	stopping := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-time.After(saveInterval):
				look(context.Background())
			case <-stopping:
				look(context.Background())
				return
			}
		}
	})
	return look, func() {
		close(stopping)
		running.Wait()
	}, nil
}

// Package live shows a tab as a stream of pictures, and passes a person's mouse
// and keyboard into it.
package live

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// frameGap limits the stream to about ten frames a second, so that watching takes little CPU from the agents.
	frameGap = 100 * time.Millisecond
	// quality is a JPEG quality at which small text is still legible.
	quality = 70
	// maxSide bounds a picture's width and height in pixels.
	maxSide = 1920
)

// Frame is one picture of a tab's viewport.
type Frame struct {
	JPEG []byte
	// Width and Height are the viewport's in CSS pixels, the units of an Input. The picture may be smaller.
	Width, Height float64
	// At is when the picture was taken.
	At time.Time
}

// Screen is one tab's picture and input. It costs nothing while nobody watches,
// and is safe for concurrent use.
type Screen struct {
	tab *chrome.Target

	mu       sync.Mutex
	watchers map[chan Frame]struct{}
	latest   *Frame
}

// NewScreen must be called only once per tab, since Chromium keeps one stream for each.
func NewScreen(tab *chrome.Target) *Screen {
	s := &Screen{tab: tab, watchers: map[chan Frame]struct{}{}}
	chrome.On(tab, page.ScreencastFrame, s.publish)
	return s
}

// Frames yields the present picture and then each change, until ctx or the tab
// ends. A slow reader skips to the newest frame.
func (s *Screen) Frames(ctx context.Context) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		frames := s.join()
		defer s.leave(frames)
		for {
			select {
			case frame := <-frames:
				if !yield(frame) {
					return
				}
			case <-ctx.Done():
				return
			case <-s.tab.Done():
				return
			}
		}
	}
}

func (s *Screen) join() chan Frame {
	frames := make(chan Frame, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.watchers) == 0 {
		chrome.Send(s.tab, page.StartScreencast, page.StartScreencastParams{
			Format: page.StartScreencastFormatJpeg, Quality: new(int64(quality)), MaxWidth: maxSide, MaxHeight: maxSide,
			// Otherwise a change made while a frame awaits its acknowledgement is never shown.
			MaxFramesInFlight: 1, SendLastFrame: new(true),
		})
	}
	if s.latest != nil {
		frames <- *s.latest
	}
	s.watchers[frames] = struct{}{}
	return frames
}

func (s *Screen) leave(frames chan Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.watchers, frames)
	if len(s.watchers) == 0 {
		s.latest = nil
		chrome.Send(s.tab, page.StopScreencast, cdp.Empty{})
	}
}

func (s *Screen) publish(ev page.EventScreencastFrame) {
	time.AfterFunc(frameGap, func() {
		chrome.Send(s.tab, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: ev.SessionID})
	})
	frame := Frame{JPEG: ev.Data, Width: ev.Metadata.DeviceWidth, Height: ev.Metadata.DeviceHeight, At: time.Now()}
	if seconds := float64(ev.Metadata.Timestamp); seconds > 0 {
		frame.At = time.UnixMicro(int64(seconds * 1e6))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for frames := range s.watchers {
		s.latest = &frame
		select {
		case <-frames:
		default:
		}
		frames <- frame
	}
}

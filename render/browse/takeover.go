package browse

import (
	"context"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/live"
)

// concealPatience bounds the look at a field before the owner's key goes to it.
const concealPatience = 2 * time.Second

func humanControl() error {
	return control.Errorf("human_control", "the owner has the browser at the moment; wait, then read the page again")
}

func (s *Session) agentsTurn() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.takeover != nil {
		return humanControl()
	}
	return nil
}

// OwnerTyped reports whether the owner has ever typed into this session's browser.
func (s *Session) OwnerTyped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ownerTyped
}

// Takeover is the owner's hold on a session's browser. While it lasts the
// agent's calls fail with human_control, and the logs keep nothing that a page
// could have made of the keys. What the owner types stays masked afterwards.
type Takeover struct {
	session *Session

	mu sync.Mutex
	// entry is the text typed since the focus last moved.
	entry []rune
}

// TakeOver gives the browser to the owner, ending any call that is using it.
// If the owner has it already, it returns that same Takeover.
func (s *Session) TakeOver(ctx context.Context) (takeover *Takeover, err error) {
	if _, err := s.current(ctx); err != nil {
		return nil, err
	}
	s.update(func() {
		if s.takeover == nil {
			s.takeover = &Takeover{session: s}
		}
		takeover = s.takeover
		for _, t := range s.tabs {
			if t.interrupt != nil {
				t.interrupt(humanControl())
			}
		}
	})
	s.journal.Withhold(true)
	return takeover, nil
}

// Takeover returns the owner's hold on the browser, or nil if the agent has it.
func (s *Session) Takeover() *Takeover {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.takeover
}

// Release gives the browser back to the agent.
func (o *Takeover) Release(ctx context.Context) {
	s := o.session
	if o.on(ctx, func(t *tab) error { o.endEntry(ctx, t); return nil }) != nil {
		o.mu.Lock()
		s.secrets.Typed(string(o.entry))
		o.mu.Unlock()
	}
	s.update(func() {
		if s.takeover == o {
			s.takeover = nil
			s.journal.Withhold(false)
		}
	})
}

// Send passes one of the owner's mouse, key or paste events to the active tab.
// Send them one at a time; one that opens a dialog returns when that is answered.
func (o *Takeover) Send(ctx context.Context, in live.Input) error {
	return o.on(ctx, func(t *tab) error {
		switch key := in.Type == "keydown"; {
		case in.Typed() != "":
			o.addToEntry(ctx, t, in.Typed())
		case key && in.Key == "Backspace":
			o.entry = o.entry[:max(0, len(o.entry)-1)]
		case key && (in.Key == "Enter" || in.Key == "Tab"), in.Type == "mousedown":
			o.endEntry(ctx, t)
		}
		return t.Screen.Send(ctx, in)
	})
}

// Tabs lists the session's tabs.
func (o *Takeover) Tabs(ctx context.Context) []TabInfo { return o.session.listTabs(ctx) }

// SwitchTab makes a tab the active one.
func (o *Takeover) SwitchTab(id string) error { return o.session.activate(id) }

// Dialog returns the dialog that holds the active tab, or nil. The input that
// opened it does not return until it is answered.
func (o *Takeover) Dialog() *Dialog {
	s := o.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active == nil || s.dialogHolding(s.active) == nil {
		return nil
	}
	return new(*s.dialogHolding(s.active).dialog)
}

// AnswerDialog accepts or dismisses the open dialog. text answers a prompt, and is then a secret too.
func (o *Takeover) AnswerDialog(ctx context.Context, accept bool, text *string) error {
	if text != nil && *text != "" {
		o.session.secrets.Typed(*text)
		o.session.update(func() { o.session.ownerTyped = true })
	}
	_, err := o.session.answer(ctx, accept, text)
	return err
}

// on sends one input to the active tab, in its turn.
func (o *Takeover) on(ctx context.Context, send func(*tab) error) error {
	if o.session.Takeover() != o {
		return control.Errorf("not_found", "the browser has been given back to the agent")
	}
	t, err := o.session.current(ctx)
	if err != nil {
		return err
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return send(t)
}

// addToEntry makes a secret of the field that is about to receive text.
func (o *Takeover) addToEntry(ctx context.Context, t *tab, text string) {
	o.entry = append(o.entry, []rune(text)...)
	o.session.update(func() { o.session.ownerTyped = true })
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	_ = t.page.ConcealFocused(ctx) // the entry itself is masked even if the page does not answer
}

// endEntry notes both the keys that were typed and what the fields made of
// them, before an input that may move the focus or leave the page.
func (o *Takeover) endEntry(ctx context.Context, t *tab) {
	o.session.secrets.Typed(string(o.entry))
	o.entry = nil
	if !o.session.OwnerTyped() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, concealPatience)
	defer cancel()
	_ = t.page.NoteSecrets(ctx)
}

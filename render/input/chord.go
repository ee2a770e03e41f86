package input

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"github.com/swarmtab/swarmtab/schema"
)

// The modifier bits of a key event.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

// key is one key of a US keyboard.
type key struct {
	name     string // KeyboardEvent.key
	code     string // KeyboardEvent.code
	keyCode  int64
	text     string // what it types, if anything
	shifted  bool   // typing it takes Shift
	modifier int64  // its bit, if it is a modifier
}

// Chord is a key with the modifiers that are held while it is pressed.
type Chord struct {
	held []key
	key  key
}

// ParseChord reads a chord such as "Enter", "a" or "Control+Shift+ArrowLeft".
// Names are those of KeyboardEvent.key or .code in any letter case, or a usual
// abbreviation.
func ParseChord(s string) (Chord, error) {
	var chord Chord
	rest := s
	for len(rest) > 1 {
		name, after, found := strings.Cut(rest, "+")
		if !found || after == "" {
			break
		}
		k, ok := modifierKey(strings.TrimSpace(name))
		if !ok {
			return Chord{}, badKey("%q is not a modifier; use Control, Shift, Alt or Meta", name)
		}
		chord.held, rest = append(chord.held, k), after
	}
	if len(rest) > 1 {
		rest = strings.TrimSpace(rest)
	}
	k, ok := namedKey(rest)
	if !ok {
		return Chord{}, badKey("%q is not a key; use one character or a name such as Enter, Tab, Escape, ArrowDown or Control+a", s)
	}
	chord.key = k
	switch held := chord.modifiers(); {
	case held&shift != 0:
		chord.key = withShift(k)
	case held != 0 && len(k.name) == 1 && unicode.IsUpper(rune(k.name[0])):
		chord.key = characterKey(unicode.ToLower(rune(k.name[0]))) // "Control+A" names the key, not the capital
	}
	return chord, nil
}

// Text is what the chord types into a field, if anything.
func (c Chord) Text() string {
	if c.modifiers()&^shift != 0 || c.key.text == "\r" {
		return ""
	}
	return c.key.text
}

// Command names the editing command for which the chord is the shortcut:
// selectAll, copy, cut, paste, undo, redo, or "" for none.
func (c Chord) Command() string {
	held := c.modifiers()
	if held == shift && c.key.name == "Insert" || c.key.name == "Paste" {
		return "paste"
	}
	if held&(control|meta) == 0 || held&alt != 0 {
		return ""
	}
	switch c.key.name {
	case "a":
		return "selectAll"
	case "c":
		return "copy"
	case "x":
		return "cut"
	case "v", "V":
		return "paste"
	case "z":
		return "undo"
	case "y", "Z":
		return "redo"
	}
	return ""
}

func (c Chord) modifiers() (bits int64) {
	for _, k := range c.held {
		bits |= k.modifier
	}
	return bits
}

func badKey(format string, args ...any) error {
	return &schema.ArgError{Arg: "key", Problem: fmt.Sprintf(format, args...)}
}

func modifierKey(name string) (key, bool) {
	switch strings.ToLower(name) {
	case "alt", "option":
		return key{name: "Alt", code: "AltLeft", keyCode: 18, modifier: alt}, true
	case "control", "ctrl", "controlormeta":
		return key{name: "Control", code: "ControlLeft", keyCode: 17, modifier: control}, true
	case "meta", "cmd", "command":
		return key{name: "Meta", code: "MetaLeft", keyCode: 91, modifier: meta}, true
	case "shift":
		return key{name: "Shift", code: "ShiftLeft", keyCode: 16, modifier: shift}, true
	}
	return key{}, false
}

func namedKey(name string) (key, bool) {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return characterKey(r), true
	}
	if k, ok := modifierKey(name); ok {
		return k, true
	}
	switch name = strings.ToLower(name); name {
	case "enter", "return":
		return characterKey('\r'), true
	case "esc":
		name = "escape"
	case "del":
		name = "delete"
	case "up", "down", "left", "right":
		name = "arrow" + name
	}
	for _, k := range kb.Keys {
		if name != "" && !k.Shift && (strings.EqualFold(k.Key, name) || strings.EqualFold(k.Code, name)) {
			return fromLayout(k), true
		}
	}
	return key{}, false
}

// characterKey gives the key that types r. A character that the layout lacks
// gets a key of its own, as on a keyboard that has it.
func characterKey(r rune) key {
	if r == '\n' {
		r = '\r'
	}
	// Above ASCII the table uses letters such as ą as stand-ins for named keys.
	if k, ok := kb.Keys[r]; ok && r <= unicode.MaxASCII {
		return fromLayout(k)
	}
	return key{name: string(r), text: string(r)}
}

func withShift(plain key) key {
	for _, k := range kb.Keys {
		if k.Shift && k.Code == plain.code {
			return fromLayout(k)
		}
	}
	return plain
}

func fromLayout(k *kb.Key) key {
	out := key{name: k.Key, code: k.Code, keyCode: k.Windows, shifted: k.Shift}
	if k.Print {
		out.text = k.Text
	}
	return out
}

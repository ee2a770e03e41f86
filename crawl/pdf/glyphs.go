package pdf

import (
	"math"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/swarmtab/swarmtab/crawl/pdf/layout"
)

const (
	// lineEndHyphen is what PDFium gives for a hyphen that ends a line.
	lineEndHyphen = 2
	// noCharacter stands in the page's text for that hyphen, and for a glyph without a code.
	noCharacter = 0xFFFE
	// These are flags of a font descriptor.
	fixedPitch = 1 << 0
	forceBold  = 1 << 18
	// fillAndStroke is the way of drawing text that makes a plain font look bold.
	fillAndStroke = 2
)

// Few files set the flags, so a font is also known by its name. The abbreviations are those of TeX's fonts.
var (
	boldName = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(ital)?$|-bd|(cm|sf|ec)(ss)?(bx|sx)|cmb\d`)
	monoName = regexp.MustCompile(`(?i)mono($|[^t])|courier|consol|menlo|monaco|typewriter|(source|fira|cascadia)code|nimbusmon|(cm|sf|ec|tx|t1x)(sl|i)?tt`)
)

type font struct{ bold, mono bool }

// glyphs gives a page's characters in PDFium's order, without the spaces.
func (f *file) glyphs(page handle, links []link) []layout.Glyph {
	text := f.get("FPDFText_LoadPage", page)
	defer f.call("FPDFText_ClosePage", text)
	count := f.count("FPDFText_CountChars", text)
	glyphs := make([]layout.Glyph, 0, min(count, maxPageGlyphs))
	fonts := map[handle]font{}
	var glyph layout.Glyph
	var object handle
	runeAt := f.runes(text, count)
	for i := uint64(0); i < count && len(glyphs) <= maxPageGlyphs && f.err == nil; i++ {
		r := runeAt(i)
		if utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, runeAt(i+1)); r != unicode.ReplacementChar {
				i++
			}
		}
		switch {
		case r == 0 || r == '\r' || r == '\n':
			continue
		case r == '\t' || unicode.Is(unicode.Zs, r):
			glyph.Spaced = true
			glyph.Gap = f.ok("FPDFText_IsGenerated", text, i)
			continue
		case r == lineEndHyphen:
			r = '-'
		}
		f.call("FPDFText_GetLooseCharBox", text, i, f.scratch)
		box := f.rect()
		// The characters of one object share their font and baseline, and so do letters that touch and are equally tall.
		follows := object != 0 && !glyph.Spaced && unicode.IsLetter(r) && unicode.IsLetter(glyph.Rune) &&
			box.Top == glyph.Top && box.Bottom == glyph.Bottom && math.Abs(box.Left-glyph.Right) < glyph.Size/10
		glyph.Rune, glyph.Box = r, box
		own := object
		if !follows {
			own = f.get("FPDFText_GetTextObject", text, i)
		}
		if own != object {
			object = own
			f.setPlace(&glyph, text, i)
			font := f.font(object, fonts)
			glyph.Mono = font.mono
			glyph.Bold = font.bold || f.get("FPDFTextObj_GetTextRenderMode", object) == fillAndStroke
		}
		glyph.Link = linkAt(links, glyph.Box)
		glyphs = append(glyphs, glyph)
		glyph.Spaced, glyph.Gap = false, false
	}
	return glyphs
}

// runes looks characters up in a copy of the page's text, if that has exactly one unit for each. Otherwise it asks for each.
func (f *file) runes(text handle, count uint64) func(index uint64) rune {
	var units []uint16
	if 4*count+2 <= scratchBytes && f.count("FPDFText_GetText", text, 0, count, f.scratch) == count+1 {
		data, _ := f.memory.Read(uint32(f.scratch), uint32(2*count))
		if units = unitsOf(data); slices.ContainsFunc(units, func(u uint16) bool { return utf16.IsSurrogate(rune(u)) }) {
			units = nil
		}
	}
	return func(index uint64) rune {
		if index < uint64(len(units)) && units[index] != noCharacter {
			return rune(units[index])
		}
		return rune(f.get("FPDFText_GetUnicode", text, index))
	}
}

func (f *file) setPlace(glyph *layout.Glyph, text handle, index uint64) {
	f.call("FPDFText_GetCharOrigin", text, index, f.slot(0), f.slot(2))
	glyph.X, glyph.Y = f.double(0), -f.double(2)
	size := math.Float64frombits(f.call("FPDFText_GetFontSize", text, index))
	f.call("FPDFText_GetMatrix", text, index, f.scratch)
	m := f.matrix()
	glyph.Angle = math.Atan2(-m.b*size, m.a*size)
	glyph.Size = math.Abs(size*(m.a*m.d-m.b*m.c)) / math.Hypot(m.a, m.b)
}

func (f *file) font(object handle, known map[handle]font) font {
	id := f.get("FPDFTextObj_GetFont", object)
	found, ok := known[id]
	if !ok {
		name, flags := f.text("FPDFFont_GetBaseFontName", id), f.count("FPDFFont_GetFlags", id)
		found = font{
			bold: flags&forceBold != 0 || boldName.MatchString(name),
			mono: flags&fixedPitch != 0 || monoName.MatchString(name),
		}
		known[id] = found
	}
	return found
}

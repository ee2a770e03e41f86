package regular

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The SVG names that the HTML standard restores to mixed case.
var (
	svgElements = []string{
		"altGlyph", "altGlyphDef", "altGlyphItem", "animateColor", "animateMotion", "animateTransform", "clipPath",
		"feBlend", "feColorMatrix", "feComponentTransfer", "feComposite", "feConvolveMatrix", "feDiffuseLighting",
		"feDisplacementMap", "feDistantLight", "feFlood", "feFuncA", "feFuncB", "feFuncG", "feFuncR",
		"feGaussianBlur", "feImage", "feMerge", "feMergeNode", "feMorphology", "feOffset", "fePointLight",
		"feSpecularLighting", "feSpotLight", "feTile", "feTurbulence", "foreignObject", "glyphRef",
		"linearGradient", "radialGradient", "textPath",
	}
	svgAttributes = []string{
		"attributeName", "attributeType", "baseFrequency", "baseProfile", "calcMode", "clipPathUnits",
		"diffuseConstant", "edgeMode", "filterUnits", "glyphRef", "gradientTransform", "gradientUnits",
		"kernelMatrix", "kernelUnitLength", "keyPoints", "keySplines", "keyTimes", "lengthAdjust",
		"limitingConeAngle", "markerHeight", "markerUnits", "markerWidth", "maskContentUnits", "maskUnits",
		"numOctaves", "pathLength", "patternContentUnits", "patternTransform", "patternUnits", "pointsAtX",
		"pointsAtY", "pointsAtZ", "preserveAlpha", "preserveAspectRatio", "primitiveUnits", "refX", "refY",
		"repeatCount", "repeatDur", "requiredExtensions", "requiredFeatures", "specularConstant",
		"specularExponent", "spreadMethod", "startOffset", "stdDeviation", "stitchTiles", "surfaceScale",
		"systemLanguage", "tableValues", "targetX", "targetY", "textLength", "viewBox", "viewTarget",
		"xChannelSelector", "yChannelSelector", "zoomAndPan",
	}
)

// inSVG handles a token inside an svg element. HTML within one is left to the library.
func (p *parser) inSVG() bool {
	switch p.kind {
	case html.TextToken:
		p.addText(p.data)
		return true
	case html.EndTagToken:
		for i := len(p.open) - 1; p.open[i].Namespace != ""; i-- {
			if lower(p.open[i].Data) == p.data {
				p.open = p.open[:i]
				return true
			}
		}
		return false
	}
	switch p.top().DataAtom {
	case atom.Title, atom.Desc, atom.ForeignObject:
		return false
	}
	return (p.tag == atom.Image || traitsOf(p.tag)&(breakout|irregular|block|scope|tablePart) == 0) && p.startSVG()
}

func (p *parser) startSVG() bool {
	name := restoreCase(p.data, svgElements)
	for i := range p.attrs {
		switch a := &p.attrs[i]; a.Key {
		case "xlink:actuate", "xlink:arcrole", "xlink:href", "xlink:role", "xlink:show", "xlink:title", "xlink:type",
			"xml:lang", "xml:space", "xmlns:xlink":
			a.Namespace, a.Key, _ = strings.Cut(a.Key, ":")
		default:
			a.Key = restoreCase(a.Key, svgAttributes)
		}
	}
	p.push(atom.Lookup([]byte(name)), name, p.attrs).Namespace = "svg"
	if p.selfClosing {
		p.pop()
	}
	return true
}

func restoreCase(name string, spellings []string) string {
	if len(name) < len("refX") {
		return name
	}
	for _, spelling := range spellings {
		if len(spelling) == len(name) && strings.EqualFold(spelling, name) {
			return spelling
		}
	}
	return name
}

package crawl

// PageOptions.Formats takes these too, besides markdown, text, html, links and seo.
const (
	// FormatRawHTML is the whole page as text: as it was received, or after its scripts if it was rendered.
	FormatRawHTML = "raw_html"
	// FormatAllLinks is a list of the absolute addresses of the whole page's links.
	FormatAllLinks = "all_links"
	// FormatImages is a list of the absolute addresses of the whole page's images.
	FormatImages = "images"
	// FormatPicture is a screenshot, as a data URL.
	FormatPicture = "picture"
	// FormatAttributes is PageOptions.Attributes with their values.
	FormatAttributes = "attributes"
	// FormatMetadata is a Metadata.
	FormatMetadata = "metadata"
)

// Attribute is an attribute of the elements that a CSS selector matches.
type Attribute struct {
	Selector  string   `json:"selector"`
	Attribute string   `json:"attribute"`
	Values    []string `json:"values,omitzero"`
}

// Metadata is what a page's reply and head say of it.
type Metadata struct {
	ContentType   string `json:"content_type,omitempty"`
	Description   string `json:"description,omitempty"`
	Language      string `json:"language,omitempty"`
	Keywords      string `json:"keywords,omitempty"`
	Robots        string `json:"robots,omitempty"`
	OGTitle       string `json:"og_title,omitempty"`
	OGDescription string `json:"og_description,omitempty"`
	OGImage       string `json:"og_image,omitempty"`
}

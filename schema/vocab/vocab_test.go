package vocab

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKey(t *testing.T) {
	for want, names := range map[string][]string{
		"date published": {"datePublished", "date_published", "DATE-PUBLISHED", " Date Published: "},
		"mpaa rating":    {"MPAARating", "MPAA ratings"},
		"item number":    {"Item #", "Item No.", "itemNumber"},
		"isbn 13":        {"ISBN13", "ISBN-13"},
		"categorie":      {"Catégorie"},
		"author":         {"Author(s)", "the authors"},
		"image url":      {"imageURLs", "image_urls"},
	} {
		for _, name := range names {
			assert.Equal(t, want, Key(name), name)
		}
	}
}

func TestAFieldsMeaning(t *testing.T) {
	for _, c := range []struct{ name, description, concept string }{
		{"headline", "", "title"}, {"productName", "", "title"}, {"author_name", "", "author"}, {"readyInMinutes", "", "total-time"},
		{"cuisine_style", "", "cuisine"}, {"x1", "The employer", "company"}, {"model", "Product name", "title"}, {"date", "Closing date", "deadline"},
		{"cost", "List price", "list-price"}, {"job_id", "Job or requisition number", "id"}, {"x2", "The shop's item number or product code", "sku"},
		{"writeup", "Complete text of the story", "body"}, {"identifier", "The ISBN-13", "isbn"}, {"x3", "Full time or part time", "employment-type"},
		{"novelist", "Full name", "author"}, {"company", "Who posted the job", "company"}, {"currency", "What the price is in", "currency"},
		{"what", "One line per ingredient", "ingredients"},
		{"shipping_price", "Price", ""}, {"captain", "Name of the team captain", ""}, {"author", "Full name", "author"},
	} {
		assert.Equal(t, c.concept, NewTerm(c.name, c.description).Concept.ID, c.name)
	}
}

func TestHowWellALabelFits(t *testing.T) {
	price := NewTerm("price")
	assert.Equal(t, Exact, price.Match(Key("Price")))
	assert.Equal(t, Synonym, price.Match(Key("Preis")))
	assert.Greater(t, price.Match(Key("Product price")), Near)
	assert.Less(t, price.Match(Key("Member price")), Near)
	assert.Zero(t, price.Match(Key("Shipping price")))
	assert.Zero(t, price.Match(Key("List price")))
}

func TestTheTablesAreWellFormed(t *testing.T) {
	for file, allowed := range map[string][]string{conceptsFile: strings.Fields("names asks near cues loose beside values closed avoid bound props meta"), wordsFile: {"words"}} {
		seen := map[string]bool{}
		for head, lists := range Entries(file) {
			id, _, _ := strings.Cut(head, " ")
			assert.False(t, seen[id], "%s is defined twice", id)
			seen[id] = true
			for name := range lists {
				assert.Contains(t, allowed, name, id)
			}
		}
	}
}

func TestAHeadingMayBeNumberedOrHaveAWordMore(t *testing.T) {
	methods := NewTerm("methods")
	for title, want := range map[string]Fit{
		"Methods": Exact, "4.2. Methods": Exact, "A.1 Methods": Exact, "IV. Methods": Exact, "7 Methods": Exact,
		"Method Summary": Longer, "3. Public Methods": Longer, "Methods inherited from Object": NoFit, "Fields": NoFit,
	} {
		assert.Equal(t, want, methods.Heads(title), title)
	}
	assert.Equal(t, NoFit, NewTerm("price").Heads("Shipping price"))
	assert.Equal(t, "2026 Season", Unnumbered("2026 Season"))
}

func TestMayFitNeverRefusesAKeyThatFits(t *testing.T) {
	words := []string{"our", "price", "nick", "name", "x", "birth", "place", "größe", "total", "2"}
	fitting := 0
	for _, name := range []string{"price", "nickname", "birth_place", "x", "größe"} {
		term := NewTerm(name)
		for i := range len(words) * len(words) * len(words) {
			for _, label := range []string{words[i%10] + " " + words[i/10%10], words[i%10] + " " + words[i/10%10] + " " + words[i/100]} {
				if key := Key(label); term.HeadsKey(key) > NoFit {
					fitting++
					assert.True(t, term.MayFit(key), "%s: %s", name, key)
				}
			}
		}
	}
	assert.Positive(t, fitting)
}

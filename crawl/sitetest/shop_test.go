package sitetest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func get(shop *Shop, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	shop.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func TestAShopHasExactlyItsPages(t *testing.T) {
	for _, pages := range []int{3, 52, 53, 54, 200, 5000} {
		shop := &Shop{Pages: pages}
		assert.Len(t, shop.Paths(), pages)
		assert.GreaterOrEqual(t, shop.Listings()*listingSize, shop.Products(), "every product is listed")
		assert.Equal(t, http.StatusOK, get(shop, shop.Product(shop.Products()-1).Path).Code)
		assert.Equal(t, http.StatusNotFound, get(shop, shop.Product(shop.Products()).Path).Code)
	}
}

func TestAProductPageWeighsWhatARealOneDoes(t *testing.T) {
	page := get(&Shop{Pages: 5000}, "/product/7").Body.String()
	assert.InDelta(t, 35_000, len(page), 3000)
	assert.InDelta(t, 75, strings.Count(page, "<a "), 2)
}

func TestEachStyleStatesValuesItsOwnWay(t *testing.T) {
	labels, script := &Shop{Pages: 10, Style: Labels}, &Shop{Pages: 10, Style: Script}
	page := get(labels, "/product/1").Body.String()
	assert.NotContains(t, page, "ld+json")
	assert.Contains(t, get(&Shop{Pages: 10}, "/product/1").Body.String(), "ld+json")
	assert.NotContains(t, get(script, "/product/1").Body.String(), script.Product(1).SKU)
	assert.Equal(t, page, get(script, "/content/product/1").Body.String())
}

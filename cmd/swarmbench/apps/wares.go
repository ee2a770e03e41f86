package main

import (
	"fmt"
	"strings"
)

// ware is a product of a shop.
type ware struct {
	name, sku, material, pitch string
	features                   []string
	price                      float64
}

// wares returns from low to high products of one department.
func (v inventor) wares(department string, low, high int) []ware {
	noun := department
	if !strings.Contains("Trousers Boots Gloves Socks Slippers", department) {
		noun = strings.TrimSuffix(department, "s")
	}
	return each(v.several("range", low, high), func(model string) ware {
		material := v.phrase("material")
		return ware{model + " " + material + " " + noun, strings.ToUpper(fmt.Sprintf("%.3s-%.2s%d", department, model, v.between(1000, 9999))), material,
			v.prose("pitch", 2, 3), v.several("feature", 0, 4), float64(100*v.between(9, 240)+[]int{0, 50, 95, 99}[v.between(0, 3)]) / 100}
	})
}

// description accepts the pitch with or without the features that follow it.
func (w ware) description() anyOf {
	return anyOf{w.pitch, w.pitch + "\n" + lines("%s", w.features)}
}

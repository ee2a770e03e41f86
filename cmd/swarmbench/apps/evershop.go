package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

const everShopDist = "node_modules/@evershop/evershop/dist/"

func everShop(l *lab) {
	// It imports concat-stream without declaring it.
	l.run("cp", "-r", filepath.Dir(l.npm("evershop", "@evershop/evershop@2.2.1", "concat-stream@2.0.0"))+"/.", ".")
	var stock, departments []values
	products, categories := map[string]values{}, map[string]values{}
	for _, department := range l.several("department", pagesPerSite, pagesPerSite) {
		var listed []values
		for n, w := range l.wares(department, 3, 9) {
			colour, size, left := l.phrase("colour"), l.oneOf("Small", "Medium", "Large"), l.between(min(n, 1), 3)
			stock = append(stock, values{"type": "simple", "visibility": true, "status": true, "sku": w.sku, "name": w.name, "url_key": slug(w.name), "meta_title": w.name,
				"price": w.price, "weight": 1, "qty": left, "manage_stock": true, "stock_availability": true, "category": slug(department),
				"description": everShopText(w.pitch, w.features), "attributes": []values{
					{"attribute_code": "color", "value": colour}, {"attribute_code": "size", "value": size}, {"attribute_code": "material", "value": w.material}}})
			if left > 0 { // What is sold out is not listed.
				listed = append(listed, values{"name": w.name, "price": w.price})
			}
			if n == 0 {
				products["/"+slug(department)+"/"+slug(w.name)] = values{"title": w.name, "price": w.price, "sku": w.sku, "category": department, "color": colour,
					"material": w.material, "description": w.description(), "features": w.features}
			}
		}
		about := l.phrase("pitch")
		departments = append(departments, values{"name": department, "url_key": slug(department), "status": 1, "include_in_nav": 1, "show_products": true, "description": everShopText(about, nil)})
		categories["/"+slug(department)] = values{"category": department, "description": about, "product_count": len(listed), "products": listed}
	}
	attribute := func(name string, options ...string) values {
		return values{"attribute_code": slug(name), "attribute_name": name, "type": "select", "is_required": 0, "display_on_frontend": 1, "is_filterable": 1,
			"options": each(options, func(option string) values { return values{"option_text": option} })}
	}
	// These take the place of its demo data, whose pictures it would download.
	l.write(everShopDist+"bin/seed/data/attributes.json", toJSON([]values{
		attribute("Color", phrases()["colour"]...), attribute("Size", "Small", "Medium", "Large"), attribute("Material", phrases()["material"]...)}))
	l.write(everShopDist+"bin/seed/data/categories.json", toJSON(departments))
	l.write(everShopDist+"bin/seed/data/products.json", toJSON(stock))

	const postgres, program = "/usr/lib/postgresql/15/bin/", everShopDist + "bin/evershop.js"
	database := freeAddress()
	port := strings.TrimPrefix(database, "127.0.0.1:")
	l.setenv("DB_HOST=127.0.0.1", "DB_PORT="+port, "DB_USER=shop", "DB_NAME=postgres", "NODE_CONFIG="+toJSON(values{"shop": values{"homeUrl": l.url("")}}))
	l.dropRoot()
	l.run(postgres+"initdb", "-D", "db", "-U", "shop", "--no-sync")
	l.startAt(database, postgres+"postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	l.run("node", program, "build")
	l.startNode(program, "start")
	l.run("node", program, "seed", "--attributes", "--categories", "--products")
	// A background job gives the pages their addresses.
	for deadline := time.Now().Add(startTimeout); l.run(postgres+"psql", "-XAt", "-h", "127.0.0.1", "-p", port, "-U", "shop", "-c", "SELECT count(*) FROM event", "postgres") != "0"; {
		if time.Now().After(deadline) {
			check(fmt.Errorf("the shop's jobs did not end within %v", startTimeout))
		}
		time.Sleep(time.Second)
	}
	l.site("evershop-product", text("title"), number("price"), text("sku"), text("category"), text("color"), text("material"), text("description"), texts("features")).pages(products)
	l.site("evershop-category", text("category"), text("description").described("What the page says about the category"), integer("product_count"),
		records("products", text("name"), number("price"))).pages(categories)
}

// everShopText is a paragraph and a list in the format of its editor.
func everShopText(paragraph string, list []string) []values {
	blocks := []values{{"id": "p", "type": "paragraph", "data": values{"text": paragraph}}}
	if len(list) > 0 {
		blocks = append(blocks, values{"id": "l", "type": "list", "data": values{"style": "unordered", "items": list}})
	}
	return []values{{"id": "r", "size": 1, "columns": []values{{"id": "c", "size": 1, "data": values{"blocks": blocks}}}}}
}

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

func expressCart(l *lab) {
	modules, mongo, database := l.npm("express-cart", "express-cart@1.1.17"), l.condaBin("mongodb", "4.2"), freeAddress()
	l.run("mkdir", "db")
	l.startAt(database, filepath.Join(mongo, "mongod"), "--dbpath=db", "--bind_ip=127.0.0.1", "--port="+strings.TrimPrefix(database, "127.0.0.1:"),
		"--nounixsocket", "--enableFreeMonitoring=off")
	// It writes to its own folder, so a copy is run.
	l.run("cp", "-r", filepath.Join(modules, "express-cart")+"/.", ".")
	l.setenv("NODE_PATH="+modules, "NODE_ENV=production")
	l.write("config/settings-local.json", toJSON(values{"cartTitle": "Coast Outfitters", "baseUrl": l.url(""), "databaseConnectionString": "mongodb://" + database + "/shop",
		"trackStock": true, "productsPerPage": 9, "paymentGateway": "instore", "emailHost": "127.0.0.1"}))

	var stock, menu []values
	products, categories := map[string]values{}, map[string]values{}
	for i, department := range l.several("department", pagesPerSite, pagesPerSite) {
		var listed []values
		for n, w := range l.wares(department, 3, 9) {
			sizes, colours, left := []string{"XS", "S", "M", "L", "XL"}[l.between(0, 1):l.between(4, 5)], l.several("colour", 0, 4), l.between(0, 2)
			if strings.Contains("Backpacks Blankets Aprons", department) {
				sizes = nil
			}
			options := values{}
			if len(sizes) > 0 {
				options["Size"] = values{"optName": "Size", "optLabel": "Select size", "optType": "select", "optOptions": sizes}
			}
			if len(colours) > 0 {
				options["Colour"] = values{"optName": "Colour", "optLabel": "Select colour", "optType": l.oneOf("select", "radio"), "optOptions": colours}
			}
			link := slug(w.name)
			if len(link) == 24 { // It would be taken for a database ID.
				link += "-1"
			}
			product := values{"productPermalink": link, "productTitle": w.name, "productPrice": fmt.Sprintf("%.2f", w.price), "productPublished": true, "productStock": left,
				"productTags": department, "productDescription": "<p>" + w.pitch + "</p>" + when(lines("%s", w.features), "<ul>"+lines("<li>%s</li>", w.features)+"</ul>")}
			if len(options) > 0 {
				product["productOptions"] = options
			}
			stock, listed = append(stock, product), append(listed, values{"name": w.name, "price": w.price})
			if n == 0 {
				notice := ""
				if left == 0 {
					notice = "Out of stock"
				}
				products["/product/"+link] = values{"name": w.name, "price": w.price, "availability": notice,
					"description": w.description(), "features": w.features, "sizes": sizes, "colours": colours}
			}
		}
		menu = append(menu, values{"title": department, "link": "/category/" + department, "order": i})
		categories["/category/"+department] = values{"shop_name": "Coast Outfitters", "category": department, "products": listed}
	}
	l.run(filepath.Join(mongo, "mongo"), database+"/shop", l.write("seed.js", fmt.Sprintf("db.products.insertMany(%s); db.menu.insertOne({items: %s})", toJSON(stock), toJSON(menu))))
	l.startNode("app.js")
	l.site("expresscart-product", text("name"), number("price"), text("availability").described("The notice about stock, if there is one"),
		text("description"), texts("features"), texts("sizes"), texts("colours").described("Colours to choose from")).pages(products)
	l.site("expresscart-category", text("shop_name"), text("category"), records("products", text("name"), number("price"))).pages(categories)
}

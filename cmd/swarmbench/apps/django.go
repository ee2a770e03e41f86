package main

import (
	"fmt"
	"net/http"
	"net/url"
)

const djangoModels = `
from django.contrib import admin
from django.db import models as m
class Order(m.Model):
    number, customer, status, deliver_to = (m.CharField(max_length=80) for _ in range(4))
    email, placed_on, total = m.EmailField(), m.DateField(), m.DecimalField(max_digits=8, decimal_places=2)
    note = m.TextField(blank=True)
    def __str__(self): return self.number
class Item(m.Model):
    order = m.ForeignKey(Order, m.CASCADE)
    sku, product = m.CharField('SKU', max_length=20), m.CharField(max_length=80)
    quantity, unit_price = m.IntegerField(), m.DecimalField(max_digits=8, decimal_places=2)
    def __str__(self): return self.sku
class Items(admin.TabularInline):
    model = Item
admin.site.register(Order, inlines=[Items], ordering=['number'], search_fields=['customer'], list_filter=['status', 'deliver_to'],
    list_display=['number', 'customer', 'placed_on', 'status', 'total'])
`

// djangoScript prints the session of a clerk who may only look.
const djangoScript = `
import json
from django.contrib.auth.models import Permission, User
from django.test import Client
from shop.models import Item, Order
for fields in json.load(open('orders.json')):
    items = fields.pop('items')
    order = Order.objects.create(**fields)
    for item in items:
        Item.objects.create(order=order, **item)
clerk, client = User.objects.create(username='clerk', is_staff=True), Client()
clerk.user_permissions.set(Permission.objects.filter(codename__in=['view_order', 'view_item']))
client.force_login(clerk)
print(client.cookies['sessionid'].value)
`

// django shows a shop's orders in its admin site.
func django(l *lab) {
	var seeds []values
	orders, searches := map[string]values{}, map[string]values{}
	for _, customer := range l.several("person", pagesPerSite, pagesPerSite) {
		var found []values
		for n := range l.between(2, 8) {
			id, at, status := len(seeds)+1, l.moment(), l.oneOf("Paid", "Packed", "Shipped", "Refunded")
			reference, place, cents := fmt.Sprint("SO-", 20400+7*id), l.phrase("place"), 0
			var stock, items []values
			for _, department := range l.several("department", 1, 5) {
				w, quantity := l.wares(department, 1, 1)[0], l.between(1, 4)
				cents += quantity * int(100*w.price+0.5)
				stock = append(stock, values{"sku": w.sku, "product": w.name, "quantity": quantity, "unit_price": w.price})
				items = append(items, values{"product": w.name, "quantity": quantity, "unit_price": w.price})
			}
			total, day := float64(cents)/100, at.Format("2006-01-02")
			seeds = append(seeds, values{"id": id, "number": reference, "customer": customer, "email": email(customer), "status": status, "deliver_to": place,
				"placed_on": day, "total": total, "note": l.maybe(l.oneOf("Leave it in the porch.", "A gift, so no invoice please.")), "items": stock})
			found = append(found, values{"number": reference, "customer": customer, "status": status, "total": total})
			if n == 0 {
				orders[fmt.Sprintf("/shop/order/%d/change/", id)] = values{"order_number": reference, "customer": customer, "email": email(customer), "status": status,
					"order_date": day, "total": total, "items": items}
			}
		}
		searches["/shop/order/?q="+url.QueryEscape(customer)] = values{"result_count": len(found), "orders": found}
	}
	for _, data := range searches {
		data["total_orders"] = len(seeds)
	}
	l.write("orders.json", toJSON(seeds))
	l.write("shop/models.py", djangoModels)
	l.write("shop/__init__.py", "")
	python := func(args ...string) string { return l.run("/usr/bin/python3", args...) }
	python("-m", "django", "startproject", "office", ".")
	l.write("local.py", "from office.settings import *\nINSTALLED_APPS += ['shop']\nLANGUAGE_CODE = 'en-gb'\n")
	l.write("office/urls.py", "from django.contrib import admin\nfrom django.urls import path\nurlpatterns = [path('', admin.site.urls)]\n")
	l.setenv("DJANGO_SETTINGS_MODULE=local")
	python("manage.py", "migrate", "--run-syncdb")
	l.header = http.Header{"Cookie": {"sessionid=" + python("manage.py", "shell", "-c", djangoScript)}}
	l.start("/usr/bin/python3", "manage.py", "runserver", "--noreload", l.address)
	l.site("django-order", text("order_number"), text("customer"), text("email"), date("order_date"), text("status"), number("total"),
		records("items", text("product"), integer("quantity"), number("unit_price"))).pages(orders)
	l.site("django-search", integer("result_count").described("How many orders match the search"),
		integer("total_orders").described("How many orders there are in all"),
		records("orders", text("number"), text("customer"), text("status"), number("total"))).pages(searches)
}

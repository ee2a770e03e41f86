"""Crawls the sample shop with Scrapy: scrapy runspider shop_spider.py -a url=URL -o -:jsonlines"""

from collections.abc import Iterator
from typing import Any, ClassVar

import scrapy


class ShopSpider(scrapy.Spider):
    name = "shop"
    custom_settings: ClassVar[dict[str, Any]] = {
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "TELNETCONSOLE_ENABLED": False,
    }

    def __init__(self, url: str, **options: Any) -> None:
        super().__init__(**options)
        self.origin = url
        self.start_urls = [url + "/"]
        self.seen = {"/"}

    def parse(self, response: scrapy.http.Response) -> Iterator[Any]:
        if "/product/" in response.url:
            price, sku, stock = response.css("table.facts td::text").getall()
            data = {
                "title": response.css("main h1::text").get(),
                "price": float(price.lstrip("$").replace(",", "")),
                "sku": sku,
                "in_stock": stock == "In stock",
            }
            yield {"url": response.url, "data": data}
        # Following only paths keeps to the origin, and the set spares Scrapy a request for each repeated link.
        for path in response.css("a::attr(href)").getall():
            if path.startswith("/") and path not in self.seen:
                self.seen.add(path)
                yield scrapy.Request(self.origin + path)

// Shop serves the sample shop on loopback, for a first crawl that needs no network.
//
// With a command after its flags, it runs that command with {url} standing for
// the shop's address and then ends, as `make run` does.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func main() {
	log.SetFlags(0)
	shop := &sitetest.Shop{Tagged: true}
	flag.IntVar(&shop.Pages, "pages", 5000, "pages in the shop")
	flag.IntVar(&shop.Sale, "sale", 0, "products that cost a dollar less, for a refresh to find")
	listen := flag.String("listen", "127.0.0.1:0", "address to listen on")
	flag.Parse()

	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	url := "http://" + listener.Addr().String() + "/"
	if flag.NArg() == 0 {
		fmt.Println(url)
		log.Fatal(http.Serve(listener, shop))
	}
	go func() { log.Fatal(http.Serve(listener, shop)) }()

	words := flag.Args()
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "{url}", url)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the command gets Ctrl-C too, and ends first
	if err := command.Run(); err != nil {
		log.Fatal(err)
	}
}

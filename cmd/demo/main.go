// Demo runs the real bot and the real clients against simulated clusters, clouds, Slack, Jira and GitHub.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/unstick-bot/unstick/test/standin/slackpage"
)

func main() {
	script := flag.Bool("script", false, "merge a pull request, approve each other fix, open a ticket for the rest, print the outcomes and exit")
	port := flag.Int("port", 0, "loopback port for the page (default: any free one)")
	flag.Parse()
	klog.SetLogger(logr.Discard())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *script, *port)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, script bool, port int) error {
	d, err := newDemo(ctx, os.Stdout, scenarios)
	if err != nil {
		return err
	}
	defer d.close()
	if script {
		return d.playScript()
	}
	address, err := d.servePage(port)
	if err != nil {
		return err
	}
	d.print.Say("Open " + address + " to see the cards, press their buttons, open a ticket or a pull request, and try /diagnose. Ctrl-C ends the demo.")
	<-d.ctx.Done()
	if ctx.Err() != nil {
		return nil // Ctrl-C is the ordinary way out.
	}
	return context.Cause(d.ctx)
}

// servePage shows the channel in a browser, and returns its address.
func (d *demo) servePage(port int) (string, error) {
	page, err := slackpage.New(d.slack, onCall, bystander)
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return "", fmt.Errorf("%w; choose another --port", err)
	}
	server := &http.Server{Handler: page, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(d.ctx, func() { _ = server.Close() })
	d.background(func() error { return server.Serve(listener) })
	address := "http://" + listener.Addr().String()
	d.slack.ShowMessagesAt(address)
	return address, nil
}

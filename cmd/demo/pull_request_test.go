package main

import (
	"io"
	"testing"

	"github.com/unstick-bot/unstick/test/lab/browser"
)

func TestThePageLinksToAPullRequestWithItsDiff(t *testing.T) {
	d := startDemo(t, io.Discard, scenarioOf("metrics-eks"))
	address, err := d.servePage(0)
	if err != nil {
		t.Fatal(err)
	}
	page := browser.Open(t, address)
	page.WaitForText("Open pull request")
	page.Click("Open pull request")
	page.WaitForText("acme/platform#1")
	link := d.github.URL + "/acme/platform/pull/1"
	if page.Count(`a[href="`+link+`"]`) == 0 {
		t.Fatalf("no card links to the pull request:\n%s", page.Text())
	}

	request := browser.Open(t, link)
	request.WaitForText("- r5.16xlarge")
	request.Click("Merge")
	page.WaitForText("NodePool metrics has the change")
}

// Package browser drives headless Chromium against pages on loopback, for tests.
package browser

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/unstick-bot/unstick/test/lab"
)

// patience bounds each step. It is long because tests share small machines.
const patience = time.Minute

// Page is one tab. Its methods wait for what they need, and fail the test if it never comes.
type Page struct {
	t   testing.TB
	tab context.Context
}

// Open starts Chromium, which can reach only 127.0.0.1 and stops when the test ends, and loads a URL.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	// chromedp adds --no-sandbox only when run as root, and makes a fresh profile.
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(lab.Program(t, "chromium")),
		chromedp.StartTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	// The first call starts the browser, which lives only as long as that call's context.
	if err := chromedp.Do(tab); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	page := &Page{t: t, tab: tab}
	page.Resize(1100, 800)
	run(page, "open "+url, chromedp.Navigate(url))
	return page
}

// Resize sets the size of the viewport, and so of screenshots.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	run(p, "resize", chromedp.EmulateViewport(width, height))
}

// Text returns the page's visible text.
func (p *Page) Text() string {
	p.t.Helper()
	return run(p, "read the page", chromedp.Evaluate[string]("document.body.innerText"))
}

// Count returns the number of elements that match a CSS selector.
func (p *Page) Count(selector string) int {
	p.t.Helper()
	return run(p, "count "+selector, evaluate[int](`s => document.querySelectorAll(s).length`, selector))
}

// ScrollTop returns how many pixels down the first element that matches a CSS selector is scrolled.
func (p *Page) ScrollTop(selector string) int {
	p.t.Helper()
	return run(p, "measure "+selector, evaluate[int](`s => Math.round(document.querySelector(s).scrollTop)`, selector))
}

// WaitForText waits until the page's visible text contains text.
func (p *Page) WaitForText(text string) {
	p.t.Helper()
	p.await("wait for "+text, `text => document.body.innerText.includes(text)`, text)
}

// WaitForNoText waits until the page's visible text does not contain text.
func (p *Page) WaitForNoText(text string) {
	p.t.Helper()
	p.await("wait for the end of "+text, `text => !document.body.innerText.includes(text)`, text)
}

// Click clicks the first button or link with exactly this label, inside the dialog if one is open.
// It finds and clicks in one step, so that a live update cannot move the button in between.
func (p *Page) Click(label string) {
	p.t.Helper()
	p.await("click "+label, `label => {
		const target = [...(document.querySelector(":modal") ?? document).querySelectorAll("button, a")]
			.find(e => e.checkVisibility() && e.innerText.trim() === label);
		target?.click();
		return target !== undefined;
	}`, label)
}

// Type replaces the text of the field whose label or aria-label starts with label, key by key.
func (p *Page) Type(label, text string) {
	p.t.Helper()
	p.await("find the field "+label, `label => {
		const field = [...document.querySelectorAll("input, textarea")]
			.find(e => (e.ariaLabel ?? e.labels?.[0]?.innerText)?.trim().startsWith(label));
		field?.focus();
		field?.select();
		return field === document.activeElement;
	}`, label)
	run(p, "type into "+label, chromedp.KeyEvent(text))
}

// Screenshot saves the viewport as a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	if err := os.WriteFile(path, run(p, "take a screenshot", chromedp.CaptureScreenshot()), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

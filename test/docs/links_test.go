package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("../..")

	fencedCode   = regexp.MustCompile("(?ms)^```.*?^```")
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

func TestEveryPageIsReachedFromTheReadmeAndEveryLinkWorks(t *testing.T) {
	reached := []string{"README.md"}
	for i := 0; i < len(reached); i++ {
		page := reached[i]
		for _, link := range relativeLink.FindAllStringSubmatch(prose(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
				continue
			}
			if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to %s#%s, and there is no such heading", page, target, anchor)
			}
			if path.Ext(target) == ".md" && !slices.Contains(reached, target) {
				reached = append(reached, target)
			}
		}
	}

	err := fs.WalkDir(repository, "docs", func(page string, _ fs.DirEntry, err error) error {
		if path.Ext(page) == ".md" && !slices.Contains(reached, page) {
			t.Errorf("no link leads from the README to %s", page)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// prose returns a page without its code blocks, whose comments look like headings.
func prose(t *testing.T, page string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(content), "")
}

// anchors returns the id that GitHub gives each heading.
func anchors(prose string) []string {
	var ids []string
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		ids = append(ids, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return ids
}

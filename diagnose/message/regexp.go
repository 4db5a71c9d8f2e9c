package message

import (
	"regexp"
	"sync"
)

// lazyRegexp is compiled on first use. Compiling every pattern at start would cost each command 6 MB, and most are never needed.
type lazyRegexp struct {
	expression string
	once       sync.Once
	regexp     *regexp.Regexp
}

// patterns lets a test compile them all.
var patterns []*lazyRegexp

// compile is for package-level variables only.
func compile(expression string) *lazyRegexp {
	pattern := &lazyRegexp{expression: expression}
	patterns = append(patterns, pattern)
	return pattern
}

func (r *lazyRegexp) compiled() *regexp.Regexp {
	r.once.Do(func() { r.regexp = regexp.MustCompile(r.expression) })
	return r.regexp
}

func (r *lazyRegexp) MatchString(text string) bool { return r.compiled().MatchString(text) }

func (r *lazyRegexp) FindStringSubmatch(text string) []string {
	return r.compiled().FindStringSubmatch(text)
}

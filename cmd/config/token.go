package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// token is where one token may come from. The file, which field names, comes before the variable.
type token struct{ field, file, variable string }

// configuredToken is the token of an entry that has the fields tokenFile and tokenEnv.
func configuredToken(file, variable, defaultVariable string) token {
	return token{"tokenFile", file, cmp.Or(variable, defaultVariable)}
}

func (t token) given() bool { return t.file != "" || os.Getenv(t.variable) != "" }

func (t token) source() string {
	if t.file != "" {
		return t.field
	}
	return t.variable
}

func (t token) content() ([]byte, error) {
	if t.file == "" {
		return []byte(os.Getenv(t.variable)), nil
	}
	content, err := os.ReadFile(t.file)
	if err != nil {
		// Unwrapping leaves the path out, in case the token itself was pasted there.
		return nil, fmt.Errorf("cannot read %s (%w); it takes the path of a file that holds the token", t.field, errors.Unwrap(err))
	}
	return content, nil
}

// read keeps the token out of its errors.
func (t token) read() (string, error) {
	content, err := t.content()
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	value := strings.TrimSpace(string(text))
	switch {
	case err != nil || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }):
		return "", fmt.Errorf("%s must hold the token alone, in ASCII and with no quotes", t.source())
	case value == "" && t.file != "":
		return "", fmt.Errorf("the file that %s names is empty; put the token in it", t.field)
	case value == "":
		return "", fmt.Errorf("a token is missing; set %s, which the chart takes from that key of tokenSecret, or %s", t.variable, t.field)
	}
	return value, nil
}

// mayCarryToken reports whether a token that is sent to the address stays private.
func mayCarryToken(address *url.URL) bool {
	host, err := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || address.Scheme == "http" && err == nil && host.IsLoopback()
}

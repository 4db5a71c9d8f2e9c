package lab

import (
	"os"
	"strconv"
	"testing"
)

// IntFromEnv returns the positive number in an environment variable, such as a test's size or seed, or fallback if it is not set.
func IntFromEnv(t testing.TB, name string, fallback int) int {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 {
		t.Fatalf("%s is %q; set it to a whole number above zero", name, text)
	}
	return value
}

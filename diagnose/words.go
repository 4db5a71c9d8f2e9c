package diagnose

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Shorten puts the text on one line of at most limit characters.
func Shorten(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// fitSummary makes room for a sentence's figures and reason by giving up the namespace, and then the middle of its longest names.
func fitSummary(text, namespace string) string {
	const shortestName = 25
	if utf8.RuneCountInString(text) > maxSummary && namespace != "" {
		text = strings.ReplaceAll(text, " "+namespace+"/", " ")
	}
	words := strings.Fields(text)
	for longest := maxSummary / 2; longest >= shortestName && utf8.RuneCountInString(text) > maxSummary; longest-- {
		shown := make([]string, len(words))
		for i, word := range words {
			if runes := []rune(word); len(runes) > longest {
				word = string(runes[:longest/2]) + "…" + string(runes[len(runes)-(longest-1)/2:])
			}
			shown[i] = word
		}
		text = strings.Join(shown, " ")
	}
	return Shorten(text, maxSummary)
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Count gives "1 pod" or "3 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List gives "a, b and c", and counts what comes after the first few.
func List(items []string) string {
	const shown = 4
	switch {
	case len(items) == 0:
		return "none"
	case len(items) == 1:
		return items[0]
	case len(items) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown-1], ", "), len(items)-shown+1)
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Span gives a duration as people say it: "40 s", "14 min", "3 h 5 min", "2 days".
func Span(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%d s", max(0, int(d.Seconds())))
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", int(d.Hours()), int(d.Minutes())%60), " 0 min")
	}
	return Count(int(d.Hours()/24), "day")
}

func stringsOf[T ~string](items []T) []string {
	plain := make([]string, len(items))
	for i, item := range items {
		plain[i] = string(item)
	}
	return plain
}

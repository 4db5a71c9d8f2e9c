package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Join is strings.Join.
func Join[T Words](items []T, separator T) T {
	var joined strings.Builder
	for i, item := range items {
		if i > 0 {
			joined.WriteString(string(separator))
		}
		joined.WriteString(string(item))
	}
	return T(joined.String())
}

// List gives "a, b and c", and counts what comes after the first few.
func List[T Words](items []T) T {
	const shown = 4
	switch {
	case len(items) == 0:
		return "none"
	case len(items) == 1:
		return items[0]
	case len(items) > shown:
		return Join(items[:shown-1], ", ") + " and " + T(strconv.Itoa(len(items)-shown+1)) + " more"
	}
	return Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Count gives "1 pod" or "3 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ss") {
		noun += "e"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Duration gives a duration as people say it: "40 s", "14 min", "3 h 5 min", "2 days".
func Duration(d time.Duration) string {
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

package bound

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// MaxAmount stands for any amount from there up. It is more than a node has, and leaves room in an int64 to add up three.
const MaxAmount = 1 << 61

// A quantity has no upper limit. One such as 1e999999999 takes minutes to parse, add or compare, so it is cut to largestQuantity.
const (
	largestQuantity     = 1e99
	largestQuantityText = "1e99"
	// Below leastExponent, Kubernetes' own parser stalls, so no controller can use the object.
	leastExponent = -9_999_999
	// quickLength is the most digits that cost nothing to parse.
	quickLength = 128
)

var (
	quantityParts   = regexp.MustCompile(`^([-+]?\d*(?:\.\d*)?)(?:[eE]([-+]?\d+)|[numkKMGTPE]i?)?$`)
	errTinyExponent = errors.New("the exponent is too far below zero; write a plain number")
)

// DecodeQuantity is Quantity.UnmarshalJSON in bounded time.
func DecodeQuantity(text []byte, into *resource.Quantity) error {
	if len(text) > quickLength || bytes.ContainsAny(text, "eE") {
		shorter, err := shortened(strings.TrimSpace(strings.Trim(string(text), `"`)))
		if err != nil {
			return err
		}
		text = []byte(shorter)
	}
	return into.UnmarshalJSON(text)
}

// shortened estimates a quantity's size as a float, which is quick, and replaces one that is beyond the range.
func shortened(text string) (string, error) {
	parts := quantityParts.FindStringSubmatch(text)
	if parts == nil {
		return "", resource.ErrFormatWrong
	}
	wide, err := strconv.ParseInt(cmp.Or(parts[2], "0"), 10, 64)
	if err != nil {
		return "", resource.ErrSuffix
	}
	// The API server keeps only these bits.
	exponent := int32(wide)
	size, _ := strconv.ParseFloat(fmt.Sprintf("%se%d", parts[1], exponent), 64) // Out of range, it is infinite.
	sign := ""
	if strings.HasPrefix(text, "-") {
		sign = "-"
	}
	switch size = math.Abs(size); {
	case exponent < leastExponent:
		return "", errTinyExponent
	case !strings.ContainsAny(parts[1], "123456789"):
		return "0", nil
	case size > largestQuantity:
		return sign + largestQuantityText, nil
	case size < 1/largestQuantity:
		return sign + "1e-9", nil
	}
	return text, nil
}

// boundQuantity cuts, in place, one that did not come through DecodeQuantity.
func boundQuantity(quantity *resource.Quantity) (cut bool) {
	size := quantity.AsApproximateFloat64()
	if cut = math.Abs(size) > largestQuantity; cut {
		*quantity = resource.MustParse(largestQuantityText)
		if size < 0 {
			quantity.Neg()
		}
	}
	return cut
}

func boundQuantities(lists ...corev1.ResourceList) {
	for _, list := range lists {
		for name, quantity := range list {
			if boundQuantity(&quantity) {
				list[name] = quantity
			}
		}
	}
}

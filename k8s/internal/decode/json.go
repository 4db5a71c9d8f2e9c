// Package decode reads the API server's largest replies with less work and memory than client-go would.
package decode

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// lenient accepts what the API server accepts. Not looking for repeated names is also much faster.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// elements is a field for a JSON array. It is called to decode each element, so that the array is never held.
type elements func(*jsontext.Decoder) error

func (each *elements) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch opening, err := decoder.ReadToken(); {
	case err != nil || opening.Kind() == 'n':
		return err
	case opening.Kind() != '[':
		return ErrNotAList
	}
	for decoder.PeekKind() != ']' {
		if err := (*each)(decoder); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// ErrNotAList is for a reply that is something else.
var ErrNotAList = errors.New("the server's reply is not a list; check any proxy in front of the cluster")

// ListMeta returns the metadata of a list in JSON, which the server may put after the items.
func ListMeta(text []byte) (metav1.ListMeta, error) {
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
	}
	if json.Unmarshal(text, &list, lenient) != nil {
		return list.Metadata, ErrNotAList
	}
	return list.Metadata, nil
}

// Items decodes those of a list in JSON straight into the kind's own type, one at a time.
func Items(body io.Reader, kind *state.Kind, each func(state.Object) error) error {
	var list struct {
		Kind  string   `json:"kind"`
		Items elements `json:"items"`
	}
	var refused error
	list.Items = func(decoder *jsontext.Decoder) error {
		object := kind.New()
		if err := json.UnmarshalDecode(decoder, object); err != nil {
			return err
		}
		refused = each(object)
		return refused
	}
	switch err := json.UnmarshalRead(body, &list, lenient); {
	case refused != nil:
		return refused
	case err != nil:
		return fmt.Errorf("cannot decode the server's list: %w", err)
	case !strings.HasSuffix(list.Kind, "List"):
		return ErrNotAList
	}
	return nil
}

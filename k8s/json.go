package k8s

import (
	"bytes"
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
		return errNotAList
	}
	for decoder.PeekKind() != ']' {
		if err := (*each)(decoder); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// jsonPage holds the page's text, since the server sends the items before it says where they end.
func jsonPage(body io.Reader, kind *state.Kind) (page, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return page{}, truncated(err)
	}
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
	}
	if json.Unmarshal(text, &list, lenient) != nil {
		return page{}, errNotAList
	}
	return page{list.Metadata, func(to receiver) error { return passJSON(bytes.NewReader(text), kind, to) }}, nil
}

// passJSON decodes a list's items straight into the kind's own type, one at a time.
func passJSON(body io.Reader, kind *state.Kind, to receiver) error {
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
		refused = to.object(object)
		return refused
	}
	switch err := json.UnmarshalRead(body, &list, lenient); {
	case refused != nil:
		return refused
	case err != nil:
		return fmt.Errorf("cannot decode the server's list: %w", err)
	case !strings.HasSuffix(list.Kind, "List"):
		return errNotAList
	}
	return nil
}

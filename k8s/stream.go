package k8s

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/internal/decode"
	"github.com/unstick-bot/unstick/k8s/state"
)

// A list in protobuf is protobufMagic and then an envelope, whose content is the list itself.
var protobufMagic = []byte("k8s\x00")

const (
	envelopeType    protowire.Number = 1
	envelopeContent protowire.Number = 2
	listMeta        protowire.Number = 1
	listItem        protowire.Number = 2
)

// streamPage decodes one item at a time, as it arrives. client-go would first hold the whole reply, and then all of its objects.
func streamPage(body *bufio.Reader, kind *state.Kind) (opened page, err error) {
	if _, err := body.Discard(len(protobufMagic)); err != nil {
		return page{}, err
	}
	fields := fieldReader{source: body}
	var listType runtime.TypeMeta
	if err := fields.expect(envelopeType, listType.Unmarshal); err != nil {
		return page{}, err
	}
	number, length, err := fields.next()
	if err != nil {
		return page{}, err
	}
	if number != envelopeContent || listType.Kind != kind.Name+"List" {
		return page{}, fmt.Errorf("the server sent a %.60q in place of %s", listType.Kind, kind.Resource)
	}
	end := fields.offset + length
	opened.passTo = func(to receiver) error {
		for fields.offset < end {
			if err := fields.expect(listItem, to.protobuf); err != nil {
				return err
			}
		}
		// A reply that is read to its end lets the connection be reused.
		_, err := io.Copy(io.Discard, body)
		return err
	}
	err = fields.expect(listMeta, opened.Unmarshal)
	return opened, err
}

// fieldReader reads fields that hold messages, which is all that an envelope or a list has.
type fieldReader struct {
	source *bufio.Reader
	// offset counts the bytes that have been read.
	offset  int64
	content bytes.Buffer
}

// next reads up to a field's content.
func (f *fieldReader) next() (number protowire.Number, length int64, err error) {
	tag, err := binary.ReadUvarint(f.source)
	if err != nil {
		return 0, 0, truncated(err)
	}
	size, err := binary.ReadUvarint(f.source)
	if err != nil {
		return 0, 0, truncated(err)
	}
	f.offset += int64(protowire.SizeVarint(tag) + protowire.SizeVarint(size))
	number, form := protowire.DecodeTag(tag)
	if form != protowire.BytesType || int64(size) < 0 {
		return 0, 0, decode.ErrNotAList
	}
	return number, int64(size), nil
}

func (f *fieldReader) expect(wanted protowire.Number, unmarshal func([]byte) error) error {
	number, length, err := f.next()
	if err != nil {
		return err
	}
	if number != wanted {
		return decode.ErrNotAList
	}
	f.content.Reset()
	if _, err := io.CopyN(&f.content, f.source, length); err != nil {
		return truncated(err)
	}
	f.offset += length
	return unmarshal(f.content.Bytes())
}

func truncated(err error) error {
	return fmt.Errorf("the server's list broke off (%w); try again", err)
}

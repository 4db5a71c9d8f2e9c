package decode

import (
	"bytes"
	"cmp"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// ReplicaSets decodes a list of ReplicaSets, which are most of what a healthy cluster's diagnosis reads.
// A Deployment's revisions follow each other, and where only their images differ, their pod spec is decoded once.
type ReplicaSets struct {
	spec corev1.PodSpec
	// last and next are pod specs as protobuf, without their images.
	last, next []byte
}

// The numbers of protobuf fields.
const (
	objectMeta, objectSpec, managedFields = 1, 2, 17
	setTemplate, specContainer, image     = 3, 2, 2
)

// Next leaves out the managed fields. The result shares memory with earlier ones.
func (d *ReplicaSets) Next(encoded []byte) (*appsv1.ReplicaSet, error) {
	set := &appsv1.ReplicaSet{}
	var err error
	// except decodes all but one field of a message, and returns that field's content.
	except := func(number protowire.Number, message []byte, decode func([]byte) error) []byte {
		before, content, after := cutField(message, number)
		err = cmp.Or(err, decode(before), decode(after))
		return content
	}
	before, meta, rest := cutField(encoded, objectMeta)
	// The managed fields come last.
	meta, _, _ = cutField(meta, managedFields)
	err = cmp.Or(set.Unmarshal(before), set.ObjectMeta.Unmarshal(meta))
	template := except(setTemplate, except(objectSpec, rest, set.Unmarshal), set.Spec.Unmarshal)
	spec := except(objectSpec, template, set.Spec.Template.Unmarshal)

	images := d.outline(spec)
	if !bytes.Equal(d.last, d.next) || len(images) != len(d.spec.Containers) {
		d.spec = corev1.PodSpec{}
		err = cmp.Or(err, d.spec.Unmarshal(spec))
	}
	if err != nil {
		return nil, err
	}
	set.Spec.Template.Spec = d.spec
	set.Spec.Template.Spec.Containers = slices.Clone(d.spec.Containers)
	for i := range min(len(images), len(d.spec.Containers)) {
		set.Spec.Template.Spec.Containers[i].Image = images[i]
	}
	return set, nil
}

// outline puts the pod spec in next, and returns the images that it leaves out.
func (d *ReplicaSets) outline(spec []byte) (images []string) {
	d.last, d.next = d.next, d.last[:0]
	for len(spec) > 0 {
		before, container, after := cutField(spec, specContainer)
		d.next, spec = protowire.AppendBytes(d.next, before), after
		if container != nil {
			head, name, tail := cutField(container, image)
			d.next, images = protowire.AppendBytes(protowire.AppendBytes(d.next, head), tail), append(images, string(name))
		}
	}
	return images
}

// cutField splits a message around the first field with the number. Where there is none, all of the message comes before it.
func cutField(message []byte, wanted protowire.Number) (before, content, after []byte) {
	for at := 0; at < len(message); {
		number, form, length := protowire.ConsumeField(message[at:])
		if length < 0 {
			break
		}
		if number == wanted && form == protowire.BytesType {
			_, _, tagLength := protowire.ConsumeTag(message[at:])
			content, _ = protowire.ConsumeBytes(message[at+tagLength:])
			return message[:at], content, message[at+length:]
		}
		at += length
	}
	return message, nil, nil
}

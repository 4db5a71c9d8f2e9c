package state

import (
	"bytes"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// PodLoader puts pods that arrive as protobuf, without decoding most of them. Decoding is nearly all the cost of reading a cluster:
// BenchmarkPodList in test/bench compares the two.
//
// A list is in order of name, so replicas follow each other. A healthy pod that differs from the one before it
// only in the fields of podLayout gets a copy of that one's record.
type PodLoader struct {
	Into *Cluster

	last, next outline
	// model is the last pod's record, if it can be copied.
	model *Pod
}

// outline is a pod's protobuf, split into the fields that are unique to it and those that its replicas have too.
type outline struct {
	name, uid, version, created, node []byte
	common                            []byte
}

// layout says what to do with the fields of a message, by their numbers. Any other field must be the same in a replica.
type layout []fieldRule

type fieldRule struct {
	// ignored fields are not read from a healthy pod without PVCs.
	ignored bool
	// unless picks the entries of an ignored field that are read all the same.
	unless func(content []byte) bool
	own    func(*outline) *[]byte
	inner  layout
}

var (
	ignored = fieldRule{ignored: true}

	podLayout = layout{1: {inner: metaLayout}, 2: {inner: specLayout}, 3: {inner: statusLayout}}

	metaLayout = layout{
		1:  {own: func(o *outline) *[]byte { return &o.name }},
		5:  {own: func(o *outline) *[]byte { return &o.uid }},
		6:  {own: func(o *outline) *[]byte { return &o.version }},
		8:  {own: func(o *outline) *[]byte { return &o.created }},
		12: {ignored: true, unless: isProtection}, // annotations
		17: ignored,                               // managedFields
	}
	specLayout = layout{
		1:  {inner: layout{1: ignored}}, // a volume's name, which is random for the account's token
		2:  {inner: containerLayout},
		10: {own: func(o *outline) *[]byte { return &o.node }},
		18: {inner: layout{1: {inner: nodeAffinityLayout}}},
		20: {inner: containerLayout},
	}
	nodeAffinityLayout = layout{
		1: {inner: layout{1: {inner: layout{2: ignored}}}}, // a required term's matchFields, by which a DaemonSet pins each pod
		2: ignored,                                         // the preferred terms
	}
	containerLayout = layout{9: ignored} // volumeMounts

	statusLayout = layout{
		2: {inner: layout{3: ignored, 4: ignored}},                   // a condition's times
		5: ignored, 6: ignored, 7: ignored, 12: ignored, 16: ignored, // addresses and startTime
		8: {inner: containerStatusLayout}, 10: {inner: containerStatusLayout},
	}
	containerStatusLayout = layout{
		2: {inner: layout{
			2: {inner: layout{1: ignored}},                         // running: startedAt
			3: {inner: layout{5: ignored, 6: ignored, 7: ignored}}, // terminated: its times and containerID
		}},
		8:  ignored, // containerID
		12: ignored, // volumeMounts
	}
)

// Put is Pods.Put for an encoded pod. It does not keep the bytes.
func (l *PodLoader) Put(encoded []byte) error {
	if held := l.Into.unchanged(encoded); held != nil {
		store(l.Into, podsOf, Key{held.Namespace, held.Name}, held)
		return nil
	}
	l.last, l.next = l.next, outline{common: l.last.common[:0]}
	var created metav1.Time
	outlined := l.next.read(encoded, podLayout) && created.Unmarshal(l.next.created) == nil
	if outlined && l.model != nil && bytes.Equal(l.last.common, l.next.common) {
		record := *l.model
		record.Name, record.UID, record.Created = string(l.next.name), types.UID(l.next.uid), created.Time
		record.Version, record.Node = versionOf(string(l.next.version)), l.Into.nodeNames.share(l.next.node)
		store(l.Into, podsOf, Key{record.Namespace, record.Name}, &record)
		return nil
	}

	l.model = nil
	pod := &corev1.Pod{}
	if err := pod.Unmarshal(encoded); err != nil {
		return err
	}
	Pods.Put(l.Into, pod)
	record := l.Into.Pods.Get(pod.Namespace, pod.Name)
	// A PVC can be named after its pod. A transfer's pod has one too.
	hasItsOwn := len(record.PVCs) > 0 || strings.Contains(string(record.Constraints), metav1.ObjectNameField)
	if outlined && record.Object() == nil && !hasItsOwn {
		l.model = record
	}
	return nil
}

// unchanged returns the pod's record from the previous list, if its UID and resource version are the same.
func (c *Cluster) unchanged(encoded []byte) *Pod {
	const metadata, name, namespace, uid, version = 1, 1, 3, 5, 6
	if c.replaces == nil {
		return nil
	}
	meta := FieldOf(encoded, metadata)
	held := c.replaces.Pods.Get(string(FieldOf(meta, namespace)), string(FieldOf(meta, name)))
	if held == nil || held.Version == 0 {
		return nil
	}
	if held.Version != versionOf(string(FieldOf(meta, version))) || string(held.UID) != string(FieldOf(meta, uid)) {
		return nil
	}
	return held
}

// FieldOf returns the content of a protobuf message's field, or nil.
func FieldOf(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		number, _, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		}
		if number == wanted {
			return contentOf(message[:length])
		}
		message = message[length:]
	}
	return nil
}

// read adds a message to the outline, and reports whether it was well formed.
func (o *outline) read(message []byte, rules layout) bool {
	for len(message) > 0 {
		number, form, length := protowire.ConsumeField(message)
		if length < 0 {
			return false
		}
		field := message[:length]
		message = message[length:]
		var rule fieldRule
		if int(number) < len(rules) && form == protowire.BytesType {
			rule = rules[number]
		}
		switch {
		case rule.ignored && (rule.unless == nil || !rule.unless(contentOf(field))):
		case rule.own != nil:
			*rule.own(o) = contentOf(field)
		case rule.inner != nil:
			// As a group, since its length differs with what is ignored.
			o.common = protowire.AppendTag(o.common, number, protowire.StartGroupType)
			if !o.read(contentOf(field), rule.inner) {
				return false
			}
			o.common = protowire.AppendTag(o.common, number, protowire.EndGroupType)
		default:
			o.common = append(o.common, field...)
		}
	}
	return true
}

func contentOf(field []byte) []byte {
	_, _, tagLength := protowire.ConsumeTag(field)
	content, _ := protowire.ConsumeBytes(field[tagLength:])
	return content
}

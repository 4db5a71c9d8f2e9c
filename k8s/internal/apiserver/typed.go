package apiserver

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/gentype"

	"github.com/unstick-bot/unstick/k8s/internal/scheme"
)

type pointerTo[T any] interface {
	*T
	runtime.Object
	metav1.Object
}

// Typed returns a client for one built-in resource in a namespace. client-go's generated clients would link its whole scheme.
func Typed[T any, P pointerTo[T]](conn *Conn, resource schema.GroupVersionResource, namespace string) (*gentype.Client[P], error) {
	client, err := conn.BuiltIn(resource.GroupVersion())
	if err != nil {
		return nil, err
	}
	return gentype.NewClient(resource.Resource, client, scheme.ParameterCodec, namespace, func() P { return new(T) }), nil
}

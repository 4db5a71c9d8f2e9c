package state

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/managedby"
)

// ManagerOf returns the tool that manages an object, as the server gives it or as scrub.FixableMeta keeps it.
func (k *Kind) ManagerOf(object metav1.Object) managedby.Manager {
	return managedby.Of(schema.GroupKind{Group: k.Group, Kind: k.Name}, object)
}

// ManagerOf returns the tool that manages one of the cluster's objects. It is zero if there is none, or the object is being deleted.
func (c *Cluster) ManagerOf(object Ref) managedby.Manager {
	for kind, managers := range c.managers {
		if object.Kind != kind.Name || object.Group != "" && object.Group != kind.Group {
			continue
		}
		if manager, managed := managers[Key{object.Namespace, object.Name}]; managed {
			return manager
		}
	}
	return managedby.Manager{}
}

func (c *Cluster) noteManager(kind *Kind, object Object) {
	key, manager := Key{object.GetNamespace(), object.GetName()}, kind.ManagerOf(object)
	if manager == (managedby.Manager{}) || object.GetDeletionTimestamp() != nil {
		delete(c.managers[kind], key)
		return
	}
	if c.managers[kind] == nil {
		c.setManagers(kind, Table[managedby.Manager]{})
	}
	c.managers[kind][key] = manager
}

func (c *Cluster) setManagers(kind *Kind, managers Table[managedby.Manager]) {
	if managers == nil {
		delete(c.managers, kind)
		return
	}
	if c.managers == nil {
		c.managers = map[*Kind]Table[managedby.Manager]{}
	}
	c.managers[kind] = managers
}

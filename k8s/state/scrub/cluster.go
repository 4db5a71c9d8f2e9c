package scrub

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node keeps the spec, the capacity and the conditions.
func Node(node *corev1.Node) *corev1.Node {
	conditions := conditionMessages(node.Status.Conditions, func(c *corev1.NodeCondition) *string { return &c.Message })
	return &corev1.Node{
		ObjectMeta: FixableMeta(&node.ObjectMeta),
		Spec:       node.Spec,
		Status:     corev1.NodeStatus{Capacity: node.Status.Capacity, Allocatable: node.Status.Allocatable, Conditions: conditions},
	}
}

// Namespace keeps the metadata and, once it is deleted, what the namespace controller reports.
func Namespace(namespace *corev1.Namespace) *corev1.Namespace {
	scrubbed := &corev1.Namespace{ObjectMeta: Meta(&namespace.ObjectMeta)}
	if namespace.DeletionTimestamp != nil {
		scrubbed.Spec, scrubbed.Status.Phase = namespace.Spec, namespace.Status.Phase
		scrubbed.Status.Conditions = conditionMessages(namespace.Status.Conditions, func(c *corev1.NamespaceCondition) *string { return &c.Message })
	}
	return scrubbed
}

// ResourceQuota keeps the limits and the usage.
func ResourceQuota(quota *corev1.ResourceQuota) *corev1.ResourceQuota {
	return &corev1.ResourceQuota{ObjectMeta: MetaWithoutLabels(&quota.ObjectMeta), Spec: quota.Spec, Status: quota.Status}
}

// LimitRange keeps the limits.
func LimitRange(limits *corev1.LimitRange) *corev1.LimitRange {
	return &corev1.LimitRange{ObjectMeta: MetaWithoutLabels(&limits.ObjectMeta), Spec: limits.Spec}
}

// ConfigMap keeps only what shows that it exists.
func ConfigMap(configMap *corev1.ConfigMap) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: configMap.Namespace, Name: configMap.Name, CreationTimestamp: configMap.CreationTimestamp,
	}}
}

// ServiceAccount keeps the metadata, and the names of the pull secrets.
func ServiceAccount(account *corev1.ServiceAccount) *corev1.ServiceAccount {
	return &corev1.ServiceAccount{ObjectMeta: MetaWithoutLabels(&account.ObjectMeta), ImagePullSecrets: account.ImagePullSecrets}
}

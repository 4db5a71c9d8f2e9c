package main

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/remediate"
)

// prepareDrain plays the controllers and the upgrade: once the gateway has a second replica, its old pod is evicted.
func prepareDrain(d *demo, cluster *simulatedCluster) error {
	policy := &d.config.Policy
	if policy.Actions == nil {
		policy.Actions = map[string]remediate.ActionPolicy{}
	}
	policy.Actions["add-replica"] = remediate.ActionPolicy{Mode: remediate.Approve, Namespaces: []string{"mesh"}}
	client, err := k8s.Connect(cluster.Kubeconfig, "")
	if err != nil {
		return err
	}
	core, err := corev1client.NewForConfig(&rest.Config{Host: cluster.server.URL})
	if err != nil {
		return err
	}
	scaled := func() (bool, error) {
		gateway, err := client.ListedDeployment(d.ctx, "mesh", "gateway")
		return err == nil && ptr.Deref(gateway.Spec.Replicas, 1) == 2, err
	}
	d.once(scaled, func() error {
		if err := cluster.apply("drain-freed.yaml"); err != nil {
			return err
		}
		return core.Pods("mesh").Delete(d.ctx, "gateway-5d8c-h3n6r", metav1.DeleteOptions{})
	})
	return nil
}

// playPlannedUndo waits for the card to say that a temporary fix has been undone. It does nothing for any other.
func (d *demo) playPlannedUndo(ctx context.Context, finding *remediate.Assessment) error {
	if finding.Fixes[0].Plan.Until == nil {
		return nil
	}
	var outcome string
	err := d.waitFor(ctx, "the planned undo of "+finding.ID, func() (undone bool) {
		_, outcome, undone = strings.Cut(d.cardOf(finding).PlainText(), "Undone:")
		return undone
	})
	if err == nil {
		outcome, _, _ = strings.Cut(outcome, "\n")
		d.print.Say("  Undone as planned, with no further click:" + outcome)
	}
	return err
}

package queue

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// flavorResource is what quota is counted in.
type flavorResource struct {
	flavor   string
	resource corev1.ResourceName
}

// quotaNode is the quota of a ClusterQueue or a cohort in one flavor and resource. Cohorts form a tree, with the queues as leaves.
//
// Each node lends its parent what it has, up to its lending limit, and is guaranteed the rest. So a queue with a quota of 10
// and a lending limit of 4 always has 6, and competes with its siblings for what they have all lent.
type quotaNode struct {
	name   string
	parent *quotaNode
	// queues are the ClusterQueues at or below this node of the tree.
	queues []string

	nominal int64
	// borrowingLimit and lendingLimit are nil for no limit.
	borrowingLimit, lendingLimit *int64
	// total adds what the children lend to the nominal quota, and used is what is taken of it or borrowed beyond it.
	total, used int64
}

func (a *quotaNode) guaranteed() int64 {
	if a.lendingLimit == nil {
		return 0
	}
	return max(0, a.total-*a.lendingLimit)
}

// available is what can be taken now. It is below zero where the quota was lowered under what is in use.
func (a *quotaNode) available() int64 {
	if a.parent == nil {
		return a.total - a.used
	}
	fromParent := a.parent.available()
	if a.borrowingLimit != nil {
		lentAndFree := a.total - a.guaranteed() - max(0, a.used-a.guaranteed())
		fromParent = min(fromParent, lentAndFree+*a.borrowingLimit)
	}
	return max(0, a.guaranteed()-a.used) + fromParent
}

// maximum is what could be taken if nothing ran.
func (a *quotaNode) maximum() int64 {
	if a.parent == nil {
		return a.total
	}
	most := state.SumOf(a.guaranteed(), a.parent.maximum())
	if a.borrowingLimit != nil {
		return min(most, state.SumOf(a.total, *a.borrowingLimit))
	}
	return most
}

func (a *quotaNode) root() *quotaNode {
	if a.parent == nil {
		return a
	}
	return a.parent.root()
}

func cohortOf(queue *custom.ClusterQueue) string {
	return cmp.Or(queue.Spec.CohortName, queue.Spec.Cohort)
}

// quotaNodesIn returns every ClusterQueue's quotaNode, by name.
func quotaNodesIn(facts *diagnose.Facts, in flavorResource) map[string]*quotaNode {
	return diagnose.Memo(facts, in, func() map[string]*quotaNode {
		queues, cohorts := map[string]*quotaNode{}, map[string]*quotaNode{}
		children := map[*quotaNode][]*quotaNode{}
		var cohort func(name string) *quotaNode
		cohort = func(name string) *quotaNode {
			if name == "" || cohorts[name] != nil {
				return cohorts[name]
			}
			object := cmp.Or(facts.Cluster.Cohorts.Named(name), &custom.Cohort{})
			a := newQuotaNode(name, object.Spec.ResourceGroups, in)
			cohorts[name] = a
			// Cohorts that name each other as parents would otherwise have no root.
			if parent := cohort(object.Spec.ParentName); parent != nil && parent.root() != a {
				a.parent, children[parent] = parent, append(children[parent], a)
			}
			return a
		}
		for _, object := range facts.Cluster.Cohorts.Sorted() {
			cohort(object.Name)
		}
		for _, queue := range facts.Cluster.ClusterQueues.Sorted() {
			a := newQuotaNode(queue.Name, queue.Spec.ResourceGroups, in)
			a.queues, a.used, queues[queue.Name] = []string{queue.Name}, reservedIn(facts, queue, in), a
			if a.parent = cohort(cohortOf(queue)); a.parent != nil {
				children[a.parent] = append(children[a.parent], a)
			}
		}
		for _, a := range cohorts {
			if a.parent == nil {
				a.addUp(children)
			}
		}
		return queues
	})
}

func (a *quotaNode) addUp(children map[*quotaNode][]*quotaNode) {
	for _, child := range children[a] {
		child.addUp(children)
		a.total, a.used = state.SumOf(a.total, child.total-child.guaranteed()), state.SumOf(a.used, max(0, child.used-child.guaranteed()))
		a.queues = append(a.queues, child.queues...)
	}
}

func newQuotaNode(name string, groups []custom.ResourceGroup, in flavorResource) *quotaNode {
	a := &quotaNode{name: name}
	amount := func(quantity *custom.Quantity) *int64 {
		if quantity == nil {
			return nil
		}
		return new(state.AmountOf(in.resource, quantity.Quantity))
	}
	if quota, _ := quotaIn(groups, in); quota != nil {
		a.nominal, a.borrowingLimit, a.lendingLimit = *amount(&quota.NominalQuota), amount(quota.BorrowingLimit), amount(quota.LendingLimit)
	}
	a.total = a.nominal
	return a
}

// quotaIn also returns the indexes of the group, the flavor and the resource.
func quotaIn(groups []custom.ResourceGroup, in flavorResource) (*custom.QueueQuota, [3]int) {
	for g, group := range groups {
		for f, flavor := range group.Flavors {
			if r := slices.IndexFunc(flavor.Resources, func(quota custom.QueueQuota) bool { return quota.Name == in.resource }); r >= 0 && flavor.Name == in.flavor {
				return &flavor.Resources[r], [3]int{g, f, r}
			}
		}
	}
	return nil, [3]int{}
}

// reservedIn prefers the queue's status, which leaves out the pods that have ended and needs no Workload to be saved.
func reservedIn(facts *diagnose.Facts, queue *custom.ClusterQueue, in flavorResource) (reserved int64) {
	var reported bool
	for _, flavor := range queue.Status.FlavorsReservation {
		for _, usage := range flavor.Resources {
			if flavor.Name == in.flavor && usage.Name == in.resource {
				reserved, reported = state.AmountOf(in.resource, usage.Total.Quantity), true
			}
		}
	}
	if reported {
		return reserved
	}
	for _, workload := range indexOf(facts).byQueue[queue.Name] {
		if !isFinished(workload) {
			reserved = state.SumOf(reserved, usageOf(workload, in))
		}
	}
	return reserved
}

// usageOf is what a Workload was given.
func usageOf(workload *custom.QueuedWorkload, in flavorResource) (amount int64) {
	for _, set := range workload.Status.Admission.PodSetAssignments {
		if set.Flavors[in.resource] == in.flavor {
			amount = state.SumOf(amount, state.AmountOf(in.resource, set.ResourceUsage[in.resource]))
		}
	}
	return amount
}

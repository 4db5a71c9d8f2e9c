package evictions

import (
	"fmt"
	"math/rand/v2"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// drainCase is a namespace and a node that is being drained, which share its name.
type drainCase struct {
	number    int
	name      string
	workloads []workload
	budgets   []*policyv1.PodDisruptionBudget
}

type workload struct {
	name string
	// kind is "Pod" for pods that have no controller.
	kind string
	pods []podPlan
}

type podPlan struct {
	state   podState
	drained bool
}

type podState int

const (
	ready podState = iota
	unready
	pending
	terminating
	succeeded
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newCase(seed, number int) drainCase {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(number)))
	c := drainCase{number: number, name: fmt.Sprint("case-", number)}
	for i := range pick(random, 1, 1, 2) {
		w := workload{name: fmt.Sprint("app-", i), kind: pick(random, "Deployment", "Deployment", "Deployment", "StatefulSet", "StatefulSet", "Job", "Pod")}
		states := []podState{ready}
		if random.IntN(2) == 0 {
			states = []podState{ready, ready, ready, unready, unready, pending}
			// Other controllers would replace such pods at once.
			switch w.kind {
			case "StatefulSet":
				states = append(states, terminating)
			case "Pod":
				states = append(states, terminating, succeeded)
			}
		}
		for n := range 1 + random.IntN(4) {
			w.pods = append(w.pods, podPlan{pick(random, states...), n == 0 || random.IntN(3) == 0})
		}
		c.workloads = append(c.workloads, w)
	}
	for i := range pick(random, 0, 1, 1, 1, 1, 1, 1, 2, 2) {
		c.budgets = append(c.budgets, c.newBudget(random, fmt.Sprint("budget-", i)))
	}
	return c
}

func (c drainCase) newBudget(random *rand.Rand, name string) *policyv1.PodDisruptionBudget {
	app := pick(random, c.workloads...).name
	own := &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
	others := &metav1.LabelSelector{
		MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: metav1.LabelSelectorOpNotIn, Values: []string{app}}},
	}
	onePod := &metav1.LabelSelector{MatchLabels: map[string]string{"apps.kubernetes.io/pod-index": "0"}}
	spec := policyv1.PodDisruptionBudgetSpec{
		Selector:                   pick(random, own, own, own, own, own, own, own, others, onePod, &metav1.LabelSelector{}, nil),
		UnhealthyPodEvictionPolicy: pick(random, nil, nil, new(policyv1.IfHealthyBudget), new(policyv1.AlwaysAllow)),
	}
	value := pick(random, intstr.FromInt(random.IntN(2)), intstr.FromInt(random.IntN(5)),
		intstr.FromString(pick(random, "0%", "1%", "25%", "34%", "50%", "67%", "80%", "100%")))
	switch field := random.IntN(21); {
	case field < 10:
		spec.MinAvailable = &value
	case field < 20:
		spec.MaxUnavailable = &value
	}
	return &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: c.name}, Spec: spec}
}

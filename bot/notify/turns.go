package notify

// turns is the order of a work queue in which clusters take turns, so that one in a storm delays another's incident by one step.
// Each cluster's own names keep their order.
type turns struct {
	clusterOf func(name string) string
	// waiting holds the names of each cluster that has any, and order those clusters.
	waiting map[string][]string
	order   []string
	length  int
}

// Touch leaves a name that is added again in its place.
func (*turns) Touch(string) {}

func (t *turns) Len() int { return t.length }

func (t *turns) Push(name string) {
	cluster := t.clusterOf(name)
	if len(t.waiting[cluster]) == 0 {
		t.order = append(t.order, cluster)
	}
	t.waiting[cluster] = append(t.waiting[cluster], name)
	t.length++
}

func (t *turns) Pop() string {
	cluster := t.order[0]
	names := t.waiting[cluster]
	t.order = t.order[1:]
	if len(names) > 1 {
		t.waiting[cluster], t.order = names[1:], append(t.order, cluster)
	} else {
		delete(t.waiting, cluster)
	}
	t.length--
	return names[0]
}

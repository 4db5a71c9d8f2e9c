package bot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/capacity"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/world"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/eks"
)

const lowFor, backFor = 30 * time.Minute, 2 * time.Hour

// roomBot runs a bot's loops by hand. Its route wants room for 4 more nodes, so a card clears at 6 and a fix aims for 8.
type roomBot struct {
	*world.EKS
	routes notify.Routes
	bot    *Bot
}

func newRoomBot(t *testing.T) *roomBot {
	r := &roomBot{EKS: world.NewNearlyFullEKS(t), routes: notify.Routes{{
		Name: "platform", Receivers: []notify.Receiver{{Destination: v1alpha1.SlackChannel("C0OPS")}},
		Headroom: &notify.Headroom{Below: v1alpha1.Room{Nodes: 4}, For: lowFor, ResolveAfter: backFor},
	}}}
	r.Policy.Approvers = people.Approvers("U0FIRST")
	r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 1000, Used: 2})
	r.AWS.AddQuota(aws.Quota{Code: world.SpotVCPUs, Value: 1000, Used: 2})
	r.restart()
	return r
}

// withGroup adds a node group that has one node, and room for so many more.
func (r *roomBot) withGroup(room int) *roomBot {
	r.AWS.AddGroup(aws.Group{Name: "workers", Cluster: eks.Name, Max: 1 + room, InService: []string{"i-01"}})
	r.Policy.Actions = map[string]remediate.ActionPolicy{"raise-node-group-max": {Ceilings: map[string]int64{"max": 50}}}
	return r
}

func (r *roomBot) setRoom(room int) { r.AWS.SetGroupMax("workers", 1+room) }

func (r *roomBot) restart() {
	r.bot = loadedBot(r.T, r.Cluster, r.Policy, watcher.Alerting{}, func(options *Options) { options.Routes = r.routes })
	c := r.bot.clusters[0]
	c.cached.Source = gather.Live(r.Cluster.Kube)
	c.capacity = r.bot.newMonitor(c, c.cached.Source)
}

// runFor measures at each interval, from now until the span has passed.
func (r *roomBot) runFor(span time.Duration) {
	r.T.Helper()
	for left := span; ; left -= capacity.DefaultInterval {
		r.Must(r.bot.clusters[0].capacity.Pass(r.T.Context()))
		r.reconcile()
		if left <= 0 {
			return
		}
		r.Pass(capacity.DefaultInterval)
	}
}

func (r *roomBot) reconcile() {
	for _, incident := range r.bot.incidents.All() {
		r.Must(reconcile(r.T.Context(), r.bot, incident))
	}
}

// cards checks that the incidents are in these phases, and that no headroom card has had news to notify of.
func (r *roomBot) cards(want ...v1alpha1.Phase) []*v1alpha1.Incident {
	r.T.Helper()
	all := r.bot.incidents.All()
	var got []v1alpha1.Phase
	var described string
	for _, card := range all {
		got, described = append(got, card.Status.Phase), described+fmt.Sprintln(card.Spec.Summary, card.Status.Frozen, card.Status.Timeline)
		if card.Spec.IsLowHeadroom() && slices.ContainsFunc(card.Status.Timeline, func(entry v1alpha1.Entry) bool { return entry.Notify }) {
			r.T.Errorf("an entry notifies: %v", card.Status.Timeline)
		}
	}
	if !slices.Equal(got, want) {
		r.T.Fatalf("got cards that are %v, want %v:\n%s%+v", got, want, described, r.bot.Headroom()[0])
	}
	return all
}

// approve presses the only card's button, whose fix must say the phrases, and lets the runner take the change as far as it can.
func (r *roomBot) approve(phrases ...string) {
	r.T.Helper()
	card := r.cards(v1alpha1.PhaseStuck)[0]
	if len(card.Spec.Offers) != 1 {
		r.T.Fatalf("want one fix, got %+v", card.Spec)
	}
	offer := card.Spec.Offers[0]
	r.MustSay(offer.Summary.String()+" "+offer.Check.String(), phrases...)
	r.Must(r.bot.Approvals.Approve(r.T.Context(), approval.Click{
		Incident: card.Name, Round: card.Status.Round, PlanHash: offer.Plan.Hash(), User: people.Slack("U0FIRST"),
	}))
	r.reconcile()
	r.reconcile()
}

func (r *roomBot) mustHaveWritten(want int) {
	r.T.Helper()
	got := len(r.AWS.Writes())
	for _, write := range r.Kube.Writes() {
		if strings.Contains(write.Path, "/nodepools") {
			got++
		}
	}
	if got != want {
		r.T.Fatalf("%d writes reached the cloud or a NodePool, want %d", got, want)
	}
}

func TestAHeadroomCardWaitsAndDoesNotFlap(t *testing.T) {
	r := newRoomBot(t).withGroup(4)
	r.runFor(lowFor)
	r.cards()
	for _, room := range []int{3, 4, 3} {
		r.setRoom(room)
		r.runFor(lowFor - capacity.DefaultInterval)
		r.cards()
	}
	r.runFor(capacity.DefaultInterval)
	card := r.cards(v1alpha1.PhaseStuck)[0]
	r.MustSay(card.Spec.Summary.String(), "workers room for 3 more nodes", "The threshold is 4.")
	if report, err := remediate.Examine(t.Context(), r.Cluster.Live, diagnose.Scope{}, r.Policy); err != nil || len(report.Findings) > 0 {
		t.Errorf("diagnose gave %+v, %v; want no finding", report, err)
	}

	for _, step := range []struct {
		room int
		span time.Duration
		want v1alpha1.Phase
	}{
		{5, backFor + time.Hour, v1alpha1.PhaseStuck},
		{6, backFor - time.Hour, v1alpha1.PhaseRecovering},
		{3, 0, v1alpha1.PhaseStuck},
		{6, backFor - capacity.DefaultInterval, v1alpha1.PhaseRecovering},
		{4, capacity.DefaultInterval, v1alpha1.PhaseResolved},
	} {
		r.setRoom(step.room)
		r.restart()
		r.runFor(step.span)
		card = r.cards(step.want)[0]
	}
	if len(card.Status.Timeline) != 1 {
		t.Errorf("want only the ending in the thread, got %v", card.Status.Timeline)
	}
	r.setRoom(0)
	r.runFor(lowFor)
	r.cards(v1alpha1.PhaseResolved, v1alpha1.PhaseStuck)
	r.mustHaveWritten(0)
}

func TestAHeadroomCardIsFrozenWhileItsFigureCannotBeRead(t *testing.T) {
	r := newRoomBot(t).withGroup(1)
	r.runFor(lowFor)
	r.setRoom(20)
	r.runFor(0)
	r.AWS.Fail("autoscaling:DescribeAutoScalingGroups", aws.Denied)
	r.runFor(2 * backFor)
	r.MustSay(r.cards(v1alpha1.PhaseRecovering)[0].Status.Frozen.String(), "Cannot see")

	r.AWS.Heal()
	r.runFor(backFor - capacity.DefaultInterval)
	r.cards(v1alpha1.PhaseRecovering)
	r.runFor(capacity.DefaultInterval)
	r.cards(v1alpha1.PhaseResolved)
}

func TestASubnetsCardIsFrozenWhileItsGroupCannotBeRead(t *testing.T) {
	r := newRoomBot(t)
	r.routes[0].Headroom.Below = v1alpha1.Room{Addresses: 20}
	r.restart()
	r.AWS.AddGroup(aws.Group{Name: "workers", Cluster: eks.Name, Max: 9, InService: []string{"i-01"}, Subnets: []string{"subnet-0a"}})
	r.AWS.SetSubnet(aws.Subnet{ID: "subnet-0a", Zone: "us-west-2a", CIDR: "10.0.0.0/24", FreeAddresses: 3})
	r.AWS.SetSubnet(aws.Subnet{ID: "subnet-0b", Zone: "us-west-2b", CIDR: "10.0.1.0/24", FreeAddresses: 200})
	r.AddPool(world.NodePool{Types: "m5.large"})
	r.Apply(`{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default}, status: {subnets: [{id: subnet-0b, zone: us-west-2b}]}}`)
	r.runFor(lowFor)
	r.cards(v1alpha1.PhaseStuck)
	r.AWS.Fail("autoscaling:DescribeAutoScalingGroups", aws.Denied)
	r.runFor(2 * backFor)
	r.MustSay(r.cards(v1alpha1.PhaseStuck)[0].Status.Frozen.String(), "Cannot see")
}

func TestAHeadroomCardFollowsItsRoute(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*notify.Route)
		want   v1alpha1.Phase
	}{
		"to a new name":               {func(route *notify.Route) { route.Name = "infra" }, v1alpha1.PhaseStuck},
		"when that opts out":          {func(route *notify.Route) { route.Headroom = nil }, v1alpha1.PhaseIgnored},
		"when it leaves the pool out": {func(route *notify.Route) { route.Headroom.Except = []string{"work*"} }, v1alpha1.PhaseIgnored},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoomBot(t).withGroup(1)
			r.runFor(lowFor)
			test.change(&r.routes[0])
			r.restart()
			r.runFor(2 * lowFor)
			if route := r.cards(test.want)[0].Status.Routings[0].Route; route != r.routes[0].Name {
				t.Errorf("the card is on route %s", route)
			}
		})
	}
}

func TestEachRaiseForHeadroomIsVerifiedByTheRoom(t *testing.T) {
	t.Run("a group's maximum", func(t *testing.T) {
		r := newRoomBot(t).withGroup(1)
		r.runFor(lowFor)
		r.approve("raise the maximum of node group workers from 2 to 9", "room for 8 more nodes")
		r.MustSay(r.cards(v1alpha1.PhaseFixed)[0].Status.LastReceipt().Detail.String(), "room for 8 more nodes")
		r.runFor(backFor + time.Hour)
		if card := r.cards(v1alpha1.PhaseResolved)[0]; len(incidents.Offers(card)) != 1 {
			t.Errorf("want only the undo, got %+v", incidents.Offers(card))
		}
		r.mustHaveWritten(1)
	})
	t.Run("a NodePool's two limits", func(t *testing.T) {
		r := newRoomBot(t)
		r.AddPool(world.NodePool{Types: "m5.large", Limits: "cpu: 24, memory: 96Gi", Used: "cpu: 20, memory: 80Gi, nodes: 10"})
		r.Apply(`{apiVersion: v1, kind: Node, spec: {providerID: "aws:///us-west-2a/i-02"},
  metadata: {name: second, labels: {karpenter.sh/nodepool: apps, node.kubernetes.io/instance-type: m5.large, karpenter.sh/capacity-type: spot}},
  status: {capacity: {cpu: 2, memory: 8Gi}, allocatable: {cpu: 2, memory: 7Gi, pods: 29}, conditions: [{type: Ready, status: "True"}]}}`)
		r.runFor(lowFor)
		r.approve("raise NodePool apps's cpu limit from 24 to ", "memory limit from 96Gi to ", "room for 8 more nodes")
		r.MustSay(r.cards(v1alpha1.PhaseFixed)[0].Status.LastReceipt().Detail.String(), "room for 8 more nodes")
		r.mustHaveWritten(1)
	})
	t.Run("a quota, once it is granted", func(t *testing.T) {
		r := newRoomBot(t).withGroup(20)
		r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 8, Used: 2})
		r.runFor(lowFor)
		r.approve("ask AWS to raise quota", "from 8 to 16 vCPU", "room for 7 more nodes")
		r.restart()
		r.runFor(backFor)
		r.cards(v1alpha1.PhaseRunning)
		r.AWS.ApproveQuota(world.StandardVCPUs)
		r.runFor(capacity.DefaultInterval)
		r.MustSay(r.cards(v1alpha1.PhaseFixed)[0].Status.LastReceipt().Detail.String(), "the quota is now 16", "room for 7 more nodes")
		r.mustHaveWritten(1)
	})
}

func TestAGrantThatTheClusterHasOutgrownBlocksNoFurtherRequest(t *testing.T) {
	r := newRoomBot(t).withGroup(20)
	r.Policy.Actions["request-quota"] = remediate.ActionPolicy{Ceilings: map[string]int64{"on-demand-standard-vcpus": 100}}
	r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 8, Used: 2})
	r.runFor(lowFor)
	r.approve("from 8 to 18 vCPU")
	r.runFor(backFor)
	r.AWS.ApproveQuota(world.StandardVCPUs)
	r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 18, Used: 16})
	r.runFor(2 * capacity.DefaultInterval)
	r.mustHaveWritten(1)
	r.approve("from 18 to 32 vCPU")
	r.mustHaveWritten(2)
}

func TestARaiseForHeadroomIsRefusedOnceTheRoomIsBack(t *testing.T) {
	r := newRoomBot(t).withGroup(20)
	r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 8, Used: 2})
	r.runFor(lowFor)
	r.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 100, Used: 2})
	r.approve()
	r.MustSay(r.cards(v1alpha1.PhaseStuck)[0].Status.LastEntry().Text.String(), "Refused", "the problem has gone")
	r.mustHaveWritten(0)
}

func TestARaiseForHeadroomStopsAtItsCeiling(t *testing.T) {
	r := newRoomBot(t).withGroup(1)
	r.Policy.Actions = nil
	r.runFor(lowFor)
	offer := r.cards(v1alpha1.PhaseStuck)[0].Spec.Offers[0]
	r.MustSay(offer.Barred.String(), "max would be 7, above its ceiling of 4")
	r.MustNotWrite(offer, "above its ceiling")
}

func TestAutoNeverMakesRoom(t *testing.T) {
	r := newRoomBot(t).withGroup(1)
	r.Policy.Actions["raise-node-group-max"] = remediate.ActionPolicy{
		Mode: remediate.Auto, Namespaces: []string{"shop"}, Ceilings: map[string]int64{"max": 50},
	}
	r.runFor(2 * lowFor)
	card := r.cards(v1alpha1.PhaseStuck)[0]
	r.MustSay(r.bot.View(card).Offers[0].Notice.String(), "Not run automatically, since nothing is stuck yet")
	_, err := r.Executor().Start(t.Context(), remediate.Request{
		Cluster: r.Cluster, Journal: r.Journal, Offer: card.Spec.Offers[0], Consent: remediate.Consent{Auto: true},
	})
	r.mustHaveWritten(0)
	r.MustSay(fmt.Sprint(err), "a person has to approve")
}

func TestHeadroomCardsMakeNoStormAndGetNoReminder(t *testing.T) {
	r := newRoomBot(t)
	r.routes[0].RemindAfter, r.routes[0].Headroom.For = time.Second, 0
	r.restart()
	for i := range 5 {
		r.AWS.AddGroup(aws.Group{Name: fmt.Sprint("group-", i), Cluster: eks.Name, Max: 1})
	}
	r.runFor(0)
	r.AddPendingPods(1, "500")
	for range 2 {
		_, err := r.bot.clusters[0].watcher.Pass(t.Context())
		r.Must(err)
		r.Pass(15 * time.Second)
	}
	for _, card := range r.cards(slices.Repeat([]v1alpha1.Phase{v1alpha1.PhaseStuck}, 6)...) {
		if card.Status.AmongMany || card.Status.CombinedAlert().Grouped() {
			t.Errorf("this is in a storm: %s", card.Spec.Summary)
		}
	}
}

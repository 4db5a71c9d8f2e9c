package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// smallSize has a tenth of the nodes and pods of the size tenth.
var smallSize = size{nodes: 50, pods: 1_500, stuckPods: 50, shapes: 3}

// question is one use of a feature, as each interface takes it.
type question struct {
	what string
	// command is followed by savedFlag and a snapshot's folder to be answered from that.
	command   []string
	savedFlag string
	tool      mcp.CallToolParams
	// slash follows /diagnose. It is nil where Slack cannot ask.
	slash *string
	// verdict finds the part of the answer that every interface must agree on.
	verdict *regexp.Regexp
}

func (c *cluster) questions(t *testing.T) []question {
	all := []question{{
		"diagnose", []string{"diagnose"}, "-f", mcp.CallToolParams{Name: "diagnose"}, new(""), regexp.MustCompile(fmt.Sprintf(`\b%d problems`, c.shapes)),
	}}
	for _, workloads := range []int{1, releaseWorkloads} {
		manifests := c.release(t, workloads)
		all = append(all, question{
			fmt.Sprintf("check, %d objects", 5*workloads), []string{"check", "-f", writeFile(t, manifests)}, "--snapshot",
			mcp.CallToolParams{Name: "check", Arguments: map[string]string{"manifests": string(manifests)}},
			nil, regexp.MustCompile(`Checked \d+ objects: [^.]+\.`),
		})
	}
	for _, d := range drains {
		nodes := c.nodesWith(d.label, d.value)
		// /diagnose takes no selector, and not as many names as a large zone has.
		var slash *string
		if len(nodes) == 1 {
			slash = new("drain " + nodes[0])
		}
		all = append(all, question{
			"check drain, " + d.what, append([]string{"check", "drain"}, nodes...), "--snapshot",
			mcp.CallToolParams{Name: "check", Arguments: map[string]map[string][]string{"drain": {"nodes": nodes}}},
			slash, regexp.MustCompile(`The drain of .*? pods? to evict, [^.]+\.`),
		})
	}
	return all
}

func (c *cluster) nodesWith(label, value string) (names []string) {
	for _, object := range c.healthyObjects() {
		if node, isNode := object.(*corev1.Node); isNode && node.Labels[label] == value {
			names = append(names, node.Name)
		}
	}
	return names
}

// pairs collects what the same work costs on a small input and then on a large one, to be shown in one row.
type pairs struct {
	order    []string
	measured map[string][]string
}

func (p *pairs) add(what string, spent cost, more ...string) {
	if p.measured == nil {
		p.measured = map[string][]string{}
	}
	if p.measured[what] == nil {
		p.order = append(p.order, what)
	}
	figures := []string{fmt.Sprintf("%.3f s", spent.wall), fmt.Sprintf("%.2f s of CPU", spent.cpu)}
	if spent.memory > 0 {
		figures = append(figures, fmt.Sprintf("%.0f MiB", spent.memory))
	}
	p.measured[what] = append(p.measured[what], strings.Join(append(figures, more...), ", "))
}

func (p *pairs) note(results *table, prefix string) {
	for _, what := range p.order {
		results.note(prefix+what, "%s", strings.Join(p.measured[what], " | "))
	}
}

// threeRuns gives the medians, and the last output.
func threeRuns(run func() cost) cost {
	var last cost
	var walls, cpus, memories []float64
	for range 3 {
		last = run()
		walls, cpus, memories = append(walls, last.wall), append(cpus, last.cpu), append(memories, last.memory)
	}
	return cost{wall: median(walls), cpu: median(cpus), memory: median(memories), output: last.output}
}

func measureFeatures(t *testing.T, results *table) {
	var costs pairs
	for _, s := range []size{smallSize, tenth} {
		t.Run(fmt.Sprint(s.nodes, " nodes"), func(t *testing.T) {
			c := newCluster(*seed, s)
			i := openInterfaces(t, &costs, "", environment(t, startReplay(t, c.allObjects()).kubeconfig), offlineConfig(botNamespace))
			i.record(t, "start of mcp", "headroom", func() cost { return i.live.start(t, i.env) })
			i.record(t, "start of mcp on a snapshot", "headroom", func() cost { return i.saved.start(t, i.env, "--snapshot", i.snapshot) })
			for _, q := range c.questions(t) {
				i.ask(t, q)
			}
			incidents := mcp.CallToolParams{Name: "incidents"}
			i.record(t, "incidents, mcp", fmt.Sprintf("%d incidents", c.shapes), func() cost { return i.live.call(t, incidents) })
		})
	}
	costs.note(results, "50 | 500 nodes: ")
}

func measureHeadroom(t *testing.T, results *table) {
	var costs pairs
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		for _, s := range []size{smallSize, tenth} {
			t.Run(fmt.Sprint(name, ",", s.nodes), func(t *testing.T) {
				server, c, _ := newHosted(*seed, s, providers[name]).start(t)
				openInterfaces(t, &costs, " on "+name, environment(t, server.kubeconfig), c).ask(t, question{
					"headroom on " + name, []string{"headroom"}, "-f", mcp.CallToolParams{Name: "headroom"}, new("headroom"),
					// That is the limit of the pool with the least room.
					regexp.MustCompile(`\d+ of \d+ \w+`),
				})
			})
		}
	}
	costs.note(results, "50 | 500 nodes: ")
}

// interfaces are the ways to ask about one cluster.
type interfaces struct {
	costs       *pairs
	env         []string
	snapshot    string
	live, saved assistant
	bot         slackBot
	// asked counts the slash commands, each of which comes from another user.
	asked int
}

// openInterfaces times the snapshot, in a row whose name ends in where.
func openInterfaces(t *testing.T, costs *pairs, where string, env []string, c *config.Config) *interfaces {
	i := &interfaces{costs: costs, env: withConfig(t, env, c)}
	i.record(t, "snapshot"+where, "Saved ", func() cost {
		i.snapshot = filepath.Join(t.TempDir(), "snapshot")
		return runOnce(t, i.env, *unstickPath, "snapshot", i.snapshot)
	})
	i.live.start(t, i.env)
	i.saved.start(t, i.env, "--snapshot", i.snapshot)
	i.bot = startBot(t, env, c)
	lab.WaitFor(t, "the first message", func() bool { return len(i.bot.slack.Calls("chat.postMessage")) > 0 })
	i.bot.settle(t)
	return i
}

func oneLine(output []byte) string { return strings.Join(strings.Fields(string(output)), " ") }

func (i *interfaces) record(t *testing.T, what, want string, run func() cost) {
	spent := threeRuns(run)
	if !strings.Contains(oneLine(spent.output), want) {
		t.Errorf("%s: the answer lacks %q:\n%.3000s", what, want, spent.output)
	}
	i.costs.add(what, spent)
}

func (i *interfaces) ask(t *testing.T, q question) {
	command := append([]string{*unstickPath}, q.command...)
	spent := threeRuns(func() cost { return runOnce(t, i.env, command...) })
	verdict := q.verdict.FindString(oneLine(spent.output))
	if t.Log(verdict); verdict == "" {
		t.Fatalf("%s: the answer lacks %s:\n%.3000s", q.what, q.verdict, spent.output)
	}
	i.costs.add(q.what+", command", spent)
	i.record(t, q.what+", command on a snapshot", verdict, func() cost { return runOnce(t, i.env, append(command, q.savedFlag, i.snapshot)...) })
	i.record(t, q.what+", mcp", verdict, func() cost { return i.live.call(t, q.tool) })
	i.record(t, q.what+", mcp on a snapshot", verdict, func() cost { return i.saved.call(t, q.tool) })
	if q.slash != nil {
		i.record(t, q.what+", /diagnose", verdict, func() cost { return i.slash(t, *q.slash) })
	}
}

func (i *interfaces) slash(t *testing.T, words string) cost {
	i.asked++
	user, cpuBefore, began := slack.User{ID: fmt.Sprintf("U0ASKER%d", i.asked)}, i.bot.cpuTime(t), time.Now()
	must(i.bot.slack.Command(user, slack.ChannelID, words))(t)
	lab.WaitFor(t, "an answer to /diagnose "+words, func() bool { return len(i.bot.slack.Ephemerals(user)) > 0 })
	answer := i.bot.slack.Ephemerals(user)[0]
	return cost{wall: answer.Posted.Sub(began).Seconds(), cpu: i.bot.cpuTime(t) - cpuBefore, output: []byte(answer.PlainText())}
}

// assistant is a client of "unstick mcp".
type assistant struct {
	session *mcp.ClientSession
	process daemon
}

// start replaces the server, and times it until it has listed its tools.
func (a *assistant) start(t *testing.T, env []string, flags ...string) cost {
	if a.session != nil {
		_ = a.session.Close()
	}
	command := exec.Command(*unstickPath, append([]string{"mcp"}, flags...)...)
	command.Env = env
	client, began := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil), time.Now()
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil))(t)
	t.Cleanup(func() { _ = session.Close() })
	tools := must(session.ListTools(t.Context(), nil))(t)
	wall := time.Since(began).Seconds()
	a.session, a.process = session, daemon{proc: must(procfs.NewProc(command.Process.Pid))(t)}
	return cost{wall: wall, cpu: a.process.cpuTime(t), output: must(json.Marshal(tools))(t)}
}

func (a *assistant) call(t *testing.T, tool mcp.CallToolParams) cost {
	cpuBefore, began := a.process.cpuTime(t), time.Now()
	result := must(a.session.CallTool(t.Context(), &tool))(t)
	wall := time.Since(began).Seconds()
	return cost{wall: wall, cpu: a.process.cpuTime(t) - cpuBefore, output: []byte(result.Content[0].(*mcp.TextContent).Text)}
}

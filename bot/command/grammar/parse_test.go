package grammar

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func about(kind, namespace, name string) Query {
	return Query{Question: Question{Kind: kind, Namespace: namespace, Name: name}}
}

var understood = map[string]Query{
	"":                                 {},
	"-A":                               {},
	"pods":                             {},
	"drain Node-1, node/node-2 —force": {Subcommand: DrainCommand, Drain: Drain{Nodes: "node-1 node-2", Force: true}},
	"web":                              about("", "", "web"),
	"Web?":                             about("", "", "web"),
	"pod foo":                          about("Pod", "", "foo"),
	"shop/web":                         about("", "shop", "web"),
	"Deployment shop/web":              about("Deployment", "shop", "web"),
	"shop/deploy/web":                  about("Deployment", "shop", "web"),
	"deployment.apps/web -nshop":       about("Deployment", "shop", "web"),
	"claim data in shop":               about("PersistentVolumeClaim", "shop", "data"),
	"pv/pv-1 -n shop":                  about("PersistentVolume", "", "pv-1"),
	"cj/report -n shop":                about("CronJob", "shop", "report"),
	"ns shop":                          about("", "shop", ""),
	"`pod/foo` –n “shop”":              about("Pod", "shop", "foo"),
	"*pod/foo*\u00a0—namespace=‘shop’": about("Pod", "shop", "foo"),
	"_web‑0_\u200b":                    about("", "", "web-0"),
	"sts/a—b":                          about("StatefulSet", "", "a--b"),
	"pod status":                       about("Pod", "", "status"),
	"k logs -f foo -c main --tail=5":   about("", "", "foo"),

	"node ip-10-0-0-1.ec2.internal -n x":    about("Node", "", "ip-10-0-0-1.ec2.internal"),
	"a.b":                                   about("", "", "a.b"),
	"-n shop":                               about("", "shop", ""),
	"```$ kubectl describe pod foo -n x```": about("Pod", "x", "foo"),
	"kubectl -n x get pods -o wide | grep Pending": about("", "x", ""),
	"kubectl describe pause":                       about("", "", "pause"),
	"kubectl --context gke_a_b describe pvc/data":  {Question: Question{Context: "gke_a_b", Kind: "PersistentVolumeClaim", Name: "data"}},
	"–cluster prod_eu":                             {Question: Question{Cluster: "prod_eu"}},

	"Incidents -n shop":         {Subcommand: IncidentsCommand, Question: Question{Namespace: "shop"}},
	"`pause`":                   {Subcommand: PauseCommand},
	"Pause ALL!":                {Subcommand: PauseAllCommand},
	"pause: Can't say | see -n": {Subcommand: PauseCommand, Reason: "Can't say | see -n"},
	"pause all — AWS incident":  {Subcommand: PauseAllCommand, Reason: "AWS incident"},
	"resume all":                {Subcommand: ResumeCommand},
	"—help":                     {Subcommand: HelpCommand},
}

var refused = map[string]string{
	"cm/web":                 "cannot diagnose",
	"drain --cluster prod":   "names of nodes",
	"widget web -n shop":     "cannot diagnose",
	"pod a/web -n b":         "not the name of one object",
	"ns shop web":            "not the name of one object",
	"why is my pod stuck":    "not the name of one object",
	"--frobnicate":           "unknown flag",
	"-n":                     "needs an argument",
	"pause --cluster prod":   "for the whole bot",
	"pause al":               "nothing was paused",
	"pause all -n shop":      "for the whole bot",
	"resume web":             "takes no name",
	"puase for the upgrade":  "you may have meant /diagnose pause",
	"<!channel>":             "cannot be the name",
	"-n $(reboot)":           "cannot be the name of a namespace",
	strings.Repeat("a", 2e3): "too long",
}

func TestWhatPeopleTypeIsUnderstood(t *testing.T) {
	for text, want := range understood {
		got, err := Parse(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, (-want +got):\n%s", text, err, diff)
		}
	}
	for text, want := range refused {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %+v and error %v, want one with %q", text, got, err, want)
		}
	}
}

// FuzzParse checks that a request survives its trip in a button, and reads the same when typed plainly.
func FuzzParse(f *testing.F) {
	for text := range understood {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		var carried Query
		encoded, _ := json.Marshal(parsed)
		value := string(encoded)
		if err := json.Unmarshal([]byte(value), &carried); err != nil || carried != parsed || len([]rune(value)) > 2000 {
			t.Errorf("%+v came back from its button as %+v, error %v", parsed, carried, err)
		}
		if parsed.Kind == "" {
			return
		}
		again, err := Parse(parsed.Kind + "/" + parsed.Name + " --namespace=" + parsed.Namespace)
		if err != nil || again.Target() != parsed.Target() {
			t.Errorf("%+v typed plainly is %+v, error %v", parsed, again, err)
		}
	})
}

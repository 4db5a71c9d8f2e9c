package podsecurity

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/pod-security-admission/api"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/scenario"
)

var (
	cases = flag.Int("cases", 100, "how many pods to compare")
	seed  = flag.Uint64("seed", 1, "chooses the pods")
)

const fullRun = 1000

var (
	levels   = []api.Level{api.LevelPrivileged, api.LevelBaseline, api.LevelRestricted}
	versions = []string{"latest", "v1.22", "v1.24", "v1.28", "v1.31", "v1.34"}
	// everyField must be at fault somewhere in a full run.
	everyField = []string{
		"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "hostIPC", "hostNetwork", "hostPID", "hostPath", "hostPort", "hostProcess",
		"privileged", "probe or lifecycle host", "procMount", "runAsNonRoot", "runAsUser", "seLinuxOptions", "seccompProfile", "sysctls", "volume types",
	}
)

type standard struct {
	level   api.Level
	version string
}

func (s standard) namespace() string {
	return string(s.level) + "-" + strings.ReplaceAll(s.version, ".", "-")
}

type stage struct {
	t          *testing.T
	client     kubernetes.Interface
	namespaces map[standard]*corev1.Namespace
	counts     map[string]int
	// origin describes the current case, for a failure.
	origin string
}

func TestAdmissionDeniedAgreesWithPodSecurity(t *testing.T) {
	s := newStage(t)
	for number, done := uint64(0), 0; done < *cases && !t.Failed(); number++ {
		g := generator{rand.New(rand.NewPCG(*seed, number))}
		level := pick(g, api.LevelPrivileged, api.LevelBaseline, api.LevelBaseline, api.LevelBaseline,
			api.LevelRestricted, api.LevelRestricted, api.LevelRestricted, api.LevelRestricted, api.LevelRestricted)
		enforced, template := standard{level, pick(g, "latest", pick(g, versions...), pick(g, versions...))}, g.template()
		shown, _ := yaml.Marshal(template)
		s.origin = fmt.Sprintf("seed %d, case %d, %v:\n%s", *seed, number, enforced, shown)
		if s.compare(enforced, fmt.Sprint("web-", number), template) {
			done++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.counts)) {
		t.Logf("%5d %s", s.counts[name], name)
	}
	for _, field := range everyField {
		if *cases >= fullRun && s.counts["at fault: "+field] == 0 {
			t.Errorf("%s was never at fault", field)
		}
	}
	if s.counts["admitted"] < *cases/5 || s.counts["refused"] < *cases/5 || s.counts["patched and admitted"] == 0 {
		t.Error("the generator is lopsided")
	}
}

func newStage(t *testing.T) *stage {
	l := lab.Start(t)
	config := rest.CopyConfig(l.Config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	s := &stage{t: t, client: kubernetes.NewForConfigOrDie(config), namespaces: map[standard]*corev1.Namespace{}, counts: map[string]int{}}
	for _, level := range levels {
		for _, version := range versions {
			each := standard{level, version}
			labels := map[string]string{api.EnforceLevelLabel: string(level), api.EnforceVersionLabel: version}
			namespace, err := s.client.CoreV1().Namespaces().Create(t.Context(),
				&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: each.namespace(), Labels: labels}}, metav1.CreateOptions{})
			s.must(err)
			l.Namespace(t, each.namespace())
			s.namespaces[each] = namespace
		}
	}
	return s
}

func (s *stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v\n%s", err, s.origin)
	}
}

func (s *stage) disagree(format string, args ...any) {
	s.t.Helper()
	s.t.Errorf("%s\n%s", fmt.Sprintf(format, args...), s.origin)
}

// try asks the API server for the pod, as a controller would.
func (s *stage) try(enforced standard, template corev1.PodTemplateSpec) error {
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.GenerateName = "web-"
	_, err := s.client.CoreV1().Pods(enforced.namespace()).Create(s.t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err
}

// compare reports false for a template that the API server finds invalid.
func (s *stage) compare(enforced standard, name string, template corev1.PodTemplateSpec) bool {
	sets := s.client.AppsV1().StatefulSets(enforced.namespace())
	set, err := sets.Create(s.t.Context(), &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.StatefulSetSpec{Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}, metav1.CreateOptions{})
	if apierrors.IsInvalid(err) {
		return false
	}
	s.must(err)
	refusal := s.try(enforced, set.Spec.Template)
	if apierrors.IsInvalid(refusal) {
		return false
	}
	if refusal != nil && !strings.Contains(refusal.Error(), "violates PodSecurity") {
		s.must(refusal)
	}

	switch predicted := s.diagnose(enforced, set, nil); {
	case refusal == nil && predicted != nil:
		s.disagree("the pod is admitted, and Unstick says: %s", predicted.Summary)
	case refusal == nil:
		s.counts["admitted"]++
		return true
	case predicted != nil:
		s.counts["refused, and foreseen with no event"]++
	// Unstick does not know the server's version, and so says nothing of a pod that another recent one admits.
	case enforced.version == "latest" && (set.Spec.Template.Spec.HostUsers != nil || s.try(standard{enforced.level, "v1.31"}, set.Spec.Template) == nil):
		s.counts["refused, and undecided with no event"]++
	default:
		s.disagree("Unstick does not foresee: %v", refusal)
	}
	s.counts["refused"]++
	s.checkFinding(enforced, set, refusal)
	return true
}

// checkFinding compares the violations word for word, and tries both pieces of advice.
func (s *stage) checkFinding(enforced standard, set *appsv1.StatefulSet, refusal error) {
	finding := s.diagnose(enforced, set, refusal)
	if finding == nil {
		s.disagree("no finding for: %v", refusal)
		return
	}
	scenario.Check(s.t, *finding)
	details := finding.Details.(*admission.SecurityDetails)
	var computed []string
	for _, violation := range details.Violations {
		computed = append(computed, strings.Replace(violation.String(), ": ", " (", 1)+")")
	}
	want := fmt.Sprintf(`violates PodSecurity "%s:%s": %s`, details.Level, details.Version, strings.Join(computed, ", "))
	if !strings.HasSuffix(refusal.Error(), want) {
		s.disagree("Unstick computes\n%s\nand the API server says\n%v", want, refusal)
	}
	for _, field := range details.Fields {
		s.counts["at fault: "+field]++
	}

	if _, patch, advised := strings.Cut(finding.Advice[0].Command.String(), " -p "); advised {
		patched, err := s.client.AppsV1().StatefulSets(set.Namespace).Patch(s.t.Context(), set.Name,
			types.StrategicMergePatchType, []byte(strings.Trim(patch, "'")), metav1.PatchOptions{})
		s.must(err)
		if err := s.try(enforced, patched.Spec.Template); err != nil {
			s.disagree("after the patch %s: %v", patch, err)
		}
		s.counts["patched and admitted"]++
	}
	if !strings.Contains(finding.Advice[1].Command.String(), api.EnforceLevelLabel+"="+string(details.Needs)) {
		s.disagree("the advice does not lower the level to %s: %s", details.Needs, finding.Advice[1].Command)
	}
	if err := s.try(standard{details.Needs, enforced.version}, set.Spec.Template); err != nil {
		s.disagree("at the advised level %s: %v", details.Needs, err)
	}
	s.counts["admitted at the advised level"]++
	tooLow := details.Needs == api.LevelPrivileged && s.try(standard{api.LevelBaseline, enforced.version}, set.Spec.Template) == nil
	if tooLow && enforced.version != "latest" {
		s.disagree("Unstick advises privileged, and baseline would do")
	}
}

// diagnose gives Unstick the StatefulSet as if it wanted a pod, through the scrubbing of a snapshot, and the refusal as its event.
func (s *stage) diagnose(enforced standard, served *appsv1.StatefulSet, refusal error) *diagnose.Finding {
	now, set, cluster := time.Now().Add(time.Hour), served.DeepCopy(), &state.Cluster{}
	set.Spec.Replicas = new(int32(1))
	put := func(kind *state.Kind, object state.Object) {
		kind.Put(cluster, kind.Scrub(object))
		cluster.SetCoverage(kind, state.Coverage{Completeness: state.Partial})
	}
	put(state.StatefulSets, set)
	put(state.Namespaces, s.namespaces[enforced])
	if refusal != nil {
		put(state.Events, &corev1.Event{
			InvolvedObject: corev1.ObjectReference{Kind: "StatefulSet", Namespace: set.Namespace, Name: set.Name},
			Type:           corev1.EventTypeWarning, Reason: "FailedCreate", Message: refusal.Error(), LastTimestamp: metav1.NewTime(now),
		})
	}
	for _, finding := range diagnose.Diagnose(&diagnose.Facts{Detectors: rules.Detectors, Now: now, Cluster: cluster}) {
		if finding.Cause == admission.Denied && finding.State == diagnose.Stuck {
			return &finding
		}
	}
	return nil
}

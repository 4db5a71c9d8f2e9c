package jobs

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// flushTime is how long a sidecar may take to notice that the work has ended, and to send what it holds.
	flushTime = 5 * time.Minute
	// A container that is not a known sidecar may have work of its own. It may run on for unknownSidecarFactor times as long as the ended
	// one ran, between minUnknownSidecarTime and maxUnknownSidecarTime, and always for at least as long as that one ran.
	minUnknownSidecarTime = 30 * time.Minute
	unknownSidecarFactor  = 10
	maxUnknownSidecarTime = 2 * time.Hour

	defaultContainer = "kubectl.kubernetes.io/default-container"
)

// sidecarWords are the words in a container's name that mark it as a helper. An "agent" or an "exporter" may well be the work.
var sidecarWords = []string{
	"sidecar", "proxy", "cloudsql", "sqlproxy", "envoy", "istio", "linkerd", "daprd", "dataplane", "otel", "datadog", "jaeger", "statsd",
	"fluent", "fluentd", "fluentbit", "filebeat", "promtail", "shipper", "forwarder", "logger", "pgbouncer", "tunnel", "dind",
}

// sidecarImages are never the work, whatever their container is called. serverImages seldom are, but hold clients too, such as pg_dump.
var (
	sidecarImages = []string{
		"cloud-sql-proxy", "gce-proxy", "alloydb-auth-proxy", "proxyv2", "envoy", "daprd", "pgbouncer", "oauth2-proxy", "cloudflared",
		"fluent-bit", "aws-for-fluent-bit", "fluentd", "filebeat", "promtail", "opentelemetry-collector", "opentelemetry-collector-contrib",
	}
	serverImages = []string{"redis", "valkey", "memcached", "postgres", "mysql", "mariadb", "mongo", "rabbitmq", "nginx", "standalone-chrome"}
)

// injectors say how to have a sidecar that a webhook adds end with the work, by the container's name.
var injectors = map[string]string{
	"istio-proxy":   `the annotation sidecar.istio.io/nativeSidecar: "true" (Istio 1.24 or later)`,
	"linkerd-proxy": `the annotation config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"`,
	"vault-agent":   `the annotation vault.hashicorp.com/agent-pre-populate-only: "true", if its secrets need no renewal`,
}

// sidecarPod is a pod in which some containers have ended for good and others run.
type sidecarPod struct {
	pod *state.Pod
	// job is nil where the pod has another owner, or its Job was not read.
	job            *state.Workload
	ended, running []corev1.ContainerStatus
}

// sidecarOutlivesWork finds pods that never end, because a container that serves the work does not know that it is done.
// A native sidecar is an init container, which the kubelet stops by itself.
func sidecarOutlivesWork(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	policy := pod.Suspect.Spec.RestartPolicy
	if pod.Phase != corev1.PodRunning || policy != corev1.RestartPolicyNever && policy != corev1.RestartPolicyOnFailure {
		return nil
	}
	o := &sidecarPod{pod: pod}
	if pod.Owner.Is(state.Jobs) {
		o.job = facts.Cluster.Workload(pod.Owner)
	}
	for _, status := range pod.Suspect.Status.ContainerStatuses {
		switch ended := status.State.Terminated; {
		case status.State.Running != nil:
			o.running = append(o.running, status)
		case ended == nil || ended.ExitCode != 0 && policy == corev1.RestartPolicyOnFailure:
			return nil
		case !o.isSidecar(status):
			o.ended = append(o.ended, status)
		}
	}
	if len(o.ended) == 0 || len(o.running) == 0 {
		return nil
	}
	last := slices.MaxFunc(o.ended, func(a, b corev1.ContainerStatus) int {
		return a.State.Terminated.FinishedAt.Compare(b.State.Terminated.FinishedAt.Time)
	}).State.Terminated
	allowed := flushTime
	certain := !slices.ContainsFunc(o.running, func(status corev1.ContainerStatus) bool { return !o.isSidecar(status) })
	if !certain {
		mayWork := func(status corev1.ContainerStatus) bool {
			return !o.isSidecar(status) && !slices.Contains(serverImages, o.imageOf(status))
		}
		if !pod.Owner.Is(state.Jobs) || !slices.ContainsFunc(o.ended, o.isMain) && slices.ContainsFunc(o.running, mayWork) {
			return nil
		}
		took := last.FinishedAt.Sub(last.StartedAt.Time)
		allowed = max(minUnknownSidecarTime, took, min(unknownSidecarFactor*took, maxUnknownSidecarTime))
	}
	finding := o.finding(facts, last.FinishedAt.Time, certain)
	if facts.Age(finding.Since) < allowed {
		finding = diagnose.AsWaiting(finding, finding.Summary)
	}
	return []diagnose.Finding{finding}
}

func (o *sidecarPod) isMain(status corev1.ContainerStatus) bool {
	object := o.pod.Suspect
	return len(object.Spec.Containers) > 0 && status.Name == cmp.Or(object.Annotations[defaultContainer], object.Spec.Containers[0].Name)
}

// imageOf gives the last part of the image's path, without its tag or digest.
func (o *sidecarPod) imageOf(status corev1.ContainerStatus) string {
	for _, container := range o.pod.Suspect.Spec.Containers {
		if container.Name == status.Name {
			name, _, _ := strings.Cut(path.Base(container.Image), "@")
			name, _, _ = strings.Cut(name, ":")
			return name
		}
	}
	return ""
}

func (o *sidecarPod) isInjected(status corev1.ContainerStatus) bool {
	return o.job != nil && len(o.job.Job.Containers) > 0 && !slices.Contains(o.job.Job.Containers, status.Name)
}

// isSidecar never takes the only container of a Job's template for one, whatever it is called.
func (o *sidecarPod) isSidecar(status corev1.ContainerStatus) bool {
	onlyOne := o.job != nil && slices.Equal(o.job.Job.Containers, []string{status.Name})
	if onlyOne || status.Name == o.pod.Suspect.Annotations[defaultContainer] {
		return false
	}
	marks := func(word string) bool { return slices.Contains(sidecarWords, word) }
	return o.isInjected(status) || injectors[status.Name] != "" || slices.ContainsFunc(strings.Split(status.Name, "-"), marks) ||
		slices.Contains(sidecarImages, o.imageOf(status))
}

func (o *sidecarPod) finding(facts *diagnose.Facts, since time.Time, certain bool) diagnose.Finding {
	workload, details := facts.WorkloadOf(o.pod), &Details{Reason: SidecarRuns}
	work, sidecar := o.ended[0], o.running[0]
	for _, status := range o.ended {
		if details.Ended = append(details.Ended, status.Name); status.State.Terminated.ExitCode != 0 {
			work = status
		}
	}
	for _, status := range o.running {
		details.Running = append(details.Running, status.Name)
	}
	run := workload
	if o.pod.Owner.Is(state.Jobs) {
		run = o.pod.Owner
	}
	if o.job != nil {
		details.Run = &Run{Job: o.job.Ref, UID: o.job.UID}
	}
	how, role := text.Text("finished"), "sidecar"
	var advice []diagnose.Advice
	if code := work.State.Terminated.ExitCode; code != 0 {
		how = text.Sprintf("failed (exit code %d)", code)
		advice = append(advice, diagnose.Advice{Text: "First read why the work failed:", Command: facts.KubectlOn("logs", o.pod.Ref(), "-c", work.Name)})
	}
	if !certain {
		role = "container"
		advice = append(advice, diagnose.Advice{
			Text:    text.Sprintf("The steps below hold only if %s has no work of its own left. Check that first:", sidecar.Name),
			Command: facts.KubectlOn("logs", o.pod.Ref(), "-c", sidecar.Name, "--tail=50"),
		})
	}
	return diagnose.Finding{
		Cause: Stuck, Subject: workload, Key: string(SidecarRuns), Since: since, Details: details,
		Summary: text.Sprintf("%s has not ended: container %s %s %s ago, and %s %s keeps its pod running.",
			run, work.Name, how, text.Duration(facts.Age(since)), role, sidecar.Name),
		Advice: slices.Concat(advice, o.endNow(facts, sidecar), []diagnose.Advice{o.endInFuture(facts, workload, sidecar)}),
	}
}

// endNow does not kill the sidecar or delete a Job's pod. Either counts as a failure, and the Job would do the work again.
func (o *sidecarPod) endNow(facts *diagnose.Facts, sidecar corev1.ContainerStatus) (advice []diagnose.Advice) {
	if sidecar.Name == "istio-proxy" {
		advice = append(advice, diagnose.Advice{
			Text:    "Ask the proxy to exit, and the pod ends with the result of its work:",
			Command: facts.KubectlOn("exec", o.pod.Ref(), "-c", sidecar.Name, "--", "pilot-agent", "request", "POST", "quitquitquit"),
		})
	}
	switch {
	case o.job != nil && o.job.Desired <= 1 && o.job.Job.Succeeded == 0 && len(advice) == 0:
		return []diagnose.Advice{{
			Text:    "To end this run, delete the Job. Its logs are lost, and it does not count as a success. Deleting only the pod would run the work again:",
			Command: facts.KubectlOn("delete", o.job.Ref),
		}}
	case len(advice) == 0:
		return []diagnose.Advice{{
			Text: text.Sprintf("Have %s exit with code 0, as by its own shutdown call. If it is killed or the pod is deleted, the work may be run again. See its arguments:",
				sidecar.Name),
			Command: facts.KubectlOn("describe", o.pod.Ref()),
		}}
	}
	return advice
}

func (o *sidecarPod) endInFuture(facts *diagnose.Facts, workload state.Ref, sidecar corev1.ContainerStatus) diagnose.Advice {
	change := text.Sprintf("move %s to initContainers with restartPolicy: Always, so that the kubelet stops it when the work ends", sidecar.Name)
	declared := o.job != nil && !o.isInjected(sidecar)
	if setting, known := injectors[sidecar.Name]; known && !declared {
		change = text.Sprintf("give the pod template %s", setting)
	} else if o.isInjected(sidecar) {
		change = text.Sprintf("have the webhook that adds %s add it as a native sidecar, or opt the pod template out of it", sidecar.Name)
	}
	if !workload.Is(state.CronJobs) {
		return diagnose.Advice{Text: text.Sprintf("For later runs, %s.", change)}
	}
	isIt := func(container corev1.Container) bool { return container.Name == sidecar.Name }
	if c := cronJobNamed(facts, workload); c != nil && declared && !slices.ContainsFunc(c.Spec.JobTemplate.Spec.Template.Spec.Containers, isIt) {
		return diagnose.Advice{Text: "The CronJob has been changed already, so later runs will end by themselves."}
	}
	return facts.EditAdvice(workload, "For later runs, "+change)
}

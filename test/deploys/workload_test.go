package deploys

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/test/lab"
)

// workload is one revision of a workload, in the terms in which it is drawn.
type workload struct {
	kind, name, image     string
	replicas, cpu, memory int
	// recreate stands for Recreate in a Deployment, and for OnDelete elsewhere.
	recreate                 bool
	maxSurge, maxUnavailable *intstr.IntOrString
	parallel                 bool
	partition                int32

	disk, zone, priority string
	tolerates            bool
	// apartBy and spreadBy are topology keys. near is another workload, whose node this one must share.
	apartBy, spreadBy, near string
	// perRevision has those rules count only pods of the same revision.
	perRevision bool
	prefersSSD  bool
	hostPort    int32

	// class is that of its PVC, of its PVC template or of its ephemeral volume.
	class                           string
	ephemeral, onePod, pvcIsMissing bool
	configMap                       string
	privileged                      bool
}

func (s *scenario) neighbour(name string) *workload {
	return &workload{
		kind: "Deployment", name: name, image: "app:1", replicas: 1 + s.IntN(4), cpu: pick(s, 250, 500, 1000, 1500), memory: 512,
		priority: pick(s, "", "", low),
	}
}

func sizeOfNeighbour(object runtime.Object) (replicas, cpu int64) {
	if d, ok := object.(*appsv1.Deployment); ok && strings.HasPrefix(d.Name, "other-") {
		return int64(*d.Spec.Replicas), d.Spec.Template.Spec.Containers[0].Resources.Requests.Cpu().MilliValue()
	}
	return 0, 0
}

// drawWorkload returns the revision that runs, or nil, and the one in the release.
func (s *scenario) drawWorkload(name string) (old, next *workload) {
	w := workload{
		kind: pick(s, "Deployment", "Deployment", "Deployment", "Deployment", "Deployment", "Deployment",
			"StatefulSet", "StatefulSet", "DaemonSet", "Job", pick(s, "CronJob", "Pod")),
		name: name, image: "app:1", replicas: 1 + s.IntN(4), cpu: pick(s, 0, 100, 250, 250, 500, 500, 1000), memory: pick(s, 128, 512, 1024),
	}
	s.drawStrategy(&w)
	s.drawVolume(&w)
	for range pick(s, 0, 0, 1, 1, 2) {
		s.addRule(&w)
	}
	if w.kind == "Pod" {
		w.replicas = 1
	}
	if hasRevisions := w.kind == "Deployment" || w.kind == "StatefulSet" || w.kind == "DaemonSet"; hasRevisions && s.chance(75) {
		old = new(w)
	}
	switch change := s.IntN(100); {
	case old != nil && change < 5:
	case old != nil && change < 20:
		w.replicas = max(0, w.replicas+pick(s, -2, -1, 1, 2, 4, 8))
	default:
		s.change(&w)
	}
	return old, &w
}

func (s *scenario) drawStrategy(w *workload) {
	number, share := func(n int32) *intstr.IntOrString { return new(intstr.FromInt32(n)) }, new(intstr.FromString("50%"))
	w.parallel, w.partition = s.chance(35), pick[int32](s, 0, 0, 0, 0, 0, 1)
	switch draw := s.IntN(100); {
	case draw < 12:
		w.recreate = true
	case draw < 27:
		w.maxSurge, w.maxUnavailable = number(0), pick(s, number(1), number(2), share)
	case draw < 42:
		w.maxSurge, w.maxUnavailable = pick(s, number(1), number(2), share), number(0)
	case draw < 52 && w.kind == "Deployment":
		w.maxSurge, w.maxUnavailable = pick(s, number(1), share), number(1)
	}
}

func (s *scenario) drawVolume(w *workload) {
	switch {
	case w.kind == "StatefulSet" && s.chance(75):
		w.class = s.name + pick(s, delayedClass, delayedClass, delayedClass, immediateClass, localClass)
	case w.kind != "DaemonSet" && w.kind != "StatefulSet" && s.chance(12):
		w.class = s.name + pick(s, delayedClass, delayedClass, immediateClass, localClass)
		if w.ephemeral = s.chance(20) && !strings.HasSuffix(w.class, localClass); !w.ephemeral {
			w.replicas, w.recreate, w.onePod = 1, s.chance(50), s.chance(20) && !strings.HasSuffix(w.class, localClass)
		}
	}
}

func (s *scenario) addRule(w *workload) {
	switch s.IntN(10) {
	case 0:
		w.disk = "ssd"
	case 1:
		w.zone = pick(s, s.zones...)
	case 2:
		w.tolerates = true
	case 3, 4:
		w.apartBy, w.perRevision = pick(s, corev1.LabelHostname, corev1.LabelHostname, corev1.LabelTopologyZone), s.chance(20)
	case 5, 6:
		w.spreadBy, w.perRevision = pick(s, corev1.LabelHostname, corev1.LabelTopologyZone, corev1.LabelTopologyZone), s.chance(30)
	case 7:
		w.hostPort = pick[int32](s, 8080, 8081)
	case 8:
		w.priority = pick(s, high, high, low)
	default:
		if w.prefersSSD = s.chance(50); !w.prefersSSD {
			w.near = "other-0"
		}
	}
}

// change makes a new revision, and now and then a mistake.
func (s *scenario) change(w *workload) {
	w.image = "app:2"
	if s.chance(25) {
		w.cpu, w.memory = pick(s, 250, 1000, 1500, 2000, 3000), pick(s, 512, 2048, 4096)
	}
	if s.chance(20) && w.kind != "Pod" {
		w.replicas = max(1, w.replicas+pick(s, -1, 1, 2, 4))
	}
	if s.chance(15) {
		s.addRule(w)
	}
	if s.chance(15) {
		w.configMap = pick(s, "settings", w.name+"-settings")
	}
	switch s.IntN(70) {
	case 0:
		w.cpu = 9000
	case 1:
		w.disk = "nvme"
	case 2:
		w.zone = "elsewhere"
	case 3:
		w.configMap = "missing"
	case 4, 5, 6:
		w.privileged = true
	case 7:
		w.priority = "missing"
	case 8:
		if w.kind != "StatefulSet" && w.class == "" {
			w.class, w.pvcIsMissing = s.name+delayedClass, true
		}
	case 9:
		if w.kind != "StatefulSet" && w.class == "" {
			w.class = s.name + missingClass
		}
	}
}

func (w *workload) selector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": w.name}}
}

func (w *workload) claim() corev1.PersistentVolumeClaimSpec {
	mode := corev1.ReadWriteOnce
	if w.onePod {
		mode = corev1.ReadWriteOncePod
	}
	return corev1.PersistentVolumeClaimSpec{
		StorageClassName: &w.class, AccessModes: []corev1.PersistentVolumeAccessMode{mode}, Resources: corev1.VolumeResourceRequirements{Requests: oneGiB},
	}
}

func (w *workload) template(s *scenario) corev1.PodTemplateSpec {
	container := corev1.Container{Name: "main", Image: w.image}
	if w.cpu > 0 {
		container.Resources = corev1.ResourceRequirements{Requests: amounts(w.cpu, w.memory), Limits: amounts(2*w.cpu, w.memory)}
	}
	if w.hostPort != 0 {
		container.Ports = []corev1.ContainerPort{{ContainerPort: w.hostPort, HostPort: w.hostPort}}
	}
	if w.privileged {
		container.SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
	}
	if w.configMap != "" {
		container.EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: w.configMap}}}}
	}
	spec := corev1.PodSpec{
		Containers: []corev1.Container{container}, PriorityClassName: w.priority, NodeSelector: map[string]string{scenarioKey: s.name},
		Tolerations: []corev1.Toleration{{Key: scenarioKey, Value: s.name}},
	}
	w.addRules(&spec)
	switch {
	case w.ephemeral:
		source := &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: w.claim()}}
		spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{Ephemeral: source}}}
	case w.class != "" && w.kind != "StatefulSet":
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: w.name}
		spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}}}
	}
	meta := metav1.ObjectMeta{Labels: w.selector().MatchLabels}
	if w.kind == "Job" || w.kind == "CronJob" {
		spec.RestartPolicy, meta.Annotations = corev1.RestartPolicyNever, map[string]string{lab.KubeletAnnotation: lab.Succeeds}
	}
	return corev1.PodTemplateSpec{ObjectMeta: meta, Spec: spec}
}

func (w *workload) addRules(spec *corev1.PodSpec) {
	spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{}}
	if w.disk != "" {
		spec.NodeSelector["disk"] = w.disk
	}
	if w.zone != "" {
		spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nodesWith(corev1.LabelTopologyZone, w.zone)
	}
	if w.prefersSSD {
		spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution = []corev1.PreferredSchedulingTerm{
			{Weight: 50, Preference: nodesWith("disk", "ssd").NodeSelectorTerms[0]},
		}
	}
	if w.tolerates {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: "dedicated", Operator: corev1.TolerationOpExists})
	}
	var keys []string
	if w.perRevision {
		keys = []string{appsv1.DefaultDeploymentUniqueLabelKey}
	}
	if w.apartBy != "" {
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: w.apartBy, LabelSelector: w.selector(), MatchLabelKeys: keys},
		}}
	}
	if w.near != "" {
		spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: corev1.LabelHostname, LabelSelector: (&workload{name: w.near}).selector()},
		}}
	}
	if w.spreadBy != "" {
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
			{MaxSkew: 1, TopologyKey: w.spreadBy, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: w.selector(), MatchLabelKeys: keys},
		}
	}
}

// objects returns the workload's manifest, after those that it needs.
func (w *workload) objects(s *scenario) (objects []runtime.Object) {
	if w.configMap == w.name+"-settings" {
		objects = append(objects, &corev1.ConfigMap{ObjectMeta: s.meta(w.configMap)})
	}
	if w.class != "" && w.kind != "StatefulSet" && !w.ephemeral && !w.pvcIsMissing {
		objects = append(objects, &corev1.PersistentVolumeClaim{ObjectMeta: s.meta(w.name), Spec: w.claim()})
	}
	return append(objects, w.manifest(s))
}

func (w *workload) manifest(s *scenario) runtime.Object {
	meta, template, replicas := s.meta(w.name), w.template(s), new(int32(w.replicas))
	job := batchv1.JobSpec{Parallelism: replicas, Completions: replicas, Template: template}
	switch w.kind {
	case "Deployment":
		spec := appsv1.DeploymentSpec{Replicas: replicas, Selector: w.selector(), Template: template}
		if w.recreate {
			spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
		} else if w.maxSurge != nil {
			spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: w.maxSurge, MaxUnavailable: w.maxUnavailable}
		}
		return &appsv1.Deployment{ObjectMeta: meta, Spec: spec}
	case "StatefulSet":
		spec := appsv1.StatefulSetSpec{Replicas: replicas, Selector: w.selector(), Template: template}
		if w.parallel {
			spec.PodManagementPolicy = appsv1.ParallelPodManagement
		}
		if w.partition > 0 {
			spec.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
			spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: &w.partition}
		}
		if w.class != "" {
			spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: w.claim()}}
		}
		return &appsv1.StatefulSet{ObjectMeta: meta, Spec: spec}
	case "DaemonSet":
		spec := appsv1.DaemonSetSpec{Selector: w.selector(), Template: template}
		if w.maxSurge != nil {
			spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateDaemonSet{MaxSurge: w.maxSurge, MaxUnavailable: w.maxUnavailable}
		}
		return &appsv1.DaemonSet{ObjectMeta: meta, Spec: spec}
	case "Job":
		return &batchv1.Job{ObjectMeta: meta, Spec: job}
	case "CronJob":
		// The test starts its run, as kubectl create job --from does.
		return &batchv1.CronJob{ObjectMeta: meta, Spec: batchv1.CronJobSpec{Schedule: "0 0 29 2 *", JobTemplate: batchv1.JobTemplateSpec{Spec: job}}}
	}
	meta.Labels = template.Labels
	return &corev1.Pod{ObjectMeta: meta, Spec: template.Spec}
}

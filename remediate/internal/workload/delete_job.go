package workload

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/deletion"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/startup"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// DeleteJob deletes a Job that has no container at work, and that keeps a CronJob from running or a PVC from going.
type DeleteJob struct{}

type deleteJobParams struct {
	action.ParamsMarker
	Job string `json:"job"`
}

func (DeleteJob) Traits() action.Traits { return deletionTraits("delete-job") }

func (DeleteJob) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	// A deletion helps only one team, so a shared finding gets none. This is called again for each team's part of it.
	if finding.Shared() {
		return action.Proposal{}
	}
	return firstFix(facts, jobsInTheWay(facts, finding), func(job *state.Workload) action.Proposal { return proposeJobDeletion(facts, job) })
}

// jobsInTheWay returns the Job that the finding names, or else those of its pods that hold up a CronJob.
func jobsInTheWay(facts *diagnose.Facts, finding *diagnose.Finding) (found []*state.Workload) {
	var named *jobs.Run
	switch details := finding.Details.(type) {
	case *jobs.Details:
		named = details.Run
	case *deletion.Details:
		named = details.Job
	}
	if named != nil {
		if job := facts.Cluster.Workload(named.Job); job != nil {
			return []*state.Workload{job}
		}
	}
	for _, pod := range affectedPods(facts, finding) {
		if job := facts.Cluster.Workload(pod.Owner); jobs.CronJobBlockedBy(facts, job) != (state.Ref{}) {
			found = append(found, job)
		}
	}
	return diagnose.Distinct(found)
}

func proposeJobDeletion(facts *diagnose.Facts, job *state.Workload) action.Proposal {
	withhold := func(why text.Text) action.Proposal {
		return action.Withhold("%s is not to be deleted: %s.", job.Ref, why.In(job.Namespace))
	}
	facts.Has(state.Pods, state.Jobs)
	if why := whyWorkMayBeLost(facts, job); why != "" {
		return withhold(why)
	}
	var freed deletionEffect
	var claim *corev1.PersistentVolumeClaim
	cronJob, held := jobs.CronJobBlockedBy(facts, job), deletedPVCsOf(facts, jobs.PodsOf(facts, job.Ref)...)
	if job.Outcome != "" && len(held) > 0 {
		claim, held = held[0], held[1:]
	}
	if len(held) > 0 { // guard: no PVC lost unannounced
		return withhold(wouldLose(held[0]))
	}
	if cronJob == (state.Ref{}) && claim == nil { // guard: no Job that blocks nothing
		return withhold("it blocks no CronJob and no PVC")
	}
	if claim != nil {
		freed = freePVC(facts, job, claim)
	} else {
		freed = freeCronJob(facts, job, cronJob)
	}
	if freed.obstacle != "" { // guard: a deletion that frees something
		return withhold(freed.obstacle)
	}

	check := "no container of its pods is at work. " + freed.check
	if job.Outcome == "" && job.Job.Succeeded > 0 {
		check += text.Sprintf(" The record of the %s that it has completed is lost.", text.Count(int(job.Job.Succeeded), "pod"))
	}
	if manager := facts.Cluster.ManagerOf(job.Ref); manager.Tool() != "" {
		check += " " + manager.Warning(job.Ref.Text(), job.Namespace, "will create it again, and so run it again")
	}
	return action.Proposal{Fix: &action.Fix{Params: &deleteJobParams{Job: job.Name}, Offer: v1alpha1.Offer{
		Plan:     deletionOf(job.Ref, job.UID),
		Summary:  text.Sprintf("delete %s with its pods, so that %s %s", job.Ref, freed.object, freed.aim),
		Check:    check.In(job.Namespace),
		UndoNote: "Cannot be undone: " + cmp.Or(freed.loss, "the Job and its pods' logs are lost."),
		Expect:   v1alpha1.Expectation{Workloads: []state.Ref{freed.object}, Bound: freed.lastRun},
	}}}
}

func whyWorkMayBeLost(facts *diagnose.Facts, job *state.Workload) text.Text {
	isOnUnreadyNode := func(pod *state.Pod) bool {
		if pod.Node == "" || pod.Finished() {
			return false
		}
		facts.Has(state.Nodes)
		node := facts.Cluster.Nodes.Named(pod.Node)
		return node != nil && !state.IsReady(node)
	}
	switch {
	case job.Terminating:
		return "it has been deleted already"
	case !jobs.RunOf(facts, job).Idle: // guard: no Job at work
		return "a container of its pods has started and not finished, or may have"
	case slices.ContainsFunc(jobs.PodsOf(facts, job.Ref), isOnUnreadyNode): // guard: no Job on a silent node
		return "one of its pods is on a node that is not ready, and may be running there"
	case job.Outcome == state.JobSuspended:
		return "someone, or a queue, has suspended it"
	}
	return ""
}

// deletionEffect is the effect of a Job's deletion on the CronJob or PVC that it blocks.
type deletionEffect struct {
	object state.Ref
	// aim follows the object's name. check and loss are sentences, and obstacle is a clause on why it would not be freed.
	aim, check, loss, obstacle text.Text
	// lastRun is the scheduled minute of the CronJob's latest other run, so that Verify does not mistake that one for the next.
	lastRun int
}

func freePVC(facts *diagnose.Facts, job *state.Workload, claim *corev1.PersistentVolumeClaim) deletionEffect {
	ref := state.PVCs.RefTo(claim)
	alsoHolds := func(pod *state.Pod) bool {
		return pod.Owner != job.Ref && pod.Node != "" && slices.Contains(pod.PVCs, claim.Name)
	}
	switch {
	case slices.ContainsFunc(facts.PodsIn(job.Namespace), alsoHolds):
		return deletionEffect{obstacle: text.Sprintf("other pods hold %s too", ref)}
	case slices.ContainsFunc(claim.Finalizers, func(finalizer string) bool { return finalizer != deletion.PVCProtection }):
		return deletionEffect{obstacle: text.Sprintf("another finalizer holds %s too", ref)}
	case job.Owner != (state.Ref{}) && !job.Owner.Is(state.CronJobs):
		return deletionEffect{obstacle: text.Sprintf("%s owns it, and might run it again", job.Owner)}
	}
	freed := deletionEffect{object: ref, aim: "can go", check: "Nothing else holds the PVC, which someone has deleted."}
	facts.HasIfReadable(state.PVs)
	switch volume := facts.Cluster.PVs.Named(claim.Spec.VolumeName); {
	case volume == nil:
		freed.loss = "the pods' logs are lost, and so is the PVC's data unless its volume is set to Retain."
	case volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRetain:
		freed.check += " Its volume is set to Retain, so the data stays."
	default:
		freed.loss = "the pods' logs are lost, and the PVC's volume is deleted with all its data."
	}
	return freed
}

func freeCronJob(facts *diagnose.Facts, job *state.Workload, cronJob state.Ref) deletionEffect {
	// Runs pile up before someone sets the policy to Forbid.
	for _, active := range facts.Cluster.CronJobs.Get(cronJob.Namespace, cronJob.Name).Status.Active {
		if other := facts.Cluster.Workload(state.Jobs.Ref(job.Namespace, active.Name)); other != nil && other != job {
			return deletionEffect{obstacle: text.Sprintf("%s blocks its CronJob too", other.Ref)}
		}
	}
	template, pods := health.TemplateOf(facts, cronJob), jobs.PodsOf(facts, job.Ref)
	next := placement.PodFrom(facts, template, job.Namespace)
	var stuck *state.Pod
	if i := slices.IndexFunc(pods, func(pod *state.Pod) bool { return pod.Suspect != nil }); i >= 0 {
		stuck = pods[i]
		placement.KeepAdmitted(next, stuck.Suspect)
	}
	change := nextRunDiffers(facts, job, stuck, template, next)
	if change.how == "" {
		return deletionEffect{obstacle: cmp.Or(change.why, "its CronJob's next run would be the same")}
	}
	where, obstacle := simulateStart(facts, cronJob, next, change.fault, pods...)
	if obstacle != "" {
		return deletionEffect{obstacle: "the next run's pod would not start: " + obstacle}
	}
	when := text.Text("starts at once")
	if wait := jobs.NextRun(facts, cronJob); wait.After(facts.Now) {
		when = text.Sprintf("is due at %s", wait.UTC().Format(dueLayout))
	}
	freed := deletionEffect{object: cronJob, aim: "runs again"}
	freed.check = text.Sprintf("The next run %s. Its pod %s, and %s.%s", when, change.how, where, change.note)
	for _, other := range facts.Cluster.Jobs {
		if other.Owner == cronJob && other != job {
			freed.lastRun = max(freed.lastRun, scheduledMinute(facts, cronJob, other.Ref))
		}
	}
	return freed
}

// scheduledMinute returns the minute at which a run was due, which ends its name. It is 0 for a run that was made by hand.
func scheduledMinute(facts *diagnose.Facts, cronJob, job state.Ref) int {
	minute := action.Number(strings.TrimPrefix(job.Name, cronJob.Name+"-"))
	// A Job that was created by hand often has a Unix time in seconds at the end of its name.
	if tomorrow := facts.Now.AddDate(0, 0, 1); minute > tomorrow.Unix()/60 {
		return 0
	}
	return int(minute)
}

const dueLayout = "2 Jan 15:04 MST"

// nextRunDiffers is differenceOf for a CronJob. stuck is a pod of its run, or nil where the run can create none.
func nextRunDiffers(facts *diagnose.Facts, job *state.Workload, stuck *state.Pod, template *corev1.PodTemplateSpec, next *corev1.Pod) difference {
	object := job.Ref
	if stuck != nil {
		object = stuck.Ref()
	}
	for _, own := range facts.Explain(object) {
		details, _ := own.Details.(*jobs.Details)
		if details == nil || !details.Outdated {
			continue
		}
		if stuck != nil {
			if why := whyStuckAgain(stuck.Suspect, next, details.PodCause); why != "" {
				return difference{why: "the next run's pod " + why}
			}
		}
		found := difference{how: "gets the new template"}
		if changes := rollout.DescribeChanges(job.Namespace, podspec.SettingsOf(job.Job.Template), podspec.SettingsOf(template)); changes != "" {
			found.how += ", which changes " + changes
		}
		return found
	}
	if stuck == nil {
		return difference{}
	}
	if slices.ContainsFunc(facts.Explain(object), func(own diagnose.Finding) bool { return own.Cause == startup.ImagePull }) {
		return withPullSecrets(facts, stuck, next)
	}
	return onAnotherNode(facts, stuck)
}

func (DeleteJob) Permit(plan v1alpha1.Plan) error { return permitDeletion(state.Jobs, plan) }

func (DeleteJob) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return readDeletion(ctx, cluster, state.Jobs, plan)
}

func (DeleteJob) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	return "", writeDeletion(ctx, cluster, state.Jobs, plan, target, func(facts *diagnose.Facts) text.Text {
		facts.Has(state.Jobs, state.CronJobs)
		job := facts.Cluster.Workload(plan.Target)
		if job == nil || string(job.UID) != plan.TargetID {
			return text.Sprintf("%s has been deleted or replaced", plan.Target)
		}
		return proposeJobDeletion(facts, job).Withheld
	})
}

// Verify waits for the CronJob's next run to have its pods running, or for the PVC to go.
func (DeleteJob) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	plan, freed := receipt.Offer.Plan, receipt.Offer.Expect.Workloads
	if !facts.Has(state.Pods, state.Jobs) || len(freed) != 1 {
		return action.Result{}, action.ErrUnreadable
	}
	if job := facts.Cluster.Workload(plan.Target); job != nil && string(job.UID) == plan.TargetID {
		return action.Result{Detail: text.Sprintf("%s is still being deleted", plan.Target)}, nil
	}
	if freed[0].Is(state.CronJobs) {
		return verifyNextRun(facts, freed[0], plan.Target, receipt.Offer.Expect.Bound)
	}
	if !facts.Has(state.PVCs) {
		return action.Result{}, action.ErrUnreadable
	}
	if claim := facts.Cluster.PVCs.Get(freed[0].Namespace, freed[0].Name); claim != nil && claim.DeletionTimestamp != nil {
		return action.Result{Detail: text.Sprintf("%s has gone, and %s is still Terminating", plan.Target, freed[0])}, nil
	}
	return action.Result{Fixed: true, Detail: text.Sprintf("%s has gone", freed[0])}, nil
}

func verifyNextRun(facts *diagnose.Facts, cronJob, deleted state.Ref, lastRun int) (action.Result, error) {
	if !facts.Has(state.CronJobs) {
		return action.Result{}, action.ErrUnreadable
	}
	runs := facts.Cluster.Jobs.Where(func(job *state.Workload) bool {
		return job.Owner == cronJob && scheduledMinute(facts, cronJob, job.Ref) >= max(lastRun+1, scheduledMinute(facts, cronJob, deleted))
	})
	if len(runs) == 0 {
		if due := jobs.NextRun(facts, cronJob); due.Sub(facts.Now) > ReadyTime-time.Minute {
			return action.Result{Final: true, Detail: text.Sprintf("%s has gone, but the next run of %s is not due until %s, so none could be checked",
				deleted, cronJob, due.UTC().Format(dueLayout))}, nil
		}
		return action.Result{Detail: text.Sprintf("%s has gone, and %s has started no run", deleted, cronJob)}, nil
	}
	run := runs[len(runs)-1]
	up := 0
	for _, pod := range jobs.PodsOf(facts, run.Ref) {
		if staysUp(facts, pod) {
			up++
		}
	}
	switch run.Outcome {
	case state.JobComplete:
		return action.Result{Fixed: true, Detail: text.Sprintf("the next run, %s, has finished successfully", run.Ref)}, nil
	case state.JobFailed:
		return action.Result{Final: true, Detail: text.Sprintf("the next run, %s, has failed", run.Ref)}, nil
	}
	detail := text.Sprintf("the next run, %s, has %d of %s running", run.Ref, up, text.Count(int(run.Desired), "pod"))
	return action.Result{Fixed: up > 0 && up >= int(run.Desired), Detail: detail}, nil
}

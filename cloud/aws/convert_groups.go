package aws

import (
	"maps"
	"slices"
	"strings"
	"time"

	asg "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/unstick-bot/unstick/cloud/state"
)

// The CLI prints the same records that the SDK returns, so these conversions serve live and saved data alike.

const launchProcess = "Launch"

var keptTagPrefixes = []string{
	state.AWSClusterTagPrefix, state.AWSAutoscalerTagPrefix, "eks:", "aws-node-termination-handler/",
}

func keepsTag(key string) bool {
	return slices.ContainsFunc(keptTagPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

func groupFromSDK(record asg.AutoScalingGroup) state.AWSGroup {
	mixed := valueOf(valueOf(record.MixedInstancesPolicy).LaunchTemplate)
	template := valueOf(record.LaunchTemplate)
	if mixed.LaunchTemplateSpecification != nil {
		template = *mixed.LaunchTemplateSpecification
	}
	retention := valueOf(valueOf(record.InstanceLifecyclePolicy).RetentionTriggers)
	group := state.AWSGroup{
		Name:             valueOf(record.AutoScalingGroupName),
		ARN:              valueOf(record.AutoScalingGroupARN),
		Min:              valueOf(record.MinSize),
		Max:              valueOf(record.MaxSize),
		Desired:          valueOf(record.DesiredCapacity),
		Zones:            record.AvailabilityZones,
		Subnets:          strings.Fields(strings.ReplaceAll(valueOf(record.VPCZoneIdentifier), ",", " ")),
		Instances:        convertAll(record.Instances, instanceFromSDK),
		LaunchTemplate:   state.AWSLaunchTemplate{ID: valueOf(template.LaunchTemplateId), Version: valueOf(template.Version)},
		Tags:             map[string]string{},
		HasWarmPool:      record.WarmPoolConfiguration != nil,
		RetainsAbandoned: retention.TerminateHookAbandon == asg.RetentionActionRetain,
		LaunchSuspended: slices.ContainsFunc(record.SuspendedProcesses, func(process asg.SuspendedProcess) bool {
			return valueOf(process.ProcessName) == launchProcess
		}),
	}
	if onDemand := valueOf(valueOf(record.MixedInstancesPolicy).InstancesDistribution).OnDemandPercentageAboveBaseCapacity; onDemand != nil {
		group.Spot = *onDemand == 0
	}
	for _, override := range mixed.Overrides {
		if override.InstanceType != nil {
			group.InstanceTypes = append(group.InstanceTypes, *override.InstanceType)
		}
	}
	for _, tag := range record.Tags {
		group.Tags[valueOf(tag.Key)] = valueOf(tag.Value)
	}
	group.Owner = state.OwnerMarkIn(group.Tags)
	maps.DeleteFunc(group.Tags, func(key, _ string) bool { return !keepsTag(key) })
	return group
}

func groupToSDK(group state.AWSGroup) asg.AutoScalingGroup {
	record := asg.AutoScalingGroup{
		AutoScalingGroupName: &group.Name,
		AutoScalingGroupARN:  optional(group.ARN),
		MinSize:              &group.Min,
		MaxSize:              &group.Max,
		DesiredCapacity:      &group.Desired,
		AvailabilityZones:    group.Zones,
		VPCZoneIdentifier:    optional(strings.Join(group.Subnets, ",")),
		Instances:            convertAll(group.Instances, instanceToSDK),
	}
	template := optional(asg.LaunchTemplateSpecification{
		LaunchTemplateId: optional(group.LaunchTemplate.ID),
		Version:          optional(group.LaunchTemplate.Version),
	})
	if len(group.InstanceTypes) == 0 && !group.Spot {
		record.LaunchTemplate = template
	} else {
		record.MixedInstancesPolicy = &asg.MixedInstancesPolicy{LaunchTemplate: &asg.LaunchTemplate{
			LaunchTemplateSpecification: template,
			Overrides: convertAll(group.InstanceTypes, func(name string) asg.LaunchTemplateOverrides {
				return asg.LaunchTemplateOverrides{InstanceType: &name}
			}),
		}}
	}
	if group.Spot {
		record.MixedInstancesPolicy.InstancesDistribution = &asg.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: new(int32(0))}
	}
	for _, key := range slices.Sorted(maps.Keys(group.Tags)) {
		record.Tags = append(record.Tags, asg.TagDescription{Key: &key, Value: new(group.Tags[key])})
	}
	for key, value := range group.Owner.Labels() {
		record.Tags = append(record.Tags, asg.TagDescription{Key: &key, Value: &value})
	}
	if group.HasWarmPool {
		record.WarmPoolConfiguration = &asg.WarmPoolConfiguration{}
	}
	if group.LaunchSuspended {
		record.SuspendedProcesses = []asg.SuspendedProcess{{ProcessName: new(launchProcess)}}
	}
	if group.RetainsAbandoned {
		record.InstanceLifecyclePolicy = &asg.InstanceLifecyclePolicy{
			RetentionTriggers: &asg.RetentionTriggers{TerminateHookAbandon: asg.RetentionActionRetain},
		}
	}
	return record
}

func instanceFromSDK(record asg.Instance) state.AWSInstance {
	return state.AWSInstance{
		ID:    valueOf(record.InstanceId),
		Type:  valueOf(record.InstanceType),
		Zone:  valueOf(record.AvailabilityZone),
		State: state.AWSLifecycleState(record.LifecycleState),
	}
}

func instanceToSDK(instance state.AWSInstance) asg.Instance {
	return asg.Instance{
		InstanceId:       &instance.ID,
		InstanceType:     optional(instance.Type),
		AvailabilityZone: optional(instance.Zone),
		LifecycleState:   asg.LifecycleState(instance.State),
	}
}

func hookFromSDK(record asg.LifecycleHook) state.AWSHook {
	return state.AWSHook{
		Name:          valueOf(record.LifecycleHookName),
		Transition:    state.AWSTransition(valueOf(record.LifecycleTransition)),
		Timeout:       time.Duration(valueOf(record.HeartbeatTimeout)) * time.Second,
		GlobalTimeout: time.Duration(valueOf(record.GlobalTimeout)) * time.Second,
		DefaultResult: state.AWSHookResult(valueOf(record.DefaultResult)),
		Target:        valueOf(record.NotificationTargetARN),
	}
}

func hookToSDK(group string, hook state.AWSHook) asg.LifecycleHook {
	return asg.LifecycleHook{
		AutoScalingGroupName:  &group,
		LifecycleHookName:     &hook.Name,
		LifecycleTransition:   new(string(hook.Transition)),
		HeartbeatTimeout:      optional(int32(hook.Timeout.Seconds())),
		GlobalTimeout:         optional(int32(hook.GlobalTimeout.Seconds())),
		DefaultResult:         optional(string(hook.DefaultResult)),
		NotificationTargetARN: optional(hook.Target),
	}
}

func activityFromSDK(record asg.Activity) state.AWSActivity {
	return state.AWSActivity{
		ID:          valueOf(record.ActivityId),
		Description: valueOf(record.Description),
		Status:      string(record.StatusCode),
		Message:     valueOf(record.StatusMessage),
		Start:       valueOf(record.StartTime).UTC(),
		End:         valueOf(record.EndTime).UTC(),
	}
}

func activityToSDK(group string, activity state.AWSActivity) asg.Activity {
	return asg.Activity{
		AutoScalingGroupName: &group,
		ActivityId:           &activity.ID,
		Description:          optional(activity.Description),
		StatusCode:           asg.ScalingActivityStatusCode(activity.Status),
		StatusMessage:        optional(activity.Message),
		StartTime:            &activity.Start,
		EndTime:              optional(activity.End),
	}
}

package aws

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	asg "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unstick-bot/unstick/cloud/state"
)

// cliOutput is the output of any of the commands that print a list.
type cliOutput struct {
	// AutoScalingGroupName is our addition, by which a snapshot says whose list is empty.
	AutoScalingGroupName string
	AutoScalingGroups    []asg.AutoScalingGroup
	LifecycleHooks       []asg.LifecycleHook
	Activities           []asg.Activity
	InstanceTypes        []ec2types.InstanceTypeInfo
	Subnets              []ec2types.Subnet
	// AllInstanceTypes is our addition too, by which a snapshot says that it left none out.
	AllInstanceTypes bool
	// OfferedZones is ours as well. It holds the zones that offer each type, by name.
	OfferedZones map[string][]string `json:",omitempty"`
}

// ParseSaved adds one JSON document to saved, and reports whether it is the output of "aws autoscaling
// describe-auto-scaling-groups", "describe-lifecycle-hooks", "describe-scaling-activities", "aws ec2 describe-instance-types",
// "describe-subnets" or "aws eks describe-nodegroup". A record that is given twice takes its later form.
// An error leaves saved as it was.
func ParseSaved(document []byte, saved *state.AWSSaved) (recognised bool, err error) {
	command := commandOf(document)
	switch command {
	case "":
		return false, nil
	case describeNodeGroup:
		err = parseNodeGroup(document, saved)
	default:
		err = parseLists(document, saved)
	}
	if err != nil {
		return true, fmt.Errorf("cannot read this output of %q: %w; save it again, without --query", command, err)
	}
	return true, nil
}

func parseLists(document []byte, saved *state.AWSSaved) error {
	var output cliOutput
	if err := json.Unmarshal(document, &output, cliTimestamps); err != nil {
		return err
	}
	if err := output.validate(); err != nil {
		return err
	}
	output.addGroups(saved)
	output.addHooks(saved)
	output.addActivities(saved)
	output.addInstanceTypes(saved)
	output.addSubnets(saved)
	return nil
}

func commandOf(document []byte) string {
	var lists struct {
		AutoScalingGroups, LifecycleHooks, Activities, InstanceTypes, Subnets jsontext.Value
		Nodegroup                                                             jsontext.Value `json:",case:ignore"`
	}
	switch err := json.Unmarshal(document, &lists); {
	case err != nil:
		return ""
	case lists.AutoScalingGroups != nil:
		return "aws autoscaling describe-auto-scaling-groups"
	case lists.LifecycleHooks != nil:
		return "aws autoscaling describe-lifecycle-hooks"
	case lists.Activities != nil:
		return "aws autoscaling describe-scaling-activities"
	case lists.InstanceTypes != nil:
		return "aws ec2 describe-instance-types"
	case lists.Subnets != nil:
		return "aws ec2 describe-subnets"
	case lists.Nodegroup.Kind() == '{':
		return describeNodeGroup
	default:
		return ""
	}
}

var cliTimestamps = json.WithUnmarshalers(json.UnmarshalFromFunc(parseTimestamp))

// lastSecond is the end of the year 9999.
const lastSecond = 253402300799

// parseTimestamp reads ISO 8601, and the seconds since 1970 that cli_timestamp_format=wire can print.
func parseTimestamp(decoder *jsontext.Decoder, stamp *time.Time) error {
	if decoder.PeekKind() != '0' {
		return json.UnmarshalDecode(decoder, stamp, json.WithUnmarshalers(nil))
	}
	var seconds float64
	if err := json.UnmarshalDecode(decoder, &seconds); err != nil {
		return err
	}
	if seconds < 0 || seconds > lastSecond {
		return fmt.Errorf("%g is not a time in seconds since 1970", seconds)
	}
	*stamp = time.UnixMilli(int64(math.Round(seconds * 1000)))
	return nil
}

// validate rejects records whose missing fields would read as zeros and lead to a wrong diagnosis.
func (o cliOutput) validate() error {
	for _, group := range o.AutoScalingGroups {
		if valueOf(group.AutoScalingGroupName) == "" || group.MaxSize == nil || group.DesiredCapacity == nil {
			return errors.New("a group lacks AutoScalingGroupName, MaxSize or DesiredCapacity")
		}
	}
	for _, hook := range o.LifecycleHooks {
		unnamed := valueOf(hook.AutoScalingGroupName) == "" || valueOf(hook.LifecycleHookName) == ""
		if unnamed || hook.LifecycleTransition == nil || hook.HeartbeatTimeout == nil {
			return errors.New("a hook lacks AutoScalingGroupName, LifecycleHookName, LifecycleTransition or HeartbeatTimeout")
		}
	}
	for _, activity := range o.Activities {
		if valueOf(activity.AutoScalingGroupName) == "" || valueOf(activity.ActivityId) == "" || activity.StartTime == nil {
			return errors.New("an activity lacks AutoScalingGroupName, ActivityId or StartTime")
		}
	}
	for _, t := range o.InstanceTypes {
		if t.InstanceType == "" || valueOf(t.VCpuInfo).DefaultVCpus == nil || valueOf(t.MemoryInfo).SizeInMiB == nil {
			return errors.New("an instance type lacks InstanceType, VCpuInfo or MemoryInfo")
		}
	}
	for _, subnet := range o.Subnets {
		if free := subnet.AvailableIpAddressCount; valueOf(subnet.SubnetId) == "" || free == nil || *free < 0 {
			return errors.New("a subnet lacks SubnetId or AvailableIpAddressCount")
		}
	}
	return nil
}

func (o cliOutput) addGroups(saved *state.AWSSaved) {
	if o.AutoScalingGroups == nil {
		return
	}
	groups := convertAll(o.AutoScalingGroups, groupFromSDK)
	saved.Groups = merge(saved.Groups, groups, func(group state.AWSGroup) string { return group.Name })
	slices.SortFunc(saved.Groups, byGroupName)
}

func (o cliOutput) addInstanceTypes(saved *state.AWSSaved) {
	if o.InstanceTypes == nil {
		return
	}
	types := convertAll(o.InstanceTypes, instanceTypeFromSDK)
	for i := range types {
		types[i].Zones = o.OfferedZones[types[i].Name]
	}
	saved.InstanceTypes = merge(saved.InstanceTypes, types, func(t state.AWSInstanceType) string { return t.Name })
	slices.SortFunc(saved.InstanceTypes, byTypeName)
	saved.AllInstanceTypes = saved.AllInstanceTypes || o.AllInstanceTypes
}

func (o cliOutput) addSubnets(saved *state.AWSSaved) {
	if o.Subnets == nil {
		return
	}
	saved.Subnets = merge(saved.Subnets, convertAll(o.Subnets, subnetFromSDK), func(subnet state.AWSSubnet) string { return subnet.ID })
	slices.SortFunc(saved.Subnets, bySubnetID)
}

func (o cliOutput) addHooks(saved *state.AWSSaved) {
	if o.LifecycleHooks == nil {
		return
	}
	if saved.Hooks == nil {
		saved.Hooks = map[string][]state.AWSHook{}
	}
	groupOf := func(hook asg.LifecycleHook) string { return *hook.AutoScalingGroupName }
	for group, records := range splitByGroup(o.LifecycleHooks, groupOf, o.AutoScalingGroupName) {
		hooks := convertAll(records, hookFromSDK)
		saved.Hooks[group] = merge(saved.Hooks[group], hooks, func(hook state.AWSHook) string { return hook.Name })
		slices.SortFunc(saved.Hooks[group], byHookName)
	}
}

func (o cliOutput) addActivities(saved *state.AWSSaved) {
	if o.Activities == nil {
		return
	}
	if saved.Activities == nil {
		saved.Activities = map[string][]state.AWSActivity{}
	}
	groupOf := func(activity asg.Activity) string { return *activity.AutoScalingGroupName }
	for group, records := range splitByGroup(o.Activities, groupOf, o.AutoScalingGroupName) {
		activities := convertAll(records, activityFromSDK)
		saved.Activities[group] = merge(saved.Activities[group], activities, func(activity state.AWSActivity) string { return activity.ID })
		slices.SortFunc(saved.Activities[group], newestFirst)
	}
}

// splitByGroup keeps an empty list too, under ownerIfEmpty, since it was saved.
func splitByGroup[T any](records []T, groupOf func(T) string, ownerIfEmpty string) map[string][]T {
	if len(records) == 0 {
		return map[string][]T{ownerIfEmpty: nil}
	}
	lists := map[string][]T{}
	for _, record := range records {
		group := groupOf(record)
		lists[group] = append(lists[group], record)
	}
	return lists
}

// merge makes a new list, never nil, in which a later item replaces an earlier one with the same key.
func merge[T any](earlier, later []T, key func(T) string) []T {
	merged := make([]T, 0, len(earlier)+len(later))
	places := map[string]int{}
	for _, item := range slices.Concat(earlier, later) {
		if place, seen := places[key(item)]; seen {
			merged[place] = item
			continue
		}
		places[key(item)] = len(merged)
		merged = append(merged, item)
	}
	return merged
}

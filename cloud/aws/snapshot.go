package aws

import (
	"fmt"
	"maps"
	"slices"

	asg "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unstick-bot/unstick/cloud/state"
)

// Document is one file of a snapshot.
type Document struct {
	// Name is a plain file name, which holds no text from AWS.
	Name string
	JSON []byte
}

// FormatSaved writes saved as AWS CLI output that ParseSaved reads back to the same data.
// The documents hold only what the state types do, so no notification metadata and no free-form tags.
func FormatSaved(saved state.AWSSaved) ([]Document, error) {
	outputs := map[string]any{}
	if saved.Groups != nil {
		outputs["aws-auto-scaling-groups.json"] = cliOutput{AutoScalingGroups: emptyIfNil(convertAll(saved.Groups, groupToSDK))}
	}
	if saved.InstanceTypes != nil {
		zones := map[string][]string{}
		for _, t := range saved.InstanceTypes {
			if len(t.Zones) > 0 {
				zones[t.Name] = t.Zones
			}
		}
		outputs["aws-instance-types.json"] = cliOutput{
			InstanceTypes: emptyIfNil(convertAll(saved.InstanceTypes, instanceTypeToSDK)), AllInstanceTypes: saved.AllInstanceTypes,
			OfferedZones: zones,
		}
	}
	if saved.Subnets != nil {
		outputs["aws-subnets.json"] = cliOutput{Subnets: emptyIfNil(convertAll(saved.Subnets, subnetToSDK))}
	}
	for i, group := range slices.Sorted(maps.Keys(saved.Hooks)) {
		hooks := convertAll(saved.Hooks[group], func(hook state.AWSHook) asg.LifecycleHook { return hookToSDK(group, hook) })
		name := fmt.Sprintf("aws-lifecycle-hooks-%d.json", i+1)
		outputs[name] = cliOutput{AutoScalingGroupName: group, LifecycleHooks: emptyIfNil(hooks)}
	}
	for i, group := range slices.Sorted(maps.Keys(saved.Activities)) {
		activities := convertAll(saved.Activities[group], func(activity state.AWSActivity) asg.Activity { return activityToSDK(group, activity) })
		name := fmt.Sprintf("aws-scaling-activities-%d.json", i+1)
		outputs[name] = cliOutput{AutoScalingGroupName: group, Activities: emptyIfNil(activities)}
	}
	for i, group := range saved.NodeGroups {
		outputs[fmt.Sprintf("aws-node-group-%d.json", i+1)] = nodeGroupOutput{nodeGroupToSDK(group)}
	}

	var documents []Document
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		text, err := json.Marshal(outputs[name], json.OmitZeroStructFields(true), json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", name, err)
		}
		documents = append(documents, Document{Name: name, JSON: append(text, '\n')})
	}
	return documents, nil
}

// emptyIfNil makes sure that an empty list is written, where a nil one would be left out.
func emptyIfNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

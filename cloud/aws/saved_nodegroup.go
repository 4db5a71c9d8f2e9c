package aws

import (
	"errors"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/go-json-experiment/json"

	"github.com/unstick-bot/unstick/cloud/state"
)

// nodeGroupOutput is the output of "aws eks describe-nodegroup". The CLI starts EKS's names in lower case, and the SDK does not.
type nodeGroupOutput struct {
	Nodegroup *ekstypes.Nodegroup
}

func parseNodeGroup(document []byte, saved *state.AWSSaved) error {
	var output nodeGroupOutput
	if err := json.Unmarshal(document, &output, json.MatchCaseInsensitiveNames(true), cliTimestamps); err != nil {
		return err
	}
	group := valueOf(output.Nodegroup)
	if group.ClusterName == nil || group.NodegroupName == nil || valueOf(group.ScalingConfig).MaxSize == nil {
		return errors.New("it lacks clusterName, nodegroupName or scalingConfig")
	}
	saved.NodeGroups = append(saved.NodeGroups, state.AWSSavedNodeGroup{Cluster: *group.ClusterName, AWSNodeGroup: nodeGroupFromSDK(group)})
	return nil
}

const describeNodeGroup = "aws eks describe-nodegroup"

func nodeGroupToSDK(group state.AWSSavedNodeGroup) *ekstypes.Nodegroup {
	record := &ekstypes.Nodegroup{
		ClusterName: &group.Cluster, NodegroupName: &group.Name,
		ScalingConfig: &ekstypes.NodegroupScalingConfig{MaxSize: &group.Max, DesiredSize: &group.Desired},
		InstanceTypes: group.InstanceTypes, Labels: group.Labels, Tags: group.Owner.Labels(),
	}
	for _, taint := range group.Taints {
		converted := ekstypes.Taint{Key: &taint.Key, Value: &taint.Value}
		for effect, spelling := range taintEffects {
			if spelling == taint.Effect {
				converted.Effect = effect
			}
		}
		record.Taints = append(record.Taints, converted)
	}
	return record
}

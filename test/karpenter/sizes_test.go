package karpenter

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/fake"
	"github.com/aws/karpenter-provider-aws/pkg/operator/options"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instancetype"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"

	cloudaws "github.com/unstick-bot/unstick/cloud/aws"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

// comparedResources leaves out pod ENIs and Windows addresses, for which Karpenter has tables that Unstick lacks.
var comparedResources = []corev1.ResourceName{
	corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage,
	awsv1.ResourceNVIDIAGPU, awsv1.ResourceAMDGPU, awsv1.ResourceHabanaGaudi,
	awsv1.ResourceAWSNeuron, awsv1.ResourceAWSNeuronCore, awsv1.ResourceEFA,
}

func TestSizesAreKarpenters(t *testing.T) {
	const classes = 500
	described, err := fake.NewEC2API().DescribeInstanceTypes(t.Context(), &ec2.DescribeInstanceTypesInput{})
	must(t, err)
	var saved cloud.AWSSaved
	_, err = cloudaws.ParseSaved(toJSON(t, described), &saved)
	must(t, err)
	types := map[ec2types.InstanceType]cloud.AWSInstanceType{}
	for _, parsed := range saved.InstanceTypes {
		types[ec2types.InstanceType(parsed.Name)] = parsed
	}

	for number := range classes {
		class := drawClass(&scenario{Rand: rand.New(rand.NewPCG(1, uint64(number)))})
		pool := &nodepool.Pool{NodePool: &custom.NodePool{}, VMOverhead: nodepool.DefaultVMOverhead}
		must(t, json.Unmarshal(toJSON(t, class), &pool.Class))
		for _, info := range described.InstanceTypes {
			got, want := pool.SizeOf(new(types[info.InstanceType])), sizeByKarpenter(info, class)
			capacity, allocatable := signedAmounts(want.Capacity), signedAmounts(want.Allocatable())
			for _, name := range comparedResources {
				if got.Capacity[name] != capacity[name] || got.Allocatable[name] != allocatable[name] {
					t.Fatalf("%s has %d of %s, %d allocatable; Karpenter says %d and %d, with\n%s", info.InstanceType,
						got.Capacity[name], name, got.Allocatable[name], capacity[name], allocatable[name], toJSON(t, class.Spec))
				}
			}
		}
	}
	t.Logf("compared %d types under each of %d classes", len(types), classes)
}

// signedAmounts differs from state.AmountsOf in keeping what is below zero, as when more is reserved than a type has.
func signedAmounts(list corev1.ResourceList) state.Amounts {
	amounts := state.Amounts{}
	for name, amount := range list {
		amounts[name] = amount.Value()
	}
	amounts[corev1.ResourceCPU] = list.Cpu().MilliValue()
	return amounts
}

func drawClass(s *scenario) *awsv1.EC2NodeClass {
	reserved := func() map[string]string {
		return pick(s, nil, map[string]string{"cpu": "200m"}, map[string]string{"memory": "500Mi", "ephemeral-storage": "2Gi"})
	}
	class := &awsv1.EC2NodeClass{Spec: awsv1.EC2NodeClassSpec{
		AMIFamily: new(pick(s, awsv1.AMIFamilyAL2023, awsv1.AMIFamilyAL2, awsv1.AMIFamilyBottlerocket,
			awsv1.AMIFamilyWindows2022, awsv1.AMIFamilyCustom)),
		Kubelet: &awsv1.KubeletConfiguration{
			MaxPods: pick(s, nil, new(int32(20)), new(int32(250))), PodsPerCore: pick(s, nil, nil, new(int32(4))),
			KubeReserved: reserved(), SystemReserved: reserved(),
			EvictionHard: pick(s, nil, map[string]string{"memory.available": pick(s, "5%", "300Mi", "100%")},
				map[string]string{"nodefs.available": pick(s, "15%", "3Gi")}),
			EvictionSoft: pick(s, nil, map[string]string{"memory.available": "1Gi"}),
		},
		InstanceStorePolicy: pick(s, nil, nil, new(awsv1.InstanceStorePolicyRAID0)),
	}}
	for _, device := range pick(s, nil, []string{"/dev/xvda"}, []string{"/dev/xvdb"}, []string{"/dev/xvda", "/dev/xvdb"}, []string{"/dev/sda1"}) {
		class.Spec.BlockDeviceMappings = append(class.Spec.BlockDeviceMappings, &awsv1.BlockDeviceMapping{
			DeviceName: &device, RootVolume: device == "/dev/xvdb" && pick(s, true, false),
			EBS: &awsv1.BlockDevice{VolumeSize: new(quantity(pick(s, "30Gi", "100Gi", "200G")))},
		})
	}
	return class
}

func sizeByKarpenter(info ec2types.InstanceTypeInfo, class *awsv1.EC2NodeClass) *cloudprovider.InstanceType {
	ctx := options.ToContext(context.Background(), &options.Options{VMMemoryOverheadPercent: nodepool.DefaultVMOverhead})
	spec, kubelet := class.Spec, ptr.Deref(class.Spec.Kubelet, awsv1.KubeletConfiguration{})
	return instancetype.NewInstanceType(ctx, info, aws.Region, zones, nil, spec.BlockDeviceMappings, spec.InstanceStorePolicy, nil,
		kubelet.MaxPods, kubelet.PodsPerCore, kubelet.KubeReserved, kubelet.SystemReserved, kubelet.EvictionHard, kubelet.EvictionSoft,
		class.AMIFamily(), nil)
}

// describe gives as much of EC2's description of an amd64 type as its size depends on.
func describe(t aws.InstanceType) ec2types.InstanceTypeInfo {
	return ec2types.InstanceTypeInfo{
		InstanceType:  ec2types.InstanceType(t.Name),
		ProcessorInfo: &ec2types.ProcessorInfo{SupportedArchitectures: []ec2types.ArchitectureType{ec2types.ArchitectureTypeX8664}},
		VCpuInfo:      &ec2types.VCpuInfo{DefaultVCpus: new(int32(t.VCPUs))},
		MemoryInfo:    &ec2types.MemoryInfo{SizeInMiB: new(int64(t.MemoryMiB))},
		NetworkInfo: &ec2types.NetworkInfo{
			DefaultNetworkCardIndex: new(int32(0)), Ipv4AddressesPerInterface: new(int32(t.IPv4PerENI)),
			NetworkCards: []ec2types.NetworkCardInfo{{NetworkCardIndex: new(int32(0)), MaximumNetworkInterfaces: new(int32(t.ENIs))}},
		},
	}
}

func toJSON(t *testing.T, value any) []byte {
	encoded, err := json.Marshal(value)
	must(t, err)
	return encoded
}

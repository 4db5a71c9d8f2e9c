package aws

import (
	"fmt"
	"slices"
	"time"
)

// KarpenterAccessKey signs Karpenter's calls. Only it may make those in karpenterOperations.
const KarpenterAccessKey = "KARPENTER"

// The account's one security group, and its node images.
const (
	SecurityGroup = "sg-0000000000000001"
	AMD64Image    = "ami-0000000000000001"
	ARM64Image    = "ami-0000000000000002"
)

// karpenterOperations answer in one page, and take any parameter, since Karpenter is not what is being tested.
var karpenterOperations = map[string]operation{
	"ec2:DescribeInstanceTypes":         {handle: (*Server).describeInstanceTypes},
	"ec2:DescribeInstanceTypeOfferings": {handle: (*Server).describeOfferings},
	"ec2:DescribeSpotPriceHistory":      {handle: (*Server).describeSpotPrices},
	"ec2:DescribeSecurityGroups":        {handle: (*Server).describeSecurityGroups},
	"ec2:DescribeImages":                {handle: (*Server).describeImages},
	"ec2:DescribeLaunchTemplates":       {handle: (*Server).describeTemplates},
	"ec2:DescribeInstances":             {handle: (*Server).describeInstances},
	"ec2:DescribeInstanceStatus":        {handle: (*Server).acknowledge},
	"ec2:CreateLaunchTemplate":          {handle: (*Server).createTemplate, write: true},
	"ec2:DeleteLaunchTemplate":          {handle: (*Server).deleteTemplate, write: true, optional: "LaunchTemplateName LaunchTemplateId"},
	"ec2:CreateFleet":                   {handle: (*Server).createFleet, write: true},
	"ec2:CreateTags":                    {handle: (*Server).acknowledge, write: true},
	"ec2:RunInstances":                  {handle: (*Server).acknowledge, write: true, required: "DryRun"},
}

func (*Server) acknowledge(*request) (reply, *apiError) { return struct{}{}, nil }

// offering is an instance type in a zone.
type offering struct {
	InstanceType
	zone string
}

// offerings covers the zones that have a subnet.
func (s *Server) offerings() []offering {
	var zones []string
	for _, subnet := range s.subnets {
		zones = append(zones, subnet.Zone)
	}
	slices.Sort(zones)
	var all []offering
	for _, zone := range slices.Compact(zones) {
		for _, t := range s.instanceTypes {
			if !slices.Contains(t.NotIn, zone) {
				all = append(all, offering{t, zone})
			}
		}
	}
	return all
}

// spotPrice is made up. It grows with the size, and stays below the real on-demand price.
func (t InstanceType) spotPrice() float64 {
	return 0.008*float64(t.VCPUs) + 0.001*float64(t.MemoryMiB)/1024 + 0.1*float64(t.GPU.Count)
}

func (s *Server) describeOfferings(*request) (reply, *apiError) {
	type record struct {
		Type string `xml:"instanceType"`
		Zone string `xml:"location"`
	}
	var body struct {
		Records []record `xml:"instanceTypeOfferingSet>item"`
	}
	for _, o := range s.offerings() {
		body.Records = append(body.Records, record{o.Name, o.zone})
	}
	return body, nil
}

func (s *Server) describeSpotPrices(*request) (reply, *apiError) {
	type record struct {
		Type  string    `xml:"instanceType"`
		Zone  string    `xml:"availabilityZone"`
		Price string    `xml:"spotPrice"`
		Time  time.Time `xml:"timestamp"`
	}
	var body struct {
		Records []record `xml:"spotPriceHistorySet>item"`
	}
	for _, o := range s.offerings() {
		body.Records = append(body.Records, record{o.Name, o.zone, fmt.Sprintf("%.4f", o.spotPrice()), s.options.Now().UTC()})
	}
	return body, nil
}

func (*Server) describeSecurityGroups(*request) (reply, *apiError) {
	return struct {
		ID   string `xml:"securityGroupInfo>item>groupId"`
		Name string `xml:"securityGroupInfo>item>groupName"`
	}{SecurityGroup, "nodes"}, nil
}

func (*Server) describeImages(*request) (reply, *apiError) {
	type record struct {
		ID           string `xml:"imageId"`
		Name         string `xml:"name"`
		Architecture string `xml:"architecture"`
		Created      string `xml:"creationDate"`
	}
	const created = "2026-01-01T00:00:00Z"
	return struct {
		Records []record `xml:"imagesSet>item"`
	}{[]record{{AMD64Image, "node-amd64", "x86_64", created}, {ARM64Image, "node-arm64", "arm64", created}}}, nil
}

type templateXML struct {
	Name string `xml:"launchTemplateName"`
	ID   string `xml:"launchTemplateId"`
}

// templateNamed gives the id by which Karpenter deletes a template that it has not used for a minute.
func templateNamed(name string) templateXML { return templateXML{name, "lt-" + name} }

// describeTemplates finds templates by name. A search by tag, for those of an earlier run, finds none.
func (s *Server) describeTemplates(r *request) (reply, *apiError) {
	var body struct {
		Records []templateXML `xml:"launchTemplates>item"`
	}
	for _, name := range r.list("LaunchTemplateName") {
		if !slices.Contains(s.templates, name) {
			return nil, badRequest("InvalidLaunchTemplateName.NotFoundException", "The launch template %s does not exist.", name)
		}
		body.Records = append(body.Records, templateNamed(name))
	}
	return body, nil
}

func (s *Server) createTemplate(r *request) (reply, *apiError) {
	name := r.params["LaunchTemplateName"]
	s.templates = append(s.templates, name)
	return struct {
		Template templateXML `xml:"launchTemplate"`
	}{templateNamed(name)}, nil
}

func (s *Server) deleteTemplate(r *request) (reply, *apiError) {
	s.templates = slices.DeleteFunc(s.templates, func(name string) bool {
		return name == r.params["LaunchTemplateName"] || templateNamed(name).ID == r.params["LaunchTemplateId"]
	})
	return struct{}{}, nil
}

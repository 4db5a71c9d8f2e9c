package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// override is one of the choices that a request for a fleet leaves to EC2.
type override struct {
	Type   string `xml:"instanceType"`
	Zone   string `xml:"availabilityZone"`
	Subnet string `xml:"subnetId"`
	Image  string `xml:"imageId"`
	price  float64
}

type instanceTag struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

// fleetInstance is an instance that CreateFleet launched. It runs at once, and for good.
type fleetInstance struct {
	ID        string        `xml:"instanceId"`
	Type      string        `xml:"instanceType"`
	Zone      string        `xml:"placement>availabilityZone"`
	Subnet    string        `xml:"subnetId"`
	Image     string        `xml:"imageId"`
	Group     string        `xml:"groupSet>item>groupId"`
	State     string        `xml:"instanceState>name"`
	Lifecycle string        `xml:"instanceLifecycle,omitempty"`
	Launched  time.Time     `xml:"launchTime"`
	Tags      []instanceTag `xml:"tagSet>item"`
}

// items returns the prefix of each element of a list of structures that all have the field.
func (r *request) items(list, field string) []string {
	var prefixes []string
	for {
		prefix := fmt.Sprintf("%s.%d.", list, len(prefixes)+1)
		if r.params[prefix+field] == "" {
			return prefixes
		}
		prefixes = append(prefixes, prefix)
	}
}

// offeredOverrides leaves out the choices that EC2 does not offer.
func (s *Server) offeredOverrides(r *request) []override {
	var choices []override
	offerings := s.offerings()
	for _, config := range r.items("LaunchTemplateConfigs", "LaunchTemplateSpecification.LaunchTemplateName") {
		for _, item := range r.items(config+"Overrides", "InstanceType") {
			choice := override{
				Type: r.params[item+"InstanceType"], Zone: r.params[item+"AvailabilityZone"],
				Subnet: r.params[item+"SubnetId"], Image: r.params[item+"ImageId"],
			}
			if i := slices.IndexFunc(offerings, func(o offering) bool { return o.Name == choice.Type && o.zone == choice.Zone }); i >= 0 {
				choice.price = offerings[i].spotPrice()
				choices = append(choices, choice)
			}
		}
	}
	return choices
}

func (r *request) instanceTags() []instanceTag {
	var tags []instanceTag
	for _, specification := range r.items("TagSpecification", "ResourceType") {
		if r.params[specification+"ResourceType"] != "instance" {
			continue
		}
		for _, tag := range r.items(specification+"Tag", "Key") {
			tags = append(tags, instanceTag{r.params[tag+"Key"], r.params[tag+"Value"]})
		}
	}
	return tags
}

// fleetError says why one choice was not launched.
type fleetError struct {
	Code      string   `xml:"errorCode"`
	Message   string   `xml:"errorMessage"`
	Lifecycle string   `xml:"lifecycle"`
	Choice    override `xml:"launchTemplateAndOverrides>overrides"`
}

// refusalOf holds a launch to the seeded vCPU quotas and to its subnet. The code is empty if it can go ahead.
func (s *Server) refusalOf(choice override, spot bool) (code, message string) {
	if q := s.vCPUQuotaOf(choice.Type, spot); q != nil {
		switch limit := int(cmp.Or(q.Value, q.Default)); {
		case s.usageOf(q)+s.vCPUsOf(choice.Type) <= limit:
		case spot:
			return "MaxSpotInstanceCountExceeded", "Max spot instance count exceeded"
		default:
			return "VcpuLimitExceeded", fmt.Sprintf("You have requested more vCPU capacity than your current vCPU limit of %d allows", limit)
		}
	}
	if subnet := s.subnet(choice.Subnet); subnet.FreeAddresses < max(1, subnet.PerInstance) {
		return "InsufficientFreeAddressesInSubnet", fmt.Sprintf("There are not enough free addresses in subnet '%s'", subnet.ID)
	}
	return "", ""
}

func (s *Server) subnet(id string) *Subnet {
	return &s.subnets[slices.IndexFunc(s.subnets, func(subnet Subnet) bool { return subnet.ID == id })]
}

// createFleet launches each instance as the cheapest choice that is not refused, and never runs out of capacity.
func (s *Server) createFleet(r *request) (reply, *apiError) {
	choices := s.offeredOverrides(r)
	count, err := strconv.Atoi(r.params["TargetCapacitySpecification.TotalTargetCapacity"])
	if len(choices) == 0 || err != nil {
		s.fault("%s: no count, or no type that is offered in its zone", r.action)
		return nil, r.invalid("The fleet cannot be launched")
	}
	slices.SortFunc(choices, func(a, b override) int {
		return cmp.Or(cmp.Compare(a.price, b.price), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Zone, b.Zone))
	})
	type launch struct {
		ID        string   `xml:"instanceIds>item"`
		Type      string   `xml:"instanceType"`
		Lifecycle string   `xml:"lifecycle"`
		Chosen    override `xml:"launchTemplateAndOverrides>overrides"`
	}
	var body struct {
		Launches []launch     `xml:"fleetInstanceSet>item"`
		Errors   []fleetError `xml:"errorSet>item"`
	}
	lifecycle := r.params["TargetCapacitySpecification.DefaultTargetCapacityType"]
	for len(choices) > 0 && len(body.Launches) < count {
		chosen := choices[0]
		if code, message := s.refusalOf(chosen, lifecycle == "spot"); code != "" {
			body.Errors, choices = append(body.Errors, fleetError{code, message, lifecycle, chosen}), choices[1:]
			continue
		}
		instance := &fleetInstance{
			ID: fmt.Sprintf("i-f%016x", len(s.launched)), Type: chosen.Type, Zone: chosen.Zone, Subnet: chosen.Subnet, Image: chosen.Image,
			Group: SecurityGroup, State: "running", Launched: s.options.Now().UTC(), Tags: r.instanceTags(),
		}
		if lifecycle == "spot" {
			instance.Lifecycle = lifecycle
		}
		subnet := s.subnet(chosen.Subnet)
		subnet.FreeAddresses -= subnet.PerInstance
		s.launched, body.Launches = append(s.launched, instance), append(body.Launches, launch{instance.ID, chosen.Type, lifecycle, chosen})
	}
	return body, nil
}

// describeInstances ignores filters, since every instance that it knows is Karpenter's, and is running.
func (s *Server) describeInstances(r *request) (reply, *apiError) {
	var body struct {
		Instances []fleetInstance `xml:"reservationSet>item>instancesSet>item"`
	}
	ids := r.list("InstanceId")
	for _, instance := range s.launched {
		if len(ids) == 0 || slices.Contains(ids, instance.ID) {
			body.Instances = append(body.Instances, *instance)
		}
	}
	return body, nil
}

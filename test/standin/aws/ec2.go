package aws

import "slices"

// InstanceType seeds an EC2 instance type.
type InstanceType struct {
	Name             string
	VCPUs, MemoryMiB int
	// ENIs are those on the default network card.
	ENIs, IPv4PerENI int
	Arm              bool
	GPU              GPU
	// NotIn lists the zones that do not offer the type.
	NotIn []string
}

// GPU is a type's GPUs, if Count is not zero.
type GPU struct {
	Name  string `xml:"name"`
	Maker string `xml:"manufacturer"`
	Count int    `xml:"count"`
	// MemoryMiB is that of one GPU.
	MemoryMiB int `xml:"memoryInfo>sizeInMiB"`
}

// Subnet seeds a subnet.
type Subnet struct {
	ID            string `xml:"subnetId"`
	Zone          string `xml:"availabilityZone"`
	ZoneID        string `xml:"availabilityZoneId,omitempty"`
	VPC           string `xml:"vpcId,omitempty"`
	CIDR          string `xml:"cidrBlock"`
	FreeAddresses int    `xml:"availableIpAddressCount"`
	// PerInstance is how many of them each instance that CreateFleet launches takes, for itself and its pods.
	PerInstance int `xml:"-"`
}

// Volume seeds an EBS volume.
type Volume struct {
	Type string `xml:"volumeType"`
	GiB  int    `xml:"size"`
	// Managed is set where an AWS service, such as EKS Auto Mode, manages the volume. The account hides those.
	Managed bool `xml:"operator>managed"`
}

// AddVolumes seeds volumes.
func (s *Server) AddVolumes(volumes ...Volume) {
	s.update(func() { s.volumes = append(s.volumes, volumes...) })
}

// AddInstanceTypes seeds instance types.
func (s *Server) AddInstanceTypes(types ...InstanceType) {
	s.update(func() { s.instanceTypes = append(s.instanceTypes, types...) })
}

// SetSubnet seeds a subnet, or replaces the one with its id.
func (s *Server) SetSubnet(subnet Subnet) {
	s.update(func() {
		s.subnets = slices.DeleteFunc(s.subnets, func(other Subnet) bool { return other.ID == subnet.ID })
		s.subnets = append(s.subnets, subnet)
	})
}

const maxFilterValues = 200

var (
	typePaging   = paging{sizeParam: "MaxResults", least: 5, usual: 100, most: 100}
	volumePaging = paging{sizeParam: "MaxResults", least: 5, usual: 500, most: 500}
	subnetPaging = paging{sizeParam: "MaxResults", least: 5, usual: 1000, most: 1000}
)

type instanceTypeXML struct {
	Name          string    `xml:"instanceType"`
	UsageClasses  []string  `xml:"supportedUsageClasses>item"`
	Hypervisor    string    `xml:"hypervisor"`
	Architectures []string  `xml:"processorInfo>supportedArchitectures>item"`
	VCPUs         int       `xml:"vCpuInfo>defaultVCpus"`
	MemoryMiB     int       `xml:"memoryInfo>sizeInMiB"`
	DefaultCard   int       `xml:"networkInfo>defaultNetworkCardIndex"`
	ENIs          int       `xml:"networkInfo>maximumNetworkInterfaces"`
	IPv4PerENI    int       `xml:"networkInfo>ipv4AddressesPerInterface"`
	Cards         []cardXML `xml:"networkInfo>networkCards>item"`
	GPUs          []GPU     `xml:"gpuInfo>gpus>item"`
}

type cardXML struct {
	Index int `xml:"networkCardIndex"`
	ENIs  int `xml:"maximumNetworkInterfaces"`
}

func (t InstanceType) toXML() instanceTypeXML {
	record := instanceTypeXML{
		Name:          t.Name,
		UsageClasses:  []string{"on-demand", "spot"},
		Hypervisor:    "nitro",
		Architectures: []string{"x86_64"},
		VCPUs:         t.VCPUs,
		MemoryMiB:     t.MemoryMiB,
		ENIs:          t.ENIs,
		IPv4PerENI:    t.IPv4PerENI,
		Cards:         []cardXML{{ENIs: t.ENIs}},
	}
	if t.Arm {
		record.Architectures = []string{"arm64"}
	}
	if t.GPU.Count > 0 {
		record.GPUs = []GPU{t.GPU}
	}
	return record
}

// filter reads the one filter that an operation knows. Without it, everything matches.
func (s *Server) filter(r *request, known string) (matches func(string) bool, refusal *apiError) {
	name, filtered := r.params["Filter.1.Name"]
	values := r.list("Filter.1.Value")
	if filtered && (name != known || r.params["Filter.2.Name"] != "") {
		s.fault("%s: only one %s filter is known", r.action, known)
		return nil, r.invalid("The filter '%s' is invalid", name)
	}
	if len(values) > maxFilterValues {
		return nil, badRequest("FilterLimitExceeded", "The maximum number of filter values is %d", maxFilterValues)
	}
	return func(value string) bool { return !filtered || slices.Contains(values, value) }, nil
}

func (s *Server) describeInstanceTypes(r *request) (reply, *apiError) {
	var records []instanceTypeXML
	for _, t := range s.instanceTypes {
		records = append(records, t.toXML())
	}
	page, next, refusal := pageOf(s, r, typePaging, records)
	return struct {
		Types     []instanceTypeXML `xml:"instanceTypeSet>item"`
		NextToken string            `xml:"nextToken,omitempty"`
	}{page, next}, refusal
}

func (s *Server) describeSubnets(r *request) (reply, *apiError) {
	matches, refusal := s.filter(r, "subnet-id")
	if refusal != nil {
		return nil, refusal
	}
	records := slices.DeleteFunc(slices.Clone(s.subnets), func(subnet Subnet) bool { return !matches(subnet.ID) })
	page, next, refusal := pageOf(s, r, subnetPaging, records)
	return struct {
		Subnets   []Subnet `xml:"subnetSet>item"`
		NextToken string   `xml:"nextToken,omitempty"`
	}{page, next}, refusal
}

func (s *Server) describeVolumes(r *request) (reply, *apiError) {
	matches, refusal := s.filter(r, "volume-type")
	if refusal != nil {
		return nil, refusal
	}
	records := slices.DeleteFunc(slices.Clone(s.volumes), func(volume Volume) bool {
		hidden := volume.Managed && r.params["IncludeManagedResources"] != "true"
		return hidden || !matches(volume.Type)
	})
	page, next, refusal := pageOf(s, r, volumePaging, records)
	return struct {
		Volumes   []Volume `xml:"volumeSet>item"`
		NextToken string   `xml:"nextToken,omitempty"`
	}{page, next}, refusal
}

func (s *Server) describeTemplate(r *request) (reply, *apiError) {
	id := r.params["LaunchTemplateId"]
	g := find(s.groups, func(g *group) bool { return g.templateID == id })
	if g == nil {
		return nil, badRequest("InvalidLaunchTemplateId.NotFound", "The specified launch template, with template ID %s, does not exist", id)
	}
	return struct {
		InstanceType string `xml:"launchTemplateVersionSet>item>launchTemplateData>instanceType"`
	}{g.InstanceType}, nil
}

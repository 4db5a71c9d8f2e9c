package message

// LoadBalancerFault is what a load balancer controller's error comes down to.
type LoadBalancerFault string

// The faults.
const (
	LoadBalancerOther LoadBalancerFault = "other"
	// LoadBalancerSlow is a time-out, a rate limit or a lost race, which the controller may get past by itself.
	LoadBalancerSlow LoadBalancerFault = "slow"
	// LoadBalancerLimit is a quota or a limit, whether or not the error names it.
	LoadBalancerLimit  LoadBalancerFault = "limit"
	LoadBalancerDenied LoadBalancerFault = "denied"
	NoSubnets          LoadBalancerFault = "no-subnets"
	TooFewZones        LoadBalancerFault = "too-few-zones"
	SubnetFull         LoadBalancerFault = "subnet-full"
	NoProxySubnet      LoadBalancerFault = "no-proxy-subnet"
	SecurityGroupTags  LoadBalancerFault = "security-group-tags"
	NoCertificate      LoadBalancerFault = "no-certificate"
	BadAddress         LoadBalancerFault = "bad-address"
	AddressCount       LoadBalancerFault = "address-count"
	NoLocation         LoadBalancerFault = "no-location"
	AddressPoolEmpty   LoadBalancerFault = "address-pool-empty"
	BadBackend         LoadBalancerFault = "bad-backend"
	NeedsNodePort      LoadBalancerFault = "needs-node-port"
	MixedProtocols     LoadBalancerFault = "mixed-protocols"
	NoTargetNodes      LoadBalancerFault = "no-nodes"
	OrganizationPolicy LoadBalancerFault = "organization-policy"
)

var (
	loadBalancerFaults = []wording[LoadBalancerFault]{
		means(LoadBalancerSlow, `the object has been modified|RATE_LIMIT_EXCEEDED|rateLimitExceeded|RequestLimitExceeded|Throttling|Rate exceeded`),
		means(LoadBalancerLimit, `quota ?(?:'\w+' )?exceeded|QUOTA_EXCEEDED|exceeded quota|quota limit|TooMany(?:Load|Target|Rules|Listeners|Cert)|[a-z]LimitExceeded|LimitReached`),
		means(OrganizationPolicy, `Constraint constraints/|does not support creating load balancers`),
		{LoadBalancerDenied, denied.pattern},
		means(LoadBalancerDenied, `no EC2 IMDS role|InvalidIdentityToken|Insufficient Permission`),
		means(SubnetFull, `free IP addresses|Not enough IP space|IP_SPACE_EXHAUSTED|IP space of .* is exhausted|SubnetIsFull|[1-9]\d* have fewer than 8 free`),
		means(TooFewZones, `subnets count less than minimal|at least two subnets|multiple subnets in the same`),
		means(NoSubnets, `auto-discover subnets|resolve at least one subnet|discover at least one subnet|any suitable subnets`),
		means(NoProxySubnet, `proxy-only subnet|REGIONAL_MANAGED_PROXY`),
		means(SecurityGroupTags, `tagged security groups found|expected? exactly one securityGroup`),
		means(NoCertificate, `no(?:ne)? certificate found|CertificateNotFound|Certificate ARN .* is not valid|secrets? "?[\w./-]+"? (?:not found|does not exist)|sslCertificates/\S+ was not found`),
		means(AddressPoolEmpty, `no available IPs|out_of_ips|no_pool|no more IPs|All enabled CiliumLoadBalancerIPPools|no enabled CiliumLoadBalancerIPPools`),
		means(AddressCount, `count of EIP allocations|same number of EIP AllocationIDs`),
		means(NoLocation, `neither \S+/location nor \S+/network-zone set`),
		means(BadAddress, `neither static nor assigned|static IP name .* doesn't translate|IP address is (?:in-use|not allocated)|cannot find public IP|`+
			`is not allowed in config|address also in use|can't change sharing key|AllocationIdNotFound|resource\.IPAddress`),
		means(NeedsNodePort, `CreateTargetGroupInput\.Port|TargetGroup port is empty|expected "NodePort" or "LoadBalancer"`),
		means(BadBackend, `could not find (?:service|port)|unable to find port|Services? "[^"]*" not found`),
		means(MixedProtocols, `mixed protocol|multiple protocols|Only TCP LoadBalancer is supported|Protocol \w+ not supported`),
		means(NoTargetNodes, `no available nodes for LoadBalancer|with no hosts`),
		means(LoadBalancerSlow, `deadline exceeded|context canceled|i/o timeout|resourceNotReady|is not ready`),
	}
	subnetRole = compile(`kubernetes\.io/role/(?:internal-)?elb`)
	awsLimit   = compile(`\b(TooMany(?:LoadBalancers|TargetGroups|Rules|Listeners|Certificates|Targets)|` +
		`(?:RulesPerSecurityGroup|SecurityGroup|Address)LimitExceeded)`)
	azureAddressLimit = compile(`(?s)PublicIPCountLimitReached(?:.{0,200}?more than (\d{1,9}) )?`)
)

// ParseLoadBalancerFault classifies the error of a cloud's or a cluster's load balancer controller.
func ParseLoadBalancerFault(text string) LoadBalancerFault {
	return firstMeaning(text, loadBalancerFaults, LoadBalancerOther)
}

// SubnetRoleTag returns the tag by which an AWS controller says that it looked for subnets, or "".
func SubnetRoleTag(text string) string { return subnetRole.compiled().FindString(text) }

// AWSLoadBalancerLimit returns AWS's code for a quota that refuses a load balancer or a part of one, or "".
func AWSLoadBalancerLimit(text string) string { return group(awsLimit, text) }

// AzureAddressQuota reads Azure's refusal of another public IP address.
func AzureAddressQuota(text string) (CloudQuota, bool) {
	match := azureAddressLimit.FindStringSubmatch(text)
	if match == nil {
		return CloudQuota{}, false
	}
	return CloudQuota{Provider: Azure, Metric: "PublicIPAddresses", Limit: parseLimit(match[1])}, true
}

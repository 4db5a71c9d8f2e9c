package aws

import (
	"slices"
	"strings"
)

// NetworkInterface seeds a network interface. A load balancer has one in each of its zones.
type NetworkInterface struct {
	Description string `xml:"description"`
	// RequesterManaged is set for one that a service of AWS has made.
	RequesterManaged bool `xml:"requesterManaged"`
}

var interfacePaging = paging{sizeParam: "MaxResults", least: 5, usual: 1000, most: 1000}

// AddLoadBalancer seeds the interfaces of a load balancer in two zones. Its name is as in its ARN: "net/web/50dc6c495c0c9188".
func (s *Server) AddLoadBalancer(name string) {
	own := NetworkInterface{Description: "ELB " + name, RequesterManaged: true}
	s.AddNetworkInterfaces(own, own)
}

// AddNetworkInterfaces seeds interfaces.
func (s *Server) AddNetworkInterfaces(seeds ...NetworkInterface) {
	s.update(func() { s.interfaces = append(s.interfaces, seeds...) })
}

func (s *Server) describeInterfaces(r *request) (reply, *apiError) {
	matches, refusal := s.filter(r, "description")
	if refusal != nil {
		return nil, refusal
	}
	records := slices.DeleteFunc(slices.Clone(s.interfaces), func(each NetworkInterface) bool {
		return !matches(each.Description) && !slices.ContainsFunc(r.list("Filter.1.Value"), func(pattern string) bool {
			prefix, wild := strings.CutSuffix(pattern, "*")
			return wild && strings.HasPrefix(each.Description, prefix)
		})
	})
	page, next, refusal := pageOf(s, r, interfacePaging, records)
	return struct {
		Interfaces []NetworkInterface `xml:"networkInterfaceSet>item"`
		NextToken  string             `xml:"nextToken,omitempty"`
	}{page, next}, refusal
}

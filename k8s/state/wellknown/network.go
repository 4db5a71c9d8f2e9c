package wellknown

// The annotations of a Service that decide who makes its load balancer, and where.
const (
	AWSLoadBalancerType     = "service.beta.kubernetes.io/aws-load-balancer-type"
	AWSLoadBalancerScheme   = "service.beta.kubernetes.io/aws-load-balancer-scheme"
	AWSLoadBalancerInternal = "service.beta.kubernetes.io/aws-load-balancer-internal"
	GKELoadBalancerType     = "networking.gke.io/load-balancer-type"
)

// The annotations of an Ingress and of its class that decide the same.
const (
	IngressClassAnnotation = "kubernetes.io/ingress.class"
	DefaultIngressClass    = "ingressclass.kubernetes.io/is-default-class"
	ALBScheme              = "alb.ingress.kubernetes.io/scheme"
	ALBTargetType          = "alb.ingress.kubernetes.io/target-type"
	ALBGroup               = "alb.ingress.kubernetes.io/group.name"
	GKEGlobalAddress       = "kubernetes.io/ingress.global-static-ip-name"
	GKERegionalAddress     = "kubernetes.io/ingress.regional-static-ip-name"
)

// LoadBalancerAnnotations lists all of the above. Others may hold a credential, or a snippet of a proxy's configuration.
var LoadBalancerAnnotations = []string{
	AWSLoadBalancerType, AWSLoadBalancerScheme, AWSLoadBalancerInternal, GKELoadBalancerType,
	IngressClassAnnotation, DefaultIngressClass, ALBScheme, ALBTargetType, ALBGroup, GKEGlobalAddress, GKERegionalAddress,
}

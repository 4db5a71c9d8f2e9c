package message

import "testing"

func TestTheNamesInMessagesOnDevices(t *testing.T) {
	for _, test := range []struct {
		parse      func(string) string
		said, want string
	}{
		{MissingClaimTemplate, `PodResourceClaim gpu: resource claim template "gpus": resourceclaimtemplate.resource.k8s.io "gpus" not found`, "gpus"},
		{MissingResourceClaim, `resourceclaimtemplate.resource.k8s.io "gpus" not found`, ""},
		{MissingResourceClaim, `0/3 nodes are available: resourceclaim.resource.k8s.io "shared" not found.`, "shared"},
		{MissingResourceClaim, `could not find ResourceClaim "ml/shared"`, "shared"},
		{MissingDeviceClass, `0/3 nodes are available: request gpu: device class gpu.nvidia.com does not exist. still not schedulable`, "gpu.nvidia.com"},
		{UnregisteredDriver, `prepare dynamic resources: DRA driver compute-domain.nvidia.com is not registered`, "compute-domain.nvidia.com"},
		{UnregisteredDriver, `plugin name gpu.nvidia.com not found in the list of registered DRA plugins`, "gpu.nvidia.com"},
	} {
		if got := test.parse(test.said); got != test.want {
			t.Errorf("got %q, want %q, from %s", got, test.want, test.said)
		}
	}
}

func TestAFlavorThatIsOnlyInUseCountsBeforeOneThatIsTooSmall(t *testing.T) {
	got, _ := ParseQueueShortage("couldn't assign flavors to pod set main: insufficient quota for cpu in flavor spot, request > maximum capacity (8 > 4), " +
		"insufficient unused quota for cpu in flavor on-demand, 2 more needed")
	if want := (QueueShortage{Resource: "cpu", Flavor: "on-demand", InUse: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzDevicesAndQueues(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, said string) {
		shortage, _ := ParseQueueShortage(said)
		mustQuote(t, said, shortage.Resource, shortage.Flavor,
			MissingClaimTemplate(said), MissingResourceClaim(said), MissingDeviceClass(said), UnregisteredDriver(said))
	})
}

package store

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/gentype"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

// Requests reads and writes the ApprovalRequests of one namespace. It keeps no copy.
type Requests struct {
	conn      *apiserver.Conn
	namespace string
	api       *gentype.ClientWithList[*v1alpha1.ApprovalRequest, *v1alpha1.ApprovalRequestList]
}

// NewRequests opens no connection.
func NewRequests(home *k8s.Client, namespace string) (*Requests, error) {
	client, parameters, err := ownGroup(home)
	if err != nil {
		return nil, err
	}
	api := gentype.NewClientWithList("approvalrequests", client, parameters, namespace,
		func() *v1alpha1.ApprovalRequest { return &v1alpha1.ApprovalRequest{} },
		func() *v1alpha1.ApprovalRequestList { return &v1alpha1.ApprovalRequestList{} })
	return &Requests{conn: home.Conn(), namespace: namespace, api: api}, nil
}

// ErrNotVouched means that the API server would store a request in anyone's name.
var ErrNotVouched = errors.New("the admission policy unstick-approvals is not in force, so the API server does not vouch for who approves, " +
	"and approvals from the command line do not count")

// wrongNameMessage is that of the policy unstick-approvals in deploy/admission-policy.yaml.
const wrongNameMessage = "an approval must be given in the caller's own name"

// CheckVouched has the server try a request in another's name, as a dry run. It returns nil only if the admission policy refuses that.
// The policy's objects would not show whether the server applies them.
func (s *Requests) CheckVouched(ctx context.Context) error {
	_, err := s.create(ctx, v1alpha1.RequestedApproval{User: "unstick:nobody", IncidentUID: "none"}, metav1.DryRunAll)
	switch {
	case err == nil:
		return ErrNotVouched
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), wrongNameMessage):
		return nil
	}
	return err
}

// Create stores a request.
func (s *Requests) Create(ctx context.Context, approval v1alpha1.RequestedApproval) (*v1alpha1.ApprovalRequest, error) {
	return s.create(ctx, approval)
}

func (s *Requests) create(ctx context.Context, approval v1alpha1.RequestedApproval, dryRun ...string) (*v1alpha1.ApprovalRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	request := &v1alpha1.ApprovalRequest{ObjectMeta: metav1.ObjectMeta{GenerateName: "approval-"}, Spec: approval}
	created, err := s.api.Create(ctx, request, metav1.CreateOptions{DryRun: dryRun})
	if apierrors.IsNotFound(err) {
		return nil, errNoRequests
	}
	return created, s.explain(err, "create")
}

var errNoRequests = errors.New("the ApprovalRequest resource is not installed in the cluster; upgrade the chart, or run: kubectl apply -f deploy/crd")

// Get reads one request.
func (s *Requests) Get(ctx context.Context, name string) (*v1alpha1.ApprovalRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	request, err := s.api.Get(ctx, name, metav1.GetOptions{})
	return request, s.explain(err, "get")
}

// List returns every request that the server has stored by now.
func (s *Requests) List(ctx context.Context) ([]v1alpha1.ApprovalRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := s.api.List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil, errNoRequests
	}
	if err != nil {
		return nil, s.explain(err, "list")
	}
	return list.Items, nil
}

// Answer stores the bot's answer, unless the request has changed since it was read.
func (s *Requests) Answer(ctx context.Context, request v1alpha1.ApprovalRequest, status v1alpha1.RequestStatus) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	request.Status = status
	_, err := s.api.UpdateStatus(ctx, &request, metav1.UpdateOptions{})
	return s.explain(err, "update the status of")
}

// Delete removes a request.
func (s *Requests) Delete(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	return s.explain(s.api.Delete(ctx, name, metav1.DeleteOptions{}), "delete")
}

func (s *Requests) explain(err error, verb string) error {
	return s.conn.Explain(err, verb+" approvalrequests in namespace "+s.namespace)
}

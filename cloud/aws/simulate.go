package aws

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/unstick-bot/unstick/cloud/state"
)

// Simulate asks IAM whether the identity's policies allow the action on the resource,
// were that in the identity's region and tagged as the cluster's own.
func (c *Client) Simulate(ctx context.Context, who Identity, action, resource string) (allowed bool, err error) {
	form := url.Values{
		"Action": {"SimulatePrincipalPolicy"}, "Version": {"2010-05-08"},
		"PolicySourceArn": {who.Principal}, "ActionNames.member.1": {action}, "ResourceArns.member.1": {resource},
	}
	contextKeys := [][2]string{{"aws:RequestedRegion", who.Region}}
	for _, key := range []string{"autoscaling:ResourceTag/", "aws:ResourceTag/"} {
		for _, tag := range []string{state.AWSClusterTagPrefix, state.AWSAutoscalerTagPrefix} {
			contextKeys = append(contextKeys, [2]string{key + tag + c.config.Cluster, "owned"})
		}
	}
	for i, entry := range contextKeys {
		member := fmt.Sprintf("ContextEntries.member.%d.", i+1)
		form.Set(member+"ContextKeyName", entry[0])
		form.Set(member+"ContextKeyValues.member.1", entry[1])
		form.Set(member+"ContextKeyType", "string")
	}
	return read(ctx, c, "iam:SimulatePrincipalPolicy", func(ctx context.Context, session sdk.Config) (bool, error) {
		request, err := signedForIAM(ctx, session, who.Partition, form.Encode())
		if err != nil {
			return false, err
		}
		response, err := cmp.Or[sdk.HTTPClient](session.HTTPClient, awshttp.NewBuildableClient()).Do(request)
		if err != nil {
			return false, err
		}
		defer response.Body.Close()
		return decisionIn(response)
	})
}

// signedForIAM builds the request by hand, since IAM's SDK package is very large for this one call.
func signedForIAM(ctx context.Context, session sdk.Config, partition, body string) (*http.Request, error) {
	var endpoint, region string
	switch partition {
	case "aws":
		endpoint, region = "https://iam.amazonaws.com", "us-east-1"
	case "aws-cn":
		endpoint, region = "https://iam.cn-north-1.amazonaws.com.cn", "cn-north-1"
	case "aws-us-gov":
		endpoint, region = "https://iam.us-gov.amazonaws.com", "us-gov-west-1"
	default:
		return nil, fmt.Errorf("IAM's address in partition %s is not known", partition)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, cmp.Or(valueOf(session.BaseEndpoint), endpoint), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	credentials, err := session.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256([]byte(body))
	return request, signer.NewSigner().SignHTTP(ctx, credentials, request, hex.EncodeToString(hash[:]), "iam", region, time.Now())
}

func decisionIn(response *http.Response) (allowed bool, err error) {
	var reply struct {
		Decision string `xml:"SimulatePrincipalPolicyResult>EvaluationResults>member>EvalDecision"`
		Error    struct{ Code, Message string }
	}
	switch err := xml.NewDecoder(response.Body).Decode(&reply); {
	case err != nil:
		return false, fmt.Errorf("%s: %w", response.Status, err)
	case reply.Error.Code != "":
		return false, &smithyhttp.ResponseError{
			Response: &smithyhttp.Response{Response: response},
			Err:      &smithy.GenericAPIError{Code: reply.Error.Code, Message: reply.Error.Message},
		}
	case reply.Decision == "":
		return false, errors.New("the reply holds no decision")
	}
	return reply.Decision == "allowed", nil
}

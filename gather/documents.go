package gather

import (
	"context"
	"fmt"
	"sync"

	"github.com/unstick-bot/unstick/cloud/aws"
	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Documents is saved output of gcloud and the AWS CLI.
type Documents struct {
	gcp []gcp.Saved
	aws cloud.AWSSaved
	eks savedEKS
	// quotas are keyed by their question's GapKey.
	quotas map[string]savedQuota
}

// Add takes one JSON document, and says whether it is cloud output that Unstick reads.
func (d *Documents) Add(document []byte) (recognised bool, err error) {
	if recognised, err = d.addQuotas(document); recognised {
		return true, err
	}
	saved, recognised, err := gcp.ParseSaved(document)
	if !recognised {
		return aws.ParseSaved(document, &d.aws)
	}
	if err == nil {
		d.gcp = append(d.gcp, saved)
	}
	return true, err
}

// Cloud answers from the documents, and opens no connection. They name the site if it is not given.
func (d *Documents) Cloud(site cloud.Site, cluster *state.Cluster) Cloud {
	if site == (cloud.Site{}) {
		site = d.site()
	}
	if d.aws.Groups != nil && site.GKE == (cloud.GKEClusterID{}) {
		d.eks = locateEKS(site.EKS, d.aws.Groups, cluster)
		site.EKS = d.eks.id
	}
	return Cloud{Site: site, ask: func(_ context.Context, question cloud.Question) cloud.Answer {
		return lookupFor(question).fromFiles(d, question)
	}}
}

func (d *Documents) site() cloud.Site {
	var site cloud.Site
	for _, saved := range d.gcp {
		if saved.Cluster != nil {
			site.GKE = saved.Cluster.ID
		}
	}
	return site
}

// Recording answers as from does, and adds to the documents each answer that a saved file can hold. It asks each question once.
func (d *Documents) Recording(from Cloud) Cloud {
	var mutex sync.Mutex
	var recorded cloud.Cloud
	return Cloud{Site: from.Site, ask: func(ctx context.Context, question cloud.Question) cloud.Answer {
		mutex.Lock()
		answer, asked := recorded.Answer(question)
		mutex.Unlock()
		if asked {
			return answer
		}
		answer = from.answer(ctx, question)
		mutex.Lock()
		defer mutex.Unlock()
		recorded = recorded.With(answer)
		lookupFor(question).keepIn(d, answer)
		return answer
	}}
}

// File is one document as it is saved.
type File struct {
	Name string
	JSON []byte
}

// Files returns what Add reads back to the same documents.
func (d *Documents) Files() ([]File, error) {
	var files []File
	for i, saved := range d.gcp {
		document, err := saved.Document()
		if err != nil {
			return nil, err
		}
		files = append(files, File{fmt.Sprintf("gcp-%d.json", i+1), document})
	}
	if len(d.quotas) > 0 {
		file, err := d.quotasFile()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	documents, err := aws.FormatSaved(d.aws)
	for _, document := range documents {
		files = append(files, File(document))
	}
	return files, err
}

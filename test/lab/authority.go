package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// authority signs the certificates of one lab. They all share one throwaway key.
type authority struct {
	key     *ecdsa.PrivateKey
	keyPEM  []byte
	root    *x509.Certificate
	rootPEM []byte
}

func newAuthority() (*authority, error) {
	var a authority
	var err error
	if a.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return nil, err
	}
	if a.keyPEM, err = keyutil.MarshalPrivateKeyToPEM(a.key); err != nil {
		return nil, err
	}
	if a.root, err = cert.NewSelfSignedCACert(cert.Config{CommonName: "lab-authority"}, a.key); err != nil {
		return nil, err
	}
	if a.rootPEM, err = cert.EncodeCertificates(a.root); err != nil {
		return nil, err
	}
	return &a, nil
}

// issue returns a PEM certificate that serves on loopback and logs in as user.
func (a *authority) issue(user string, groups ...string) ([]byte, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: user, Organization: groups},
		NotBefore:   a.root.NotBefore,
		NotAfter:    a.root.NotAfter,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
		IPAddresses: []net.IP{net.ParseIP(loopback), net.ParseIP(ServiceIP)},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.root, a.key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	return cert.EncodeCertificates(&x509.Certificate{Raw: der})
}

func (a *authority) writeKubeconfig(path, server, user string, groups ...string) error {
	certificate, err := a.issue(user, groups...)
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"lab": {Server: server, CertificateAuthorityData: a.rootPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {ClientCertificateData: certificate, ClientKeyData: a.keyPEM}},
		Contexts:       map[string]*clientcmdapi.Context{"lab": {Cluster: "lab", AuthInfo: user}},
		CurrentContext: "lab",
	}, path)
}
